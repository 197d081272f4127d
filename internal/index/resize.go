package index

import (
	"math/bits"
	"slices"

	"github.com/kermes/kermes/internal/cow"
)

// Entries per group: a segment is rebuilt for at most newLoad when it leaves
// the range from minLoad to maxLoad.
const (
	minLoad = 2
	newLoad = 5
	maxLoad = 6
)

// maxGroups is the size at which a segment splits.
const maxGroups = 256

// newSegment returns an empty segment with room for count entries. Its size is
// 2^k or 3×2^k groups, which the allocator serves with no waste.
func (x *Index) newSegment(depth uint32, count int) segment {
	need := max(1, (count+newLoad-1)/newLoad)
	size := 1 << bits.Len(uint(need-1))
	if size/4*3 >= need && !x.Doubling {
		size = size / 4 * 3
	}
	return segment{groups: make([]group, size), depth: depth}
}

// Reserve sizes an empty index for n entries. It leaves any other as it is.
func (x *Index) Reserve(mark cow.Mark, n int) {
	if x.len > 0 || n <= 0 {
		return
	}
	depth := bits.Len(uint((n - 1) / (maxGroups * newLoad)))
	x.directory, x.mark, x.groups = make([]segment, 1<<depth), mark, 0
	for at := range x.directory {
		s := x.newSegment(uint32(depth), n>>depth)
		clear(s.groups) // a fresh page that is read before it is written faults twice
		s.mark = mark
		x.directory[at] = s
		x.groups += len(s.groups)
	}
}

// grow makes room in the segment that holds top, and returns it writable.
func (x *Index) grow(mark cow.Mark, top uint32) *segment {
	old := *x.segmentOf(top)
	// Hashes that agree on many bits would double the directory again and
	// again. Once it is out of proportion, their segment grows instead.
	if len(old.groups) < maxGroups || old.depth == x.depth() && len(x.directory) > x.len/maxGroups {
		x.rebuild(mark, top, old.depth, old)
	} else {
		x.split(mark, top, old)
	}
	return x.segmentOf(top)
}

// rebuild replaces one segment, or two siblings, by one of a fitting size.
func (x *Index) rebuild(mark cow.Mark, top, depth uint32, sources ...segment) {
	count := 0
	for _, old := range sources {
		count += int(old.count)
		x.groups -= len(old.groups)
	}
	s := [2]segment{x.newSegment(depth, count)}
	for _, old := range sources {
		old.moveTo(&s, 0)
	}
	x.groups += len(s[0].groups)
	x.install(mark, top, s[0])
}

func (x *Index) split(mark cow.Mark, top uint32, old segment) {
	if old.depth == x.depth() {
		x.resizeDirectory(mark, len(x.directory)*2)
	}
	bit := uint32(1) << (31 - old.depth)
	upper := old.countWith(bit)
	lower := int(old.count) - upper
	var halves [2]segment
	if even := min(lower, upper) > maxGroups/2*newLoad; even && x.Doubling && len(old.groups) == maxGroups && old.mark == mark {
		halves = old.splitInPlace(bit)
	} else {
		halves = [2]segment{x.newSegment(old.depth+1, lower), x.newSegment(old.depth+1, upper)}
		old.moveTo(&halves, bit)
	}
	x.groups += len(halves[0].groups) + len(halves[1].groups) - len(old.groups)
	x.install(mark, top&^bit, halves[0])
	x.install(mark, top|bit, halves[1])
}

// splitInPlace returns halves of the size of s, one of them in its memory. Growth
// then allocates half as much.
func (s *segment) splitInPlace(bit uint32) [2]segment {
	old := [maxGroups]group(s.groups)
	halves := [2]segment{{groups: s.groups, depth: s.depth + 1}, {groups: make([]group, maxGroups), depth: s.depth + 1}}
	clear(halves[0].groups)
	clear(halves[1].groups) // see Reserve
	(&segment{groups: old[:]}).moveTo(&halves, bit)
	return halves
}

// countWith returns how many entries have bit set in their hash.
func (s *segment) countWith(bit uint32) (count int) {
	for i := range s.groups {
		g := &s.groups[i]
		for m := g.occupied(); m != 0; m &= m - 1 {
			count += int(min(g.slots[first(m)].top&bit, 1))
		}
	}
	return count
}

// moveTo copies the entries with bit set to the second target, and the rest to
// the first.
func (s *segment) moveTo(targets *[2]segment, bit uint32) {
	for i := range s.groups {
		g := &s.groups[i]
		for m := g.occupied(); m != 0; m &= m - 1 {
			j := first(m)
			e := g.slots[j]
			targets[min(e.top&bit, 1)].insert(g.tag(j), e)
		}
	}
}

// shrink gives back the spare memory of the segment that holds top.
func (x *Index) shrink(mark cow.Mark, top uint32) {
	if x.len == 0 {
		*x = Index{Doubling: x.Doubling}
		return
	}
	merged := false
	for x.merge(mark, top) {
		merged = true
	}
	if s := *x.segmentOf(top); !merged && len(s.groups) > 1 {
		x.rebuild(mark, top, s.depth, s)
	}
	for merged && !slices.ContainsFunc(x.directory, func(s segment) bool { return x.width(&s) == 1 }) {
		x.resizeDirectory(mark, len(x.directory)/2)
	}
}

// merge joins the segment that holds top with its sibling, if both are small.
func (x *Index) merge(mark cow.Mark, top uint32) bool {
	s := *x.segmentOf(top)
	if s.depth == 0 {
		return false
	}
	sibling := *x.segmentOf(top ^ 1<<(32-s.depth))
	if sibling.depth != s.depth || s.count+sibling.count > maxGroups/2*newLoad {
		return false
	}
	x.rebuild(mark, top, s.depth-1, s, sibling)
	return true
}

// resizeDirectory doubles or halves the directory.
func (x *Index) resizeDirectory(mark cow.Mark, size int) {
	directory := make([]segment, size)
	for at := range directory {
		if size > len(x.directory) {
			directory[at] = x.directory[at/2]
		} else {
			directory[at] = x.directory[at*2]
		}
	}
	x.directory, x.mark = directory, mark
}
