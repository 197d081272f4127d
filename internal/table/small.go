package table

import (
	"math/bits"
	"slices"

	"github.com/kermes/kermes/internal/hashing"
)

const (
	maxTiny  = 8   // the most entries that one word of tags serves
	maxSmall = 128 // the most entries in the small form
	minLarge = 64  // the fewest in the large form
)

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// byteIndex finds the positions of a small table, at 4 bytes for each entry of
// its capacity. An entry lies in the first bucket with room from its home on.
// The table is so small that it just rebuilds the index to resize it, or when a
// deletion from a full bucket would break that rule.
type byteIndex struct{ buckets []bucket }

const bucketLoad = 4

// A bucket has eight slots, each a byte of both words. An empty slot is zero.
type bucket struct{ tags, positions uint64 }

// These helpers are generic so that they inline, as in package index.

func tagOf[W uint64](hash W) W { return hash&0x7f | 0x80 }

// match returns the high bit of each byte of tags that is hash's tag, and
// rarely of another that is in use.
func match[W uint64](tags, hash W) W {
	diff := tags ^ tagOf(hash)*lowBits
	return (diff - lowBits) &^ diff & highBits
}

// offset returns the shift that selects the lowest byte in a mask of high bits.
func offset[W uint64](mask W) int { return bits.TrailingZeros64(uint64(mask)) & 56 }

func home[W uint64](hash W, buckets int) int { return int(hash >> 32 * W(buckets) >> 32) }

func (x *byteIndex) file(hash uint64, pos int) {
	if hash == hashing.Unequal {
		return
	}
	for i := home(hash, len(x.buckets)); ; i = (i + 1) % len(x.buckets) {
		b := &x.buckets[i]
		if free := ^b.tags & highBits; free != 0 {
			b.tags |= tagOf(hash) << offset(free)
			b.positions |= uint64(pos) << offset(free)
			return
		}
	}
}

// unfile removes pos, and reports false if the index must be rebuilt instead.
func (x *byteIndex) unfile(hash uint64, pos int) bool {
	b := &x.buckets[home(hash, len(x.buckets))]
	if b.tags&highBits == highBits {
		return false
	}
	for m := b.tags & highBits; m != 0; m &= m - 1 {
		if at := offset(m); byte(b.positions>>at) == byte(pos) {
			b.tags &^= 0xff << at
			b.positions &^= 0xff << at
			break
		}
	}
	return true
}

// closeGap lowers each position above pos by one.
func (x *byteIndex) closeGap(pos int) {
	carry := uint64(0x7f-pos) * lowBits
	for i := range x.buckets {
		positions := &x.buckets[i].positions
		*positions -= (*positions + carry) & highBits >> 7
	}
}

func (t *Table[K, V]) lookupSmall(hash uint64, key K) (entry *Entry[K, V], pos int) {
	if t.bytes == nil {
		for m := match(t.tags, hash); m != 0; m &= m - 1 {
			if pos := offset(m) / 8; t.hasher.Equal(key, t.small[pos].Key) {
				return &t.small[pos], pos
			}
		}
		return nil, 0
	}
	buckets := t.bytes.buckets
	for i := home(hash, len(buckets)); ; i = (i + 1) % len(buckets) {
		b := &buckets[i]
		for m := match(b.tags, hash); m != 0; m &= m - 1 {
			if pos := int(byte(b.positions >> offset(m))); t.hasher.Equal(key, t.small[pos].Key) {
				return &t.small[pos], pos
			}
		}
		if b.tags&highBits != highBits {
			return nil, 0
		}
	}
}

// extendSmall adds a zero entry at the end, for a key with hash.
func (t *Table[K, V]) extendSmall(hash uint64) *Entry[K, V] {
	pos := len(t.small)
	if pos == cap(t.small) {
		t.resizeSmall(roomFor(pos))
	}
	t.small = t.small[:pos+1]
	t.fileSmall(hash, pos)
	return &t.small[pos]
}

// roomFor returns the capacity to give n entries.
func roomFor(n int) int {
	if n < maxTiny {
		return max(1, min(2*n, maxTiny))
	}
	return min(n+n/2, maxSmall)
}

// resizeSmall moves the entries to a slice that holds room of them or, past the
// tiny size, as many as the allocator's rounding allows.
func (t *Table[K, V]) resizeSmall(room int) {
	if room <= maxTiny {
		t.small = append(make([]Entry[K, V], 0, room), t.small...)
		if t.bytes == nil {
			return
		}
	} else {
		t.small = append(slices.Grow([]Entry[K, V](nil), room), t.small...)
	}
	t.bytes = nil
	if room > maxTiny {
		t.bytes = &byteIndex{make([]bucket, cap(t.small)/bucketLoad+1)}
	}
	t.refileSmall()
}

func (t *Table[K, V]) fileSmall(hash uint64, pos int) {
	if t.bytes != nil {
		t.bytes.file(hash, pos)
	} else {
		t.tags |= tagOf(hash) << (pos * 8 & 63)
	}
}

// refileSmall works out all tags anew.
func (t *Table[K, V]) refileSmall() {
	t.tags = 0
	if t.bytes != nil {
		clear(t.bytes.buckets)
	}
	for pos := range t.small {
		t.fileSmall(t.hasher.Hash(t.small[pos].Key), pos)
	}
}

func (t *Table[K, V]) removeSmall(hash uint64, pos int, keepOrder bool) {
	last := len(t.small) - 1
	filed := true
	switch x := t.bytes; {
	case x == nil && keepOrder:
		before := uint64(1)<<(pos*8) - 1
		t.tags = t.tags&before | t.tags>>8&^before
	case x == nil:
		t.tags = (t.tags&^(0xff<<(pos*8)) | t.tags>>(last*8)<<(pos*8)) &^ (0xff << (last * 8))
	case keepOrder || pos == last:
		filed = x.unfile(hash, pos)
		x.closeGap(pos)
	default:
		moved := t.hasher.Hash(t.small[last].Key)
		filed = x.unfile(hash, pos) && x.unfile(moved, last)
		x.file(moved, pos)
	}
	if keepOrder {
		copy(t.small[pos:], t.small[pos+1:])
	} else {
		t.small[pos] = t.small[last]
	}
	t.small[last] = Entry[K, V]{}
	t.small = t.small[:last]
	switch {
	case last == 0:
		t.small, t.tags, t.bytes = nil, 0, nil
	case last <= cap(t.small)/4 && cap(t.small) > maxTiny:
		t.resizeSmall(roomFor(last))
	case !filed:
		t.refileSmall()
	}
}

func (t *Table[K, V]) toLarge() {
	l := new(large[K, V])
	l.index.Reserve(l.owner.Mark(), len(t.small))
	for _, entry := range t.small {
		*l.push(t.hasher.Hash(entry.Key)) = entry
	}
	t.small, t.bytes, t.large = nil, nil, l
}

func (t *Table[K, V]) toSmall() {
	l := t.large
	t.large = nil
	t.resizeSmall(l.len)
	for pos := range l.len {
		entry := l.at(pos)
		*t.extendSmall(t.hasher.Hash(entry.Key)) = *entry
	}
}
