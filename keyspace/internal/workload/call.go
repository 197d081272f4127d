package workload

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/zset"
)

// call draws the arguments of one write.
type call struct {
	*rand.Rand
	db       *keyspace.Scope
	database func(n int) *keyspace.Scope
}

func oneOf[T any](c *call, choices ...T) T { return choices[c.IntN(len(choices))] }

// some draws a few things, and now and then enough to outgrow every small form.
func some[T any](c *call, few func() T, many func(i int) T) []T {
	n, draw := 1+c.IntN(4), func(int) T { return few() }
	if c.oneIn(25) {
		n, draw = oneOf(c, 40, 150, 700), many
	}
	drawn := make([]T, n)
	for i := range drawn {
		drawn[i] = draw(i)
	}
	return drawn
}

func errOf[A any](_ A, err error) error          { return err }
func errOf2[A, B any](_ A, _ B, err error) error { return err }

func (c *call) oneIn(n int) bool { return c.IntN(n) == 0 }
func (c *call) flip() bool       { return c.oneIn(2) }
func (c *call) index() int       { return c.IntN(12) - 6 }
func (c *call) count() int       { return oneOf(c, 1, 1, 2, 3, 60) }
func (c *call) pattern() string  { return oneOf(c, "m1*", "*[2-4]", "m?", "*7") }

func (c *call) end() keyspace.End { return keyspace.End(c.flip()) }

func (c *call) databaseNumber() int {
	if c.oneIn(8) {
		return c.IntN(Databases)
	}
	return 0
}

// noWait returns a context that ends as soon as a call would wait.
func noWait() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	return engine.OnBlock(ctx, cancel)
}

var families = []string{"str", "num", "bits", "hll", "list", "hash", "set", "zset", "geo", "stream"}

// name is usually a key of the family, and sometimes one of another type.
func (c *call) name(family string) string {
	if c.oneIn(40) {
		family = oneOf(c, families...)
	}
	return family + strconv.Itoa(c.IntN(3))
}

func (c *call) names(family string) []string {
	return []string{c.name(family), c.name(family), c.name(family)}[:1+c.IntN(3)]
}

func (c *call) key() keyspace.Key { return c.db.Key(c.name(oneOf(c, families...))) }

// sibling returns a key, and another name of its family.
func (c *call) sibling() (keyspace.Key, string) {
	family := oneOf(c, families...)
	return c.db.Key(c.name(family)), c.name(family)
}

func (c *call) member() string {
	if c.oneIn(10) {
		return oneOf(c, "", "7", "-3", "12", "\x00\xff")
	}
	return nthMember(c.IntN(10))
}

func nthMember(i int) string { return "m" + strconv.Itoa(i) }

func (c *call) members() []string { return some(c, c.member, nthMember) }

func (c *call) value() string {
	if c.oneIn(20) {
		return strings.Repeat(c.member(), oneOf(c, 30, 200, 5000))
	}
	return oneOf(c, c.member(), strconv.Itoa(c.IntN(100)))
}

func (c *call) pairs() []keyspace.Pair {
	return some(c, func() keyspace.Pair { return keyspace.Pair{Key: c.member(), Value: c.value()} },
		func(i int) keyspace.Pair { return keyspace.Pair{Key: nthMember(i), Value: c.member()} })
}

// score comes from few values, so that there are many ties.
func (c *call) score() float64 {
	if c.oneIn(30) {
		return oneOf(c, math.Inf(1), math.Inf(-1), 0.1, -1e300)
	}
	return float64(c.IntN(5))
}

func (c *call) scored() []keyspace.Scored {
	return some(c, func() keyspace.Scored { return keyspace.Scored{Member: c.member(), Score: c.score()} },
		func(i int) keyspace.Scored { return keyspace.Scored{Member: nthMember(i * 7 % 701), Score: c.score()} })
}

func (c *call) point() geo.Point { return geo.Point{Lon: 13 + c.Float64(), Lat: 52 + c.Float64()} }

func (c *call) ttl() time.Duration { return time.Duration(1+c.IntN(10_000)) * time.Millisecond }

func (c *call) expiry() keyspace.Expiry {
	if c.oneIn(3) {
		return oneOf(c, keyspace.Expiry{}, keyspace.Never(), keyspace.KeepTTL(), keyspace.After(-1))
	}
	return oneOf(c, keyspace.After(c.ttl()), keyspace.At(c.db.Now().Add(c.ttl())))
}

func (c *call) expireIf() keyspace.ExpireIf {
	if c.oneIn(3) {
		return oneOf(c, keyspace.IfNoTTL, keyspace.IfHasTTL, keyspace.IfLater, keyspace.IfSooner)
	}
	return keyspace.Always
}

func (c *call) presence() keyspace.Condition {
	return oneOf(c, keyspace.Condition{}, keyspace.IfAbsent(), keyspace.IfPresent())
}

func (c *call) condition() keyspace.Condition {
	return oneOf(c, c.presence(), keyspace.IfEqual(c.value()), keyspace.IfNotEqual(c.value()))
}

func (c *call) scoreCondition() zset.Condition {
	return oneOf(c, 0, zset.IfAbsent, zset.IfPresent, zset.IfGreater, zset.IfLess)
}

// timed sometimes gives a handle a TTL.
func timed[H interface {
	Expiring(time.Duration) H
	ExpiringOnce(time.Duration) H
}](c *call, handle H) H {
	if c.oneIn(8) {
		return oneOf(c, handle.Expiring, handle.ExpiringOnce)(c.ttl())
	}
	return handle
}

// capped sometimes gives a handle a cap.
func capped[H any](c *call, handle H, caps ...func(int) H) H {
	if c.oneIn(8) {
		return oneOf(c, caps...)(oneOf(c, 3, 8, 200))
	}
	return handle
}

func (c *call) str() keyspace.Str       { return timed(c, c.db.Str(c.name(oneOf(c, "str", "str", "bits")))) }
func (c *call) num() keyspace.Str       { return timed(c, c.db.Str(c.name("num"))) }
func (c *call) bitmap() keyspace.Bitmap { return timed(c, c.db.Bitmap(c.name("bits"))) }
func (c *call) hll() keyspace.HLL       { return timed(c, c.db.HLL(c.name("hll"))) }
func (c *call) hash() keyspace.Hash     { return timed(c, c.db.Hash(c.name("hash"))) }
func (c *call) set() keyspace.Set       { return timed(c, c.db.Set(c.name("set"))) }
func (c *call) geo() keyspace.Geo       { return timed(c, c.db.Geo(c.name("geo"))) }

func (c *call) list() keyspace.List {
	l := timed(c, c.db.List(c.name("list")))
	return capped(c, l, l.Capped)
}

func (c *call) zset() keyspace.ZSet {
	z := timed(c, c.db.ZSet(c.name("zset"))).Ties(oneOf(c, zset.ByMember, zset.FirstCome))
	z = oneOf(c, z, z, z.LowWins(), z.DensePlaces(), z.LowWins().DensePlaces())
	return capped(c, z, z.Capped, z.CappedLowest)
}

func (c *call) stream() keyspace.Stream {
	s := timed(c, c.db.Stream(c.name("stream")))
	return capped(c, s, s.Capped)
}

var values = slices.Values[[]string]
