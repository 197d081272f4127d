package hash_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/hash"
)

// sizes lie on both sides of each change of layout.
var sizes = []int{0, 1, 8, 9, 512, 513, 1024, 1025, 3000}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// numbered maps each of 0 to n-1 to itself.
func numbered(n int) *hash.Map[int, int] {
	m := new(hash.Map[int, int])
	for i := range n {
		m.Set(i, i)
	}
	return m
}

func TestAgreesWithGoMap(t *testing.T) {
	type pair struct {
		a int8
		b string
	}
	t.Run("string", func(t *testing.T) { runModel(t, func(i int) string { return strconv.Itoa(i * i * i * i * i) }) })
	t.Run("uint16", func(t *testing.T) { runModel(t, func(i int) uint16 { return uint16(i) }) })
	t.Run("struct", func(t *testing.T) { runModel(t, func(i int) pair { return pair{int8(i), strconv.Itoa(i >> 8)} }) })
	t.Run("any", func(t *testing.T) { runModel(t, func(i int) any { return []any{i / 2, float64(i / 2)}[i%2] }) })
}

func runModel[K comparable](t *testing.T, keyOf func(int) K) {
	rng := seeded()
	m, want := new(hash.Map[K, int]), map[K]int{}
	clones := map[*hash.Map[K, int]]map[K]int{}
	for _, span := range []int{6, 40, 250, 5000, 900, 100, 3} {
		kept := map[K]bool{}
		for i := range span {
			kept[keyOf(i)] = true
		}
		doomed, before := func(key K, _ int) bool { return !kept[key] }, len(want)
		maps.DeleteFunc(want, doomed)
		require.Equal(t, before-len(want), m.DeleteFunc(doomed))

		for step := range 2000 + 3*span {
			key := keyOf(rng.IntN(span))
			old, had := want[key]
			var agrees bool
			switch rng.IntN(7) {
			case 0:
				agrees, want[key] = m.Set(key, step) != had, step
			case 1:
				if agrees = m.SetIfAbsent(key, step) != had; !had {
					want[key] = step
				}
			case 2:
				sum, err := hash.Incr(m, key, 3)
				agrees, want[key] = err == nil && sum == old+3, old+3
			case 3:
				agrees = m.Delete(key) == had
				delete(want, key)
			case 4:
				got, ok := m.Take(key)
				agrees = got == old && ok == had
				delete(want, key)
			default:
				got, ok := m.Get(key)
				agrees = got == old && ok == had && m.Contains(key) == had
			}
			if !agrees || m.Len() != len(want) {
				t.Fatalf("step %d among %d keys differs at %v", step, span, key)
			}
		}
		clones[m.Clone()] = maps.Clone(want)
	}
	for clone, want := range clones {
		require.Equal(t, want, maps.Collect(clone.All()))
	}
}

func TestSmallMapKeepsInsertionOrder(t *testing.T) {
	rng, m := seeded(), numbered(512)
	want := slices.Collect(m.Keys())
	require.True(t, slices.IsSorted(want))
	for len(want) > 0 {
		i := rng.IntN(len(want))
		m.Delete(want[i])
		want = slices.Delete(want, i, i+1)
		require.True(t, slices.Equal(want, slices.Collect(m.Values())))
	}
}

func TestKeysThatEqualNothing(t *testing.T) {
	for _, n := range sizes {
		var m hash.Map[any, int]
		for i := range n {
			key := []any{math.NaN(), []int{1}, struct{ f any }{map[int]int{}}}[i%3]
			require.True(t, m.Set(key, -1) && m.Set(i, i))
			require.False(t, m.Contains(key) || m.Delete(key))
		}
		require.NotEmpty(t, m.String())
		require.Equal(t, n, m.DeleteFunc(func(_ any, value int) bool { return value < 0 }))
		for i := range n {
			require.True(t, m.Delete(i))
		}
		require.Zero(t, m.Len())
	}
}

