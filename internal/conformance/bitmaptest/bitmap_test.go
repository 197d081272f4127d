package bitmaptest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resptest"
)

type server struct {
	*resptest.Client
	t *testing.T
}

func start(t *testing.T) server {
	return server{resptest.Dial(t, redisproc.StartForTest(t, redisproc.Redis()).Addr), t}
}

// expect requires ours to be Redis's reply.
func (s server) expect(ours int64, args ...any) {
	s.t.Helper()
	require.Equal(s.t, s.Call(args...).Int(), ours, "%v", args)
}

func (s server) expectBytes(key string, b *bitmap.Bitmap) {
	s.t.Helper()
	require.True(s.t, s.Must("GET", key).Text == b.Text(), "the bytes of %s differ", key)
}

// fill makes the same random writes to key and to a new bitmap.
func (s server) fill(rng *rand.Rand, key string, limit int) *bitmap.Bitmap {
	s.Must("SET", key, "")
	b := new(bitmap.Bitmap)
	for range rng.IntN(6) {
		data := make([]byte, rng.IntN(limit)>>rng.IntN(8))
		for i, noise := 0, -byte(rng.IntN(2)); i < len(data); i++ {
			data[i] = ^(byte(rng.Uint32()) & noise)
		}
		var err error
		switch at := rng.IntN(limit); rng.IntN(3) {
		case 0:
			_, err = b.Write(data)
			s.expect(int64(b.Len()), "APPEND", key, data)
		case 1:
			_, err = b.WriteAt(data, int64(at))
			s.expect(int64(b.Len()), "SETRANGE", key, at, data)
		default:
			offset, on := uint32(8*at+rng.IntN(8)), rng.IntN(4) > 0
			require.Equal(s.t, s.Call("SETBIT", key, offset, on).Int() == 1, b.SetBit(offset, on))
		}
		require.NoError(s.t, err)
	}
	s.expectBytes(key, b)
	return b
}

func pos(offset int64, ok bool) int64 {
	if !ok {
		return -1
	}
	return offset
}

func TestRanges(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(1, 1))
	for round := range 150 {
		b := s.fill(rng, "k", []int{3, 20, 30_000}[round%3])
		s.expect(b.Count(), "BITCOUNT", "k")
		for range 30 {
			unit, name, length := bitmap.Byte, "BYTE", int64(b.Len())
			if rng.IntN(2) == 0 {
				unit, name, length = bitmap.Bit, "BIT", 8*length
			}
			edge := func() int64 {
				edges := []int64{0, length, -length, -2 * length, rng.Int64N(length + 1), -rng.Int64N(length + 1), math.MaxInt64 - 2, math.MinInt64 + 2}
				return edges[rng.IntN(len(edges))] + rng.Int64N(5) - 2
			}
			lo, hi, on := edge(), edge(), rng.IntN(2) == 0
			s.expect(b.CountRange(lo, hi, unit), "BITCOUNT", "k", lo, hi, name)
			s.expect(pos(b.PosRange(on, lo, hi, unit)), "BITPOS", "k", on, lo, hi, name)
			s.expect(pos(b.PosFrom(on, lo)), "BITPOS", "k", on, lo)
		}
		if b.Len() == 0 {
			s.Must("DEL", "k") // Pos reads an empty bitmap as a missing key
		}
		s.expect(pos(b.Pos(false)), "BITPOS", "k", 0)
		s.expect(pos(b.Pos(true)), "BITPOS", "k", 1)
	}
}

