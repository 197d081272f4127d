package pages

import (
	"encoding/binary"
	"math/bits"
)

// Bit 0 is the most significant bit of byte 0, as in Redis.

// Bit returns the bit at offset.
func (s *Store) Bit(offset uint64) bool { return s.byteAt(uint(offset/8))<<(offset%8) >= 0x80 }

func (s *Store) byteAt(at uint) byte {
	p := s.page(at / pageSize)
	if i := at % pageSize; p.dense && i < uint(len(p.data)) {
		return p.data[i]
	}
	return p.byteAt(int(at % pageSize))
}

// SetBit sets or clears the bit at offset, and grows s to hold it.
func (s *Store) SetBit(offset uint64, on bool) (was bool) {
	at, shift := uint(offset/8), ^offset%8
	var bit int32
	if on {
		bit = 1
	}
	p, i := s.page(at/pageSize), at%pageSize
	// The last test leaves it to Write to pack a page that may have thinned out.
	if !p.dense || i >= uint(len(p.data)) || p.mark != s.owner.Mark() || at >= uint(s.length) || int(p.ones+bit-1)*wasteCost < len(p.data) {
		return s.setBitSlowly(at, 1<<shift, byte(bit)<<shift)
	}
	// No branch depends on the old bit, which is a coin toss in dense data.
	v := uint32(p.data[i])
	old := int32(v >> shift & 1)
	flip := uint32(old ^ bit)
	p.data[i] = byte(v ^ flip<<shift)
	p.ones += bit - old
	s.ones += int64(bit - old)
	s.edits += flip
	return old != 0
}

func (s *Store) setBitSlowly(at uint, mask, bit byte) (was bool) {
	v := s.byteAt(at)
	if v&mask != bit || at >= uint(s.length) {
		s.Write([]byte{v&^mask | bit}, int(at))
	}
	return v&mask != 0
}

// Count returns the number of set bits at offsets in [lo, hi).
func (s *Store) Count(lo, hi int64) int64 {
	// Count the bytes from that of lo up to that of hi, then mend both ends.
	before := func(offset int64) int64 { return int64(bits.OnesCount8(s.byteAt(uint(offset/8)) >> (8 - offset%8))) }
	count := before(hi) - before(lo)
	from, to := int(lo/8), int(hi/8)
	end := pagesIn(to)
	for n := s.nextPage(from/pageSize, end); n < end; n = s.nextPage(n+1, end) {
		count += int64(s.page(uint(n)).count(max(from-n*pageSize, 0), min(to-n*pageSize, pageSize)))
	}
	return count
}

// Find returns the first offset in [lo, hi) whose bit equals on, or else hi.
func (s *Store) Find(on bool, lo, hi int64) int64 {
	var other byte
	if !on {
		other = 0xff
	}
	at := int(lo / 8)
	matches := (s.byteAt(uint(at)) ^ other) & (0xff >> (lo % 8))
	if matches == 0 {
		at = s.skip(other, at+1, int((hi+7)/8))
		matches = s.byteAt(uint(at)) ^ other
	}
	if matches == 0 {
		return hi
	}
	return min(int64(at)*8+int64(bits.LeadingZeros8(matches)), hi)
}

// A loop copies this many bytes at a time, so that it holds no pointer to a page
// that its body may replace.
const window = 128

// addressable is how many bytes a uint32 offset reaches.
const addressable = 1 << 29

// Ascend yields the offsets of the set bits, as far as a uint32 reaches.
func (s *Store) Ascend(yield func(uint32) bool) {
	length := min(s.Len(), addressable)
	var buf [window]byte
	for at := s.skip(0, 0, length); at < length; at = s.skip(0, at+window, length) {
		n := min(window, length-at)
		clear(buf[n:])
		s.Read(buf[:n], at)
		for i := 0; i < n; i += 8 {
			base := uint32(at+i) * 8
			word := bits.Reverse64(binary.BigEndian.Uint64(buf[i:]))
			for ; word != 0; word &= word - 1 {
				offset, edits, ones := base+uint32(bits.TrailingZeros64(word)), s.edits, s.ones
				if !yield(offset) {
					return
				}
				if s.edits != edits {
					s.mustHaveCleared(uint64(offset), edits, ones)
				}
			}
		}
	}
}

// Descend is Ascend in reverse.
func (s *Store) Descend(yield func(uint32) bool) {
	var buf [window]byte
	for end := s.extent(min(s.Len(), addressable)); end > 0; end = s.extent(max(end-window, 0)) {
		n := min(window, end)
		clear(buf[n:])
		s.Read(buf[:n], end-n)
		for i := (n - 1) &^ 7; i >= 0; i -= 8 {
			last := uint32(end-n+i)*8 + 63
			for word := binary.BigEndian.Uint64(buf[i:]); word != 0; word &= word - 1 {
				offset, edits, ones := last-uint32(bits.TrailingZeros64(word)), s.edits, s.ones
				if !yield(offset) {
					return
				}
				if s.edits != edits {
					s.mustHaveCleared(uint64(offset), edits, ones)
				}
			}
		}
	}
}

// mustHaveCleared panics unless the only edit since s had these counts cleared
// the bit at offset.
func (s *Store) mustHaveCleared(offset uint64, edits uint32, ones int64) {
	if s.edits != edits+1 || s.ones != ones-1 || s.Bit(offset) {
		panic("bitmap: changed during a loop, other than by clearing the current bit")
	}
}
