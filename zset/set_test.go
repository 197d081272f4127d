//nolint:errcheck // these scores are valid, and the results are checked
package zset_test

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/zset"
)

type (
	board = zset.Set[string, float64]
	entry = zset.Entry[string, float64]
)

var inf, nan = math.Inf(1), math.NaN()

// sizes has one size for each form that a set takes.
var sizes = []int{5, 60, 500}

func name(i int) string { return fmt.Sprintf("member:%05d", i) }

// numbered returns n members, each scored with its rank.
func numbered(n int) *board {
	s := new(board)
	for i := range n {
		s.Add(name(i), float64(i))
	}
	return s
}

func members[M zset.Member, S zset.Score](seq iter.Seq2[M, S]) (all []M) {
	for member := range seq {
		all = append(all, member)
	}
	return all
}

func TestZeroValue(t *testing.T) {
	var s board
	for _, seq := range loops(&s) {
		require.Empty(t, entries(seq))
	}
	for _, read := range []func(string) (int, bool){s.Rank, s.RevRank, s.Place, s.DensePlace} {
		n, ok := read("")
		require.Equal(t, []any{0, false}, []any{n, ok})
	}
	for _, pick := range []func() (entry, bool){s.PopMin, s.PopMax, func() (entry, bool) { return s.Random(nil) }} {
		_, ok := pick()
		require.False(t, ok)
	}
	require.False(t, s.Delete(""))
	require.Empty(t, s.Sample(3, nil))
	require.Zero(t, s.DeleteRange(0, -1)+s.KeepTop(0)+s.CountByMember(zset.AtLeast(""))+s.Clone().Len())
	require.Zero(t, s.Scan(7, 10, func(string, float64) { t.Error("visited") }))
}

func TestNaNChangesNothing(t *testing.T) {
	for _, n := range sizes {
		s := numbered(n)
		s.Add("high", inf)
		before := entries(s.All())
		for _, member := range []string{"high", "new"} {
			_, err := s.Add(member, nan)
			require.ErrorIs(t, err, zset.ErrNaN)
			_, err = s.Incr(member, nan)
			require.ErrorIs(t, err, zset.ErrNaN)
		}
		_, err := s.Incr("high", -inf)
		require.ErrorIs(t, err, zset.ErrNaN)
		bad := maps.All(map[string]float64{"a": 1, "b": nan, "c": 3})
		_, err = s.AddAll(bad)
		require.ErrorIs(t, err, zset.ErrNaN)
		_, err = zset.Collect(bad)
		require.ErrorIs(t, err, zset.ErrNaN)
		require.Zero(t, s.DeleteByScore(zset.AtLeast(nan))+s.DeleteByScore(zset.Below(nan)))
		require.Equal(t, before, entries(s.All()))
	}
}

func TestNegativeZeroIsZero(t *testing.T) {
	for _, n := range sizes {
		s := numbered(n)
		s.Add("z", math.Copysign(0, -1))
		score, _ := s.Score("z")
		require.False(t, math.Signbit(score))
		require.Equal(t, []string{name(0), "z"}, members(s.RangeByScore(zset.AtMost(math.Copysign(0, -1)))))
	}
}

// extremes fills a set with the lowest and highest scores of a type.
func extremes[S zset.Score](t *testing.T, lowest, highest S, exact bool) {
	for _, n := range sizes {
		var s zset.Set[uint64, S]
		for i := range uint64(3 * n) {
			s.Add(i, []S{highest, lowest, 1}[i%3])
		}
		require.NoError(t, tree(&s).Check())
		require.Equal(t, n, s.CountByScore(zset.AtLeast(highest)))
		require.Equal(t, n, s.CountByScore(zset.AtMost(lowest)))
		require.Zero(t, s.CountByScore(zset.Above(highest)))
		if !exact {
			continue
		}
		_, err := s.Incr(0, 1)
		require.ErrorIs(t, err, zset.ErrOverflow)
		if lowest < 0 {
			_, err = s.Incr(1, lowest)
			require.ErrorIs(t, err, zset.ErrOverflow)
		}
		score, err := s.Incr(2, highest-2)
		require.NoError(t, err)
		require.Equal(t, highest-1, score)
		require.Equal(t, n, s.CountByScore(zset.AtLeast(highest)))
	}
}

