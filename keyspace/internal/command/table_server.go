package command

func init() {
	register("server", []Command{
		{Name: "bgrewriteaof", Arity: 1, Flags: Admin | NoScript | NoAsyncLoading, Native: "DB.StartSnapshot", run: bgrewriteaof},
		{Name: "bgsave", Arity: -1, Flags: Admin | NoScript | NoAsyncLoading, Native: "DB.StartSnapshot", run: bgsave},
		{Name: "command", Arity: -1, Flags: Loading | Stale, run: commandInfo},
		{Name: "command|count", Arity: 2, Flags: Loading | Stale, run: commandCount},
		{Name: "command|docs", Arity: -2, Flags: Loading | Stale, run: commandDocs},
		{Name: "command|getkeys", Arity: -3, Flags: Loading | Stale, run: commandGetKeys(false)},
		{Name: "command|getkeysandflags", Arity: -3, Flags: Loading | Stale, run: commandGetKeys(true)},
		{Name: "command|help", Arity: 2, Flags: Loading | Stale, run: commandHelp},
		{Name: "command|info", Arity: -2, Flags: Loading | Stale, run: commandInfo},
		{Name: "command|list", Arity: -2, Flags: Loading | Stale, run: commandList},
		{Name: "config", Arity: -2},
		{Name: "config|get", Arity: -3, Flags: Admin | NoScript | Loading | Stale, run: configGet},
		{Name: "config|help", Arity: 2, Flags: Loading | Stale, run: configHelp},
		{Name: "config|resetstat", Arity: 2, Flags: Admin | NoScript | Loading | Stale, run: configResetStat},
		{Name: "config|rewrite", Arity: 2, Flags: Admin | NoScript | Loading | Stale, run: configRewrite},
		{Name: "config|set", Arity: -4, Flags: Admin | NoScript | Loading | Stale, run: configSet},
		{Name: "dbsize", Arity: 1, Flags: ReadOnly | Fast, Native: "DB.Len", run: dbsize},
		{Name: "flushall", Arity: -1, Flags: Write, Native: "DB.FlushAll", run: flushall},
		{Name: "flushdb", Arity: -1, Flags: Write, Native: "DB.Flush", run: flushdb},
		{Name: "info", Arity: -1, Flags: Loading | Stale, Native: "DB.Stats", run: info},
		{Name: "lastsave", Arity: 1, Flags: Loading | Stale | Fast, Native: "DB.Persistence", run: lastsave},
		{Name: "memory", Arity: -2},
		{Name: "memory|help", Arity: 2, Flags: Loading | Stale, run: memoryHelp},
		{Name: "memory|usage", Arity: -3, Flags: ReadOnly, Keys: Keys{First: 2, Last: 2, Step: 1}, Native: "Key.Usage", run: memoryUsage},
		{Name: "role", Arity: 1, Flags: NoScript | Loading | Stale | Fast, run: role},
		{Name: "save", Arity: 1, Flags: Admin | NoScript | NoMulti | NoAsyncLoading, Native: "DB.Snapshot", run: save},
		{Name: "swapdb", Arity: 3, Flags: Write | Fast, Native: "DB.Swap", run: swapdb},
		{Name: "time", Arity: 1, Flags: Loading | Stale | Fast, Native: "DB.Now", run: timeCommand},
	})
}
