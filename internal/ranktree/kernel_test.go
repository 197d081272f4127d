package ranktree

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The kernels are tested from inside, each against its plain Go form.

func TestMemberComparisons(t *testing.T) {
	var members []string
	for n := range 19 {
		for at := range n + 1 {
			for _, b := range []byte{0, 0xff} {
				member := []byte("aaaaaaaaaaaaaaaaaaa")
				member[at] = b
				members = append(members, string(member[:n]))
			}
		}
	}
	for _, a := range members {
		for _, b := range members {
			if equal(&a, b) != (a == b) || atMost(&a, b) != bit(a <= b) || endsDiffer(&a, b) != plainEndsDiffer(a, b) {
				t.Fatalf("%q and %q compare wrongly", a, b)
			}
		}
	}
}

func plainEndsDiffer(a, b string) bool {
	n := len(b)
	return bits.UintSize == 64 && n > 16 && (len(a) != n || a[n-16:] != b[n-16:])
}

func TestSearchTiesIsABinarySearch(t *testing.T) {
	members := make([]string, innerCap) // the first is empty
	for i := range members {
		members[i] = strings.Repeat("a", i)
	}
	for hi := range len(members) + 1 {
		for lo := range hi + 1 {
			for i, member := range members {
				if got := searchTies(members, &slotsInOrder, lo, hi, member); got != min(max(i+1, lo), hi) {
					t.Fatalf("%d follows %d in [%d, %d)", got, i, lo, hi)
				}
			}
		}
	}
}

func testCounting[S Score](t *testing.T, values ...S) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= leafCap; n++ {
		var branches []branch[int, S]
		l, in := newLeaf[int, S](), new(inner[int, S])
		for member := range n {
			score := values[rng.IntN(len(values))]
			l.insert(l.below(score), member, score)
		}
		for pos := range n {
			branches = append(branches, branch[int, S]{separator: l.entry(pos)})
			require.Equal(t, pos, l.position(l.order[pos]))
		}
		in.pack(branches)
		for _, score := range values {
			want := slices.IndexFunc(branches, func(b branch[int, S]) bool { return b.separator.Score >= score })
			if want < 0 {
				want = n
			}
			k := key[int, S]{score: score, tie: beforeTies}
			require.Equal(t, []int{want, want, max(want-1, 0), max(want-1, 0)}, []int{l.below(score), l.search(k), in.below(score), in.search(k)})
		}
	}
}

func TestCounting(t *testing.T) {
	testCounting(t, math.Inf(-1), -1, 0, math.SmallestNonzeroFloat64, 1, math.Inf(1))
	testCounting[int64](t, math.MinInt64, -1, 0, 1, 1<<32, math.MaxInt64)
	testCounting[uint64](t, 0, 1, 1<<63-1, 1<<63, math.MaxUint64)
}

func TestShift(t *testing.T) {
	var start rankTable[int]
	for cell := range start.ranks {
		start.ranks[cell] = uint8(cell % flatMax)
	}
	for lo := range flatMax {
		for hi := lo; hi <= flatMax; hi++ {
			for _, delta := range []int{1, -min(lo, 1), -lo} {
				fast, plain, want := start, start.ranks, start.ranks
				for cell, rank := range want {
					want[cell] += uint8(delta * bit(lo <= int(rank) && int(rank) < hi))
				}
				fast.shift(lo, hi, delta)
				if shiftWords(&plain, lo, hi, delta); fast.ranks != want || plain != want {
					t.Fatalf("shifting [%d, %d) by %d goes wrong", lo, hi, delta)
				}
			}
		}
	}
}
