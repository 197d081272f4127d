package bitmap_test

import (
	"bytes"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/internal/pages"
)

func fromString(t *testing.T, s string) *bitmap.Bitmap {
	b, err := bitmap.FromString(s)
	require.NoError(t, err)
	return b
}

// pos spells a result as Redis does.
func pos(offset int64, ok bool) int64 {
	if !ok {
		return -1
	}
	return offset
}

func TestZeroValue(t *testing.T) {
	var b bitmap.Bitmap
	require.False(t, b.GetBit(math.MaxUint32))
	require.Zero(t, b.CountRange(0, -1, bitmap.Bit))
	require.Empty(t, slices.Collect(b.All()))
	require.Empty(t, slices.Collect(b.Backward()))
	require.EqualValues(t, 0, pos(b.Pos(false)))
	require.EqualValues(t, -1, pos(b.Pos(true)))
	require.EqualValues(t, -1, pos(b.PosFrom(false, 0)))
	require.True(t, b.Equal(nil))
	require.False(t, b.SetBit(17, false))
	require.Equal(t, 3, b.Len())
}

func TestRangesAsInRedis(t *testing.T) {
	b := fromString(t, "foobar")
	require.EqualValues(t, 26, b.CountRange(math.MinInt64, math.MaxInt64, bitmap.Byte))
	require.EqualValues(t, 17, b.CountRange(5, 30, bitmap.Bit))
	require.EqualValues(t, 4, b.CountRange(0, -100, bitmap.Byte))
	require.EqualValues(t, 0, b.CountRange(-6, -7, bitmap.Byte))
	require.EqualValues(t, 1, pos(b.PosRange(true, -100, -200, bitmap.Byte)))
	require.EqualValues(t, -1, pos(b.PosFrom(false, 6)))

	full := fromString(t, string(bytes.Repeat([]byte{0xff}, 2*pageSize)))
	require.EqualValues(t, 16*pageSize, pos(full.Pos(false)))
	require.EqualValues(t, 16*pageSize, pos(full.PosFrom(false, -1)))
	require.EqualValues(t, -1, pos(full.PosRange(false, 0, -1, bitmap.Byte)))
}

func TestFarApartBits(t *testing.T) {
	offsets := []uint32{3, 1 << 24, 1<<31 + 5, math.MaxUint32}
	b := bitmap.Of(offsets...)
	require.Equal(t, offsets, slices.Collect(b.All()))
	require.Equal(t, []uint32{math.MaxUint32, 1<<31 + 5, 1 << 24, 3}, slices.Collect(b.Backward()))
	require.Equal(t, int64(1<<31+5), pos(b.PosFrom(true, 1<<22)))
	require.EqualValues(t, 2, b.CountRange(4, -2, bitmap.Bit))
	require.Equal(t, offsets[2:], slices.Collect(bitmap.And(b, bitmap.Of(9, 1<<31+5, 1<<30, math.MaxUint32)).All()))
	require.True(t, bitmap.Xor(b, bitmap.Of(3, 1<<24)).Equal(bitmap.Of(offsets[2:]...)))
	require.NoError(t, b.Resize(1))
	requireSame(t, model{0x10}, b)
}

func TestCountRangeOverManyPages(t *testing.T) {
	const stride, limit = 9973, 1 << 26
	var b bitmap.Bitmap
	for offset := uint32(0); offset < limit; offset += stride {
		b.SetBit(offset, true)
	}
	require.NoError(t, b.Resize(limit/8))
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		// The ends are often on the edge of a page, or of a group of pages.
		x, y := rng.Int64N(limit)&-(1<<rng.IntN(26)), rng.Int64N(limit)|(1<<rng.IntN(26)-1)
		lo, hi := min(x, y), max(x, y)
		require.Equal(t, hi/stride+1-(lo+stride-1)/stride, b.CountRange(lo, hi, bitmap.Bit))
	}
}

func TestManyOperandsOfMixedForms(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var operands []*bitmap.Bitmap
	want := make([]byte, pageSize+1000)
	for i := range 30 {
		data := make([]byte, len(want))
		for range []int{len(data), 3}[i%12/11] {
			data[rng.IntN(len(data))] = byte(rng.Uint32())
		}
		for at, v := range data {
			want[at] ^= v
		}
		operands = append(operands, fromString(t, string(data)))
		require.True(t, bytes.Equal(want, bitmap.Xor(operands...).Bytes()))
		require.Equal(t, fromString(t, string(want)).Count(), bitmap.CountXor(operands...))
	}
}

