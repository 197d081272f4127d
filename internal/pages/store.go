// Package pages is a byte string in which runs of zeros cost nothing. It is the
// inside of bitmap.Bitmap.
//
// The string is cut into pages of 8 KB, and 256 pages make a group. A page
// without a set bit holds no memory, and neither does a group of such pages.
// Until something is written past the first page there are no groups at all, so
// a short string is the Store and one small slice.
//
// A page is dense or sparse. A dense page holds a prefix of its bytes, and the
// rest are zero. A sparse page lists its non-zero bytes. A page turns dense once
// one byte in 64 is in use, so memory follows the data however it is scattered,
// and a decoder can't be made to allocate much from little.
//
// Pages and the Store keep count of their set bits. Every bit past the length
// is zero, so growing changes only the length.
//
// Clones share groups and pages by the rules of package cow. A page carries the
// current mark only if its group does, so a write in place need test only one.
//
// Lend shares a page with a string, as if that were a clone.
//
// Callers keep offsets and lengths between zero and MaxLen.
package pages

import (
	"slices"
	"unsafe"

	"github.com/kermes/kermes/internal/cow"
)

// MaxLen is Redis's longest string: 512 MB, and a 64-bit field that starts at
// the last bit of that.
const MaxLen = 1<<29 + 8

const (
	pageSize  = 8 << 10
	groupSize = 256 // pages
)

// Store is the string. The zero value is empty.
type Store struct {
	contents
	owner cow.Owner
}

// contents is the part of a Store that may be copied.
type contents struct {
	groups []group
	only   page // the first page, while there are no groups
	ones   int64
	length int32
	heap   int32  // bytes held by the groups' page tables and the pages' data
	edits  uint32 // with ones, lets a loop notice a write
}

// manyEdits is more than the one edit that a loop forgives.
const manyEdits = 2

type group struct {
	pages []page
	mark  cow.Mark
	used  int // pages with a set bit
}

// blank stands in for the pages that don't exist. It is never written.
var blank page

// Len returns the length in bytes.
func (s *Store) Len() int { return int(s.length) }

// Ones returns the number of set bits.
func (s *Store) Ones() int64 { return s.ones }

// Footprint returns the heap bytes of s.
func (s *Store) Footprint() int {
	return int(unsafe.Sizeof(*s)) + cap(s.groups)*int(unsafe.Sizeof(group{})) + int(s.heap)
}

// Clone returns a copy that shares the pages of s.
func (s *Store) Clone() *Store {
	clone := &Store{contents: s.contents}
	clone.groups = slices.Clone(s.groups)
	s.owner.Share(&clone.owner)
	return clone
}

// Take moves the contents of from, which must be new and not used again, into s.
func (s *Store) Take(from *Store) {
	edits := s.edits
	s.contents = from.contents
	s.edits = edits + manyEdits
}

// Clear empties s.
func (s *Store) Clear() { s.contents = contents{edits: s.edits + 1} }

// page returns page n, for reading.
func (s *Store) page(n uint) *page {
	var pages []page
	if g := n / groupSize; len(s.groups) == 1 { // then its load need not wait for n
		pages = s.groups[0].pages
	} else if g < uint(len(s.groups)) {
		pages, n = s.groups[g].pages, n%groupSize
	} else if n == 0 {
		return &s.only
	}
	if n < uint(len(pages)) {
		return &pages[n]
	}
	return &blank
}

// nextPage returns the first page in [n, end) that has a set bit, or else end.
func (s *Store) nextPage(n, end int) int {
	for n < end && s.page(uint(n)).ones == 0 {
		g := n / groupSize
		if g >= len(s.groups) {
			return end
		}
		if n++; n%groupSize >= len(s.groups[g].pages) {
			n = (g + 1) * groupSize
		}
	}
	return min(n, end)
}

// previousPage returns the last page up to n that has a set bit, or else -1.
func (s *Store) previousPage(n int) int {
	for n >= 0 && s.page(uint(n)).ones == 0 {
		if g := n / groupSize; g < len(s.groups) {
			n = min(n, g*groupSize+len(s.groups[g].pages)) - 1
		} else {
			n = min(n, max(len(s.groups)*groupSize, 1)) - 1
		}
	}
	return n
}

// pagesIn returns how many pages n bytes reach into.
func pagesIn(n int) int { return (n + pageSize - 1) / pageSize }

// edit has change rewrite page n, and keeps the books.
func (s *Store) edit(n int, change func(p *page, mark cow.Mark)) {
	mark := s.owner.Mark()
	p := &s.only
	if n > 0 || s.groups != nil {
		p = &s.ownGroup(n, mark).pages[n%groupSize]
	}
	ones, heap := p.ones, cap(p.data)
	change(p, mark)
	s.ones += int64(p.ones - ones)
	s.heap += int32(cap(p.data) - heap)
	if s.groups == nil {
		return
	}
	g := &s.groups[n/groupSize]
	g.used += int(min(p.ones, 1) - min(ones, 1))
	if g.used == 0 {
		s.setPages(g, nil)
		s.trimGroups()
	}
}

// ownGroup returns the group of page n, writable and long enough to hold it.
func (s *Store) ownGroup(n int, mark cow.Mark) *group {
	if missing := n/groupSize + 1 - len(s.groups); missing > 0 {
		s.groups = append(s.groups, make([]group, missing)...)
	}
	if s.only.ones > 0 {
		s.groups[0] = group{mark: mark, used: 1}
		s.setPages(&s.groups[0], []page{s.only})
		s.only = page{}
	}
	g := &s.groups[n/groupSize]
	if need := n%groupSize + 1; need > len(g.pages) || g.mark != mark {
		size := len(g.pages)
		if need > size {
			size = min(max(need, 2*size), groupSize)
		}
		pages := slices.Grow([]page(nil), size)[:size]
		copy(pages, g.pages)
		s.setPages(g, pages)
		g.mark = mark
	}
	return g
}

func (s *Store) setPages(g *group, pages []page) {
	s.heap += int32((cap(pages) - cap(g.pages)) * int(unsafe.Sizeof(page{})))
	g.pages = pages
}

// trimGroups drops the empty groups at the end.
func (s *Store) trimGroups() {
	n := len(s.groups)
	for n > 0 && s.groups[n-1].used == 0 {
		n--
	}
	if s.groups = s.groups[:n]; n <= cap(s.groups)/4 {
		s.groups = append([]group(nil), s.groups...)
	}
}
