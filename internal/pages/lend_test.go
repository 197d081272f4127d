package pages_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/pages"
)

// Package bitmap tests the rest of a Store. Only the keyspace lends and recombines.

// modelled is a Store beside the bytes that it should hold.
type modelled struct {
	*pages.Store
	want []byte
}

func (m *modelled) resize(length int) {
	m.Resize(length)
	m.want = append(m.want, make([]byte, max(length-len(m.want), 0))...)[:length]
}

func (m *modelled) write(rng *rand.Rand) {
	at := rng.IntN(len(m.want)) * rng.IntN(2)
	part := m.want[at : at+rng.IntN(len(m.want)-at+1)]
	clear(part)
	for range len(part) >> (4 * rng.IntN(4)) { // dense, sparse or nothing
		part[rng.IntN(len(part))] = byte(rng.Uint32())
	}
	m.Write(part, at)
}

func (m *modelled) recombine(op pages.Op, sources ...*pages.Store) {
	if m.Recombines(pages.Longest(sources)) {
		m.want = []byte(pages.Combine(op, sources).Text(0, m.Len()))
		m.Recombine(op, sources)
	}
}

func TestWhatIsLentNeverChanges(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{9, 256, 1001, 8192, 9000} {
		stores := [2]modelled{{Store: new(pages.Store)}, {Store: new(pages.Store)}}
		stores[0].resize(length)
		stores[1].resize(length)
		var lent []string
		var copies [][]byte
		for range 1500 {
			side := rng.IntN(2)
			m, other := &stores[side], &stores[1-side]
			switch op := pages.Op(rng.IntN(int(pages.AndOr) + 1)); rng.IntN(8) {
			case 0:
				lent, copies = append(lent, m.Lend()), append(copies, slices.Clone(m.want))
			case 1:
				offset := rng.IntN(8 * length)
				m.SetBit(uint64(offset), !m.Bit(uint64(offset)))
				m.want[offset/8] ^= 0x80 >> (offset % 8)
			case 2:
				m.resize(rng.IntN(length))
				m.resize(length)
			case 3:
				*m = modelled{other.Clone(), slices.Clone(other.want)}
			case 4:
				m.recombine(op, m.Store, other.Store)
			case 5:
				m.recombine(op, other.Store, new(pages.Store), m.Store)
			default:
				m.write(rng)
			}
			for _, m := range stores {
				require.NoError(t, m.Check())
				require.True(t, m.Text(0, m.Len()) == string(m.want))
			}
		}
		for i, text := range lent {
			require.True(t, bytes.Equal(copies[i], []byte(text)), "string %d of %d bytes", i, length)
		}
	}
}
