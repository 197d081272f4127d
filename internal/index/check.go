package index

import "fmt"

// Check returns an error if an invariant is broken. It is for tests.
func (x *Index) Check() error {
	entries, groups := 0, 0
	for at := 0; at < len(x.directory); at += x.width(&x.directory[at]) {
		s := &x.directory[at]
		if width := x.width(s); width == 0 || at%width != 0 {
			return fmt.Errorf("index: segment %d has depth %d in a directory of %d", at, s.depth, len(x.directory))
		}
		for _, alias := range x.directory[at:][:x.width(s)] {
			if alias.depth != s.depth || &alias.groups[0] != &s.groups[0] {
				return fmt.Errorf("index: the directory entries of segment %d differ", at)
			}
		}
		if err := x.checkSegment(s); err != nil {
			return fmt.Errorf("index: segment %d: %w", at, err)
		}
		entries += int(s.count)
		groups += len(s.groups)
	}
	if entries != x.len || groups != x.groups {
		return fmt.Errorf("index: %d entries in %d groups are counted as %d in %d", entries, groups, x.len, x.groups)
	}
	return nil
}

func (x *Index) checkSegment(s *segment) error {
	count := 0
	for i := range s.groups {
		g := &s.groups[i]
		if g.control&passed != 0 && g.occupied() != highBits {
			return fmt.Errorf("group %d is flagged but not full", i)
		}
		for m := g.occupied(); m != 0; m &= m - 1 {
			count++
			e := g.slots[first(m)]
			if x.segmentOf(e.top) != s {
				return fmt.Errorf("reference %d belongs to another segment", e.ref)
			}
			for on := s.home(e.top); on != i; on = s.after(on) {
				if s.groups[on].control&flagOf(e.top) == 0 {
					return fmt.Errorf("a search stops short of reference %d", e.ref)
				}
			}
		}
	}
	if count != int(s.count) || count > len(s.groups)*maxLoad {
		return fmt.Errorf("%d entries in %d groups are counted as %d", count, len(s.groups), s.count)
	}
	return nil
}