func TestScoreTypes(t *testing.T) {
	type named int64
	extremes[int8](t, math.MinInt8, math.MaxInt8, true)
	extremes[named](t, math.MinInt64, math.MaxInt64, true)
	extremes[uint64](t, 0, math.MaxUint64, true)
	extremes(t, float32(-inf), float32(inf), false)
	extremes(t, -inf, inf, false)
}

func TestConditionsThatExcludeEachOther(t *testing.T) {
	var s board
	for _, c := range []zset.Condition{zset.IfAbsent | zset.IfPresent, zset.IfAbsent | zset.IfLess, zset.IfGreater | zset.IfLess, 16} {
		_, err := s.AddIf("a", 1, c)
		require.ErrorIs(t, err, zset.ErrCondition)
		_, _, err = s.IncrIf("a", 1, c)
		require.ErrorIs(t, err, zset.ErrCondition)
	}
	require.Zero(t, s.Len())
}

func TestExtremeIndexes(t *testing.T) {
	for _, n := range sizes {
		s := numbered(n)
		everything := zset.Interval[float64]{}
		for _, seq := range []iter.Seq2[string, float64]{
			s.Range(math.MinInt, math.MaxInt), s.RevRange(math.MinInt, math.MaxInt), s.Top(math.MaxInt), s.Around(name(2), math.MaxInt),
			s.RangeByScore(everything.Limit(0, math.MaxInt)), s.RangeByScore(everything.Limit(0, -1)),
		} {
			require.Len(t, entries(seq), n)
		}
		for _, seq := range []iter.Seq2[string, float64]{
			s.Range(0, math.MinInt), s.RevRange(math.MaxInt, -1), s.Top(0), s.Top(math.MinInt), s.Around(name(2), -1), s.Choices(-1, nil),
			s.RangeByScore(everything.Limit(math.MaxInt, math.MaxInt)), s.RevRangeByScore(everything.Limit(-1, 5)),
		} {
			require.Empty(t, entries(seq))
		}
		_, ok := s.At(math.MinInt)
		require.False(t, ok)
		require.Equal(t, n-3, s.DeleteRange(2, -2))
		require.Equal(t, []string{name(0), name(1), name(n - 1)}, members(s.All()))
		require.Equal(t, 3, s.KeepTop(math.MinInt))
	}
}

func TestMemberRanges(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	word := func() string { // often equal in a long prefix, and around the lengths that compare by words
		b := []byte("aaaaaaaaaaaaaaaaaaaa")[:rng.IntN(20)]
		for i := rng.IntN(len(b) + 1); i < len(b); i++ {
			b[i] = "\x00a\xff"[rng.IntN(3)]
		}
		return string(b)
	}
	for _, n := range []int{5, 60, 5000} {
		var equal, rising board
		for equal.Len() < n {
			equal.Add(word(), 7)
		}
		sorted := members(equal.All())
		require.True(t, slices.IsSorted(sorted))
		for i, member := range sorted {
			rising.Add(member, float64(i/3))
		}
		for range 50 {
			low, high := word(), word()
			in := zset.Interval[string]{Min: zset.Exclusive(low), Max: zset.Inclusive(high)}
			want := slices.DeleteFunc(slices.Clone(sorted), func(m string) bool { return m <= low || m > high })
			if rng.IntN(2) == 0 {
				in = zset.Interval[string]{Min: zset.Inclusive(low), Max: zset.Exclusive(high)}
				want = slices.DeleteFunc(slices.Clone(sorted), func(m string) bool { return m < low || m >= high })
			}
			for _, s := range []*board{&equal, &rising} {
				same(t, true, slices.Equal(want, members(s.RangeByMember(in))))
				same(t, true, slices.Equal(want, members(s.Range(s.RanksByMember(in)))))
				same(t, true, slices.Equal(page(reversed(want), 1, 3), members(s.RevRangeByMember(in.Limit(1, 3)))))
				same(t, len(want), s.CountByMember(in))
			}
			clone := equal.Clone()
			same(t, len(want), clone.DeleteByMember(in))
			same(t, n-len(want), clone.Len())
			same(t, 0, clone.CountByMember(in))
		}
	}
}

