package pick_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/pick"
)

func TestDistinctIsUniformInEveryPlace(t *testing.T) {
	const count, each = 3, 400
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{3, 10, 70} {
		seen := map[[2]int]int{}
		for range n * each {
			picks := pick.Distinct(count, n, rng)
			if picks[0] == picks[1] || picks[1] == picks[2] || picks[0] == picks[2] {
				t.Fatalf("%v has a repeat", picks)
			}
			for place, pos := range picks {
				seen[[2]int{place, pos}]++
			}
		}
		require.Len(t, seen, count*n)
		for _, times := range seen {
			require.InDelta(t, each, times, 5*math.Sqrt(each))
		}
	}
}

func TestDistinctClampsTheCount(t *testing.T) {
	require.Empty(t, pick.Distinct(math.MinInt, 5, nil))
	require.Empty(t, pick.Distinct(5, 0, nil))
	require.ElementsMatch(t, []int{0, 1, 2}, pick.Distinct(math.MaxInt, 3, nil))
	require.Len(t, pick.Distinct(2, math.MaxInt, nil), 2)
}

func TestDistinctIsTheStartOfOneShuffle(t *testing.T) {
	for _, n := range []int{17, 40, 300} {
		for seed := range uint64(20) {
			all := pick.Distinct(n, n, rand.New(rand.NewPCG(seed, 0)))
			for count := 1; count <= 17; count++ {
				require.Equal(t, all[:count], pick.Distinct(count, n, rand.New(rand.NewPCG(seed, 0))))
			}
		}
	}
}
