package command

func init() {
	register("string", []Command{
		{Name: "append", Arity: 3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.Append", run: appendCommand},
		{Name: "decr", Arity: 2, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.Incr", run: decr},
		{Name: "decrby", Arity: 3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.Incr", run: decrby},
		{Name: "delex", Arity: -2, Flags: Write | Fast, Keys: oneKey, Native: "Str.DropIf", run: delex},
		{Name: "digest", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Str.Digest", run: digest},
		{Name: "get", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Str.Get", run: get},
		{Name: "getdel", Arity: 2, Flags: Write | Fast, Keys: oneKey, Native: "Str.Take", run: getdel},
		{Name: "getex", Arity: -2, Flags: Write | Fast, Keys: oneKey, Native: "Str.GetAndExpire", run: getex},
		{Name: "getrange", Arity: 4, Flags: ReadOnly, Keys: oneKey, Native: "Str.Range", run: getrange},
		{Name: "getset", Arity: 3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.Swap", run: getset},
		{Name: "incr", Arity: 2, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.Incr", run: incr},
		{Name: "incrby", Arity: 3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.Incr", run: incrby},
		{Name: "incrbyfloat", Arity: 3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.IncrDecimal", run: incrbyfloat},
		{Name: "increx", Arity: -2, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.IncrWith", run: increx},
		{Name: "lcs", Arity: -3, Flags: ReadOnly, Keys: twoKeys, Native: "DB.LCS", run: lcs},
		{Name: "mget", Arity: -2, Flags: ReadOnly | Fast, Keys: allKeys, Native: "DB.GetMany", run: mget},
		{Name: "mset", Arity: -3, Flags: Write | DenyOOM, Keys: Keys{First: 1, Last: -1, Step: 2}, Native: "DB.SetMany", run: mset},
		{Name: "msetex", Arity: -4, Flags: Write | DenyOOM, Keys: Keys{More: counted(1, 2)}, Native: "DB.SetManyWith", run: msetex},
		{Name: "msetnx", Arity: -3, Flags: Write | DenyOOM, Keys: Keys{First: 1, Last: -1, Step: 2}, Native: "DB.SetManyWith", run: msetnx},
		{Name: "psetex", Arity: 4, Flags: Write | DenyOOM, Keys: oneKey, Native: "Str.SetWith", run: setex(inMilliseconds)},
		{Name: "set", Arity: -3, Flags: Write | DenyOOM, Keys: oneKey, Native: "Str.SetWith", run: set},
		{Name: "setex", Arity: 4, Flags: Write | DenyOOM, Keys: oneKey, Native: "Str.SetWith", run: setex(inSeconds)},
		{Name: "setnx", Arity: 3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "Str.SetIf", run: setnx},
		{Name: "setrange", Arity: 4, Flags: Write | DenyOOM, Keys: oneKey, Native: "Str.SetRange", run: setrange},
		{Name: "strlen", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Str.Len", run: strlen},
		{Name: "substr", Arity: 4, Flags: ReadOnly, Keys: oneKey, Native: "Str.Range", run: getrange},
	})
}