// loops returns every way to loop over all of a set.
func loops(s *board) []iter.Seq2[string, float64] {
	return []iter.Seq2[string, float64]{
		s.All(), s.Backward(), s.Range(0, -1), s.RevRange(0, -1), s.Top(1e6), s.Around(name(1), 1e6),
		s.RangeByScore(zset.AtLeast(0.0)), s.RevRangeByScore(zset.AtLeast(0.0)),
		s.RangeByMember(zset.AtLeast("")), s.RevRangeByMember(zset.AtLeast("")), zset.Match(s, "m*"),
	}
}

func TestLoopsMayDeleteTheCurrentMember(t *testing.T) {
	for _, n := range sizes {
		for i := range loops(nil) {
			s := numbered(n)
			seq := loops(s)[i]
			want := entries(seq)
			var seen []entry
			for member, score := range seq {
				if seen = append(seen, entry{member, score}); int(score)%20 != 0 {
					s.Clone()
					s.Delete(member)
				}
			}
			require.Len(t, seen, n)
			require.Equal(t, want, seen)
			require.Equal(t, (n+19)/20, s.Len())
		}
		s := numbered(n)
		require.Equal(t, n-2, s.DeleteFunc(func(_ string, score float64) bool { return score > 1 }))
		require.Equal(t, []string{name(0), name(1)}, members(s.All()))
	}
}

func TestLoopsPanicOnOtherChanges(t *testing.T) {
	other := func(current string) string { return map[bool]string{true: name(3), false: name(2)}[current == name(2)] }
	for _, change := range []func(s *board, current string){
		func(s *board, _ string) { s.Add("new", 1) },
		func(s *board, current string) { s.Incr(current, 1e6) },
		func(s *board, current string) { s.Delete(other(current)) },
		func(s *board, current string) { s.Delete(current); s.Delete(other(current)) },
		func(s *board, current string) { s.Delete(current); s.Add(current, 0) },
		func(s *board, _ string) { s.Clear() },
		func(s *board, _ string) { s.UnmarshalJSON([]byte("[]")) },
	} {
		for _, n := range sizes {
			original := numbered(n)
			for i := range len(loops(nil)) + 1 {
				s := original.Clone()
				require.PanicsWithValue(t, "zset: the set changed during a loop, which may only delete the current member", func() {
					for member := range append(loops(s), s.Choices(2, nil))[i] {
						change(s, member)
					}
				})
			}
		}
	}
}

func TestAddAllMayReadItsOwnSet(t *testing.T) {
	s := numbered(3)
	added, err := s.AddAll(func(yield func(string, float64) bool) {
		for member, score := range s.All() {
			_ = yield(member, -score) && yield(member+"!", score)
		}
	})
	require.NoError(t, err)
	require.Equal(t, 3, added)
	require.Equal(t, []entry{{name(2), -2}, {name(1), -1}}, entries(s.Range(0, 1)))
}

func TestReadsAndUpdatesDoNotAllocate(t *testing.T) {
	if testing.CoverMode() != "" {
		t.Skip("the counters of coverage keep iterators from inlining")
	}
	for _, n := range sizes {
		s, member, seen := numbered(n), name(2), 0
		require.Zero(t, testing.AllocsPerRun(200, func() {
			s.Incr(member, 3)
			s.Add(member, float64(seen%n))
			s.Score(member)
			s.RevRank(member)
			s.DensePlace(member)
			s.Random(nil)
			s.CountByMember(zset.AtLeast(member))
			for range s.All() {
				seen++
			}
			for range s.Backward() {
				seen++
			}
			for range s.Range(1, 3) {
				seen++
			}
			for range s.RevRange(1, 3) {
				seen++
			}
			for range s.Top(3) {
				seen++
			}
			for range s.Around(member, 3) {
				seen++
			}
			for range s.RangeByScore(zset.Above(1.0).Limit(1, 2)) {
				seen++
			}
			for range s.RevRangeByScore(zset.Above(1.0)) {
				seen++
			}
			for range s.RangeByMember(zset.Below(member)) {
				seen++
			}
			for range s.RevRangeByMember(zset.Below(member)) {
				seen++
			}
			for range s.Choices(3, nil) {
				seen++
			}
			for range zset.Match(s, "*1") {
				seen++
			}
		}))
	}
}

