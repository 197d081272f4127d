package pages

import (
	"math/bits"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/inline"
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
	return inline.Call(func() bool {
		at, shift := uint(offset/8), ^offset%8
		p, i := s.page(at/pageSize), at%pageSize
		data := p.data
		if i >= uint(len(data)) || !p.dense || p.mark != s.owner.Mark() {
			return s.setBitSlowly(offset, on)
		}
		if !on && int(p.ones-1)*wasteCost < len(data) { // the page may need packing
			return s.setBitSlowly(offset, on)
		}
		if int32(at) >= s.length {
			s.length = int32(at) + 1
		}
		// No branch depends on the old bit, which is a coin toss in dense data.
		v := uint32(data[i])
		old := v >> shift & 1
		if on {
			data[i] = byte(v | 1<<shift)
			p.ones += int32(old ^ 1)
			s.ones += int64(old ^ 1)
		} else {
			data[i] = byte(v &^ (1 << shift))
			p.ones -= int32(old)
			s.ones -= int64(old)
			s.edits += old
		}
		return old != 0
	})
}

func (s *Store) setBitSlowly(offset uint64, on bool) (was bool) {
	at, mask := int(offset/8), byte(0x80)>>(offset%8)
	v := s.byteAt(uint(at))
	s.length = max(s.length, int32(at)+1)
	if was = v&mask != 0; was != on {
		s.edits++
		s.edit(at/pageSize, func(p *page, mark cow.Mark) { p.write(at%pageSize, []byte{v ^ mask}, mark) })
	}
	return was
}

// Count returns the number of set bits at offsets in [lo, hi).
func (s *Store) Count(lo, hi int64) int64 {
	// Count the bytes from that of lo up to that of hi, then mend both ends.
	before := func(offset int64) int64 { return int64(bits.OnesCount8(s.byteAt(uint(offset/8)) >> (8 - offset%8))) }
	count := before(hi) - before(lo)
	from, to := int(lo/8), int(hi/8)
	first, last := from/pageSize, to/pageSize
	if first == last {
		return count + int64(s.page(uint(first)).count(from%pageSize, to%pageSize))
	}
	count += int64(s.page(uint(first)).count(from%pageSize, pageSize) + s.page(uint(last)).count(0, to%pageSize))
	for g := first / groupSize; g <= last/groupSize && g < len(s.groups); g++ {
		pages, base := s.groups[g].pages, g*groupSize
		pages = pages[:min(last-base, len(pages))]
		for i := max(first+1-base, 0); i < len(pages); i++ {
			count += int64(pages[i].ones)
		}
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
