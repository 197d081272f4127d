package pages

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/vector"
)

// zeros is never written.
var zeros [pageSize]byte

// Read fills dst with the bytes from offset at onward, and zeros past the end.
func (s *Store) Read(dst []byte, at int) {
	for len(dst) > 0 {
		n := min(len(dst), pageSize-at%pageSize)
		s.page(uint(at/pageSize)).read(dst[:n], at%pageSize)
		dst, at = dst[n:], at+n
	}
}

// Text returns the bytes in [lo, hi), and zeros past the end.
func (s *Store) Text(lo, hi int) string {
	var text strings.Builder
	text.Grow(hi - lo)
	for lo < hi {
		p, at := s.page(uint(lo/pageSize)), lo%pageSize
		end := min(pageSize, at+hi-lo)
		lo += end - at
		if p.dense {
			n, _ := text.Write(p.prefix(at, end))
			at += n
		} else {
			for e := p.search(at); e < len(p.data) && p.position(e) < end; e += entrySize {
				text.Write(zeros[at:p.position(e)])
				text.WriteByte(p.data[e+2])
				at = p.position(e) + 1
			}
		}
		text.Write(zeros[at:end])
	}
	return text.String()
}

// Lend is Text for the whole string. Where that lies in one piece, it is shared as with
// a clone, and not copied until s is next written.
func (s *Store) Lend() string {
	const worthSharing = 256
	p := s.page(0)
	if s.length < worthSharing || !p.holds(s.Len()) {
		return s.Text(0, s.Len())
	}
	if p.mark == s.owner.Mark() {
		s.owner.Share(new(cow.Owner))
	}
	return vector.Text(p.data[:s.length])
}

// Word returns the eight bytes from offset at onward, big-endian, and zeros past the end.
func (s *Store) Word(at int) uint64 {
	if p, i := s.page(uint(at/pageSize)), at%pageSize; p.holds(i + 8) {
		return binary.BigEndian.Uint64(p.data[i:])
	}
	var word [8]byte
	s.Read(word[:min(max(s.Len()-at, 0), 8)], at)
	return binary.BigEndian.Uint64(word[:])
}

// Write stores src at offset at, and grows s to hold it.
func (s *Store) Write(src []byte, at int) {
	s.length = max(s.length, int32(at+len(src)))
	for len(src) > 0 {
		n := min(len(src), pageSize-at%pageSize)
		s.writePage(at/pageSize, at%pageSize, src[:n])
		src, at = src[n:], at+n
	}
}

func (s *Store) writePage(n, at int, src []byte) {
	p, end := s.page(uint(n)), at+len(src)
	if vector.Span(src, 0) == len(src) && p.skip(0, at, end) == end {
		return
	}
	s.edits += manyEdits // even if the count drops by one, bits may have moved
	if p.holds(end) && p.mark == s.owner.Mark() {
		gain := vector.Ones(src) - vector.Ones(p.data[at:end])
		if (int(p.ones)+gain)*wasteCost >= len(p.data) { // the page keeps its form
			copy(p.data[at:], src)
			p.ones += int32(gain)
			s.ones += int64(gain)
			return
		}
	}
	s.edit(n, func(p *page, mark cow.Mark) { p.write(at, src, mark) })
}

// Resize cuts s to length bytes, or pads it with zeros.
func (s *Store) Resize(length int) {
	end := pagesIn(s.Len())
	for n := s.nextPage(pagesIn(length), end); n < end; n = s.nextPage(n+1, end) {
		s.edits++
		s.edit(n, func(p *page, _ cow.Mark) { *p = page{} })
	}
	if at := length % pageSize; at > 0 && length < s.Len() {
		extent := s.page(uint(length / pageSize)).extent(min(pageSize, at+s.Len()-length))
		s.writePage(length/pageSize, at, zeros[at:max(at, extent)])
	}
	s.length = int32(length)
}

// Equal reports whether s and t are the same string.
func (s *Store) Equal(t *Store) bool {
	if s.length != t.length || s.ones != t.ones {
		return false
	}
	// With equal counts, t can have no set bit outside the pages of s.
	var ours, theirs [pageSize]byte
	end := pagesIn(s.Len())
	for n := s.nextPage(0, end); n < end; n = s.nextPage(n+1, end) {
		p, q := s.page(uint(n)), t.page(uint(n))
		if size := p.extent(pageSize); !bytes.Equal(p.view(ours[:size]), q.view(theirs[:size])) {
			return false
		}
	}
	return true
}

// skip returns the first offset in [lo, hi) whose byte is not v, or else hi.
// v is 0 or 0xff.
func (s *Store) skip(v byte, lo, hi int) int {
	for lo < hi {
		n := lo / pageSize
		if v == 0 {
			n = s.nextPage(n, pagesIn(hi))
		}
		base := n * pageSize
		if base >= hi {
			break
		}
		end := min(pageSize, hi-base)
		if at := s.page(uint(n)).skip(v, max(lo-base, 0), end); at < end {
			return base + at
		}
		lo = base + end
	}
	return hi
}

// extent returns the offset after the last non-zero byte before hi, or 0.
func (s *Store) extent(hi int) int {
	for n := s.previousPage(pagesIn(hi) - 1); n >= 0; n = s.previousPage(n - 1) {
		if extent := s.page(uint(n)).extent(min(pageSize, hi-n*pageSize)); extent > 0 {
			return n*pageSize + extent
		}
	}
	return 0
}
