//nolint:errcheck // these scores are valid, and the results are checked
package ranktree_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/ranktree"
)

// names returns different strings of many lengths, which share starts and ends.
func names(rng *rand.Rand, n int) []string {
	all := make([]string, n)
	for i, number := range rng.Perm(n) {
		all[i] = strings.Repeat("p", 7*rng.IntN(4)) + strconv.Itoa(number) + strings.Repeat("s", 9*rng.IntN(3))
	}
	return all
}

func TestFillIsPutOneByOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 10, 11, 17, 111, 112, 3000} {
		for _, options := range []ranktree.Options{{}, {FirstCome: true}, {DensePlaces: true}} {
			for _, score := range []func(int) int{func(int) int { return rng.IntN(5) }, func(i int) int { return i % 700 }, func(i int) int { return -i }} {
				want, got := ranktree.New[string, float64](options), ranktree.New[string, float64](options)
				var entries []ranktree.Entry[string, float64]
				for i, name := range names(rng, n) {
					entries = append(entries, ranktree.Entry[string, float64]{Member: name, Score: float64(score(i))})
					want.Put(name, entries[i].Score, 0, nil)
				}
				require.NoError(t, got.Fill(entries))
				require.NoError(t, got.Check())
				require.Equal(t, want.String(), got.String())
			}
		}
	}
	require.ErrorIs(t, new(tree).Fill([]ranktree.Entry[string, float64]{{Member: "a", Score: math.NaN()}}), ranktree.ErrNaN)
}

func TestSearchesAmongTies(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{10, 200, 80_000} {
		all, s := names(rng, n), new(tree)
		for _, name := range all[:n/2] {
			s.Put(name, 1, 0, nil)
		}
		require.NoError(t, s.Check())
		sorted := slices.Sorted(maps.Keys(maps.Collect(s.All())))
		asked := all[max(n/2-400, 0):min(n/2+400, n)]
		for batch := range slices.Chunk(asked, ranktree.Batch) {
			var scores [ranktree.Batch]float64
			var found [ranktree.Batch]bool
			s.ScoreMany(batch, &scores, &found)
			for i, name := range batch {
				below, present := slices.BinarySearch(sorted, name)
				require.Equal(t, present, found[i])
				require.Equal(t, below, s.CountMembers(name, false))
				require.Equal(t, below+int(scores[i]), s.CountMembers(name, true))
			}
		}
	}
}

func TestBuildFindsAMemberThatComesTwice(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := 2; n < 300; n++ {
		entries := make([]ranktree.Entry[string, int], n)
		for i, name := range names(rng, n) {
			entries[i] = ranktree.Entry[string, int]{Member: name, Score: i}
		}
		twins := rng.Perm(n)
		entries[twins[0]].Member = entries[twins[1]].Member
		_, err := ranktree.Build(ranktree.Options{}, entries, false)
		require.Error(t, err, "%d entries", n)
	}
}
