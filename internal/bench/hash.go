package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/kermes/kermes/hash"
	"github.com/kermes/kermes/internal/bench/measure"
)

func init() { suites["hash"] = benchHash }

// hashOps is about how many operations one timed run makes.
const hashOps = 500_000

// hashSizes are the sizes with targets, and two at which a Go map is nearly full.
var hashSizes = []int{8, 100, 1000, 13_000, 1_000_000}

// hashKeys is the input of one size, for the hash and set suites.
type hashKeys[K comparable] struct {
	stored []K
	hits   []K // copies of stored keys, in an order too long for the branch predictor
	misses []K
}

func newHashKeys[K comparable](size int, key func(int) K) *hashKeys[K] {
	rng := rand.New(rand.NewPCG(1, uint64(size)))
	keys := new(hashKeys[K])
	for _, i := range rng.Perm(size) {
		keys.stored = append(keys.stored, key(i))
	}
	for range max(min(size, hashOps), 50_000) {
		keys.hits = append(keys.hits, key(rng.IntN(size)))
	}
	for range keys.hits {
		keys.misses = append(keys.misses, key(size+rng.IntN(size+1000)))
	}
	return keys
}

func hashStringKey(i int) string { return "field:" + strconv.Itoa(i) }
func hashIntKey(i int) int       { return i * 7919 }

// hashRepeat returns a contender that calls pass until it has made hashOps
// operations. pass returns how many it made.
func hashRepeat(name string, pass func() int) measure.Contender {
	return measure.Contender{Name: name, Run: func() (ops int) {
		for ops < hashOps {
			ops += pass()
		}
		return ops
	}}
}

// hashRow returns a row with the target that the hash and set suites share.
func hashRow(operation string, size int) measure.Row {
	row := measure.Row{Operation: operation, Size: size}
	if size != 8 && size != 1000 && size != 1_000_000 {
		return row
	}
	switch verb, _, _ := strings.Cut(operation, ","); {
	case verb == "lookup":
		row.Target = 0.9
	case verb == "add" && size == 1_000_000:
		row.Target = 2
	case verb == "iterate":
		row.Target = 3
	case verb == "memory":
		row.Target = 1
	}
	return row
}

// hashWants reports whether the filter selects any of the operations.
func hashWants(t *measure.Table, size int, suffix string, operations ...string) bool {
	for _, operation := range operations {
		if t.Wants(hashRow(operation+suffix, size)) {
			return true
		}
	}
	return false
}

// hashMemory compares the bytes per entry of two containers, over enough copies
// that small ones can be measured.
func hashMemory[A, B any](t *measure.Table, row measure.Row, ours func() A, builtin func() B) {
	if t.Wants(row) {
		t.Compare(row, "B", hashBytes(row.Size, ours), measure.Result{Name: "map", Cost: hashBytes(row.Size, builtin)})
	}
}

func hashBytes[T any](size int, build func() T) float64 {
	copies := make([]T, max(1, 100_000/size))
	return measure.Heap(func() []T {
		for i := range copies {
			copies[i] = build()
		}
		return copies
	}) / float64(size*len(copies))
}

func benchHash(t *measure.Table) {
	for _, size := range hashSizes {
		benchHashSize(t, size, "", hashStringKey)
	}
	for _, size := range []int{8, 1000, 1_000_000} {
		benchHashSize(t, size, ", int keys", hashIntKey)
	}
	benchHashWhole(t, 1_000_000)
	benchHashStall(t, 10_000_000)
}

func hashFill[K comparable](keys []K) *hash.Map[K, int] {
	m := new(hash.Map[K, int])
	for i, key := range keys {
		m.Set(key, i)
	}
	return m
}

func hashFillBuiltin[K comparable](keys []K) map[K]int {
	m := map[K]int{}
	for i, key := range keys {
		m[key] = i
	}
	return m
}

