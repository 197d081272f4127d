package main

import (
	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/zset"
)

var summed keyspace.Combine

func addScored(c *call) { must1(c.zset.Add(c.name, c.score)) }
func popMin(c *call)    { use2(c.zset.PopMin()) }

var sortedSets = family{label: "zset", load: "ZADD $key + $score $name", put: addScored, entries: withWhole([]entry{
	{"ZSCORE $key $name", present, flat, func(c *call) { must2(c.ZSet().Score(c.name)) }, func(c *call) { use2(c.zset.Score(c.name)) }},
	{"ZMSCORE $key $ten", present, flat, func(c *call) { must1(c.ZSet().ScoreMany(c.ten...)) }, nil},
	{"ZRANK $key $name", present, flat, func(c *call) { must2(c.ZSet().Rank(c.name)) }, func(c *call) { use2(c.zset.Rank(c.name)) }},
	{"ZREVRANK $key $name", present, flat, func(c *call) { must2(c.ZSet().RevRank(c.name)) }, func(c *call) { use2(c.zset.RevRank(c.name)) }},
	{"ZCARD $key", present, flat, func(c *call) { must1(c.ZSet().Len()) }, func(c *call) { use1(c.zset.Len()) }},
	{"ZCOUNT $key $score +inf", present, flat,
		func(c *call) { must1(c.ZSet().CountByScore(zset.AtLeast(c.score))) }, func(c *call) { use1(c.zset.CountByScore(zset.AtLeast(c.score))) }},
	{"ZRANGE $key $index $index+9", present, flat,
		func(c *call) { must1(c.ZSet().Range(c.index, c.index+9)) }, func(c *call) { drain2(c.zset.Range(c.index, c.index+9)) }},
	{"ZREVRANGE $key 0 9 WITHSCORES # top 10", present, flat, func(c *call) { must1(c.ZSet().RevRange(0, 9)) }, func(c *call) { drain2(c.zset.RevRange(0, 9)) }},
	{"ZRANGEBYSCORE $key $score +inf LIMIT 0 10", present, flat,
		func(c *call) { must1(c.ZSet().RangeByScore(zset.AtLeast(c.score).Limit(0, 10))) },
		func(c *call) { drain2(c.zset.RangeByScore(zset.AtLeast(c.score).Limit(0, 10))) }},
	{"ZREVRANGEBYSCORE $key $score -inf LIMIT 0 10", present, flat,
		func(c *call) { must1(c.ZSet().RevRangeByScore(zset.AtMost(c.score).Limit(0, 10))) },
		func(c *call) { drain2(c.zset.RevRangeByScore(zset.AtMost(c.score).Limit(0, 10))) }},
	{"ZRANDMEMBER $key", present, flat, func(c *call) { must2(c.ZSet().Random()) }, func(c *call) { use2(c.zset.Random(rng)) }},
	{"ZRANDMEMBER $key 5 # five", present, flat, func(c *call) { must1(c.ZSet().Sample(5)) }, func(c *call) { use1(c.zset.Sample(5, rng)) }},
	{"ZSCAN $key 0", present, flat, func(c *call) { must2(c.ZSet().Scan(0, keyspace.ScanOptions{})) }, func(c *call) { use1(c.zset.Scan(0, 10, use2)) }},
	{"ZRANGE $key 0 -1 # all", present, linear, func(c *call) { must1(c.ZSet().All()) }, func(c *call) { drain2(c.zset.All()) }},
	{"ZINTERCARD 2 $key $other", present, linear,
		func(c *call) { must1(c.db.ZSetIntersectionLen(0, c.key, c.other)) }, func(c *call) { use1(zset.IntersectionLen(0, &c.zset, &c.others.zset)) }},
	{"ZINTER 2 $key $other", present, linear, func(c *call) { must1(c.db.ZSetIntersection(summed, c.key, c.other)) }, nil},
	{"ZUNION 2 $key $other", present, linear, func(c *call) { must1(c.db.ZSetUnion(summed, c.key, c.other)) }, nil},
	{"ZDIFF 2 $key $other", present, linear, func(c *call) { must1(c.db.ZSetDifference(c.key, c.other)) }, nil},
	{"ZINTERSTORE $target 2 $key $other", present, linear,
		func(c *call) { must1(c.db.ZSet(c.target).StoreIntersection(summed, c.key, c.other)) }, func(c *call) { must1(zset.Intersection(&c.zset, &c.others.zset)) }},
	{"ZUNIONSTORE $target 2 $key $other", present, linear,
		func(c *call) { must1(c.db.ZSet(c.target).StoreUnion(summed, c.key, c.other)) }, func(c *call) { must1(zset.Union(&c.zset, &c.others.zset)) }},
	{"ZDIFFSTORE $target 2 $key $other", present, linear,
		func(c *call) { must1(c.db.ZSet(c.target).StoreDifference(c.key, c.other)) }, func(c *call) { must1(zset.Difference(&c.zset, &c.others.zset)) }},
	{"ZRANGESTORE $target $key $index $index+9", present, flat,
		func(c *call) { must1(c.db.ZSet(c.target).StoreRange(c.key, keyspace.ByRank(c.index, c.index+9))) },
		func(c *call) { must1(zset.Collect(c.zset.Range(c.index, c.index+9))) }},

	{"ZADD $key $score $name # new", absent, flat, func(c *call) { must1(c.ZSet().Add(c.name, c.score)) }, addScored},
	{"ZADD $key $score2 $name", victim, flat,
		func(c *call) { must1(c.ZSet().Add(c.name, c.second.score)) }, func(c *call) { must1(c.zset.Add(c.name, c.second.score)) }},
	{"ZINCRBY $key 1 $name", present, flat, func(c *call) { must1(c.ZSet().Incr(c.name, 1)) }, func(c *call) { must1(c.zset.Incr(c.name, 1)) }},
	{"ZREM $key $name", victim, flat, func(c *call) { must1(c.ZSet().Delete(c.name)) }, func(c *call) { use1(c.zset.Delete(c.name)) }},
	{"ZREMRANGEBYRANK $key $index $index", victim, flat,
		func(c *call) { must1(c.ZSet().DeleteRange(c.index, c.index)) }, func(c *call) { use1(c.zset.DeleteRange(c.index, c.index)) }},
	{"ZREMRANGEBYSCORE $key $score $score", planted, flat,
		func(c *call) { must1(c.ZSet().DeleteByScore(zset.Between(c.score, c.score))) }, func(c *call) { use1(c.zset.DeleteByScore(zset.Between(c.score, c.score))) }},
	{"ZPOPMIN $key", victim, flat, func(c *call) { must2(c.ZSet().PopMin()) }, popMin},
	{"ZPOPMAX $key", victim, flat, func(c *call) { must2(c.ZSet().PopMax()) }, func(c *call) { use2(c.zset.PopMax()) }},
	{"BZPOPMIN $key 1", victim, flat, func(c *call) { must2(c.ZSet().PopMinWait(ctx)) }, nil},
	{"BZPOPMAX $key 1", victim, flat, func(c *call) { must2(c.ZSet().PopMaxWait(ctx)) }, nil},
	{"ZMPOP 1 $key MIN COUNT 2", victim, flat, func(c *call) { must2(c.db.PopZSets(keyspace.Min, 2, c.key)) }, nil},
	{"BZMPOP 1 1 $key MIN COUNT 2", victim, flat, func(c *call) { must2(c.db.PopZSetsWait(ctx, keyspace.Min, 2, c.key)) }, nil},
	{"ZADD $key $score $name; ZPOPMIN $key # churn", churned, flat,
		func(c *call) { must1(c.ZSet().Add(c.name, c.score)); must2(c.ZSet().PopMin()) }, func(c *call) { addScored(c); popMin(c) }},
})}

