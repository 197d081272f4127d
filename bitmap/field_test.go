package bitmap_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/bitmap"
)

func TestIncrFieldAgainstBigIntegers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var b bitmap.Bitmap
	var m model
	for range 10_000 {
		f := bitmap.Field{Offset: uint32(8*pageSize - 100 + rng.IntN(200)), Width: 1 + rng.IntN(64)}
		f.Signed = f.Width == 64 || rng.IntN(2) == 0
		delta, overflow := int64(rng.Uint64())>>rng.IntN(64), bitmap.Overflow(rng.IntN(3))

		values, least := new(big.Int).Lsh(big.NewInt(1), uint(f.Width)), new(big.Int)
		if f.Signed {
			least.Neg(least.Rsh(values, 1))
		}
		wrap := func(n *big.Int) *big.Int { return n.Add(n.Mod(n.Sub(n, least), values), least) }
		old := new(big.Int)
		for i := range f.Width {
			if m.bit(int64(f.Offset) + int64(i)) {
				old.SetBit(old, f.Width-1-i, 1)
			}
		}
		got, err := b.GetField(f)
		require.NoError(t, err)
		require.Equal(t, wrap(old).Int64(), got)

		sum := new(big.Int).Add(old, big.NewInt(delta))
		want := wrap(new(big.Int).Set(sum))
		got, err = b.IncrField(f, delta, overflow)
		if side := sum.Cmp(want); side != 0 && overflow == bitmap.Fail {
			require.ErrorIs(t, err, bitmap.ErrOverflow)
			continue
		} else if side != 0 && overflow == bitmap.Saturate {
			want = wrap(new(big.Int).Sub(least, big.NewInt(int64(max(side, 0)))))
		}
		require.NoError(t, err)
		require.Equal(t, want.Int64(), got, "%+v: %v + %d", f, old, delta)
		for i := range f.Width {
			m.setBit(int64(f.Offset)+int64(i), want.Bit(f.Width-1-i) == 1)
		}
		require.Len(t, m, b.Len())
	}
	requireSame(t, m, &b)
}

func TestSetField(t *testing.T) {
	u8, i8 := bitmap.Field{Offset: 3, Width: 8}, bitmap.Field{Offset: 3, Width: 8, Signed: true}
	for _, c := range []struct {
		field       bitmap.Field
		overflow    bitmap.Overflow
		value, want int64
	}{
		{u8, bitmap.Fail, 255, 255},
		{u8, bitmap.Wrap, 300, 44},
		{u8, bitmap.Saturate, 300, 255},
		{u8, bitmap.Saturate, -1, 255},
		{i8, bitmap.Wrap, 200, -56},
		{i8, bitmap.Saturate, -200, -128},
		{i8, bitmap.Saturate, math.MinInt64 + 128, -128},
		{i8, bitmap.Saturate, math.MinInt64 + 127, 127},
		{bitmap.Field{Offset: 7, Width: 64, Signed: true}, bitmap.Fail, math.MinInt64, math.MinInt64},
	} {
		var b bitmap.Bitmap
		_, err := b.SetField(c.field, c.value, c.overflow)
		require.NoError(t, err)
		old, err := b.SetField(c.field, 0, bitmap.Wrap)
		require.NoError(t, err)
		require.Equal(t, c.want, old, "%+v", c)
		_, hi := c.field.ByteRange()
		require.Equal(t, hi, b.Len())
		require.Zero(t, b.Count())
	}
}

func TestFieldPastTheLastOffset(t *testing.T) {
	var b, loaded bitmap.Bitmap
	f := bitmap.Field{Offset: math.MaxUint32, Width: 64, Signed: true}
	_, err := b.SetField(f, -1, bitmap.Wrap)
	require.NoError(t, err)
	require.Equal(t, bitmap.MaxLen, b.Len())
	require.EqualValues(t, 64, b.CountRange(-9, -1, bitmap.Byte))
	data, err := b.MarshalJSON()
	require.NoError(t, err)
	require.NoError(t, loaded.UnmarshalJSON(data))
	require.True(t, loaded.Equal(&b))
	require.EqualValues(t, 1, b.DeleteFunc(func(offset uint32) bool { return offset == math.MaxUint32 }))
}

func TestBadFields(t *testing.T) {
	for _, fieldType := range []string{"", "i", "8", "u64", "i65", "i0", "I8", "i08", "i+8", "iu8", "i4294967304"} {
		_, err := bitmap.ParseField(fieldType, "0")
		require.ErrorIs(t, err, bitmap.ErrFieldType, fieldType)
	}
	for _, offset := range []string{"", "#", "-1", "#-1", "01", "4294967296", "#536870912", "##1"} {
		_, err := bitmap.ParseField("u8", offset)
		require.ErrorIs(t, err, bitmap.ErrOffset, offset)
	}
	var b bitmap.Bitmap
	for _, width := range []int{-1, 0, 64, math.MaxInt} {
		f := bitmap.Field{Width: width}
		_, err := b.GetField(f)
		require.ErrorIs(t, err, bitmap.ErrFieldType)
		_, err = b.SetField(f, 1, bitmap.Wrap)
		require.ErrorIs(t, err, bitmap.ErrFieldType)
		_, err = b.IncrField(f, 1, bitmap.Wrap)
		require.ErrorIs(t, err, bitmap.ErrFieldType)
	}
	_, err := b.SetField(bitmap.Field{Width: 1}, 1, 3)
	require.ErrorIs(t, err, bitmap.ErrFieldType)
	_, err = b.SetField(bitmap.Field{Width: 1}, 2, bitmap.Fail)
	require.ErrorIs(t, err, bitmap.ErrOverflow)
	require.Zero(t, b.Len())
}
