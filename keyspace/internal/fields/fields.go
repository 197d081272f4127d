// Package fields packs a stream entry's fields and values into one string: each
// is a varint of its length, and its bytes. That is a stored format.
package fields

import (
	"math/bits"
	"strings"

	"github.com/kermes/kermes/hash"
)

// Pair is a field and its value.
type Pair = hash.Entry[string, string]

// Size returns the length of what Pack does.
func Size(pairs []Pair) (size int64) {
	for _, pair := range pairs {
		size += packedSize(pair.Key) + packedSize(pair.Value)
	}
	return size
}

func packedSize(text string) int64 { return int64(len(text)) + int64(bits.Len(uint(len(text))|1)+6)/7 }

// Pack returns the pairs as one string, which shares no memory with them.
func Pack(pairs []Pair) string {
	var packed strings.Builder
	packed.Grow(int(Size(pairs)))
	for i := range pairs {
		write(&packed, pairs[i].Key)
		write(&packed, pairs[i].Value)
	}
	return packed.String()
}

func write(packed *strings.Builder, text string) {
	length := len(text)
	for ; length >= 0x80; length >>= 7 {
		packed.WriteByte(byte(length) | 0x80)
	}
	packed.WriteByte(byte(length))
	packed.WriteString(text)
}

// Unpack appends the pairs of a packed string, as parts of it. If the string was
// not made by Pack they are arbitrary.
func Unpack(pairs []Pair, packed string) []Pair {
	for packed != "" {
		var pair Pair
		pair.Key, packed = next(packed)
		pair.Value, packed = next(packed)
		pairs = append(pairs, pair)
	}
	return pairs
}

func next(packed string) (text, rest string) {
	var length uint64
	for shift := 0; packed != ""; shift += 7 {
		b := packed[0]
		packed, length = packed[1:], length|uint64(b&0x7f)<<shift
		if b < 0x80 {
			break
		}
	}
	length = min(length, uint64(len(packed)))
	return packed[:length], packed[length:]
}

// Count returns how many pairs Unpack finds.
func Count(packed string) (n int) {
	for ; packed != ""; n++ {
		_, packed = next(packed)
		_, packed = next(packed)
	}
	return n
}
