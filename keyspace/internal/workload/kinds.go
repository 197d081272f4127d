package workload

import (
	"context"
	"slices"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/zset"
)

var keyKinds = []kind{
	{"Key.Drop", 2, func(c *call) error { return errOf(c.key().Drop()) }},
	{"Key.ExpireWith", 1, func(c *call) error { return errOf(c.key().ExpireWith(c.expiry(), c.expireIf())) }},
	{"Key.Persist", 1, func(c *call) error { return errOf(c.key().Persist()) }},
	{"Key.Rename", 1, func(c *call) error { key, to := c.sibling(); return key.Rename(to) }},
	{"Key.RenameIfAbsent", 1, func(c *call) error { key, to := c.sibling(); return errOf(key.RenameIfAbsent(to)) }},
	{"Key.MoveTo", 2, func(c *call) error { return errOf(c.key().MoveTo(c.IntN(Databases))) }},
	{"Key.Copy", 1, func(c *call) error {
		key, to := c.sibling()
		return errOf(key.Copy(to, keyspace.CopyOptions{DB: keyspace.Maybe[int]{Value: c.IntN(Databases), OK: c.flip()}, Replace: c.flip()}))
	}},
	{"Delete", 2, func(c *call) error { return errOf(c.db.Delete(c.key().Name(), c.key().Name())) }},
	{"Flush", 25, func(c *call) error { return c.database(c.IntN(Databases)).Flush() }},
	{"FlushAll", 80, func(c *call) error { return c.db.FlushAll() }},
	{"Swap", 6, func(c *call) error { return c.db.Swap(c.IntN(Databases), c.IntN(Databases)) }},
}

var stringKinds = []kind{
	{"Str.Set", 1, func(c *call) error { return c.str().Set(c.value()) }},
	{"Str.SetWith", 1, func(c *call) error {
		return errOf2(c.str().SetWith(c.value(), keyspace.SetOptions{If: c.condition(), Expiry: c.expiry(), Get: c.flip()}))
	}},
	{"Str.DropIf", 2, func(c *call) error { return errOf(c.str().DropIf(c.condition())) }},
	{"Str.Take", 2, func(c *call) error { return errOf2(oneOf(c, c.str(), c.num()).Take()) }},
	{"Str.GetAndExpire", 1, func(c *call) error { return errOf2(c.str().GetAndExpire(c.expiry())) }},
	{"Str.Append", 1, func(c *call) error { return errOf(c.str().Append(c.value())) }},
	{"Str.SetRange", 1, func(c *call) error { return errOf(c.str().SetRange(oneOf(c, 0, 1, 5, 300, 9000), c.value())) }},
	{"Str.GetOrLoad", 1, func(c *call) error {
		return errOf(c.str().GetOrLoad(context.Background(), func(context.Context) (string, error) { return c.value(), nil }))
	}},
	{"Str.Incr", 1, func(c *call) error { return errOf(c.num().Incr(int64(c.index()))) }},
	{"Str.IncrFloat", 2, func(c *call) error { return errOf(c.num().IncrFloat(oneOf(c, 0.5, -0.5, 2))) }},
	{"Str.IncrWith", 1, func(c *call) error {
		options := keyspace.IncrOptions[int64]{Max: keyspace.Maybe[int64]{Value: 5, OK: true}, Saturate: c.flip(), Expiry: c.expiry()}
		return errOf2(c.num().IncrWith(int64(c.index()), options))
	}},
	{"Str.IncrDecimalWith", 2, func(c *call) error {
		options := keyspace.IncrOptions[string]{Max: keyspace.Maybe[string]{Value: "5", OK: true}, Saturate: c.flip(), Expiry: c.expiry()}
		return errOf2(c.num().IncrDecimalWith("1.5", options))
	}},
	{"SetManyWith", 1, func(c *call) error {
		var pairs []keyspace.Pair
		for _, name := range c.names("str") {
			pairs = append(pairs, keyspace.Pair{Key: name, Value: c.value()})
		}
		return errOf(c.db.SetManyWith(keyspace.SetManyOptions{If: c.presence(), Expiry: c.expiry()}, pairs...))
	}},

	{"Bitmap.SetBit", 1, func(c *call) error { return errOf(c.bitmap().SetBit(c.bitOffset(), c.flip())) }},
	{"Bitmap.SetAll", 1, func(c *call) error {
		return errOf(c.bitmap().SetAll(slices.Values(some(c, c.bitOffset, func(i int) uint32 { return uint32(i * 97) }))))
	}},
	{"Bitmap.Fields", 1, func(c *call) error {
		field := bitmap.Field{Offset: c.bitOffset(), Width: 1 + c.IntN(20), Signed: c.flip()}
		overflow := oneOf(c, bitmap.Wrap, bitmap.Saturate, bitmap.Fail)
		return errOf(c.bitmap().Fields(keyspace.SetField(field, c.Int64N(300), overflow), keyspace.IncrField(field, c.Int64N(300), overflow)))
	}},
	{"Bitmap.Store", 1, func(c *call) error { return errOf(c.bitmap().Store(keyspace.BitOp(c.IntN(8)), c.names("bits")...)) }},
	{"Bitmap.Count", 2, func(c *call) error { return errOf(c.bitmap().Count()) }}, // it may change the string's form

	{"HLL.Add", 1, func(c *call) error { return errOf(c.hll().Add(c.members()...)) }},
	{"HLL.AddAll", 3, func(c *call) error {
		return c.hll().AddAll(func(yield func(string) bool) {
			for n := oneOf(c, 3, 50, 3000); n > 0 && yield(nthMember(c.Int())); n-- { // the most make it dense
			}
		})
	}},
	{"HLL.Merge", 1, func(c *call) error { return c.hll().Merge(c.names("hll")...) }},
}

