package table

import (
	"math/bits"
	"unsafe"

	"github.com/kermes/kermes/internal/hashing"
)

// smallIndex finds the positions of a small table, at 6 bytes for each entry of
// its capacity. An entry lies in the first bucket with room from its home on.
// Unlike an [index.Index] it keeps too little of a hash to move an entry, so
// the table hashes the key again; in return all its positions can be lowered a
// word at a time, which is what an ordered deletion needs.
type smallIndex []bucket

// bucketLoad is the number of entries in the average bucket of a full table.
const bucketLoad = 4

func bucketsFor(capacity int) int { return capacity/bucketLoad + 1 }

// index returns the small form's index, which it must have. A table keeps only
// the start of it, in order to fit a cache line.
func (t *Table[K, V]) index() smallIndex { return unsafe.Slice(t.buckets, bucketsFor(cap(t.small))) }

type bucket struct {
	tags      uint64 // a byte for each slot, zero if it is empty
	positions [8]uint16
}

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// These helpers are generic so that they inline, as in package index.

func tagOf[W uint64](hash W) W { return hash&0x7f | 0x80 }

// match returns the high bit of each byte of tags that is hash's tag, and
// rarely of another that is in use.
func match[W uint64](tags, hash W) W {
	diff := tags ^ tagOf(hash)*lowBits
	return (diff - lowBits) &^ diff & highBits
}

// first returns the lowest slot in a mask of high bits.
func first[W uint64](mask W) int { return bits.TrailingZeros64(uint64(mask)) >> 3 & 7 }

func full[W uint64](tags W) bool { return tags&highBits == highBits }

func home[W uint64](hash W, buckets int) int { return int(hash >> 32 * W(buckets) >> 32) }

func (x smallIndex) after(i int) int {
	if i++; i == len(x) {
		return 0
	}
	return i
}

// file adds pos, unless no search could find its key.
func (x smallIndex) file(hash uint64, pos int) {
	if hash == hashing.Unequal {
		return
	}
	i := home(hash, len(x))
	for full(x[i].tags) {
		i = x.after(i)
	}
	b := &x[i]
	slot := first(^b.tags & highBits)
	b.tags |= tagOf(hash) << (slot * 8)
	b.positions[slot] = uint16(pos)
}

// locate returns where file put pos.
func (x smallIndex) locate(hash uint64, pos int) (bucketAt, slot int) {
	for i := home(hash, len(x)); ; i = x.after(i) {
		b := &x[i]
		for m := match(b.tags, hash); m != 0; m &= m - 1 {
			if int(b.positions[first(m)]) == pos {
				return i, first(m)
			}
		}
	}
}

// refile changes a position that file added.
func (x smallIndex) refile(hash uint64, from, to int) {
	if hash != hashing.Unequal {
		i, slot := x.locate(hash, from)
		x[i].positions[slot] = uint16(to)
	}
}

// unfile removes pos. It asks hashAt about entries that may have to move up.
func (x smallIndex) unfile(hash uint64, pos int, hashAt func(pos int) uint64) {
	if hash == hashing.Unequal {
		return
	}
	i, slot := x.locate(hash, pos)
	old := x[i]
	x[i].tags &^= 0xff << (slot * 8)
	for full(old.tags) {
		i = x.after(i)
		old, x[i].tags = x[i], 0
		for m := old.tags & highBits; m != 0; m &= m - 1 {
			pos := int(old.positions[first(m)])
			x.file(hashAt(pos), pos)
		}
	}
}

// closeGap lowers each position above pos by one, four at a time.
func (x smallIndex) closeGap(pos int) {
	const lanes = 0x0001000100010001
	carry := uint64(0x7fff-pos) * lanes
	for i := range x {
		words := (*[2]uint64)(unsafe.Pointer(&x[i].positions))
		words[0] -= (words[0] + carry) >> 15 & lanes
		words[1] -= (words[1] + carry) >> 15 & lanes
	}
}