func TestBadOffsets(t *testing.T) {
	b := fromString(t, "abc")
	for _, offset := range []int64{-1, bitmap.MaxLen, math.MaxInt64} {
		_, err := b.WriteStringAt("x", offset)
		require.ErrorIs(t, err, bitmap.ErrOffset)
	}
	require.ErrorIs(t, b.Resize(-1), bitmap.ErrOffset)
	require.ErrorIs(t, b.Resize(bitmap.MaxLen+1), bitmap.ErrOffset)
	_, err := b.ReadAt(nil, -1)
	require.ErrorIs(t, err, bitmap.ErrOffset)
	_, err = b.ReadAt(make([]byte, 1), math.MaxInt64)
	require.ErrorIs(t, err, io.EOF)
	require.Equal(t, "abc", b.Text())
}

func TestLoops(t *testing.T) {
	for _, loop := range []func(*bitmap.Bitmap) iter.Seq[uint32]{(*bitmap.Bitmap).All, (*bitmap.Bitmap).Backward} {
		b, seen := bitmap.Of(1, 2, 70_000, 1<<30), 0
		for offset := range loop(b) {
			b.SetBit(offset, true) // no change
			b.SetBit(offset, false)
			seen++
		}
		require.Equal(t, 4, seen)
		require.Zero(t, b.Count())

		for _, change := range []func(b *bitmap.Bitmap, current uint32){
			func(b *bitmap.Bitmap, _ uint32) { b.SetBit(5, true) },
			func(b *bitmap.Bitmap, _ uint32) { b.SetBit(2, false) },
			func(b *bitmap.Bitmap, current uint32) {
				b.SetBit(current, false)
				b.SetBit(5, true)
				b.SetBit(2, false)
			},
			func(b *bitmap.Bitmap, _ uint32) { _, _ = b.WriteStringAt("\x0c", 0) },
			func(b *bitmap.Bitmap, current uint32) { // clears the current bit, and moves another
				if b.Count() == 3 {
					_, _ = b.WriteAt([]byte{0x51 &^ (0x80 >> current)}, 0)
				}
			},
			func(b *bitmap.Bitmap, _ uint32) { b.Clear() },
		} {
			require.PanicsWithValue(t, "bitmap: changed during a loop, other than by clearing the current bit", func() {
				b := bitmap.Of(1, 2, 3)
				for offset := range loop(b) {
					change(b, offset)
				}
			})
		}
	}
}

func TestReadsDoNotAllocate(t *testing.T) {
	b, sum := bitmap.Of(1, 2, 70_000, 1<<30), uint32(0)
	require.Zero(t, testing.AllocsPerRun(10, func() {
		for offset := range b.All() {
			sum += offset
		}
		for offset := range b.Backward() {
			sum -= offset
			break
		}
		b.CountRange(0, -1, bitmap.Bit)
		_, _ = b.IncrField(bitmap.Field{Offset: 8, Width: 3}, 1, bitmap.Wrap)
	}))
}

func TestCloneIsReadBesideWrites(t *testing.T) {
	var b bitmap.Bitmap
	var readers sync.WaitGroup
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		for range 500 {
			b.SetBit(rng.Uint32N(1<<(10+rng.IntN(17))), rng.IntN(4) > 0)
		}
		want, clone := slices.Collect(b.All()), b.Clone()
		for range 2 {
			readers.Go(func() { assert.Equal(t, want, slices.Collect(clone.Clone().All())) })
		}
	}
	readers.Wait()
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemory(t *testing.T) {
	require.Less(t, bitmap.Of(math.MaxUint32).Footprint(), 32<<10)
	require.LessOrEqual(t, fromString(t, "ten bytes!").Footprint(), 112)

	for _, limit := range []uint32{1 << 24, math.MaxUint32} {
		before, rng := liveHeap(), rand.New(rand.NewPCG(1, 1))
		b := new(bitmap.Bitmap)
		for range 100_000 {
			b.SetBit(rng.Uint32N(limit), true)
		}
		full := b.Footprint()
		require.InEpsilon(t, liveHeap()-before, full, 0.1)
		require.Less(t, full, 5<<20)

		b.DeleteFunc(func(offset uint32) bool { return offset%4096 != 0 })
		require.NoError(t, (*pages.Store)(b).Check())
		require.Less(t, b.Footprint(), full/10)
		b.DeleteFunc(func(uint32) bool { return true })
		require.Equal(t, new(bitmap.Bitmap).Footprint(), b.Footprint())
	}
}

func TestAppendsAreAmortised(t *testing.T) {
	require.Less(t, testing.AllocsPerRun(1, func() {
		var b bitmap.Bitmap
		for range 4 * pageSize {
			_, _ = b.WriteString("x")
		}
	}), 200.0) // a few for each doubling, and twice that under the race detector
}