func (c *call) bitOffset() uint32 { return c.Uint32N(oneOf[uint32](c, 64, 64, 4000, 200_000)) }

var listKinds = []kind{
	{"List.PushFront", 1, func(c *call) error { return errOf(c.list().PushFront(c.members()...)) }},
	{"List.PushBack", 1, func(c *call) error { return errOf(c.list().PushBack(c.members()...)) }},
	{"List.PushBackAll", 1, func(c *call) error { return errOf(c.list().PushBackAll(values(c.members()))) }},
	{"List.PushIfPresent", 1, func(c *call) error { return errOf(c.list().PushIfPresent(c.end(), c.value())) }},
	{"List.Set", 1, func(c *call) error { return c.list().Set(c.index(), c.value()) }},
	{"List.Insert", 1, func(c *call) error { return errOf(c.list().Insert(c.index(), c.value())) }},
	{"List.InsertAfter", 1, func(c *call) error { return errOf2(c.list().InsertAfter(c.member(), c.value())) }},
	{"List.Delete", 1, func(c *call) error { return errOf(c.list().Delete(c.member(), c.index()/2)) }},
	{"List.DeleteMatch", 2, func(c *call) error { return errOf(c.list().DeleteMatch(c.pattern())) }},
	{"List.DeleteAt", 2, func(c *call) error { return errOf2(c.list().DeleteAt(c.index())) }},
	{"List.DeleteRange", 2, func(c *call) error { return errOf(c.list().DeleteRange(c.index(), c.index())) }},
	{"List.Trim", 2, func(c *call) error { return errOf(c.list().Trim(c.IntN(3), c.index())) }},
	{"List.PopN", 2, func(c *call) error { return errOf(c.list().PopN(c.end(), c.count())) }},
	{"List.PopFrontWait", 2, func(c *call) error { return errOf2(c.list().PopFrontWait(noWait())) }},
	{"PopLists", 2, func(c *call) error { return errOf2(c.db.PopLists(c.end(), c.count(), c.names("list")...)) }},
	{"List.Move", 1, func(c *call) error { return errOf2(c.list().Move(c.end(), c.list(), c.end())) }},
	{"List.MoveWait", 2, func(c *call) error { return errOf2(c.list().MoveWait(noWait(), c.end(), c.list(), c.end())) }},
	{"List.StoreSort", 2, func(c *call) error {
		options := keyspace.SortOptions{Alpha: true, Desc: c.flip(), Get: oneOf(c, nil, []string{"#", "str*"})}
		return errOf(c.list().StoreSort(c.name(oneOf(c, "set", "zset")), options))
	}},
}

var hashKinds = []kind{
	{"Hash.Set", 1, func(c *call) error { return errOf(c.hash().Set(c.member(), c.value())) }},
	{"Hash.SetMany", 1, func(c *call) error { return errOf(c.hash().SetMany(c.pairs()...)) }},
	{"Hash.SetManyWith", 1, func(c *call) error {
		return errOf(c.hash().SetManyWith(keyspace.SetManyOptions{If: c.presence(), Expiry: c.expiry()}, c.pairs()...))
	}},
	{"Hash.GetAndExpire", 1, func(c *call) error { return errOf(c.hash().GetAndExpire(c.expiry(), c.members()...)) }},
	{"Hash.Delete", 1, func(c *call) error { return errOf(c.hash().Delete(c.members()...)) }},
	{"Hash.Take", 2, func(c *call) error { return errOf(c.hash().Take(c.members()...)) }},
	{"Hash.Incr", 1, func(c *call) error { return errOf(c.hash().Incr(c.member(), int64(c.index()))) }},
	{"Hash.IncrFloat", 1, func(c *call) error { return errOf(c.hash().IncrFloat(c.member(), 0.1)) }},
	{"Hash.ExpireFields", 1, func(c *call) error { return errOf(c.hash().ExpireFields(c.expiry(), c.expireIf(), c.members()...)) }},
}

