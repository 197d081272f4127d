package command

func init() {
	register("server", []Command{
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
		{Name: "swapdb", Arity: 3, Flags: Write | Fast, Native: "DB.Swap", run: swapdb},
	})
}
