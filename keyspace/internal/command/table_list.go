package command

import "github.com/kermes/kermes/keyspace"

func init() {
	register("list", []Command{
		{Name: "blmove", Arity: 6, Flags: Write | DenyOOM | Blocking, Keys: twoKeys, Native: "List.MoveWait", run: lmove},
		{Name: "blmpop", Arity: -5, Flags: Write | Blocking, Keys: Keys{More: counted(2, 1)}, Native: "DB.PopListsWait", run: lmpop},
		{Name: "blpop", Arity: -3, Flags: Write | Blocking, Keys: Keys{First: 1, Last: -2, Step: 1}, Native: "List.PopFrontWait", run: blockingPop(keyspace.Front)},
		{Name: "brpop", Arity: -3, Flags: Write | Blocking, Keys: Keys{First: 1, Last: -2, Step: 1}, Native: "List.PopBackWait", run: blockingPop(keyspace.Back)},
		{Name: "brpoplpush", Arity: 4, Flags: Write | DenyOOM | Blocking, Keys: twoKeys, Native: "List.MoveWait", run: rpoplpush},
		{Name: "lindex", Arity: 3, Flags: ReadOnly, Keys: oneKey, Native: "List.At", run: lindex},
		{Name: "linsert", Arity: 5, Flags: Write | DenyOOM, Keys: oneKey, Native: "List.InsertBefore", run: linsert},
		{Name: "llen", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "List.Len", run: llen},
		{Name: "lmove", Arity: 5, Flags: Write | DenyOOM, Keys: twoKeys, Native: "List.Move", run: lmove},
		{Name: "lmpop", Arity: -4, Flags: Write, Keys: Keys{More: counted(1, 1)}, Native: "DB.PopLists", run: lmpop},
		{Name: "lpop", Arity: -2, Flags: Write | Fast, Keys: oneKey, Native: "List.PopFront", run: pop(keyspace.Front)},
		{Name: "lpos", Arity: -3, Flags: ReadOnly, Keys: oneKey, Native: "List.Positions", run: lpos},
		{Name: "lpush", Arity: -3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "List.PushFront", run: lpush},
		{Name: "lpushx", Arity: -3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "List.PushIfPresent", run: lpushx},
		{Name: "lrange", Arity: 4, Flags: ReadOnly, Keys: oneKey, Native: "List.Range", run: lrange},
		{Name: "lrem", Arity: 4, Flags: Write, Keys: oneKey, Native: "List.Delete", run: lrem},
		{Name: "lset", Arity: 4, Flags: Write | DenyOOM, Keys: oneKey, Native: "List.Set", run: lset},
		{Name: "ltrim", Arity: 4, Flags: Write, Keys: oneKey, Native: "List.Trim", run: ltrim},
		{Name: "rpop", Arity: -2, Flags: Write | Fast, Keys: oneKey, Native: "List.PopBack", run: pop(keyspace.Back)},
		{Name: "rpoplpush", Arity: 3, Flags: Write | DenyOOM, Keys: twoKeys, Native: "List.Move", run: rpoplpush},
		{Name: "rpush", Arity: -3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "List.PushBack", run: rpush},
		{Name: "rpushx", Arity: -3, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "List.PushIfPresent", run: rpushx},
	})
}
