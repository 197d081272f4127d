package index

import "math"

// Scan visits about count references in the order of their hashes, starting at
// cursor, and returns the cursor to go on from. Both the first cursor and the
// last are 0. Because a cursor is a hash, an entry that stays in the index for
// a whole scan is visited exactly once, whatever changes between the calls.
// visit must not change x.
func (x *Index) Scan(cursor uint64, count int, visit func(ref uint32)) (next uint64) {
	if x.len == 0 {
		return 0
	}
	for count = max(count, 1); cursor <= math.MaxUint32; {
		if count <= 0 {
			return cursor
		}
		from := uint32(cursor)
		s := &x.directory[x.locate(from)]
		home := s.home(from)
		cursor = s.endOf(from)
		for i := home; ; i = s.after(i) {
			g := &s.groups[i]
			for m := g.occupied(); m != 0; m &= m - 1 {
				if e := g.slots[first(m)]; e.top >= from && uint64(e.top) < cursor {
					visit(e.ref)
					count--
				}
			}
			if g.control&passed == 0 {
				break
			}
		}
	}
	return 0
}

// endOf returns the least hash above top that has another home.
func (s *segment) endOf(top uint32) uint64 {
	span, groups := uint64(1)<<(32-s.depth), uint64(len(s.groups))
	return uint64(top)&^(span-1) + (uint64(s.home(top)+1)*span+groups-1)/groups
}
