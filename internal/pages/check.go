package pages

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/kermes/kermes/internal/vector"
)

// Check returns the first broken invariant, for tests.
func (s *Store) Check() error {
	ones, heap := int64(s.only.ones), cap(s.only.data)
	if err := s.only.check(); err != nil {
		return err
	}
	if n := len(s.groups); s.groups != nil && (n == 0 || s.groups[n-1].used == 0 || ones > 0) {
		return errors.New("the groups end with an empty one, or a page lies outside them")
	}
	for i, g := range s.groups {
		used := 0
		for _, p := range g.pages {
			if err := p.check(); err != nil {
				return fmt.Errorf("group %d: %w", i, err)
			}
			if p.ones > 0 && p.mark == s.owner.Mark() && g.mark != p.mark {
				return fmt.Errorf("group %d is shared and has a page that is not", i)
			}
			ones, heap, used = ones+int64(p.ones), heap+cap(p.data), used+int(min(p.ones, 1))
		}
		if used != g.used || (used == 0) != (g.pages == nil) {
			return fmt.Errorf("group %d uses %d of %d pages and counts %d", i, used, len(g.pages), g.used)
		}
		heap += cap(g.pages) * int(unsafe.Sizeof(page{}))
	}
	if ones != s.ones || heap != int(s.heap) {
		return fmt.Errorf("%d bits in %d bytes are counted as %d in %d", ones, heap, s.ones, s.heap)
	}
	if extent := s.extent(MaxLen + pageSize); extent > s.Len() {
		return fmt.Errorf("byte %d is set past the length of %d", extent-1, s.length)
	}
	return nil
}

func (p *page) check() error {
	if p.ones == 0 {
		if p.data != nil || p.dense {
			return errors.New("an empty page holds memory")
		}
		return nil
	}
	if p.dense && (len(p.data)%8 != 0 || len(p.data) > pageSize || p.wasteful()) {
		return fmt.Errorf("a dense page has %d bytes for %d bits", len(p.data), p.ones)
	}
	for e := 0; !p.dense && e < len(p.data); e += entrySize {
		if p.data[e+2] == 0 || p.position(e) >= pageSize || e > 0 && p.position(e) <= p.position(e-entrySize) {
			return errors.New("a sparse page has an entry that is zero or out of place")
		}
	}
	var scratch [pageSize]byte
	if ones := vector.Ones(p.view(scratch[:])); ones != int(p.ones) {
		return fmt.Errorf("a page has %d bits and counts %d", ones, p.ones)
	}
	return nil
}
