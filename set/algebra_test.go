package set_test

import (
	"iter"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/set"
)

func TestAlgebraAgreesWithCounting(t *testing.T) {
	rng := seeded()
	for range 400 {
		span := []int{4, 30, 500}[rng.IntN(3)]
		sets := make([]*set.Set[int], rng.IntN(5))
		for i := range sets {
			switch rng.IntN(10) {
			case 0: // stays nil
			case 1:
				sets[i] = sets[0]
			default:
				sets[i] = between(0, span)
				sets[i].PopN(rng.IntN(span+1), rng)
			}
		}
		var union, common, rest []int
		for member := range span {
			holders := 0
			for _, s := range sets {
				if s != nil && s.Contains(member) {
					holders++
				}
			}
			if holders == 0 {
				continue
			}
			union = append(union, member)
			if holders == len(sets) {
				common = append(common, member)
			}
			if holders == 1 && sets[0] != nil && sets[0].Contains(member) {
				rest = append(rest, member)
			}
		}
		check := func(want []int, built *set.Set[int], lazy iter.Seq[int]) {
			require.Equal(t, want, slices.Sorted(built.All()))
			require.True(t, set.Of(want...).Equal(built))
			built.PopN(span, rng) // must not reach the inputs
			require.Equal(t, want, slices.Sorted(lazy))
			for range lazy {
				break
			}
		}
		check(union, set.Union(sets...), set.UnionSeq(sets...))
		check(common, set.Intersection(sets...), set.IntersectionSeq(sets...))
		check(rest, set.Difference(sets...), set.DifferenceSeq(sets...))
		require.Equal(t, len(common), set.IntersectionLen(0, sets...))
		require.Equal(t, len(common), set.IntersectionLen(-1, sets...))
		require.Equal(t, min(len(common), 2), set.IntersectionLen(2, sets...))
		if len(sets) == 2 {
			require.Equal(t, len(rest) == 0, sets[0].SubsetOf(sets[1]))
			require.Equal(t, len(common) == len(union), sets[0].Equal(sets[1]))
		}
	}
}

func TestLazyLoopsAndChanges(t *testing.T) {
	for name, c := range map[string]struct {
		seq  func(...*set.Set[int]) iter.Seq[int]
		want *set.Set[int]
	}{
		"union":        {set.UnionSeq[int], between(0, 900)},
		"intersection": {set.IntersectionSeq[int], between(200, 400)},
		"difference":   {set.DifferenceSeq[int], between(0, 200)},
	} {
		for _, from := range [][]int{{0}, {1}, {0, 1}} {
			sets := []*set.Set[int]{between(0, 400), between(200, 900)}
			var got []int
			for member := range c.seq(sets...) {
				got = append(got, member)
				for _, i := range from {
					sets[i].Delete(member)
				}
			}
			slices.Sort(got)
			require.Equal(t, slices.Collect(c.want.All()), got, name)
		}
		for changed := range 2 {
			require.Panics(t, func() {
				sets := []*set.Set[int]{between(0, 400), between(200, 900)}
				for range c.seq(sets...) {
					sets[changed].Delete(300)
				}
			}, name)
		}
	}
}

// Members are looked up in batches, and a deletion moves the rest of its batch.
func TestLazyLoopsMayDeleteSomeMembers(t *testing.T) {
	for _, n := range []int{20, 200, 6000} {
		for _, seq := range []func(...*set.Set[int]) iter.Seq[int]{set.UnionSeq[int], set.IntersectionSeq[int], set.DifferenceSeq[int]} {
			a, b := between(0, n), between(0, 3*n)
			b.DeleteFunc(func(member int) bool { return member%3 == 0 })
			want := slices.Sorted(seq(a, b))
			var got []int
			for member := range seq(a, b) {
				if got = append(got, member); member%7 == 5 {
					a.Delete(member)
					b.Delete(member)
				}
			}
			slices.Sort(got)
			require.Equal(t, want, got)
		}
	}
}

func TestRangesDoNotAllocate(t *testing.T) {
	a, b, total := between(0, 400), between(200, 900), 0
	require.Zero(t, testing.AllocsPerRun(5, func() {
		for range a.All() {
			total++
		}
		for range a.Choices(3, nil) {
			total++
		}
		for range set.UnionSeq(a, b) {
			total++
		}
		for range set.IntersectionSeq(a, b) {
			total++
		}
		for range set.DifferenceSeq(a, b) {
			total++
		}
		total += set.IntersectionLen(0, a, b)
		a.SubsetOf(b)
	}))
}
