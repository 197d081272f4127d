package main

import (
	"github.com/kermes/kermes/hash"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/set"
)

func setField(c *call) { use1(c.hash.Set(c.name, c.value)) }

func expireField(expiry keyspace.Expiry) func(*call) {
	return func(c *call) { must1(c.Hash().ExpireFields(expiry, keyspace.Always, c.name)) }
}

const withFieldTTL = "HEXPIRE $key 3600 FIELDS 1 $name => "

var hashes = family{label: "hash", load: "HSET $key + $name $value", put: setField, hasValues: true, entries: withWhole([]entry{
	{"HGET $key $name | HSTRLEN $key $name", present, flat, func(c *call) { must2(c.Hash().Get(c.name)) }, func(c *call) { use2(c.hash.Get(c.name)) }},
	{"HEXISTS $key $name", present, flat, func(c *call) { must1(c.Hash().Contains(c.name)) }, func(c *call) { use1(c.hash.Contains(c.name)) }},
	{"HMGET $key $ten", present, flat, func(c *call) { must1(c.Hash().GetMany(c.ten...)) }, nil},
	{"HLEN $key", present, flat, func(c *call) { must1(c.Hash().Len()) }, func(c *call) { use1(c.hash.Len()) }},
	{"HRANDFIELD $key", present, flat, func(c *call) { must2(c.Hash().Random()) }, func(c *call) { use2(c.hash.Random(rng)) }},
	{"HRANDFIELD $key 5 WITHVALUES # five", present, flat, func(c *call) { must1(c.Hash().Sample(5)) }, func(c *call) { use1(c.hash.Sample(5, rng)) }},
	{"HSCAN $key 0", present, flat, func(c *call) { must2(c.Hash().Scan(0, keyspace.ScanOptions{})) }, func(c *call) { use1(c.hash.Scan(0, 10, use2)) }},
	{"HGETALL $key", present, linear, func(c *call) { must1(c.Hash().All()) }, func(c *call) { drain2(c.hash.All()) }},
	{"HKEYS $key", present, linear, func(c *call) { must1(c.Hash().Keys()) }, func(c *call) { drain1(c.hash.Keys()) }},
	{"HVALS $key", present, linear, func(c *call) { must1(c.Hash().Values()) }, func(c *call) { drain1(c.hash.Values()) }},
	{"HSET $key $name $value", present, flat, func(c *call) { must1(c.Hash().Set(c.name, c.value)) }, setField},
	{"HSET $key $name $value # new", absent, flat, func(c *call) { must1(c.Hash().Set(c.name, c.value)) }, setField},
	{"HSETNX $key $name $value", absent, flat, func(c *call) { must1(c.Hash().SetIfAbsent(c.name, c.value)) }, func(c *call) { use1(c.hash.SetIfAbsent(c.name, c.value)) }},
	{"HMSET $key $pairs", present, flat, func(c *call) { must1(c.Hash().SetMany(c.pairs...)) }, nil},
	{"HDEL $key $name", victim, flat, func(c *call) { must1(c.Hash().Delete(c.name)) }, func(c *call) { use1(c.hash.Delete(c.name)) }},
	{"HGETDEL $key FIELDS 1 $name", victim, flat, func(c *call) { must1(c.Hash().Take(c.name)) }, func(c *call) { use2(c.hash.Take(c.name)) }},
	{"HSET $key $name $value; HDEL $key $name2 # churn", churned, flat,
		func(c *call) { must1(c.Hash().Set(c.name, c.value)); must1(c.Hash().Delete(c.second.name)) },
		func(c *call) { setField(c); c.hash.Delete(c.second.name) }},

	{"HEXPIRE $key 3600 FIELDS 1 $name | HPEXPIRE $key 3600000 FIELDS 1 $name", present, flat, expireField(inAnHour), nil},
	{"HEXPIREAT $key 4000000000 FIELDS 1 $name | HPEXPIREAT $key 4000000000000 FIELDS 1 $name", victim, flat, expireField(keyspace.At(someDay)), nil},
	{"HGETEX $key EX 3600 FIELDS 1 $name", present, flat, func(c *call) { must1(c.Hash().GetAndExpire(inAnHour, c.name)) }, nil},
	{"HSETEX $key EX 3600 FIELDS 1 $name $value", present, flat, func(c *call) {
		must1(c.Hash().SetManyWith(keyspace.SetManyOptions{Expiry: inAnHour}, keyspace.Pair{Key: c.name, Value: c.value}))
	}, nil},
	{withFieldTTL + "HTTL $key FIELDS 1 $name | HPTTL $key FIELDS 1 $name", present, flat, func(c *call) { must1(c.Hash().FieldTTLs(c.name)) }, nil},
	{withFieldTTL + "HEXPIRETIME $key FIELDS 1 $name | HPEXPIRETIME $key FIELDS 1 $name", present, flat, func(c *call) { must1(c.Hash().FieldDeadlines(c.name)) }, nil},
	{withFieldTTL + "HPERSIST $key FIELDS 1 $name", victim, flat, expireField(keyspace.Never()), nil},
})}

