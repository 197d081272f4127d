package command

func init() {
	register("server", []Command{
		{Name: "dbsize", Arity: 1, Flags: ReadOnly | Fast, Native: "DB.Len", run: dbsize},
		{Name: "flushall", Arity: -1, Flags: Write, Native: "DB.FlushAll", run: flushall},
		{Name: "flushdb", Arity: -1, Flags: Write, Native: "DB.Flush", run: flushdb},
		{Name: "swapdb", Arity: 3, Flags: Write | Fast, Native: "DB.Swap", run: swapdb},
	})
}
