package command

func init() {
	register("hyperloglog", []Command{
		{Name: "pfadd", Arity: -2, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "HLL.Add", run: pfadd},
		{Name: "pfcount", Arity: -2, Flags: ReadOnly | MayReplicate, Keys: allKeys, Native: "HLL.Count", run: pfcount},
		{Name: "pfmerge", Arity: -2, Flags: Write | DenyOOM, Keys: allKeys, Native: "HLL.Merge", run: pfmerge},
	})
}
