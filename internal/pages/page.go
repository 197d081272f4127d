package pages

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/vector"
)

const (
	// A page is made dense if that takes at most denseCost bytes for each that
	// is not zero. It is packed anew when it takes more than wasteCost bytes for
	// each set bit. The gap keeps it from changing back and forth.
	denseCost = 64
	wasteCost = 512

	// entrySize is the size of a sparse page's entry: a big-endian position of
	// two bytes, then the byte there. Entries are in order of position.
	entrySize = 3
)

// page is pageSize bytes. The zero value is all zeros, and is the only page
// without a set bit.
type page struct {
	data  []byte // dense: a prefix, of whole words; sparse: entries
	mark  cow.Mark
	ones  int32
	dense bool
}

// position returns the position of the entry at data[e].
func (p *page) position(e int) int { return int(p.data[e])<<8 | int(p.data[e+1]) }

// search returns where in data the entries from position at onward start.
func (p *page) search(at int) int {
	lo, hi := 0, len(p.data)/entrySize
	for lo < hi {
		if mid := (lo + hi) / 2; p.position(mid*entrySize) < at {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo * entrySize
}

// prefix returns what a dense page holds of the bytes in [lo, hi).
func (p *page) prefix(lo, hi int) []byte { return p.data[min(lo, len(p.data)):min(hi, len(p.data))] }

func (p *page) byteAt(at int) byte {
	if p.dense {
		if at < len(p.data) {
			return p.data[at]
		}
	} else if e := p.search(at); e < len(p.data) && p.position(e) == at {
		return p.data[e+2]
	}
	return 0
}

// read fills dst with the bytes from at onward.
func (p *page) read(dst []byte, at int) {
	if p.dense {
		clear(dst[copy(dst, p.prefix(at, pageSize)):])
		return
	}
	clear(dst)
	for e := p.search(at); e < len(p.data) && p.position(e) < at+len(dst); e += entrySize {
		dst[p.position(e)-at] = p.data[e+2]
	}
}

// holds reports whether data starts with the page's first n bytes.
func (p *page) holds(n int) bool { return p.dense && n <= len(p.data) }

// view returns the first len(scratch) bytes, in scratch only if it must.
func (p *page) view(scratch []byte) []byte {
	if p.holds(len(scratch)) {
		return p.data[:len(scratch)]
	}
	p.read(scratch, 0)
	return scratch
}

// count returns the number of set bits in the bytes [lo, hi).
func (p *page) count(lo, hi int) (n int) {
	switch {
	case hi-lo == pageSize:
		return int(p.ones)
	case p.dense && len(p.prefix(lo, hi)) > len(p.data)/2: // the rest is quicker to count
		return int(p.ones) - vector.Ones(p.prefix(0, lo)) - vector.Ones(p.prefix(hi, pageSize))
	case p.dense:
		return vector.Ones(p.prefix(lo, hi))
	}
	for e := p.search(lo); e < len(p.data) && p.position(e) < hi; e += entrySize {
		n += bits.OnesCount8(p.data[e+2])
	}
	return n
}

// skip returns the first position in [lo, hi) whose byte is not v, or else hi.
// v is 0 or 0xff.
func (p *page) skip(v byte, lo, hi int) int {
	switch {
	case v != 0 && p.ones == 8*pageSize:
		return hi
	case p.dense:
		held := p.prefix(lo, hi)
		if n := vector.Span(held, v); n < len(held) || v != 0 {
			return lo + n
		}
	case v != 0:
		for lo < hi && p.byteAt(lo) == v {
			lo++
		}
		return lo
	default:
		if e := p.search(lo); e < len(p.data) {
			return min(p.position(e), hi)
		}
	}
	return hi
}

// extent returns the position after the last non-zero byte before hi, or 0.
func (p *page) extent(hi int) int {
	if p.dense {
		return len(vector.TrimZeros(p.prefix(0, hi)))
	}
	if e := p.search(hi); e > 0 {
		return p.position(e-entrySize) + 1
	}
	return 0
}

// filled returns the number of non-zero bytes.
func (p *page) filled() int {
	if p.dense {
		return nonZero(p.data)
	}
	return len(p.data) / entrySize
}

func nonZero(b []byte) int { return len(b) - bytes.Count(b, []byte{0}) }

// write stores src at position at.
func (p *page) write(at int, src []byte, mark cow.Mark) {
	end := at + len(src)
	if at == 0 && p.ones == 0 {
		p.fill(src, mark)
		return
	}
	if !p.dense || end > len(p.data) {
		p.makeRoom(max(end, p.extent(pageSize)), p.filled()+nonZero(src), mark)
	}
	if p.mark != mark {
		p.data, p.mark = slices.Clone(p.data), mark
	}
	p.ones += int32(vector.Ones(src) - p.count(at, end))
	if p.dense {
		copy(p.data[at:], src)
	} else {
		var buf [8 * entrySize]byte
		p.data = slices.Replace(p.data, p.search(at), p.search(end), appendEntries(buf[:0], at, src)...)
	}
	if p.ones == 0 {
		*p = page{}
	} else if p.wasteful() {
		p.fill(p.data, mark)
	}
}

func (p *page) wasteful() bool { return p.dense && int(p.ones)*wasteCost < len(p.data) }

// makeRoom gives p the form that suits filled non-zero bytes among extent.
func (p *page) makeRoom(extent, filled int, mark cow.Mark) {
	switch {
	case extent <= filled*denseCost:
		if p.dense {
			extent = min(max(extent, 2*len(p.data)), pageSize)
		}
		data := padded(slices.Grow([]byte(nil), extent))
		p.read(data, 0)
		p.data, p.mark, p.dense = data, mark, true
	case p.dense:
		p.data, p.mark, p.dense = appendEntries(nil, 0, p.data), mark, false
	}
}

// fill replaces the page with a copy of src, and zeros after it.
func (p *page) fill(src []byte, mark cow.Mark) {
	src = vector.TrimZeros(src)
	ones := vector.Ones(src)
	switch {
	case ones == 0:
		*p = page{}
	case len(src) <= ones/8*denseCost || len(src) <= nonZero(src)*denseCost: // the first saves a pass
		*p = page{padded(bytes.Clone(src)), mark, int32(ones), true}
	default:
		*p = page{appendEntries(nil, 0, src), mark, int32(ones), false}
	}
}

// padded extends a new slice with zeros to whole words, and over the capacity
// that the allocator gave it anyway.
func padded(b []byte) []byte {
	size := min((cap(b)+7)&^7, pageSize)
	return append(b, make([]byte, size-len(b))...)
}

// appendEntries appends the entries for src, which starts at position at.
func appendEntries(entries []byte, at int, src []byte) []byte {
	for i := vector.Span(src, 0); i < len(src); i += 1 + vector.Span(src[i+1:], 0) {
		entries = append(entries, byte((at+i)>>8), byte(at+i), src[i])
	}
	return entries
}
