package rdbfile

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// item is a packed element: an integer if text is nil.
type item struct {
	text []byte
	n    int64
}

func (it item) String() string {
	if it.text == nil {
		return strconv.FormatInt(it.n, 10)
	}
	return string(it.text)
}

// A packing appends the items of a packed string, unless that is malformed.
type packing func(items []item, packed []byte) (_ []item, ok bool)

const (
	packedEnd    = 0xff
	unknownCount = math.MaxUint16
)

// cursor reads a packed string. Past its end it is bad, and gives zeros.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.rest, c.bad = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) byte() uint64 {
	if b := c.take(1); b != nil {
		return uint64(b[0])
	}
	return 0
}

func (c *cursor) uint16() uint64        { return uint64(uint16(signed(c.take(2)))) }
func (c *cursor) uint32() uint64        { return uint64(uint32(signed(c.take(4)))) }
func (c *cursor) text(n uint64) item    { return item{text: c.take(n)} }
func (c *cursor) integer(n uint64) item { return item{n: signed(c.take(n))} }
func (c *cursor) more() bool            { return len(c.rest) > 0 && c.rest[0] != packedEnd }

// ended reports whether only the end mark is left, after as many items as were promised.
func (c *cursor) ended(items []item, count uint64) bool {
	return !c.bad && len(c.rest) == 1 && (count == unknownCount || count == uint64(len(items)))
}

// length reads one byte, or four after a byte of 254.
func (c *cursor) length() uint64 {
	if n := c.byte(); n != 254 {
		return n
	}
	return c.uint32()
}

// The first byte of a listpack's element. Below the first, it is the integer itself.
const (
	listpackText6  = 0x80
	listpackInt13  = 0xc0
	listpackText12 = 0xe0
	listpackText32 = 0xf0
	listpackInt16  = 0xf1 // and then of 24 and 32 bits
	listpackInt64  = 0xf4
)

// listpack is its size, a count, elements that each end with their size, and an end mark.
func listpack(items []item, packed []byte) (_ []item, ok bool) {
	c := cursor{rest: packed}
	size, count := c.uint32(), c.uint16()
	for c.more() {
		var it item
		before := len(c.rest)
		switch first := c.byte(); {
		case first < listpackText6:
			it.n = int64(first)
		case first < listpackInt13:
			it = c.text(first - listpackText6)
		case first < listpackText12:
			it.n = int64(first<<8|c.byte()) << (64 - 13) >> (64 - 13)
		case first < listpackText32:
			it = c.text((first-listpackText12)<<8 | c.byte())
		case first == listpackText32:
			it = c.text(c.uint32())
		case first < listpackInt64:
			it = c.integer(first - listpackInt16 + 2)
		case first == listpackInt64:
			it = c.integer(8)
		default:
			return items, false
		}
		if !c.skipSize(uint64(before - len(c.rest))) {
			return items, false
		}
		items = append(items, it)
	}
	return items, size == uint64(len(packed)) && c.ended(items, count)
}

// skipSize passes the size that ends an element: groups of 7 bits, from the highest,
// which is zero if it is padded.
func (c *cursor) skipSize(want uint64) bool {
	size := c.byte()
	for i := 0; size < want && i < 4; i++ {
		size = size<<7 | c.byte()&0x7f
	}
	return size == want
}

// ziplist is its size, its last element's offset, a count, elements that each start with
// the size of the one before, and an end mark.
func ziplist(items []item, packed []byte) (_ []item, ok bool) {
	c := cursor{rest: packed}
	size, _, count := c.uint32(), c.uint32(), c.uint16()
	for previous := 0; c.more(); {
		var it item
		before := len(c.rest)
		if c.length() != uint64(previous) {
			return items, false
		}
		switch first := c.byte(); {
		case first < 0x40:
			it = c.text(first)
		case first < 0x80:
			it = c.text(first&0x3f<<8 | c.byte())
		case first == 0x80:
			it = c.text(uint64(bits.ReverseBytes32(uint32(c.uint32()))))
		case first == 0xc0, first == 0xd0, first == 0xe0:
			it = c.integer(2 << (first>>4 - 0xc))
		case first == 0xf0:
			it = c.integer(3)
		case first == 0xfe:
			it = c.integer(1)
		case first > 0xf0 && first < 0xfe:
			it.n = int64(first - 0xf1)
		default:
			return items, false
		}
		items, previous = append(items, it), before-len(c.rest)
	}
	return items, size == uint64(len(packed)) && c.ended(items, count)
}