var setKinds = []kind{
	{"Set.Add", 1, func(c *call) error { return errOf(c.set().Add(c.member())) }},
	{"Set.AddMany", 1, func(c *call) error { return errOf(c.set().AddMany(c.members()...)) }},
	{"Set.AddAll", 1, func(c *call) error { return errOf(c.set().AddAll(values(c.members()))) }},
	{"Set.Delete", 1, func(c *call) error { return errOf(c.set().Delete(c.members()...)) }},
	{"Set.DeleteMatch", 2, func(c *call) error { return errOf(c.set().DeleteMatch(c.pattern())) }},
	{"Set.PopN", 2, func(c *call) error { return errOf(c.set().PopN(c.count())) }},
	{"Set.Move", 1, func(c *call) error { return errOf(c.set().Move(c.member(), c.set())) }},
	{"Set.StoreUnion", 1, func(c *call) error { return errOf(c.set().StoreUnion(c.names("set")...)) }},
	{"Set.StoreIntersection", 3, func(c *call) error { return errOf(c.set().StoreIntersection(c.names("set")...)) }},
	{"Set.StoreDifference", 3, func(c *call) error { return errOf(c.set().StoreDifference(c.names("set")...)) }},
	{"Set.ExpireMembers", 1, func(c *call) error { return errOf(c.set().ExpireMembers(c.expiry(), c.expireIf(), c.members()...)) }},
}

var zsetKinds = []kind{
	{"ZSet.Add", 1, func(c *call) error { return errOf(c.zset().Add(c.member(), c.score())) }},
	{"ZSet.AddIf", 1, func(c *call) error { return errOf(c.zset().AddIf(c.member(), c.score(), c.scoreCondition())) }},
	{"ZSet.AddMany", 1, func(c *call) error { return errOf2(c.zset().AddMany(0, c.scored()...)) }},
	{"ZSet.AddMany.If", 1, func(c *call) error { return errOf2(c.zset().AddMany(c.scoreCondition(), c.scored()...)) }},
	{"ZSet.IncrIf", 1, func(c *call) error { return errOf2(c.zset().IncrIf(c.member(), c.score()-2, c.scoreCondition())) }},
	{"ZSet.Bump", 1, func(c *call) error { return c.zset().Bump(c.member()) }},
	{"ZSet.Delete", 1, func(c *call) error { return errOf(c.zset().Delete(c.members()...)) }},
	{"ZSet.DeleteMatch", 3, func(c *call) error { return errOf(c.zset().DeleteMatch(c.pattern())) }},
	{"ZSet.DeleteRange", 3, func(c *call) error { return errOf(c.zset().DeleteRange(c.index(), c.index())) }},
	{"ZSet.DeleteByScore", 3, func(c *call) error { return errOf(c.zset().DeleteByScore(zset.Between(c.score(), c.score()))) }},
	{"ZSet.DeleteByMember", 3, func(c *call) error { return errOf(c.zset().DeleteByMember(zset.Between(c.member(), c.member()))) }},
	{"ZSet.KeepTop", 3, func(c *call) error { return errOf(c.zset().KeepTop(c.count())) }},
	{"ZSet.PopN", 3, func(c *call) error { return errOf(c.zset().PopN(keyspace.Extreme(c.flip()), c.count())) }},
	{"ZSet.PopMinWait", 3, func(c *call) error { return errOf2(c.zset().PopMinWait(noWait())) }},
	{"PopZSets", 3, func(c *call) error { return errOf2(c.db.PopZSets(keyspace.Max, c.count(), c.names("zset")...)) }},
	{"ZSet.StoreUnion", 2, func(c *call) error {
		how := keyspace.Combine{Aggregate: oneOf(c, zset.Sum, zset.Min, zset.Max)}
		return errOf(c.zset().StoreUnion(how, append(c.names("zset"), c.name("set"))...))
	}},
	{"ZSet.StoreIntersection", 3, func(c *call) error { return errOf(c.zset().StoreIntersection(keyspace.Combine{}, c.names("zset")...)) }},
	{"ZSet.StoreDifference", 3, func(c *call) error { return errOf(c.zset().StoreDifference(c.names("zset")...)) }},
	{"ZSet.StoreRange", 3, func(c *call) error {
		return errOf(c.zset().StoreRange(c.name("zset"), keyspace.ByRank(0, c.index()).Rev()))
	}},
	{"ZSet.ExpireMembers", 1, func(c *call) error { return errOf(c.zset().ExpireMembers(c.expiry(), c.expireIf(), c.members()...)) }},

	{"Geo.Add", 1, func(c *call) error { return errOf(c.geo().Add(c.member(), c.point())) }},
	{"Geo.StoreSearch", 3, func(c *call) error {
		return errOf(c.geo().StoreSearch(c.name("geo"), c.point(), geo.Query{Radius: 80 * geo.Kilometer}, oneOf(c, 0, 0, geo.Meter)))
	}},
}