func requireIncr[V hash.Number](t *testing.T, start, delta, want V, wantErr error) {
	t.Helper()
	var m hash.Map[string, V]
	m.Set("k", start)
	sum, err := hash.Incr(&m, "k", delta)
	require.ErrorIs(t, err, wantErr)
	require.True(t, err != nil || sum == want)
	stored, _ := m.Get("k")
	require.Equal(t, want, stored)
}

func TestIncrIsChecked(t *testing.T) {
	requireIncr[int8](t, 126, 1, 127, nil)
	requireIncr[int8](t, 127, 1, 127, hash.ErrOverflow)
	requireIncr[int8](t, 0, -128, -128, nil)
	requireIncr[int8](t, -128, -128, -128, hash.ErrOverflow)
	requireIncr[uint64](t, 1, math.MaxUint64, 1, hash.ErrOverflow)
	requireIncr[float64](t, 1e300, 1, 1e300, nil)
	requireIncr[float64](t, 1, math.NaN(), 1, hash.ErrNotFinite)
	requireIncr[float64](t, math.Inf(1), 1, math.Inf(1), hash.ErrNotFinite)
	requireIncr[float32](t, math.MaxFloat32, math.MaxFloat32, math.MaxFloat32, hash.ErrNotFinite)

	var m hash.Map[string, float64]
	_, err := hash.Incr(&m, "new", math.Inf(-1))
	require.ErrorIs(t, err, hash.ErrNotFinite)
	require.Zero(t, m.Len())
}

func TestClonesAreReadWhileTheOriginalIsWritten(t *testing.T) {
	for _, n := range sizes {
		m := numbered(n)
		clones := make([]*hash.Map[int, int], 2)
		var wg sync.WaitGroup
		for i := range clones {
			wg.Go(func() { clones[i] = m.Clone() })
		}
		wg.Wait()
		wg.Go(func() {
			for i := range n {
				value, _ := clones[0].Get(i)
				assert.Equal(t, i, value)
			}
		})
		wg.Go(func() { clones[1].DeleteFunc(func(key, _ int) bool { return key%2 == 0 }) })
		for i := range n {
			m.Set(i, -1)
			m.Set(n+i, -1)
			m.Delete(i / 2)
		}
		wg.Wait()
		require.Equal(t, []int{n, n / 2}, []int{clones[0].Len(), clones[1].Len()})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestFootprintFollowsTheHeapUpAndDown(t *testing.T) {
	for _, n := range []int{5, 50, 1000, 100000} {
		all := make([]*hash.Map[int, int], 100000/n)
		base := liveHeap()
		measure := func() (footprint float64) {
			for _, m := range all {
				footprint += float64(m.Footprint())
			}
			require.InEpsilon(t, liveHeap()-base, footprint, 0.1, "%d entries", n)
			return footprint
		}
		for i := range all {
			all[i] = numbered(n)
		}
		full := measure()
		for _, m := range all {
			m.DeleteFunc(func(key, _ int) bool { return key%10 > 0 })
		}
		if left := measure(); n > 8 {
			require.Less(t, left, full/2)
		}
		all[0].Clear()
		require.Equal(t, numbered(0).Footprint(), all[0].Footprint())
	}
}

func TestReadsAndUpdatesDoNotAllocate(t *testing.T) {
	for _, n := range sizes[1:] {
		var m hash.Map[string, int]
		for i := range n {
			m.Set(strconv.Itoa(i), i)
		}
		rng, total := seeded(), 0
		require.Zero(t, testing.AllocsPerRun(5, func() {
			m.Set("0", 1)
			m.Get("missing")
			m.Random(rng)
			_, _ = hash.Incr(&m, "0", 1)
			m.Scan(0, 10, func(string, int) { total++ })
			for range m.All() {
				total++
			}
			for range m.Keys() {
				total++
			}
			for range m.Values() {
				total++
			}
			for range m.Choices(3, rng) {
				total++
			}
			for range hash.Match(&m, "1*") {
				total++
			}
		}))
	}
}