func TestClonesAreReadWhileTheOriginalIsWritten(t *testing.T) {
	s := zset.New[string, float64](zset.Options{DensePlaces: true})
	s.AddAll(numbered(3000).All())
	var readers sync.WaitGroup
	for round := range 5 {
		want := entries(s.All())
		var clones [2]*board
		var cloners sync.WaitGroup
		for i := range clones {
			cloners.Go(func() { clones[i] = s.Clone() })
		}
		cloners.Wait()
		readers.Go(func() {
			if !slices.Equal(want, entries(clones[0].All())) || tree(clones[0]).Check() != nil {
				t.Error("the clone changed")
			}
		})
		readers.Go(func() { clones[1].DeleteRange(100, 400) })
		for i := range 500 {
			s.Incr(name(i*7), 1000)
			s.Delete(name(round*500 + i))
		}
	}
	readers.Wait()
	require.NoError(t, tree(s).Check())
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemory(t *testing.T) {
	names := members(numbered(20_000).All())
	for _, c := range []struct{ peak, kept, sets, limit int }{
		{5, 5, 2000, 200}, {6, 5, 2000, 200}, {130, 5, 100, 200}, {30, 0, 200, 56},
		{30, 30, 200, 60 * 30}, {100, 100, 100, 35 * 100}, {300, 300, 20, 70 * 300},
		{20_000, 20_000, 1, 55 * 20_000}, {20_000, 2000, 1, 100 * 2000}, {20_000, 200, 2, 150 * 200},
	} {
		rng, sets := rand.New(rand.NewPCG(1, 1)), make([]*board, c.sets)
		before := liveHeap()
		for i := range sets {
			sets[i] = new(board)
			for _, member := range names[:c.peak] {
				sets[i].Add(member, rng.Float64())
			}
			for _, member := range names[c.kept:c.peak] {
				sets[i].Delete(member)
			}
		}
		heap, footprint := liveHeap()-before, 0
		for _, s := range sets {
			footprint += s.Footprint()
		}
		require.LessOrEqual(t, footprint/c.sets, c.limit, "%+v", c)
		require.InDelta(t, heap, footprint, float64(heap)/10+8192, "%+v", c)
	}
	runtime.KeepAlive(names)
}

func TestRandomPicksAreUniform(t *testing.T) {
	const draws = 200 // for each member, so that the deviation is about 14
	for _, n := range sizes {
		s, rng := numbered(n), rand.New(rand.NewPCG(1, 1))
		chosen, sampled := make([]int, n), make([]int, n)
		for _, score := range s.Choices(draws*n, rng) {
			chosen[int(score)]++
		}
		for range draws * n / 2 {
			pair := s.Sample(2, rng)
			same(t, false, pair[0] == pair[1])
			sampled[int(pair[0].Score)]++
			sampled[int(pair[1].Score)]++
		}
		for _, count := range append(chosen, sampled...) {
			require.InDelta(t, draws, count, 65)
		}
		require.ElementsMatch(t, entries(s.All()), s.Sample(math.MaxInt, rng))
		require.Equal(t, s.Sample(3, rand.New(rand.NewPCG(2, 2))), numbered(n).Sample(3, rand.New(rand.NewPCG(2, 2))))
	}
}

func TestScanSeesWhateverStays(t *testing.T) {
	for _, stay := range []int{10, 40, 300} {
		for _, calls := range []int{1, 8} { // before the set stops changing
			s, seen := numbered(2000), map[string]bool{}
			for cursor, call := uint64(0), 0; call == 0 || cursor != 0; call++ {
				require.Less(t, call, 2000, "the scan does not end")
				cursor = s.Scan(cursor, 20, func(member string, _ float64) {
					seen[member] = true
					s.Incr(member, 0.01)
				})
				if call < calls { // shrink and regrow between two calls
					s.DeleteByScore(zset.AtLeast(float64(stay)))
					for i := range 300 << (call % 3) {
						s.Add(name(stay+i), float64(stay+i))
					}
				}
			}
			for i := range stay {
				same(t, true, seen[name(i)])
			}
		}
	}
}

func TestScanEndsThoughTheSetIsTrimmedBetweenCalls(t *testing.T) {
	const stay = 300
	s, visits := numbered(stay), map[string]int{}
	for cursor, call := uint64(0), 0; call == 0 || cursor != 0; call++ {
		require.Less(t, call, stay, "the scan does not end")
		cursor = s.Scan(cursor, 20, func(member string, _ float64) { visits[member]++ })
		for i := stay; i < 3*stay; i++ {
			s.Add(name(i), float64(i))
		}
		s.DeleteRange(stay, -1)
	}
	for i := range stay {
		same(t, 1, visits[name(i)])
	}
}
