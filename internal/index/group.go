package index

import "github.com/kermes/kermes/internal/inline"

const groupSlots = 7

// Masks over a control word. Byte j is slot j's tag, or zero if it is empty.
const (
	lowBits  = 0x0001010101010101
	highBits = 0x0080808080808080
	passed   = 0xff << 56 // flags: an entry may have gone past this group, which is full
)

type group struct {
	control uint64
	slots   [groupSlots]slot
}

type slot struct {
	top uint32 // the top half of the hash
	ref uint32
}

func (g *group) occupied() uint64 { return g.control & highBits }

func (g *group) tag(j int) uint64 { return g.control >> (j * 8 & 63) & 0xff }

func (g *group) fill(j int, tag uint64, e slot) {
	g.control |= tag << (j * 8 & 63)
	g.slots[j] = e
}

func (g *group) vacate(j int) { g.control &^= 0xff << (j * 8 & 63) }

// home returns the group where the search for a hash starts.
func (s *segment) home(top uint32) int { return scale(top<<(s.depth&31), len(s.groups)) }

func (s *segment) after(i int) int {
	if i++; i == len(s.groups) {
		return 0
	}
	return i
}

// distance returns how many steps lead from one group to another.
func (s *segment) distance(from, to int) int {
	if to < from {
		to += len(s.groups)
	}
	return to - from
}

func (s *segment) insert(tag uint64, e slot) {
	inline.Do(func() {
		s.count++
		for i := s.home(e.top); ; i = s.after(i) {
			g := &s.groups[i]
			if free := ^g.control & highBits; free != 0 {
				g.fill(first(free), tag, e)
				return
			}
			g.control |= flagOf(e.top)
		}
	})
}

// remove empties slot j of group i, and moves up the entries that went past it.
func (s *segment) remove(i, j int) {
	s.count--
	for {
		g := &s.groups[i]
		g.vacate(j)
		if g.control&passed == 0 {
			return
		}
		fromGroup, fromSlot, ok := s.wentPast(i)
		if !ok {
			g.control &^= passed
			return
		}
		from := &s.groups[fromGroup]
		g.fill(j, from.tag(fromSlot), from.slots[fromSlot])
		i, j = fromGroup, fromSlot
	}
}

// wentPast finds an entry whose search goes through the group at hole.
func (s *segment) wentPast(hole int) (groupAt, slotAt int, ok bool) {
	for i, steps := s.after(hole), 1; ; i, steps = s.after(i), steps+1 {
		g := &s.groups[i]
		for m := g.occupied(); m != 0; m &= m - 1 {
			if j := first(m); s.distance(s.home(g.slots[j].top), i) >= steps {
				return i, j, true
			}
		}
		if g.control&passed == 0 {
			return 0, 0, false
		}
	}
}
