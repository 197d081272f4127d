//nolint:errcheck // these scores are valid, and the results are checked
package ranktree_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/ranktree"
)

type tree = ranktree.Tree[string, float64]

// change makes a random change and returns how to undo it.
func change(rng *rand.Rand, s *tree, size int) (undo func()) {
	member := strconv.Itoa(rng.IntN(2 * size))
	switch op := rng.IntN(20); {
	case op == 0:
		lo := rng.IntN(s.Len() + 1)
		var deleted []ranktree.Entry[string, float64]
		for rank := lo; rank < min(lo+size/3, s.Len()); rank++ {
			deleted = append(deleted, s.At(rank))
		}
		s.DeleteRanks(lo, lo+len(deleted))
		return func() {
			for i, e := range deleted {
				s.Restore(e.Member, e.Score, lo+i)
			}
		}
	case op < 4:
		if score, stamp, ok := s.Delete(member); ok {
			return func() { s.Restore(member, score, stamp) }
		}
	case op < 6:
		if score, stamp, ok := s.Lookup(member); ok {
			s.Put(member, 1, ranktree.Increment, nil)
			return func() { s.Restore(member, score, stamp) }
		}
	default:
		switch c, _ := s.Put(member, float64(rng.IntN(6)), 0, nil); c.Outcome {
		case ranktree.Added:
			return func() { s.Delete(member) }
		case ranktree.Updated:
			return func() { s.Restore(member, c.Old, c.Stamp) }
		}
	}
	return func() {}
}

func TestUndoLeavesNoTrace(t *testing.T) {
	for _, options := range []ranktree.Options{{}, {FirstCome: true}, {FirstCome: true, LowWins: true, DensePlaces: true}} {
		for _, size := range []int{6, 110, 600} {
			rng := rand.New(rand.NewPCG(1, 1))
			s, untouched := ranktree.New[string, float64](options), ranktree.New[string, float64](options)
			for range 20 {
				for range size / 5 {
					member, score := strconv.Itoa(rng.IntN(size)), float64(rng.IntN(6))
					s.Put(member, score, 0, nil)
					untouched.Put(member, score, 0, nil)
				}
				var undos []func()
				for range 60 {
					undos = append(undos, change(rng, s, size))
				}
				for _, undo := range slices.Backward(undos) {
					undo()
				}
				require.NoError(t, s.Check())
				require.Equal(t, untouched.String(), s.String())
			}
		}
	}
}

func TestOnlyANewMemberIsKept(t *testing.T) {
	var s tree
	for i := range 300 {
		member := "member" + strconv.Itoa(i)
		s.Put(member, float64(i), 0, strings.Clone)
		stored := unsafe.StringData(s.At(i).Member)
		require.NotSame(t, unsafe.StringData(member), stored)
		s.Put(member, -1, 0, nil)
		s.Restore(member, float64(i), 0)
		require.Same(t, stored, unsafe.StringData(s.At(i).Member))
	}
}

func TestFixSeedMakesScansRepeat(t *testing.T) {
	scan := func() ([]ranktree.Entry[string, float64], uint64) {
		var s tree
		for i := range 400 {
			if s.Put(strconv.Itoa(i), 0, 0, nil); i == 200 {
				s.FixSeed()
			}
		}
		return s.Clone().Scan(0, 50, nil)
	}
	batch, cursor := scan()
	again, sameCursor := scan()
	require.Equal(t, batch, again)
	require.Equal(t, cursor, sameCursor)
}
