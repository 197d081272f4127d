package pages

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// A loop lists the set bits of this many bytes at a time. So it holds no pointer
// to a page that its body may replace, and it ends once a window, not once a
// word, which is the branch that the processor cannot predict.
const window = 32

// listing has a byte for each bit of a window, and room to store whole words.
type listing [8*window + 8]byte

// addressable is how many bytes a uint32 offset reaches.
const addressable = 1 << 29

// bitsOf lists the offsets of each byte's set bits, from the low byte up.
var bitsOf = func() (table [256]uint64) {
	for v := range table {
		for offset := 7; offset >= 0; offset-- {
			if v<<offset&0x80 != 0 {
				table[v] = table[v]<<8 | uint64(offset)
			}
		}
	}
	return table
}()

// list returns the offsets of the set bits in the bytes [lo, hi), which are at
// most a window, counted from the first of them.
func (s *Store) list(dst *listing, lo, hi int) []byte {
	const lanes = 0x0101010101010101
	var src [window]byte
	s.Read(src[:hi-lo], lo)
	n := 0
	for i := 0; i < window; i += 8 {
		word := binary.LittleEndian.Uint64(src[i:])
		if word == 0 {
			continue
		}
		for base, end := uint64(8*i)*lanes, uint64(8*i+64)*lanes; base != end; base, word = base+8*lanes, word>>8 {
			binary.LittleEndian.PutUint64(dst[int(uint8(n)):], base+bitsOf[byte(word)])
			n += bits.OnesCount8(byte(word))
		}
	}
	return dst[:n]
}

// All yields the offsets of the set bits, as far as a uint32 reaches.
func (s *Store) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var buf listing
		length := min(s.Len(), addressable)
		for lo := s.skip(0, 0, length); lo < length; lo = s.skip(0, lo+window, length) {
			for _, bit := range s.list(&buf, lo, min(lo+window, length)) {
				offset, edits, ones := uint32(lo)*8+uint32(bit), s.edits, s.ones
				if !yield(offset) {
					return
				}
				if s.edits != edits || s.ones != ones {
					s.mustHaveCleared(offset, edits, ones)
				}
			}
		}
	}
}

// Backward is All in reverse.
func (s *Store) Backward() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var buf listing
		for hi := s.extent(min(s.Len(), addressable)); hi > 0; hi = s.extent(max(hi-window, 0)) {
			lo := max(hi-window, 0)
			listed := s.list(&buf, lo, hi)
			for i := len(listed) - 1; i >= 0; i-- {
				offset, edits, ones := uint32(lo)*8+uint32(listed[i]), s.edits, s.ones
				if !yield(offset) {
					return
				}
				if s.edits != edits || s.ones != ones {
					s.mustHaveCleared(offset, edits, ones)
				}
			}
		}
	}
}

// mustHaveCleared panics unless the only change since s had these counts was
// that SetBit cleared the bit at offset.
func (s *Store) mustHaveCleared(offset, edits uint32, ones int64) {
	if s.edits != edits+1 || s.ones != ones-1 || s.Bit(uint64(offset)) {
		panic("bitmap: changed during a loop, other than by clearing the current bit")
	}
}
