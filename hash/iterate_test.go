package hash_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/hash"
)

func TestLoopMayDeleteItsCurrentKey(t *testing.T) {
	for _, n := range sizes {
		m := numbered(n)
		var seen []int
		for key := range m.All() {
			if seen = append(seen, key); key%3 > 0 {
				m.Delete(key)
			}
		}
		slices.Sort(seen)
		require.Equal(t, slices.Collect(numbered(n).Keys()), seen)
		require.Equal(t, (n+2)/3, m.Len())
	}
}

func TestLoopSeesValuesSetAfterAClone(t *testing.T) {
	m := numbered(2000)
	for key, value := range m.All() {
		require.Equal(t, key, max(value, -value))
		require.LessOrEqual(t, value, 0)
		m.Clone()
		if key < 1999 {
			m.Set(key+1, -key-1)
		}
	}
}

func TestOtherChangesInALoopPanic(t *testing.T) {
	const message = "hash or set: changed during a loop, other than by deleting the current element"
	for _, n := range sizes[2:] {
		for name, change := range map[string]func(m *hash.Map[int, int], key int){
			"add":            func(m *hash.Map[int, int], _ int) { m.Set(-1, 0) },
			"delete another": func(m *hash.Map[int, int], key int) { m.Delete((key + 1) % n) },
			"put back":       func(m *hash.Map[int, int], key int) { m.Delete(key); m.Set(key, 0) },
			"clear":          func(m *hash.Map[int, int], _ int) { m.Clear() },
			"load":           func(m *hash.Map[int, int], _ int) { _ = m.UnmarshalJSON([]byte("{}")) },
		} {
			require.PanicsWithValue(t, message, func() {
				m := numbered(n)
				for key := range m.Keys() {
					change(m, key)
				}
			}, name)
			require.PanicsWithValue(t, message, func() {
				m := numbered(n)
				m.Scan(0, 10, func(key, _ int) { change(m, key) })
			}, name)
			require.PanicsWithValue(t, message, func() {
				m := numbered(n)
				m.DeleteFunc(func(key, _ int) bool { change(m, key); return true })
			}, name)
		}
	}
}

func TestScanVisitsWhatStays(t *testing.T) {
	rng := seeded()
	for _, stride := range []int{2, 10, 100, 1000} {
		m := numbered(4000)
		seen := map[int]bool{}
		for cursor, calls := uint64(0), 0; calls == 0 || cursor != 0; calls++ {
			cursor = m.Scan(cursor, 40, func(key, _ int) {
				if seen[key] = true; key%stride == 1 {
					m.Delete(key)
				}
			})
			if calls%2 == 0 {
				m.DeleteFunc(func(key, _ int) bool { return key%stride != 0 && rng.IntN(3) > 0 })
				continue
			}
			for range rng.IntN(1000) {
				m.Set(rng.IntN(4000), 0)
			}
		}
		for key := 0; key < 4000; key += stride {
			require.True(t, seen[key], key)
		}
	}
}

func TestScanTakesAnyCursorAndCount(t *testing.T) {
	visits := 0
	visit := func(int, int) { visits++ }
	require.Zero(t, numbered(0).Scan(7, 1, visit))
	require.Zero(t, numbered(600).Scan(math.MaxUint64, math.MaxInt, visit))
	require.NotZero(t, numbered(600).Scan(0, math.MinInt, visit))
	require.Zero(t, numbered(512).Scan(0, 1, visit))
	require.Equal(t, 600+1+512, visits)
}

func TestRandomPicksAreUniform(t *testing.T) {
	const n, each = 200, 300
	rng, m := seeded(), numbered(10*n)
	m.DeleteFunc(func(key, _ int) bool { return key%10 > 0 })
	random, sampled, chosen := map[int]int{}, map[int]int{}, map[int]int{}
	for range n * each {
		entry, _ := m.Random(rng)
		random[entry.Key]++
	}
	for range n * each / 5 {
		for _, entry := range m.Sample(5, rng) {
			sampled[entry.Value]++
		}
	}
	for key := range m.Choices(n*each, rng) {
		chosen[key]++
	}
	for _, counts := range []map[int]int{random, sampled, chosen} {
		require.Len(t, counts, n)
		for _, count := range counts {
			require.InDelta(t, each, count, 5*math.Sqrt(each))
		}
	}
}

func TestEmptyInputs(t *testing.T) {
	m := hash.Collect[int, int](nil)
	_, ok := m.Random(nil)
	require.False(t, ok)
	require.Empty(t, m.Sample(3, nil))
	require.Empty(t, maps.Collect(m.Choices(math.MaxInt, nil)))
	require.Equal(t, 3, m.SetAll(numbered(3).All()))
	require.Zero(t, m.SetAll(m.All()))
	require.Empty(t, m.Sample(-1, nil))
	require.Len(t, m.Sample(math.MaxInt, nil), 3)
}
