package bitmap_test

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/internal/pages"
)

const pageSize = 8192

// model is a bitmap as a plain slice.
type model []byte

func (m model) bit(offset int64) bool {
	return offset/8 < int64(len(m)) && m[offset/8]&(0x80>>(offset%8)) != 0
}

func (m *model) grow(length int) { *m = append(*m, make([]byte, max(length-len(*m), 0))...) }

func (m *model) setBit(offset int64, on bool) {
	m.grow(int(offset/8) + 1)
	if m.bit(offset) != on {
		(*m)[offset/8] ^= 0x80 >> (offset % 8)
	}
}

func (m model) offsets() (offsets []uint32) {
	for i, v := range m {
		for ; v != 0; v &^= 0x80 >> bits.LeadingZeros8(v) {
			offsets = append(offsets, uint32(8*i+bits.LeadingZeros8(v)))
		}
	}
	return offsets
}

func requireSame(t *testing.T, want model, b *bitmap.Bitmap) {
	t.Helper()
	require.NoError(t, (*pages.Store)(b).Check())
	require.True(t, bytes.Equal(want, b.Bytes()), "Bytes")
	require.True(t, string(want) == b.Text(), "Text")
	ones := 0
	for _, v := range want {
		ones += bits.OnesCount8(v)
	}
	require.EqualValues(t, ones, b.Count())
}

// randomPlace favours the edges of pages.
func randomPlace(rng *rand.Rand, limit int) int {
	at := rng.IntN(limit)
	if rng.IntN(2) == 0 {
		at = max(at/pageSize*pageSize+rng.IntN(20)-10, 0)
	}
	return at
}

// randomBytes returns up to limit bytes: zeros, ones, noise or a few bits.
func randomBytes(rng *rand.Rand, limit int) []byte {
	data := make([]byte, rng.IntN(min(1<<rng.IntN(17), limit)+1))
	switch rng.IntN(5) {
	case 0:
	case 1:
		data = bytes.Repeat([]byte{0xff}, len(data))
	case 2:
		for i := range data {
			data[i] = byte(rng.Uint32())
		}
	default:
		for range min(len(data), 1<<rng.IntN(9)) {
			data[rng.IntN(len(data))] = 1 << rng.IntN(8)
		}
	}
	return data
}

func mutate(t *testing.T, rng *rand.Rand, b *bitmap.Bitmap, m *model, limit int) {
	switch at := randomPlace(rng, limit); rng.IntN(10) {
	case 0:
		require.NoError(t, b.Resize(at))
		m.grow(at)
		*m = (*m)[:at]
	case 1, 2, 3:
		data := randomBytes(rng, limit)
		n, err := b.WriteAt(data, int64(at))
		require.NoError(t, err)
		require.Equal(t, len(data), n)
		if n > 0 {
			m.grow(at + n)
			copy((*m)[at:], data)
		}
	case 4:
		data := randomBytes(rng, 100)
		_, err := b.WriteString(string(data))
		require.NoError(t, err)
		*m = append(*m, data...)
	case 5:
		keep := uint32(1) << rng.IntN(14)
		b.DeleteFunc(func(offset uint32) bool { return offset%keep != 0 })
		for _, offset := range m.offsets() {
			m.setBit(int64(offset), offset%keep == 0)
		}
	default:
		on, spread := rng.IntN(3) > 0, 1<<rng.IntN(17)
		for range 1 << rng.IntN(9) {
			offset := int64(8*at + rng.IntN(min(spread, 8*limit)))
			if b.GetBit(uint32(offset)) != m.bit(offset) || b.SetBit(uint32(offset), on) != m.bit(offset) {
				t.Fatalf("bit %d is not %v", offset, m.bit(offset))
			}
			m.setBit(offset, on)
		}
	}
}

func requireSameRange(t *testing.T, rng *rand.Rand, m model, b *bitmap.Bitmap) {
	if len(m) == 0 {
		return
	}
	lo := int64(8*randomPlace(rng, len(m)) + rng.IntN(8))
	hi := lo + int64(rng.IntN(1<<rng.IntN(19)))
	count, first := int64(0), map[bool]int64{}
	for offset := lo; offset <= hi && offset < 8*int64(len(m)); offset++ {
		on := m.bit(offset)
		if on {
			count++
		}
		if on && count == 1 || !on && offset-lo == count {
			first[on] = offset
		}
	}
	require.Equal(t, count, b.CountRange(lo, hi, bitmap.Bit))
	for _, on := range []bool{false, true} {
		want, found := first[on]
		got, ok := b.PosRange(on, lo, hi, bitmap.Bit)
		require.Equal(t, found, ok)
		require.Equal(t, want, got)
	}
	want := m[min(int(lo/8), len(m)):min(int(hi/8), len(m))]
	got := bytes.Repeat([]byte{1}, int(hi/8-lo/8))
	n, _ := b.ReadAt(got, lo/8)
	require.True(t, bytes.Equal(want, got[:n]))
	require.True(t, string(want) == (*pages.Store)(b).Text(int(lo/8), int(lo/8)+n))
}