// zipmap is a count, fields with values that may have padding, and an end mark.
func zipmap(items []item, packed []byte) (_ []item, ok bool) {
	c := cursor{rest: packed}
	count := 2 * c.byte()
	if count >= 2*254 {
		count = unknownCount
	}
	for c.more() {
		field, size, padding := c.text(c.length()), c.length(), c.byte()
		items = append(items, field, c.text(size))
		c.take(padding)
	}
	return items, c.ended(items, count)
}

// intset is a width, a count, and integers of that width.
func intset(items []item, packed []byte) (_ []item, ok bool) {
	c := cursor{rest: packed}
	width, count := c.uint32(), c.uint32()
	if c.bad || width != 2 && width != 4 && width != 8 || width*count != uint64(len(c.rest)) {
		return items, false
	}
	for range count {
		items = append(items, c.integer(width))
	}
	return items, true
}

// packer builds a listpack.
type packer struct {
	bytes []byte
	count int
	// padded follows Redis 7, which spends a byte more on the sizes that are disputed.
	padded bool
}

const (
	listpackHeader = 6
	text32Header   = 5
)

// isDisputed reports whether servers disagree on how an element of this size ends. Each
// refuses, or misreads, the other's way.
func isDisputed(size int) bool { return size == 1<<14-1 || size == 1<<21-1 || size == 1<<28-1 }

func (p *packer) reset() { p.bytes, p.count = append(p.bytes[:0], make([]byte, listpackHeader)...), 0 }

func (p *packer) integer(n int64) {
	start := len(p.bytes)
	switch width := bits.Len64(uint64(n^n>>63)) + 1; {
	case n >= 0 && n < listpackText6:
		p.bytes = append(p.bytes, byte(n))
	case width <= 13:
		p.bytes = append(p.bytes, listpackInt13|byte(n>>8)&0x1f, byte(n))
	case width <= 32:
		size := (width + 7) / 8
		p.bytes = append(p.bytes, byte(listpackInt16+size-2))
		p.bytes = binary.LittleEndian.AppendUint32(p.bytes, uint32(n))[:start+1+size]
	default:
		p.bytes = binary.LittleEndian.AppendUint64(append(p.bytes, listpackInt64), uint64(n))
	}
	p.endElement(start)
}

func (p *packer) text(s string) {
	start := len(p.bytes)
	switch n := len(s); {
	case n < 1<<6:
		p.bytes = append(p.bytes, listpackText6|byte(n))
	case n < 1<<12:
		p.bytes = append(p.bytes, listpackText12|byte(n>>8), byte(n))
	default:
		p.bytes = binary.LittleEndian.AppendUint32(append(p.bytes, listpackText32), uint32(n))
	}
	p.bytes = append(p.bytes, s...)
	p.endElement(start)
}

func (p *packer) endElement(start int) {
	size := uint(len(p.bytes) - start)
	shift := (bits.Len(size) - 1) / 7 * 7
	if p.padded && isDisputed(int(size)) {
		shift += 7
	}
	p.bytes = append(p.bytes, byte(size>>shift))
	for shift -= 7; shift >= 0; shift -= 7 {
		p.bytes = append(p.bytes, byte(size>>shift)|0x80)
	}
	p.count++
}

// finish returns the listpack, which is good until reset.
func (p *packer) finish() []byte {
	p.bytes = append(p.bytes, packedEnd)
	binary.LittleEndian.PutUint32(p.bytes, uint32(len(p.bytes)))
	binary.LittleEndian.PutUint16(p.bytes[4:], uint16(min(p.count, unknownCount)))
	return p.bytes
}
