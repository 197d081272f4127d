package hashing

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLoadsMatchPlainGo(t *testing.T) {
	const s = "\xff\x01 a string of bytes \x80\xfe"
	for at := range len(s) - 7 {
		require.Equal(t, binary.LittleEndian.Uint64([]byte(s[at:])), load64(s, at))
		require.EqualValues(t, binary.LittleEndian.Uint32([]byte(s[at:])), load32(s, at))
	}
}

func TestEveryByteAndTheLengthCount(t *testing.T) {
	h := New[string]()
	seen := map[uint64]string{}
	for n := range 150 {
		zeros := strings.Repeat("\x00", n)
		keys := []string{zeros}
		for at := range n {
			keys = append(keys, zeros[:at]+"\x01"+zeros[at+1:])
		}
		for _, key := range keys {
			within := ("x" + key + "y")[1 : n+1] // other bytes lie on both sides
			if h.Hash(key) != h.Hash(within) || !h.Equal(key, within) ||
				h.Equal(key, zeros) != (key == zeros) || h.Equal(key, key+"\x00") {
				t.Fatalf("%q is hashed or compared wrongly", key)
			}
			if other, ok := seen[h.Hash(key)]; ok {
				t.Fatalf("%q collides with %q", key, other)
			}
			seen[h.Hash(key)] = key
		}
	}
}

// requireEven checks by chi-square that regular keys spread evenly over the
// bits that choose a group, a shard and a tag.
func requireEven[K comparable](t *testing.T, key func(int) K) {
	const keys, cells = 1 << 14, 1 << 7
	for seed := range uint64(4) {
		h := Seeded[K](seed)
		for _, shift := range []int{0, 16, 32, 48, 57} {
			var counts [cells]float64
			for i := range keys {
				counts[h.Hash(key(i))>>shift%cells]++
			}
			chiSquare := 0.0
			for _, count := range counts {
				chiSquare += (count - keys/cells) * (count - keys/cells) / (keys / cells)
			}
			require.Less(t, chiSquare, 2.0*cells, "seed %d, bits from %d, keys like %v", seed, shift, key(1))
		}
	}
}

func TestRegularKeysSpreadEvenly(t *testing.T) {
	type id int32
	type name string
	requireEven(t, func(i int) int { return i })
	requireEven(t, func(i int) uint16 { return uint16(i) })
	requireEven(t, func(i int) id { return id(i << 16) })
	requireEven(t, func(i int) uint64 { return bits.Reverse64(uint64(i)) })
	requireEven(t, func(i int) float64 { return float64(i) })
	requireEven(t, func(i int) [2]int64 { return [2]int64{1, int64(i)} })
	requireEven(t, func(i int) name { return name(fmt.Sprint(i)) })
	requireEven(t, func(i int) string { return fmt.Sprint("player:", i) })
	requireEven(t, func(i int) string { return fmt.Sprintf("%030d%030d", i, 0) })
}

func TestSeedDecidesTheHash(t *testing.T) {
	type name string
	require.Equal(t, Seeded[string](1).Hash("kim"), Seeded[name](1).Hash("kim"))
	require.NotEqual(t, Seeded[string](1).Hash("kim"), Seeded[string](2).Hash("kim"))
	require.NotEqual(t, New[int]().Hash(0), New[int]().Hash(0))
	require.False(t, Seeded[int](0).IsZero())
}

func TestKeysThatEqualNothing(t *testing.T) {
	h := New[any]()
	for _, key := range []any{math.NaN(), []int{1}, struct{ x any }{func() {}}, [1]float32{float32(math.NaN())}} {
		require.EqualValues(t, Unequal, h.Hash(key))
	}
	require.NotEqualValues(t, Unequal, h.Hash(nil))
	require.Equal(t, h.Hash(0.0), h.Hash(math.Copysign(0, -1)))
}

func TestBothIsHashTwice(t *testing.T) {
	a, b := Seeded[string](1), Seeded[string](2)
	const text = "the quick brown fox jumps over the lazy dog, and then over it again"
	for n := range len(text) {
		first, second := Both(a, b, text[:n])
		require.Equal(t, [2]uint64{a.Hash(text[:n]), b.Hash(text[:n])}, [2]uint64{first, second}, "%d bytes", n)
	}
}

func TestAShortHoldsEveryByte(t *testing.T) {
	for n := range MaxShort + 1 {
		seen := map[Short]bool{Shorten(string(make([]byte, n))): true}
		for bit := range 8 * n {
			text := make([]byte, n)
			text[bit/8] = 1 << (bit % 8)
			seen[Shorten(string(text))] = true
		}
		require.Len(t, seen, 8*n+1, "%d bytes", n)
	}
}

func TestTouchReadsOnlyTheKey(t *testing.T) {
	for key, want := range map[string]byte{"": 0, "\x01": 2, "\x01 and \x04": 5} {
		require.Equal(t, want, New[string]().Touch(&key))
	}
	// This has the size of a string, and points nowhere.
	require.EqualValues(t, 0xff, New[[2]int]().Touch(&[2]int{-1, 8}))
	require.Zero(t, New[struct{}]().Touch(new(struct{})))
}
