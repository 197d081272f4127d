package command

func init() {
	register("hash", []Command{
		{Name: "hdel", Arity: -3, Flags: Write | Fast, Keys: oneKey, Native: "Hash.Delete", run: hdel},
		{Name: "hexists", Arity: 3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.Contains", run: hexists},
		{Name: "hexpire", Arity: -6, Flags: Write | Fast, Keys: oneKey, Native: "Hash.ExpireFields", run: hexpire(inSeconds)},
		{Name: "hexpireat", Arity: -6, Flags: Write | Fast, Keys: oneKey, Native: "Hash.ExpireFields", run: hexpire(atSeconds)},
		{Name: "hexpiretime", Arity: -5, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.FieldDeadlines", run: httl(atSeconds)},
		{Name: "hget", Arity: 3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.Get", run: hget},
		{Name: "hgetall", Arity: 2, Flags: ReadOnly, Keys: oneKey, Native: "Hash.All", run: hgetall},
		{Name: "hgetdel", Arity: -5, Flags: Write | Fast, Keys: oneKey, Native: "Hash.Take", run: hgetdel},
		{Name: "hgetex", Arity: -5, Flags: Write | Fast, Keys: oneKey, Native: "Hash.GetAndExpire", run: hgetex},
		{Name: "hincrby", Arity: 4, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Hash.Incr", run: hincrby},
		{Name: "hincrbyfloat", Arity: 4, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Hash.IncrDecimal", run: hincrbyfloat},
		{Name: "hkeys", Arity: 2, Flags: ReadOnly, Keys: oneKey, Native: "Hash.Keys", run: hkeys},
		{Name: "hlen", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.Len", run: hlen},
		{Name: "hmget", Arity: -3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.GetMany", run: hmget},
		{Name: "hmset", Arity: -4, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Hash.SetMany", run: hmset},
		{Name: "hpersist", Arity: -5, Flags: Write | Fast, Keys: oneKey, Native: "Hash.ExpireFields", run: hpersist},
		{Name: "hpexpire", Arity: -6, Flags: Write | Fast, Keys: oneKey, Native: "Hash.ExpireFields", run: hexpire(inMilliseconds)},
		{Name: "hpexpireat", Arity: -6, Flags: Write | Fast, Keys: oneKey, Native: "Hash.ExpireFields", run: hexpire(atMilliseconds)},
		{Name: "hpexpiretime", Arity: -5, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.FieldDeadlines", run: httl(atMilliseconds)},
		{Name: "hpttl", Arity: -5, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.FieldTTLs", run: httl(inMilliseconds)},
		{Name: "hrandfield", Arity: -2, Flags: ReadOnly, Keys: oneKey, Native: "Hash.Random", run: hrandfield},
		{Name: "hscan", Arity: -3, Flags: ReadOnly, Keys: oneKey, Native: "Hash.Scan", run: hscan},
		{Name: "hset", Arity: -4, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Hash.Set", run: hset},
		{Name: "hsetex", Arity: -6, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Hash.SetManyWith", run: hsetex},
		{Name: "hsetnx", Arity: 4, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Hash.SetIfAbsent", run: hsetnx},
		{Name: "hstrlen", Arity: 3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.Get", run: hstrlen},
		{Name: "httl", Arity: -5, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Hash.FieldTTLs", run: httl(inSeconds)},
		{Name: "hvals", Arity: 2, Flags: ReadOnly, Keys: oneKey, Native: "Hash.Values", run: hvals},
	})
}
