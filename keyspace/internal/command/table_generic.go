package command

func init() {
	register("generic", []Command{
		{Name: "copy", Arity: -3, Flags: Write | DenyOOM, Keys: twoKeys, Native: "Key.Copy", run: copyCommand},
		{Name: "del", Arity: -2, Flags: Write, Keys: allKeys, Native: "DB.Delete", run: del},
		{Name: "exists", Arity: -2, Flags: ReadOnly | Fast, Keys: allKeys, Native: "DB.Exists", run: exists},
		{Name: "expire", Arity: -3, Flags: Write | Fast, Keys: oneKey, Native: "Key.Expire", run: expire(inSeconds)},
		{Name: "expireat", Arity: -3, Flags: Write | Fast, Keys: oneKey, Native: "Key.ExpireAt", run: expire(atSeconds)},
		{Name: "expiretime", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Key.Deadline", run: ttl(atSeconds)},
		{Name: "keys", Arity: 2, Flags: ReadOnly, Native: "DB.Keys", run: keys},
		{Name: "move", Arity: 3, Flags: Write | Fast, Keys: oneKey, Native: "Key.MoveTo", run: move},
		{Name: "persist", Arity: 2, Flags: Write | Fast, Keys: oneKey, Native: "Key.Persist", run: persist},
		{Name: "pexpire", Arity: -3, Flags: Write | Fast, Keys: oneKey, Native: "Key.Expire", run: expire(inMilliseconds)},
		{Name: "pexpireat", Arity: -3, Flags: Write | Fast, Keys: oneKey, Native: "Key.ExpireAt", run: expire(atMilliseconds)},
		{Name: "pexpiretime", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Key.Deadline", run: ttl(atMilliseconds)},
		{Name: "pttl", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Key.TTL", run: ttl(inMilliseconds)},
		{Name: "randomkey", Arity: 1, Flags: ReadOnly, Native: "DB.RandomKey", run: randomkey},
		{Name: "rename", Arity: 3, Flags: Write, Keys: twoKeys, Native: "Key.Rename", run: rename},
		{Name: "renamenx", Arity: 3, Flags: Write | Fast, Keys: twoKeys, Native: "Key.RenameIfAbsent", run: renamenx},
		{Name: "scan", Arity: -2, Flags: ReadOnly, Native: "DB.Scan", run: scan},
		{Name: "sort", Arity: -2, Flags: Write | DenyOOM, Keys: Keys{First: 1, Last: 1, Step: 1, More: after(2, "store")}, Native: "Key.Sort", run: sortCommand},
		{Name: "sort_ro", Arity: -2, Flags: ReadOnly, Keys: Keys{First: 1, Last: 1, Step: 1, More: after(2)}, Native: "Key.Sort", run: sortCommand},
		{Name: "touch", Arity: -2, Flags: ReadOnly | Fast, Keys: allKeys, Native: "DB.Touch", run: touch},
		{Name: "ttl", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Key.TTL", run: ttl(inSeconds)},
		{Name: "type", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Key.Type", run: typeCommand},
		{Name: "unlink", Arity: -2, Flags: Write | Fast, Keys: allKeys, Native: "DB.Delete", run: del},
	})
}