func addUnscored(c *call) { must1(c.zset.Add(c.name, 0)) }

// The bounds of the ranges are not members, as in a search by prefix.
var lexicalSets = family{label: "lex", load: "ZADD $key + 0 $name", put: addUnscored, entries: []entry{
	{"ZLEXCOUNT $key [$name +", absent, flat,
		func(c *call) { must1(c.ZSet().CountByMember(zset.AtLeast(c.name))) }, func(c *call) { use1(c.zset.CountByMember(zset.AtLeast(c.name))) }},
	{"ZRANGEBYLEX $key [$name + LIMIT 0 10", absent, flat,
		func(c *call) { must1(c.ZSet().RangeByMember(zset.AtLeast(c.name).Limit(0, 10))) },
		func(c *call) { drain2(c.zset.RangeByMember(zset.AtLeast(c.name).Limit(0, 10))) }},
	{"ZREVRANGEBYLEX $key [$name - LIMIT 0 10", absent, flat,
		func(c *call) { must1(c.ZSet().RevRangeByMember(zset.AtMost(c.name).Limit(0, 10))) },
		func(c *call) { drain2(c.zset.RevRangeByMember(zset.AtMost(c.name).Limit(0, 10))) }},
	{"ZADD $key 0 $name", absent, flat, func(c *call) { must1(c.ZSet().Add(c.name, 0)) }, addUnscored},
	{"ZREMRANGEBYLEX $key [$name [$name", victim, flat,
		func(c *call) { must1(c.ZSet().DeleteByMember(zset.Between(c.name, c.name))) }, func(c *call) { use1(c.zset.DeleteByMember(zset.Between(c.name, c.name))) }},
}}

