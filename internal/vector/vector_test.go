package vector

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// sizes straddle the assembly's blocks.
var sizes = []int{0, 8, 120, 128, 136, 256, 1000, 16384}

// randomBytes are below limit, and start at an odd address.
func randomBytes(rng *rand.Rand, n, limit int) []byte {
	b := make([]byte, n+1)
	for i := range b {
		b[i] = byte(rng.IntN(limit))
	}
	return b[1:]
}

func TestApply(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for op, model := range map[Op]func(x, y byte) byte{
		And:    func(x, y byte) byte { return x & y },
		Or:     func(x, y byte) byte { return x | y },
		Xor:    func(x, y byte) byte { return x ^ y },
		AndNot: func(x, y byte) byte { return x &^ y },
		Max:    func(x, y byte) byte { return max(x, y) },
	} {
		limit := 256
		if op == Max {
			limit = 128
		}
		for _, n := range sizes {
			sources := [][]byte{randomBytes(rng, n, limit)}
			want := append(bytes.Clone(sources[0]), 0) // with a guard byte
			plain := bytes.Clone(want)
			for range 4 {
				next := randomBytes(rng, n, limit)
				for i, v := range next {
					want[i] = model(want[i], v)
				}
				applyPlain(op, plain[:n], plain[:n], next)
				require.Equal(t, want, plain, "op %d on %d bytes", op, n)

				sources = append(sources, next)
				got := make([]byte, n+1)
				Apply(op, got[:n], sources...)
				require.Equal(t, want, got, "op %d on %d sources of %d bytes", op, len(sources), n)
				copy(got, sources[0])
				Apply(op, got[:n], append([][]byte{got[:n]}, sources[1:]...)...)
				require.Equal(t, want, got, "op %d in place on %d sources of %d bytes", op, len(sources), n)
			}
		}
	}
}

func TestOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, n := range append(sizes, 3, 131) {
		b, want := randomBytes(rng, n, 256), 0
		for _, v := range b {
			want += bits.OnesCount8(v)
		}
		require.Equal(t, want, Ones(b))
		require.Equal(t, want, onesPlain(b))
		require.Equal(t, 8*n, Ones(bytes.Repeat([]byte{0xff}, n)))
	}
}

func TestTally(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for limit := 1; limit <= 64; limit++ {
		for _, registers := range [][]byte{randomBytes(rng, sizes[limit%len(sizes)], limit), bytes.Repeat([]byte{byte(limit - 1)}, 16384)} {
			var want Tally
			for _, v := range registers {
				if v > MaxWeighed {
					want.High++
				} else if v > 0 {
					want.Weight += 1 << (MaxWeighed - v)
				}
				want.Filled += uint16(min(v, 1))
			}
			require.Equal(t, want, TallyOf(registers))
			require.Equal(t, want, tallyPlain(registers))
		}
	}
}

func TestSpanAndTrimZeros(t *testing.T) {
	for at := range 30 {
		b := make([]byte, 30)
		b[at] = 1
		require.Equal(t, at, Span(b, 0))
		require.Len(t, TrimZeros(b), at+1)
		require.Equal(t, at, Span(bytes.Repeat([]byte{0xff}, at), 0xff))
	}
}
