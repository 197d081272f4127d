// Package index maps hashes to 32-bit references. The caller keeps the keys,
// wherever the references point, and compares them.
//
// A group is one cache line: a control word and seven slots. A slot holds a
// reference and the top 32 bits of its hash, so the index can be rebuilt
// without a look at any key. The control word has a tag byte for each slot,
// taken from the hash's low bits, and one word operation matches all seven.
// Bits 7 to 31 of a hash are not used, and are free for choosing a shard.
//
// A segment is a run of groups that holds the hashes with a common prefix. The
// bits after the prefix, scaled to the number of groups, give a hash's home.
// An entry whose home is full goes to the next group with room, and in each group
// that it passes sets one of eight flags, chosen by its hash; a search goes on
// only where its own flag is set. A deletion refills a flagged group from those
// after it, so a flagged group is always full and churn leaves no tombstones.
//
// A directory, addressed by the top bits of the hash, names the segments, as in
// extendible hashing. A segment grows by a third or a half at a time up to
// 16 KB and then splits; it shrinks and merges the same way. So one change
// moves about 1,500 entries at most, and an entry costs 11 to 16 bytes while
// the index grows.
//
// Segments and the directory are copied on write. To clone an Index, copy the
// struct and give both sides new marks with [cow.Owner.Share].
package index

import (
	"math/bits"
	"runtime"
	"slices"
	"unsafe"

	"github.com/kermes/kermes/internal/cow"
)

// Index is a multimap from hash to reference. The zero value is empty. Methods
// that write take the current mark of the container that holds the Index.
type Index struct {
	finder[uint32]
	mark   cow.Mark // of the directory
	len    int
	groups int // in all segments

	// Doubling makes segments grow by doubling. Growth then moves half as many
	// entries and fewer lie away from home, but an entry costs up to 21 bytes.
	Doubling bool
}

// A segment whose prefix is shorter than the directory's fills a run of
// directory entries. Only the first of them keeps the count and the mark.
type segment struct {
	groups []group
	depth  uint32 // bits in the prefix
	count  int32
	mark   cow.Mark
}

// Len returns the number of entries.
func (x *Index) Len() int { return x.len }

// Footprint returns the heap bytes that x refers to.
func (x *Index) Footprint() int {
	return x.groups*int(unsafe.Sizeof(group{})) + cap(x.directory)*int(unsafe.Sizeof(segment{}))
}

// Touch reads the cache line where a search for hash starts, so that the miss
// overlaps other work. The caller must use the result, or the read is dropped.
func (x *Index) Touch(hash uint64) uint64 {
	if x.len == 0 {
		return 0
	}
	top := uint32(hash >> 32)
	s := &x.directory[x.locate(top)]
	return s.groups[s.home(top)].control
}

// Prefetch touches many hashes, so that all their cache misses overlap.
func (x *Index) Prefetch(hashes []uint64) {
	var sum uint64
	for _, hash := range hashes {
		sum += x.Touch(hash)
	}
	runtime.KeepAlive(sum)
}

// Insert adds ref under hash, without looking for an equal entry.
func (x *Index) Insert(mark cow.Mark, hash uint64, ref uint32) {
	if x.directory == nil {
		x.Reserve(mark, 1)
	}
	top := uint32(hash >> 32)
	s := x.segmentOf(top)
	if int(s.count) >= len(s.groups)*maxLoad {
		s = x.grow(mark, top)
	} else if s.mark != mark {
		s = x.unshare(mark, top)
	}
	s.insert(tagOf(hash), slot{top, ref})
	x.len++
}

// Replace changes the entry of hash and ref to refer to another place, and
// reports whether there was one.
func (x *Index) Replace(mark cow.Mark, hash uint64, ref, with uint32) bool {
	s, i, j := x.edit(mark, hash, ref)
	if s == nil {
		return false
	}
	s.groups[i].slots[j].ref = with
	return true
}

// Delete removes the entry of hash and ref, and reports whether there was one.
func (x *Index) Delete(mark cow.Mark, hash uint64, ref uint32) bool {
	s, i, j := x.edit(mark, hash, ref)
	if s == nil {
		return false
	}
	s.remove(i, j)
	x.len--
	if int(s.count) < len(s.groups)*minLoad {
		x.shrink(mark, uint32(hash>>32))
	}
	return true
}

// edit finds an entry and makes its segment writable. The segment is nil if
// there is no such entry.
func (x *Index) edit(mark cow.Mark, hash uint64, ref uint32) (s *segment, groupAt, slotAt int) {
	if x.len == 0 {
		return nil, 0, 0
	}
	want := slot{uint32(hash >> 32), ref}
	s = x.segmentOf(want.top)
	for i := s.home(want.top); ; i = s.after(i) {
		g := &s.groups[i]
		for m := match(g.control, hash); m != 0; m &= m - 1 {
			if j := first(m); g.slots[j] == want {
				if s.mark != mark {
					s = x.unshare(mark, want.top)
				}
				return s, i, j
			}
		}
		if g.control&passed == 0 {
			return nil, 0, 0
		}
	}
}

// locate returns the directory entry for the top half of a hash.
func (x *Index) locate(top uint32) uint { return uint(scale(top, len(x.directory))) }

func (x *Index) depth() uint32 { return uint32(bits.TrailingZeros(uint(len(x.directory)))) }

// width returns how many directory entries s fills.
func (x *Index) width(s *segment) int { return len(x.directory) >> (s.depth & 31) }

// segmentOf returns the first directory entry of the segment that holds top.
func (x *Index) segmentOf(top uint32) *segment {
	at := x.locate(top)
	return &x.directory[at&^uint(x.width(&x.directory[at])-1)]
}

// unshare gives x its own copy of the segment that holds top.
func (x *Index) unshare(mark cow.Mark, top uint32) *segment {
	s := *x.segmentOf(top)
	s.groups = slices.Clone(s.groups)
	x.install(mark, top, s)
	return x.segmentOf(top)
}

// install makes the new segment s serve the hashes that share its prefix with top.
func (x *Index) install(mark cow.Mark, top uint32, s segment) {
	if x.mark != mark {
		x.directory, x.mark = slices.Clone(x.directory), mark
	}
	s.mark = mark
	width := x.width(&s)
	run := x.directory[int(x.locate(top))&^(width-1):][:width]
	for i := range run {
		run[i] = s
	}
}