var counterHashes = family{
	label: "counts", load: "HSET $key + $name $offset",
	put: func(c *call) { c.counts.Set(c.name, int64(c.offset)) },
	entries: []entry{
		{"HINCRBY $key $name 1", present, flat, func(c *call) { must1(c.Hash().Incr(c.name, 1)) }, func(c *call) { must1(hash.Incr(&c.counts, c.name, 1)) }},
		{"HINCRBYFLOAT $key $name 0.1", present, flat, func(c *call) { must1(c.Hash().IncrDecimal(c.name, "0.1")) }, nil},
	},
}

func addMember(c *call) { use1(c.set.Add(c.name)) }

var sets = family{label: "set", load: "SADD $key + $name", put: addMember, entries: withWhole([]entry{
	{"SISMEMBER $key $name", present, flat, func(c *call) { must1(c.Set().Contains(c.name)) }, func(c *call) { use1(c.set.Contains(c.name)) }},
	{"SMISMEMBER $key $ten", present, flat, func(c *call) { must1(c.Set().ContainsMany(c.ten...)) }, nil},
	{"SCARD $key", present, flat, func(c *call) { must1(c.Set().Len()) }, func(c *call) { use1(c.set.Len()) }},
	{"SRANDMEMBER $key", present, flat, func(c *call) { must2(c.Set().Random()) }, func(c *call) { use2(c.set.Random(rng)) }},
	{"SRANDMEMBER $key 5 # five", present, flat, func(c *call) { must1(c.Set().Sample(5)) }, func(c *call) { use1(c.set.Sample(5, rng)) }},
	{"SRANDMEMBER $key -5 # with repeats", present, flat, func(c *call) { must1(c.Set().Choices(5)) }, func(c *call) { drain1(c.set.Choices(5, rng)) }},
	{"SSCAN $key 0", present, flat, func(c *call) { must2(c.Set().Scan(0, keyspace.ScanOptions{})) }, func(c *call) { use1(c.set.Scan(0, 10, use1)) }},
	{"SMEMBERS $key", present, linear, func(c *call) { must1(c.Set().All()) }, func(c *call) { drain1(c.set.All()) }},
	{"SINTER $key $other", present, linear,
		func(c *call) { must1(c.db.SetIntersection(c.key, c.other)) }, func(c *call) { drain1(set.IntersectionSeq(&c.set, &c.others.set)) }},
	{"SINTERCARD 2 $key $other", present, linear,
		func(c *call) { must1(c.db.SetIntersectionLen(0, c.key, c.other)) }, func(c *call) { use1(set.IntersectionLen(0, &c.set, &c.others.set)) }},
	{"SUNION $key $other", present, linear,
		func(c *call) { must1(c.db.SetUnion(c.key, c.other)) }, func(c *call) { drain1(set.UnionSeq(&c.set, &c.others.set)) }},
	{"SDIFF $key $other", present, linear,
		func(c *call) { must1(c.db.SetDifference(c.key, c.other)) }, func(c *call) { drain1(set.DifferenceSeq(&c.set, &c.others.set)) }},
	{"SINTERSTORE $target $key $other", present, linear,
		func(c *call) { must1(c.db.Set(c.target).StoreIntersection(c.key, c.other)) }, func(c *call) { use1(set.Intersection(&c.set, &c.others.set)) }},
	{"SUNIONSTORE $target $key $other", present, linear,
		func(c *call) { must1(c.db.Set(c.target).StoreUnion(c.key, c.other)) }, func(c *call) { use1(set.Union(&c.set, &c.others.set)) }},
	{"SDIFFSTORE $target $key $other", present, linear,
		func(c *call) { must1(c.db.Set(c.target).StoreDifference(c.key, c.other)) }, func(c *call) { use1(set.Difference(&c.set, &c.others.set)) }},
	{"SADD $key $name", absent, flat, func(c *call) { must1(c.Set().Add(c.name)) }, addMember},
	{"SREM $key $name", victim, flat, func(c *call) { must1(c.Set().Delete(c.name)) }, func(c *call) { use1(c.set.Delete(c.name)) }},
	{"SMOVE $key $other $name", victim, flat,
		func(c *call) { must1(c.Set().Move(c.name, c.db.Set(c.other))) }, func(c *call) { use1(c.set.Move(c.name, &c.others.set)) }},
	{"SPOP $key", victim, flat, func(c *call) { must2(c.Set().Pop()) }, func(c *call) { use2(c.set.Pop(rng)) }},
	{"SADD $key $name; SPOP $key # churn", churned, flat,
		func(c *call) { must1(c.Set().Add(c.name)); must2(c.Set().Pop()) }, func(c *call) { addMember(c); c.set.Pop(rng) }},
})}
