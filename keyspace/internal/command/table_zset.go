package command

import "github.com/kermes/kermes/keyspace"

func init() {
	register("sorted-set", []Command{
		{Name: "bzmpop", Arity: -5, Flags: Write | Blocking, Keys: Keys{More: counted(2, 1)}, Native: "DB.PopZSetsWait", run: zmpop},
		{Name: "bzpopmax", Arity: -3, Flags: Write | Blocking | Fast, Keys: Keys{First: 1, Last: -2, Step: 1}, Native: "ZSet.PopMaxWait", run: blockingZPop(keyspace.Max)},
		{Name: "bzpopmin", Arity: -3, Flags: Write | Blocking | Fast, Keys: Keys{First: 1, Last: -2, Step: 1}, Native: "ZSet.PopMinWait", run: blockingZPop(keyspace.Min)},
		{Name: "zadd", Arity: -4, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "ZSet.Add", run: zadd},
		{Name: "zcard", Arity: 2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "ZSet.Len", run: zcard},
		{Name: "zcount", Arity: 4, Flags: ReadOnly | Fast, Keys: oneKey, Native: "ZSet.CountByScore", run: zcount},
		{Name: "zdiff", Arity: -3, Flags: ReadOnly, Keys: Keys{More: counted(1, 1)}, Native: "DB.ZSetDifference", run: zdiff},
		{Name: "zdiffstore", Arity: -4, Flags: Write | DenyOOM, Keys: Keys{First: 1, Last: 1, Step: 1, More: counted(2, 1)}, Native: "ZSet.StoreDifference", run: zdiffstore},
		{Name: "zincrby", Arity: 4, Flags: Write | DenyOOM | Fast, Keys: oneKey, Native: "ZSet.Incr", run: zincrby},
		{Name: "zinter", Arity: -3, Flags: ReadOnly, Keys: Keys{More: counted(1, 1)}, Native: "DB.ZSetIntersection", run: zinter},
		{Name: "zintercard", Arity: -3, Flags: ReadOnly, Keys: Keys{More: counted(1, 1)}, Native: "DB.ZSetIntersectionLen", run: zintercard},
		{Name: "zinterstore", Arity: -4, Flags: Write | DenyOOM, Keys: Keys{First: 1, Last: 1, Step: 1, More: counted(2, 1)}, Native: "ZSet.StoreIntersection", run: zinterstore},
		{Name: "zlexcount", Arity: 4, Flags: ReadOnly | Fast, Keys: oneKey, Native: "ZSet.CountByMember", run: zlexcount},
		{Name: "zmpop", Arity: -4, Flags: Write, Keys: Keys{More: counted(1, 1)}, Native: "DB.PopZSets", run: zmpop},
		{Name: "zmscore", Arity: -3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "ZSet.ScoreMany", run: zmscore},
		{Name: "zpopmax", Arity: -2, Flags: Write | Fast, Keys: oneKey, Native: "ZSet.PopMax", run: zpop(keyspace.Max)},
		{Name: "zpopmin", Arity: -2, Flags: Write | Fast, Keys: oneKey, Native: "ZSet.PopMin", run: zpop(keyspace.Min)},
		{Name: "zrandmember", Arity: -2, Flags: ReadOnly, Keys: oneKey, Native: "ZSet.Random", run: zrandmember},
		{Name: "zrange", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "ZSet.Range", run: zrange("", false)},
		{Name: "zrangebylex", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "ZSet.RangeByMember", run: zrange("bylex", false)},
		{Name: "zrangebyscore", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "ZSet.RangeByScore", run: zrange("byscore", false)},
		{Name: "zrangestore", Arity: -5, Flags: Write | DenyOOM, Keys: twoKeys, Native: "ZSet.StoreRange", run: zrangestore},
		{Name: "zrank", Arity: -3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "ZSet.Rank", run: zrank(false)},
		{Name: "zrem", Arity: -3, Flags: Write | Fast, Keys: oneKey, Native: "ZSet.Delete", run: zrem},
		{Name: "zremrangebylex", Arity: 4, Flags: Write, Keys: oneKey, Native: "ZSet.DeleteByMember", run: zremrangebylex},
		{Name: "zremrangebyrank", Arity: 4, Flags: Write, Keys: oneKey, Native: "ZSet.DeleteRange", run: zremrangebyrank},
		{Name: "zremrangebyscore", Arity: 4, Flags: Write, Keys: oneKey, Native: "ZSet.DeleteByScore", run: zremrangebyscore},
		{Name: "zrevrange", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "ZSet.RevRange", run: zrange("byrank", true)},
		{Name: "zrevrangebylex", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "ZSet.RevRangeByMember", run: zrange("bylex", true)},
		{Name: "zrevrangebyscore", Arity: -4, Flags: ReadOnly, Keys: oneKey, Native: "ZSet.RevRangeByScore", run: zrange("byscore", true)},
		{Name: "zrevrank", Arity: -3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "ZSet.RevRank", run: zrank(true)},
		{Name: "zscan", Arity: -3, Flags: ReadOnly, Keys: oneKey, Native: "ZSet.Scan", run: zscan},
		{Name: "zscore", Arity: 3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "ZSet.Score", run: zscore},
		{Name: "zunion", Arity: -3, Flags: ReadOnly, Keys: Keys{More: counted(1, 1)}, Native: "DB.ZSetUnion", run: zunion},
		{Name: "zunionstore", Arity: -4, Flags: Write | DenyOOM, Keys: Keys{First: 1, Last: 1, Step: 1, More: counted(2, 1)}, Native: "ZSet.StoreUnion", run: zunionstore},
	})
}