func TestAgainstModel(t *testing.T) {
	for seed, size := range []struct{ limit, steps int }{{20, 500}, {600, 500}, {pageSize, 400}, {4 * pageSize, 500}, {520 * pageSize, 25}} {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		b, clone := new(bitmap.Bitmap), new(bitmap.Bitmap)
		var m, cloned model
		for step := range size.steps {
			mutate(t, rng, b, &m, size.limit)
			requireSame(t, m, b)
			requireSameRange(t, rng, m, b)
			if step%10 != 9 {
				continue
			}
			want := m.offsets()
			require.True(t, slices.Equal(want, slices.Collect(b.All())))
			slices.Reverse(want)
			require.True(t, slices.Equal(want, slices.Collect(b.Backward())))

			requireSame(t, cloned, clone)
			require.Equal(t, bytes.Equal(m, cloned), b.Equal(clone))
			data, err := b.MarshalBinary()
			require.NoError(t, err)
			require.NoError(t, clone.UnmarshalBinary(data))
			requireSame(t, m, clone)
			require.True(t, b.Equal(clone))
			fresh, err := bitmap.FromBytes(m)
			require.NoError(t, err)
			same, err := fresh.MarshalBinary()
			require.NoError(t, err)
			require.True(t, bytes.Equal(data, same), "the encoding depends on the layout")

			if rng.IntN(3) == 0 {
				b = clone
			}
			clone, cloned = b.Clone(), slices.Clone(m)
			if rng.IntN(2) == 0 {
				b, clone = clone, b
			}
		}
	}
}

func TestOperatorsAgainstModel(t *testing.T) {
	type bitmaps = []*bitmap.Bitmap
	operators := map[string]struct {
		apply func(bitmaps) *bitmap.Bitmap
		count func(...*bitmap.Bitmap) int64
		bits  func(first, others, all, odd, repeated byte) byte
	}{
		"and":   {func(b bitmaps) *bitmap.Bitmap { return bitmap.And(b...) }, bitmap.CountAnd, func(_, _, all, _, _ byte) byte { return all }},
		"or":    {func(b bitmaps) *bitmap.Bitmap { return bitmap.Or(b...) }, bitmap.CountOr, func(f, o, _, _, _ byte) byte { return f | o }},
		"xor":   {func(b bitmaps) *bitmap.Bitmap { return bitmap.Xor(b...) }, bitmap.CountXor, func(_, _, _, odd, _ byte) byte { return odd }},
		"one":   {func(b bitmaps) *bitmap.Bitmap { return bitmap.One(b...) }, nil, func(f, o, _, _, r byte) byte { return (f | o) &^ r }},
		"diff":  {func(b bitmaps) *bitmap.Bitmap { return bitmap.Diff(b[0], b[1:]...) }, nil, func(f, o, _, _, _ byte) byte { return f &^ o }},
		"diff1": {func(b bitmaps) *bitmap.Bitmap { return bitmap.Diff1(b[0], b[1:]...) }, nil, func(f, o, _, _, _ byte) byte { return o &^ f }},
		"andor": {func(b bitmaps) *bitmap.Bitmap { return bitmap.AndOr(b[0], b[1:]...) }, nil, func(f, o, _, _, _ byte) byte { return f & o }},
	}
	rng := rand.New(rand.NewPCG(7, 7))
	for round := range 90 {
		sources := make(bitmaps, 1+rng.IntN(4))
		models, length := make([]model, len(sources)), 0
		for i := range sources {
			for range rng.IntN(8) { // none leaves it nil
				if sources[i] == nil {
					sources[i] = new(bitmap.Bitmap)
				}
				mutate(t, rng, sources[i], &models[i], []int{30, 1000, 3 * pageSize}[round%3])
			}
			length = max(length, len(models[i]))
		}
		flipped := slices.Clone(models[0])
		for i := range flipped {
			flipped[i] ^= 0xff
		}
		requireSame(t, flipped, bitmap.Not(sources[0]))

		for i := range models {
			models[i].grow(length)
		}
		for name, op := range operators {
			want := make(model, length)
			for i := range want {
				first := models[0][i]
				others, all, odd, repeated := byte(0), first, first, byte(0)
				for _, m := range models[1:] {
					others, all, odd, repeated = others|m[i], all&m[i], odd^m[i], repeated|(first|others)&m[i]
				}
				want[i] = op.bits(first, others, all, odd, repeated)
			}
			got := op.apply(sources)
			requireSame(t, want, got)
			if op.count != nil {
				require.Equal(t, got.Count(), op.count(sources...), name)
			}
		}
	}
	require.Zero(t, bitmap.And().Len())
	require.Zero(t, bitmap.CountOr())
}
