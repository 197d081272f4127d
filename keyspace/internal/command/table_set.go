package command

func init() {
	register("set", []Command{
		{Name: "sadd", Arity: -3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Set.Add", run: sadd},
		{Name: "scard", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Set.Len", run: scard},
		{Name: "sdiff", Arity: -2, Flags: ReadOnly, Keys: allKeys, Native: "DB.SetDifference", run: sdiff},
		{Name: "sdiffstore", Arity: -3, Flags: Write | DenyOOM, Keys: allKeys, Native: "Set.StoreDifference", run: sdiffstore},
		{Name: "sinter", Arity: -2, Flags: ReadOnly, Keys: allKeys, Native: "DB.SetIntersection", run: sinter},
		{Name: "sintercard", Arity: -3, Flags: ReadOnly, Keys: Keys{More: counted(1, 1)}, Native: "DB.SetIntersectionLen", run: sintercard},
		{Name: "sinterstore", Arity: -3, Flags: Write | DenyOOM, Keys: allKeys, Native: "Set.StoreIntersection", run: sinterstore},
		{Name: "sismember", Arity: 3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Set.Contains", run: sismember},
		{Name: "smembers", Arity: 2, Flags: ReadOnly, Keys: oneKey, Native: "Set.All", run: smembers},
		{Name: "smismember", Arity: -3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Set.ContainsMany", run: smismember},
		{Name: "smove", Arity: 4, Flags: Write | Fast, Keys: twoKeys, Native: "Set.Move", run: smove},
		{Name: "spop", Arity: -2, Flags: Write | Fast, Keys: oneKey, Native: "Set.Pop", run: spop},
		{Name: "srandmember", Arity: -2, Flags: ReadOnly, Keys: oneKey, Native: "Set.Random", run: srandmember},
		{Name: "srem", Arity: -3, Flags: Write | Fast, Keys: oneKey, Native: "Set.Delete", run: srem},
		{Name: "sscan", Arity: -3, Flags: ReadOnly, Keys: oneKey, Native: "Set.Scan", run: sscan},
		{Name: "sunion", Arity: -2, Flags: ReadOnly, Keys: allKeys, Native: "DB.SetUnion", run: sunion},
		{Name: "sunionstore", Arity: -3, Flags: Write | DenyOOM, Keys: allKeys, Native: "Set.StoreUnion", run: sunionstore},
	})
}
