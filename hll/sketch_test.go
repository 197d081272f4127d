package hll_test

import (
	"encoding/hex"
	"iter"
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/internal/registers"
)

func users(lo, hi int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := lo; i < hi && yield("user:"+strconv.Itoa(i)); i++ {
		}
	}
}

func TestCountsThatRedisGave(t *testing.T) {
	var s hll.Sketch
	require.Zero(t, s.Count())
	added := 0
	for _, c := range []struct{ elements, count int }{{1, 1}, {10, 10}, {100, 100}, {1000, 1007}, {10000, 10089}, {100000, 99471}, {1000000, 999674}} {
		require.True(t, s.AddAll(users(added, c.elements)))
		require.False(t, s.AddAll(users(0, min(c.elements, 100))))
		require.EqualValues(t, c.count, s.Count())
		added = c.elements
	}
}

func TestBytesThatRedisGave(t *testing.T) {
	var s hll.Sketch
	for length := range 18 {
		require.True(t, s.AddBytes([]byte("abcdefghijklmnopqrstuvwxyz"[:length])))
	}
	const body = "42ce8042968049258c421f804551843d8440ef8443c38048cc8040a98040908040db90455d9c44848040938c414c8443a68441d88048d5"
	require.Equal(t, hex.EncodeToString([]byte(sparseHeader))+body, hex.EncodeToString(s.Bytes()))
}

func TestMergeEqualsAddingEverything(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		var merged, want hll.Sketch
		parts := []*hll.Sketch{nil}
		for range 1 + rng.IntN(4) {
			lo := rng.IntN(2000)
			elements := users(lo, lo+rng.IntN(1<<rng.IntN(14)))
			parts = append(parts, hll.Collect(elements))
			want.AddAll(elements)
		}
		first := parts[1].Bytes()
		merged.Merge(parts...)
		merged.Merge(&merged)
		require.NoError(t, (*registers.Bank)(&merged).Check())
		require.Equal(t, want.Bytes(), merged.Bytes())
		require.Equal(t, want.Count(), merged.Count())
		require.Equal(t, want.Count(), hll.CountUnion(parts...))

		require.Equal(t, want.AddAll(users(-50, 0)), merged.AddAll(users(-50, 0)))
		require.Equal(t, want.Count(), merged.Count())
		require.Equal(t, first, parts[1].Bytes())
	}
	require.Zero(t, hll.CountUnion())
}

func TestCloneAndCountRunBesideEachOther(t *testing.T) {
	var s hll.Sketch
	var readers sync.WaitGroup
	for i := range 20 {
		s.AddAll(users(300*i, 300*i+200))
		s.Merge(hll.Collect(users(300*i+200, 300*i+300)))
		count, data, clone := s.Count(), s.Bytes(), s.Clone()
		for range 2 {
			readers.Go(func() {
				clone.Clone().AddAll(users(-100, 0))
				assert.Equal(t, count, clone.Count())
				assert.Equal(t, data, clone.Bytes())
			})
		}
	}
	readers.Wait()
}

func TestNoAllocations(t *testing.T) {
	small, large := hll.Collect(users(0, 10)), hll.Collect(users(0, 5000))
	require.Zero(t, testing.AllocsPerRun(10, func() {
		large.Add("an element that is longer than thirty-two bytes")
		large.Merge(small)
		large.Count()
		hll.CountUnion(small, large)
	}))
}

func TestFootprint(t *testing.T) {
	liveHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for _, n := range []int{5, 500, 2000} {
		sketches := make([]*hll.Sketch, 100_000/n)
		before := liveHeap()
		for i := range sketches {
			sketches[i] = hll.Collect(users(0, n))
		}
		require.InEpsilon(t, (liveHeap()-before)/len(sketches), sketches[0].Footprint(), 0.1)
		runtime.KeepAlive(sketches)
		sketches[0].Clear()
		require.Zero(t, sketches[0].Count())
		require.Less(t, sketches[0].Footprint(), 100)
	}
}