func TestOperators(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(2, 2))
	for round := range 120 {
		var keys []string
		var all []*bitmap.Bitmap
		for i := range 2 + rng.IntN(4) {
			keys = append(keys, "k"+strconv.Itoa(i))
			all = append(all, s.fill(rng, keys[i], []int{5, 300, 30_000}[round%3]))
		}
		if i := rng.IntN(12); i < len(all) {
			keys[i], all[i] = "missing", nil
		}
		for name, b := range map[string]*bitmap.Bitmap{
			"AND": bitmap.And(all...), "OR": bitmap.Or(all...), "XOR": bitmap.Xor(all...), "ONE": bitmap.One(all...),
			"DIFF": bitmap.Diff(all[0], all[1:]...), "DIFF1": bitmap.Diff1(all[0], all[1:]...), "ANDOR": bitmap.AndOr(all[0], all[1:]...),
		} {
			s.expect(int64(b.Len()), "BITOP", name, name, keys)
			s.expectBytes(name, b)
		}
		s.Must("BITOP", "NOT", "NOT", keys[0])
		s.expectBytes("NOT", bitmap.Not(all[0]))
		s.expect(bitmap.CountAnd(all...), "BITCOUNT", "AND")
		s.expect(bitmap.CountOr(all...), "BITCOUNT", "OR")
		s.expect(bitmap.CountXor(all...), "BITCOUNT", "XOR")
	}
}

func TestFields(t *testing.T) {
	s, rng := start(t), rand.New(rand.NewPCG(3, 3))
	var b bitmap.Bitmap
	for range 30_000 {
		width := []int{1, 2, 8, 62, 63, 64, 1 + rng.IntN(64), 1 + rng.IntN(64)}[rng.IntN(8)]
		fieldType := fmt.Sprintf("%c%d", "iu"[rng.IntN(2)*min(64-width, 1)], width)
		offset := []string{"", "#"}[rng.IntN(2)] + strconv.Itoa(rng.IntN(20))
		f, err := bitmap.ParseField(fieldType, offset)
		require.NoError(t, err)
		edge := int64(1) << (width - rng.IntN(2))
		values := []int64{0, edge, -edge, math.MinInt64, math.MinInt64 + edge, math.MaxInt64 - edge, int64(rng.Uint64()) >> rng.IntN(64)}
		value, overflow := values[rng.IntN(len(values))]+rng.Int64N(5)-2, rng.IntN(3)

		old, err := b.GetField(f)
		require.NoError(t, err)
		name, write := "SET", b.SetField
		if rng.IntN(2) == 0 {
			name, write = "INCRBY", b.IncrField
		}
		written, err := write(f, value, bitmap.Overflow(overflow))
		reply := fmt.Sprintf(":%d", written)
		if errors.Is(err, bitmap.ErrOverflow) {
			_, hi := f.ByteRange()
			reply, err = "$nil", b.Resize(max(b.Len(), hi)) // Redis pads even so
		}
		require.NoError(t, err)
		stored, err := b.GetField(f)
		require.NoError(t, err)
		args := []any{"BITFIELD", "k", "GET", fieldType, offset,
			"OVERFLOW", []string{"WRAP", "SAT", "FAIL"}[overflow], name, fieldType, offset, value, "GET", fieldType, offset}
		require.Equal(t, s.Call(args...).String(), fmt.Sprintf("*[:%d %s :%d]", old, reply, stored), "%v", args)
	}
	s.expectBytes("k", &b)
}

func TestFieldSpelling(t *testing.T) {
	s := start(t)
	for _, fieldType := range []string{"", "i", "i0", "i1", "i64", "i65", "u63", "u64", "U8", "i08", "i+8", "u-1", "u8 "} {
		for _, offset := range []string{"", "#", "0", "#0", "00", "-0", "+1", "-1", "#-1", "4294967295", "4294967296", "#67108863", "#67108864"} {
			theirs := s.Do("BITFIELD_RO", "k", "GET", fieldType, offset).String()
			switch _, ours := bitmap.ParseField(fieldType, offset); {
			case errors.Is(ours, bitmap.ErrFieldType):
				require.Contains(t, theirs, "Invalid bitfield type")
			case errors.Is(ours, bitmap.ErrOffset):
				require.Contains(t, theirs, "bit offset")
			default:
				require.Equal(t, "*[:0]", theirs, "%q %q", fieldType, offset)
			}
		}
	}
}
