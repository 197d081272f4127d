package keyspace_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
	"github.com/kermes/kermes/zset"
)

func TestNumbers(t *testing.T) {
	db := fresh(t)
	n := db.Str("n")
	good(n.IncrFloat(0.1))
	assert.Equal(t, 0.3, good(n.IncrFloat(0.2)))
	assert.ErrorIs(t, failure(n.Incr(1)), keyspace.ErrNotInteger)
	assert.ErrorIs(t, failure(n.IncrFloat(math.NaN())), keyspace.ErrNotFloat)
	assert.ErrorIs(t, failure(n.IncrFloat(math.Inf(1))), keyspace.ErrOverflow)
	good(db.Hash("h").Incr("f", 128))
	assert.Equal(t, "128.10000000000000001", good(db.Hash("h").IncrDecimal("f", "0.1")))

	good(n.Drop())
	good(n.Incr(math.MaxInt64 - 1))
	assert.ErrorIs(t, failure(n.Incr(2)), keyspace.ErrOverflow)
	value, applied, err := n.IncrWith(5, keyspace.IncrOptions[int64]{Saturate: true})
	assert.Equal(t, []int64{math.MaxInt64, 1}, []int64{good(value, err), applied})
}

func TestBitmapsAndSketchesAreStrings(t *testing.T) {
	db := fresh(t)
	done(db.Str("s").Set("`"))
	good(db.Bitmap("s").SetBit(7, true))
	good(db.Str("s").Append("bc"))
	assert.Equal(t, "bc", good(db.Str("s").Range(-2, -1)))
	assert.Equal(t, just("abc"), found(db.Str("s").Get()))
	assert.Equal(t, int64(14), good(db.BitmapCount(keyspace.Not, "s")))
	assert.ErrorIs(t, failure(db.HLL("s").Add("x")), hll.ErrNotSketch)

	good(db.HLL("a").Add("1", "2"))
	done(db.Str("b").Set(found(db.Str("a").Get()).Value))
	good(db.HLL("b").Add("3"))
	assert.Equal(t, []uint64{2, 3}, []uint64{good(db.HLL("a").Count()), good(db.HLLCountUnion("a", "b", "missing"))})
}

func TestLCS(t *testing.T) {
	db := fresh(t)
	done(db.SetMany(field("a", "ohmytext"), field("b", "mynewtext")))
	common, matches, err := db.LCS("a", "b")
	assert.Equal(t, "mytext", good(common, err))
	assert.Equal(t, []keyspace.LCSMatch{{A: 4, B: 5, Len: 4}, {A: 2, B: 0, Len: 2}}, matches)
}

func TestSort(t *testing.T) {
	db := fresh(t)
	good(db.List("l").PushBack("10", "9", "3"))
	done(db.SetMany(field("age:10", "1"), field("age:9", "2")))
	good(db.Hash("user:9").Set("name", "kim"))
	assert.Equal(t, []keyspace.Maybe[string]{just("3"), just("9"), just("10")}, good(db.Key("l").Sort(keyspace.SortOptions{})))
	options := keyspace.SortOptions{By: "age:*", Get: []string{"#", "user:*->name"}, Desc: true, Count: just(2)}
	assert.Equal(t, []keyspace.Maybe[string]{just("9"), just("kim"), just("10"), {}}, good(db.Key("l").Sort(options)))
	good(db.List("l").PushBack(""))
	assert.ErrorIs(t, failure(db.Key("l").Sort(keyspace.SortOptions{})), keyspace.ErrNotFloat)
}

func TestRepeatsDoNotExhaustMemory(t *testing.T) {
	db := fresh(t)
	const times = 10_000
	good(db.Bitmap("bits").SetBit(1<<26, true)) // a copy for each would be 80 GB
	names := slices.Repeat([]string{"bits"}, times)
	good(db.List("l").PushBack(names...))
	assert.Len(t, good(db.GetMany(names...))[times-1].Value, 1<<23+1)
	assert.Len(t, good(db.Key("l").Sort(keyspace.SortOptions{By: "nosort", Get: []string{"*"}}))[times-1].Value, 1<<23+1)
	assert.ErrorIs(t, failure(db.Key("l").Sort(keyspace.SortOptions{Alpha: true, Get: names})), keyspace.ErrTooLarge)
}

func TestAlgebraAndPatterns(t *testing.T) {
	db := fresh(t)
	good(db.Set("a").AddMany("10", "-2", "3", "-11"))
	good(db.Set("b").AddMany("3", "x"))
	assert.Equal(t, []string{"-11", "-2", "10"}, good(db.SetDifference("a", "b")))
	assert.Equal(t, 5, good(db.Set("a").StoreUnion("a", "b")))
	assert.Equal(t, 2, good(db.Set("a").DeleteMatch("-*")))
	good(db.ZSet("z").Add("3", 5))
	assert.Equal(t, []keyspace.Scored{{Member: "3", Score: 11}}, good(db.ZSetIntersection(keyspace.Combine{Weights: []float64{2, 1}}, "z", "a")))
	assert.Zero(t, good(db.ZSet("a").StoreIntersection(keyspace.Combine{}, "z", "missing")))
	assert.False(t, good(db.Key("a").Exists()))
}

func TestCaps(t *testing.T) {
	db := fresh(t)
	good(db.List("l").Capped(3).PushFront("a", "b", "c", "d"))
	good(db.List("l").Capped(3).PushBack("e"))
	assert.Equal(t, []string{"c", "b", "e"}, good(db.List("l").All()))

	laps := db.ZSet("laps").LowWins().Ties(zset.FirstCome).CappedLowest(2)
	for _, member := range []string{"c", "b", "a"} {
		good(laps.Add(member, 60))
		good(db.Stream("s").Capped(1).Add(field("driver", member)))
	}
	assert.Equal(t, []string{"c", "b"}, membersOf(laps.Top(5)))
	last := keyspace.StreamEntry{ID: stream.ID{Ms: uint64(epoch0.UnixMilli()), Seq: 2}, Value: []keyspace.Pair{field("driver", "a")}}
	assert.Equal(t, []keyspace.StreamEntry{last}, good(db.Stream("s").All()))
}

func TestGeoSearch(t *testing.T) {
	db := fresh(t)
	good(db.Geo("g").Add("Palermo", geo.Point{Lon: 13.361389, Lat: 38.115556}))
	good(db.Geo("g").Add("Catania", geo.Point{Lon: 15.087269, Lat: 37.502669}))
	assert.Equal(t, 2, good(db.Geo("near").StoreSearchFrom("g", "Palermo", geo.Query{Radius: 200 * geo.Kilometer}, geo.Kilometer)))
	assert.InDelta(t, 166.2742, found(db.ZSet("near").Score("Catania")).Value, 1e-4)
}