var (
	nearby  = geo.Query{Radius: geo.Kilometer}
	nearest = geo.Query{Width: 6 * geo.Kilometer, Height: 6 * geo.Kilometer, Order: geo.NearestFirst, Count: 10}
)

func addPlace(c *call) { must1(c.geo.Add(c.name, c.point)) }

var places = family{label: "geo", load: "GEOADD $key + $lon $lat $name", put: addPlace, entries: []entry{
	{"GEOPOS $key $name", present, flat, func(c *call) { must2(c.Geo().Position(c.name)) }, func(c *call) { use2(c.geo.Position(c.name)) }},
	{"GEOHASH $key $name", present, flat, func(c *call) {
		point, _, err := c.Geo().Position(c.name)
		must1(point.Geohash(), err)
	}, func(c *call) { use2(c.geo.Geohash(c.name)) }},
	{"GEODIST $key $name $name2", present, flat,
		func(c *call) { must2(c.Geo().Distance(c.name, c.second.name)) }, func(c *call) { use2(c.geo.Distance(c.name, c.second.name)) }},
	{"GEOSEARCH $key FROMLONLAT $lon $lat BYRADIUS 1 km | GEORADIUS $key $lon $lat 1 km | GEORADIUS_RO $key $lon $lat 1 km", present, flat,
		func(c *call) { must1(c.Geo().Search(c.point, nearby)) }, func(c *call) { must1(c.geo.Search(c.point, nearby)) }},
	{"GEORADIUSBYMEMBER $key $name 1 km | GEORADIUSBYMEMBER_RO $key $name 1 km", present, flat,
		func(c *call) { must1(c.Geo().SearchFrom(c.name, nearby)) }, func(c *call) { must1(c.geo.SearchFrom(c.name, nearby)) }},
	{"GEOSEARCH $key FROMLONLAT $lon $lat BYBOX 6 6 km ASC COUNT 10 # nearest in a box", present, flat,
		func(c *call) { must1(c.Geo().Search(c.point, nearest)) }, func(c *call) { must1(c.geo.Search(c.point, nearest)) }},
	{"GEOSEARCHSTORE $target $key FROMLONLAT $lon $lat BYRADIUS 1 km", present, flat,
		func(c *call) { must1(c.db.Geo(c.target).StoreSearch(c.key, c.point, nearby, 0)) }, nil},
	{"GEOADD $key $lon $lat $name", absent, flat, func(c *call) { must1(c.Geo().Add(c.name, c.point)) }, addPlace},
}}
