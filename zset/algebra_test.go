//nolint:errcheck // these scores are valid, and the results are checked
package zset_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/set"
	"github.com/kermes/kermes/zset"
)

func TestAlgebraAgainstMaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		how := zset.Combine[int]{Aggregate: zset.Aggregate(rng.IntN(4))}
		var sets []*zset.Set[int, int]
		terms, difference := map[int][]int{}, map[int]int{}
		for i := range 1 + rng.IntN(3) {
			plain, weight := map[int]int{}, rng.IntN(7)-3
			for range rng.IntN(2 << rng.IntN(9)) {
				plain[rng.IntN(300)] = rng.IntN(20) - 10
			}
			for member, score := range plain {
				if delete(difference, member); i == 0 {
					difference[member] = score
				}
				if how.Aggregate == zset.Count {
					score = 1
				}
				terms[member] = append(terms[member], score*weight)
			}
			s, _ := zset.Collect(maps.All(plain))
			sets, how.Weights = append(sets, s), append(how.Weights, weight)
		}
		union, intersection := map[int]int{}, map[int]int{}
		for member, terms := range terms {
			sum := 0
			for _, term := range terms {
				sum += term
			}
			union[member] = []int{zset.Sum: sum, zset.Min: slices.Min(terms), zset.Max: slices.Max(terms), zset.Count: sum}[how.Aggregate]
			if len(terms) == len(sets) {
				intersection[member] = union[member]
			}
		}
		holds := func(want map[int]int) func(*zset.Set[int, int], error) {
			return func(got *zset.Set[int, int], err error) {
				require.NoError(t, err)
				require.NoError(t, tree(got).Check())
				require.Equal(t, want, maps.Collect(got.All()))
			}
		}
		holds(union)(zset.UnionWith(how, sets...))
		holds(intersection)(zset.IntersectionWith(how, sets...))
		holds(difference)(zset.Difference(sets...))
		require.Equal(t, len(intersection), zset.IntersectionLen(0, sets...))
		require.Equal(t, min(len(intersection), 3), zset.IntersectionLen(3, sets...))
	}
}

func only[S zset.Score](score S) *zset.Set[string, S] {
	s := new(zset.Set[string, S])
	s.Add("a", score)
	return s
}

func TestAlgebraWithInfinities(t *testing.T) {
	for _, combine := range []func(zset.Combine[float64], ...*board) (*board, error){zset.UnionWith[string, float64, *board], zset.IntersectionWith[string, float64, *board]} {
		got, _ := combine(zset.Combine[float64]{}, only(inf), only(-inf))
		require.Equal(t, []entry{{"a", 0}}, entries(got.All()))
		got, _ = combine(zset.Combine[float64]{Weights: []float64{0, 1}}, only(inf), only(2.0))
		require.Equal(t, []entry{{"a", 2}}, entries(got.All()))
	}
}

func TestAlgebraErrors(t *testing.T) {
	type ints = zset.Set[string, int64]
	for _, combine := range []func(zset.Combine[int64], ...*ints) (*ints, error){zset.UnionWith[string, int64, *ints], zset.IntersectionWith[string, int64, *ints]} {
		for _, c := range []struct {
			how  zset.Combine[int64]
			a, b int64
			want error
		}{
			{zset.Combine[int64]{}, math.MaxInt64, 1, zset.ErrOverflow},
			{zset.Combine[int64]{Weights: []int64{2, 1}}, 1 << 62, 0, zset.ErrOverflow},
			{zset.Combine[int64]{Weights: []int64{-1, 1}}, math.MinInt64, 0, zset.ErrOverflow},
			{zset.Combine[int64]{Weights: []int64{math.MinInt64, 1}}, -1, 0, zset.ErrOverflow},
			{zset.Combine[int64]{Weights: []int64{-2, 1}}, 1 << 62, 0, nil},
			{zset.Combine[int64]{Weights: []int64{1}}, 0, 0, zset.ErrWeights},
			{zset.Combine[int64]{Aggregate: 9}, 0, 0, zset.ErrAggregate},
		} {
			_, err := combine(c.how, only(c.a), only(c.b))
			require.ErrorIs(t, err, c.want)
		}
	}
	_, err := zset.UnionWith(zset.Combine[float64]{Weights: []float64{nan}}, only(1.0))
	require.ErrorIs(t, err, zset.ErrNaN)
}

func TestAlgebraWithPlainAndMissingSets(t *testing.T) {
	type source = zset.Source[string, float64]
	plain := zset.Unscored[float64](set.Collect(slices.Values([]string{"a", "b"})))
	got, _ := zset.Intersection(source(only(2.0)), plain)
	require.Equal(t, []entry{{"a", 3}}, entries(got.All()))

	for _, missing := range []source{nil, (*board)(nil), zset.Unscored[float64]((*set.Set[string])(nil))} {
		got, _ = zset.Union(missing, plain)
		require.Equal(t, []entry{{"a", 1}, {"b", 1}}, entries(got.All()))
		got, _ = zset.Difference(plain, missing, source(only(2.0)))
		require.Equal(t, []entry{{"b", 1}}, entries(got.All()))
		got, _ = zset.Difference(missing, plain)
		require.Zero(t, got.Len()+zset.IntersectionLen(0, plain, missing))
	}
	for _, combine := range []func(...*board) (*board, error){zset.Union[string, float64, *board], zset.Intersection[string, float64, *board], zset.Difference[string, float64, *board]} {
		got, err := combine()
		require.NoError(t, err)
		require.Zero(t, got.Len())
	}
}

func TestAnOverflowOutsideTheIntersectionIsNoError(t *testing.T) {
	of := func(scores map[string]int8) *zset.Set[string, int8] {
		s, _ := zset.Collect(maps.All(scores))
		return s
	}
	a, b := of(map[string]int8{"in": 1, "sum": 60, "product": 100}), of(map[string]int8{"in": 1, "sum": 100, "x": 0})
	c := of(map[string]int8{"in": 1, "x": 0, "y": 0})
	common, err := zset.IntersectionWith(zset.Combine[int8]{Weights: []int8{2, 1, 1}}, a, b, c)
	require.NoError(t, err)
	require.Equal(t, map[string]int8{"in": 4}, maps.Collect(common.All()))
}
