package main

import (
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/maypok86/otter/v2"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/keyspace"
)

// keyspaceOtter returns a cache in which each write sets the TTL, and every name
// holds value. A limit of 0 is none. It stores the caller's strings, uncopied.
func keyspaceOtter[V any](names []string, value V, limit int) *otter.Cache[string, V] {
	cache := otter.Must(&otter.Options[string, V]{
		MaximumSize:      limit,
		ExpiryCalculator: otter.ExpiryWriting[string, V](keyspaceTTL),
	})
	for _, name := range names {
		cache.Set(name, value)
	}
	cache.CleanUp()
	return cache
}

// keyspaceStringRace is one string command, as each contender spells it.
type keyspaceStringRace struct {
	operation string
	value     string        // what the keys hold at first
	ttl       time.Duration // and for how long
	ours      func(db *keyspace.DB) func(name string)
	otter     func() func(name string)
	miniredis func(m *miniredis.Miniredis) func(name string)
}

func (b *keyspaceBench) stringRaces() []keyspaceStringRace {
	// A new one for each row, since a row's writes leave its nodes in the order of the next walk.
	cache := func() *otter.Cache[string, string] { return keyspaceOtter(b.names(), keyspaceValue, 0) }
	get := keyspaceStringRace{"GET", keyspaceValue, 0,
		func(db *keyspace.DB) func(string) {
			return func(name string) { keyspaceFound(db.Str(name).Get()) }
		}, func() func(string) {
			cache := cache()
			return func(name string) { value, _ := cache.GetIfPresent(name); sink += len(value) }
		}, func(m *miniredis.Miniredis) func(string) {
			return func(name string) { must(m.Get(name)) }
		}}
	getTimed := get
	getTimed.operation, getTimed.ttl = "GET with TTL", keyspaceTTL

	set := keyspaceStringRace{"SET", keyspaceValue, 0,
		func(db *keyspace.DB) func(string) {
			return func(name string) { check(db.Str(name).Set(keyspaceValue)) }
		}, func() func(string) {
			cache := cache()
			return func(name string) { cache.Set(name, keyspaceValue) }
		}, func(m *miniredis.Miniredis) func(string) {
			return func(name string) { check(m.Set(name, keyspaceValue)) }
		}}
	setTimed := keyspaceStringRace{"SET with TTL", keyspaceValue, keyspaceTTL,
		func(db *keyspace.DB) func(string) {
			return func(name string) { check(db.Str(name).Expiring(keyspaceTTL).Set(keyspaceValue)) }
		}, set.otter, func(m *miniredis.Miniredis) func(string) {
			return func(name string) { check(m.Set(name, keyspaceValue)); m.SetTTL(name, keyspaceTTL) }
		}}

	incr := keyspaceStringRace{"INCR", "1000", 0,
		func(db *keyspace.DB) func(string) {
			return func(name string) { must(db.Str(name).Incr(1)) }
		}, func() func(string) {
			counters := keyspaceOtter(b.names(), int64(1000), 0)
			return func(name string) {
				counters.Compute(name, func(n int64, _ bool) (int64, otter.ComputeOp) { return n + 1, otter.WriteOp })
			}
		}, func(m *miniredis.Miniredis) func(string) {
			return func(name string) { must(m.Incr(name, 1)) }
		}}
	return []keyspaceStringRace{get, getTimed, set, setTimed, incr}
}

func (b *keyspaceBench) strings() {
	miniredisTarget := 0.0
	if b.size == 1_000_000 {
		miniredisTarget = 4
	}
	for _, race := range b.stringRaces() {
		otterRow, withOtter := b.row(race.operation+", otter", 2)
		miniredisRow, withMiniredis := b.row(race.operation+", miniredis", miniredisTarget)
		if !withOtter && !withMiniredis {
			continue
		}
		db := b.filled(nil, race.value, race.ttl)
		ours := b.walk("", race.ours(db))
		if withOtter {
			b.t.Time(otterRow, ours, b.walk("otter", race.otter()))
		}
		if withMiniredis {
			m := miniredis.NewMiniRedis()
			for _, name := range b.names() {
				if check(m.Set(name, race.value)); race.ttl > 0 {
					m.SetTTL(name, race.ttl)
				}
			}
			b.t.Time(miniredisRow, ours, b.walk("miniredis", race.miniredis(m)))
		}
		check(db.Close())
	}
}

// evict times caches that are full: a write of a new key pushes another out, and
// a read is recorded.
func (b *keyspaceBench) evict() {
	readRow, reads := b.row("GET under LRU", 0)
	writeRow, writes := b.row("SET that evicts", 0)
	if !reads && !writes {
		return
	}
	unlimited := b.filled(nil, keyspaceValue, keyspaceTTL)
	options := keyspace.Options{MemoryLimit: unlimited.Stats().Memory, Eviction: keyspace.EvictLRU}
	check(unlimited.Close())
	db, cache := b.filled(&options, keyspaceValue, keyspaceTTL), keyspaceOtter(b.names(), keyspaceValue, b.size)
	defer db.Close()

	b.t.Time(readRow,
		b.walk("", func(name string) { keyspaceFound(db.Str(name).Get()) }),
		b.walk("otter", func(name string) { value, _ := cache.GetIfPresent(name); sink += len(value) }))
	if !writes {
		return
	}
	fresh := keyspaceShuffle(keyspaceNames(b.size + b.t.Rounds*keyspaceSteps)[b.size:])
	peer := keyspaceWalk("otter", fresh, func(name string) { cache.Set(name, keyspaceValue) })
	b.t.Time(writeRow,
		keyspaceWalk("", fresh, func(name string) { check(db.Str(name).Expiring(keyspaceTTL).Set(keyspaceValue)) }),
		measure.Contender{Name: peer.Name, Run: func() int { defer cache.CleanUp(); return peer.Run() }})
}