func benchHashSize[K comparable](t *measure.Table, size int, suffix string, key func(int) K) {
	if !hashWants(t, size, suffix, "lookup", "miss", "increment", "iterate", "add", "delete", "memory") {
		return
	}
	keys := newHashKeys(size, key)
	ours, builtin := hashFill(keys.stored), hashFillBuiltin(keys.stored)
	row := func(operation string) measure.Row { return hashRow(operation+suffix, size) }
	race := func(operation string, ours, builtin func() int) {
		t.Time(row(operation), hashRepeat("kermes", ours), hashRepeat("map", builtin))
	}
	lookups := func(operation string, probes []K) {
		race(operation, func() int {
			for _, key := range probes {
				value, _ := ours.Get(key)
				sink += value
			}
			return len(probes)
		}, func() int {
			for _, key := range probes {
				sink += builtin[key]
			}
			return len(probes)
		})
	}
	lookups("lookup", keys.hits)
	lookups("miss", keys.misses)
	race("increment", func() int {
		for _, key := range keys.hits {
			_, _ = hash.Incr(ours, key, 1)
		}
		return len(keys.hits)
	}, func() int {
		for _, key := range keys.hits {
			builtin[key]++
		}
		return len(keys.hits)
	})
	race("iterate", func() int { return hashSum(ours) }, func() int { return hashSumBuiltin(builtin) })
	race("add",
		func() int { ours = hashFill(keys.stored); return size },
		func() int { builtin = hashFillBuiltin(keys.stored); return size })
	benchHashDelete(t, row("delete"), keys.stored)
	hashMemory(t, row("memory"),
		func() *hash.Map[K, int] { return hashFill(keys.stored) },
		func() map[K]int { return hashFillBuiltin(keys.stored) })
}

func hashSum[K comparable](m *hash.Map[K, int]) int {
	sum := 0
	for _, value := range m.All() {
		sum += value
	}
	sink += sum
	return m.Len()
}

func hashSumBuiltin[K comparable](m map[K]int) int {
	sum := 0
	for _, value := range m {
		sum += value
	}
	sink += sum
	return len(m)
}

// benchHashDelete empties maps in random order. Only ours gives memory back.
func benchHashDelete[K comparable](t *measure.Table, row measure.Row, keys []K) {
	if !t.Wants(row) {
		return
	}
	order := rand.New(rand.NewPCG(2, 3)).Perm(len(keys))
	copies := max(1, 50_000/len(keys))
	ours, builtin := make([]*hash.Map[K, int], copies), make([]map[K]int, copies)
	t.Time(row, measure.Contender{Name: "kermes", Setup: func() {
		for i := range ours {
			ours[i] = hashFill(keys)
		}
	}, Run: func() int {
		for _, m := range ours {
			for _, i := range order {
				m.Delete(keys[i])
			}
		}
		return copies * len(keys)
	}}, measure.Contender{Name: "map", Setup: func() {
		for i := range builtin {
			builtin[i] = hashFillBuiltin(keys)
		}
	}, Run: func() int {
		for _, m := range builtin {
			for _, i := range order {
				delete(m, keys[i])
			}
		}
		return copies * len(keys)
	}})
}

// benchHashWhole times what works on a whole map.
func benchHashWhole(t *measure.Table, size int) {
	if !hashWants(t, size, "", "clone and write", "load") {
		return
	}
	keys := newHashKeys(size, hashStringKey).stored
	ours, builtin := hashFill(keys), hashFillBuiltin(keys)
	t.Time(hashRow("clone and write", size),
		measure.Contender{Name: "kermes", Run: func() int { ours.Clone().Set("new", 1); return 1 }},
		measure.Contender{Name: "maps.Clone", Run: func() int { maps.Clone(builtin)["new"] = 1; return 1 }})

	data := must(ours.MarshalBinary())
	t.Time(hashRow("load", size), measure.Contender{Name: "kermes", Run: func() int {
		check(ours.UnmarshalBinary(data))
		return size
	}}, measure.Contender{Name: "presized map, keys copied", Run: func() int {
		builtin = make(map[string]int, size)
		for i, key := range keys {
			builtin[strings.Clone(key)] = i
		}
		return size
	}})
}

// benchHashStall finds the slowest single add on the way to size entries. The
// machine's own pauses count too, so each side gets its better of two rounds.
func benchHashStall(t *measure.Table, size int) {
	row := hashRow("slowest add", size)
	if !t.Wants(row) {
		return
	}
	slowest := func(add func(int)) float64 {
		var worst, last time.Duration
		start := time.Now()
		for i := range size {
			add(i)
			now := time.Since(start)
			worst, last = max(worst, now-last), now
		}
		return float64(worst) / float64(time.Microsecond)
	}
	ourBest, builtinBest := math.Inf(1), math.Inf(1)
	for range 2 {
		ours, builtin := new(hash.Map[int, int]), map[int]int{}
		ourBest = min(ourBest, slowest(func(i int) { ours.Set(i, i) }))
		builtinBest = min(builtinBest, slowest(func(i int) { builtin[i] = i }))
	}
	t.Compare(row, "µs", ourBest, measure.Result{Name: "map", Cost: builtinBest})
}
