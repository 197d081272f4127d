package ranktree

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// Check returns an error if an invariant is broken. It is for tests.
func (t *Tree[M, S]) Check() error {
	if err := errors.Join(t.checkFlat(), t.checkBig()); err != nil {
		return err
	}
	var last Entry[M, S]
	rank, distinct := 0, 0
	for member, score := range t.All() {
		e := Entry[M, S]{member, score}
		if IsNaN(score) || rank > 0 && !t.inOrder(last, e) {
			return fmt.Errorf("%v follows %v", e, last)
		}
		if got, ok := t.Rank(member); !ok || got != rank {
			return fmt.Errorf("%v at rank %d is found at %d, %t", e, rank, got, ok)
		}
		distinct += bit(rank == 0 || score != last.Score)
		last = e
		rank++
	}
	if t.big == nil || !t.options.DensePlaces {
		return nil
	}
	if got := t.big.distinct.Len(); got != distinct {
		return fmt.Errorf("%d distinct scores are counted as %d", distinct, got)
	}
	return t.big.distinct.Check()
}

func (t *Tree[M, S]) checkFlat() error {
	if len(t.flat) > flatMax || t.big != nil && (t.flat != nil || t.ranks != nil) {
		return fmt.Errorf("%d flat entries in a tree of %d", len(t.flat), t.Len())
	}
	if t.ranks == nil {
		return nil
	}
	cells := 0
	for _, tags := range t.ranks.tags {
		cells += bits.OnesCount64(tags & highBits)
	}
	if cells != len(t.flat) {
		return fmt.Errorf("%d cells for %d entries", cells, len(t.flat))
	}
	return nil
}

func (t *Tree[M, S]) checkBig() error {
	b := t.big
	if b == nil {
		return nil
	}
	c := checker[M, S]{Tree: t}
	size, err := c.checkInner(b.root)
	switch {
	case err != nil:
		return err
	case size != b.len || size != b.index.Len() || size <= flatMin:
		return fmt.Errorf("%d entries are counted as %d and indexed as %d", size, b.len, b.index.Len())
	case len(c.leaves) != b.leaves.live || c.inners != b.inners.live:
		return fmt.Errorf("%d leaves and %d inner nodes are counted as %d and %d", len(c.leaves), c.inners, b.leaves.live, b.inners.live)
	case c.leaves[0] != b.first || c.leaves[len(c.leaves)-1] != b.last:
		return errors.New("the first or last leaf is wrong")
	}
	return b.index.Check()
}

// checker visits a B+tree in order.
type checker[M Member, S Score] struct {
	*Tree[M, S]
	leaves []nodeID
	inners int
	last   Entry[M, S] // the latest entry or separator
}

func (c *checker[M, S]) checkInner(id nodeID) (total int, err error) {
	b, in := c.big, c.big.inner(id)
	c.inners++
	if id != b.root && in.n < innerMin || slices.ContainsFunc(in.scores[in.n:], isUsed) {
		return 0, fmt.Errorf("inner node %d is too small or badly padded", id)
	}
	for i, br := range in.unpack(nil) {
		if i > 0 && c.last != br.separator && !c.inOrder(c.last, br.separator) {
			return 0, fmt.Errorf("separator %v follows %v", br.separator, c.last)
		} else if i > 0 {
			c.last = br.separator
		}
		check, parent, at := c.checkLeaf, nodeID(0), uint8(0)
		if in.height == 1 {
			parent, at = b.leaves.links[br.child].parent, b.leaves.links[br.child].at
		} else {
			check, parent, at = c.checkInner, b.inners.links[br.child].parent, b.inners.links[br.child].at
		}
		size, err := check(br.child)
		if err != nil {
			return 0, err
		}
		if size != int(br.size) || parent != id || int(at) != i {
			return 0, fmt.Errorf("child %d of inner node %d has the wrong size or link", i, id)
		}
		total += size
	}
	return total, nil
}

func (c *checker[M, S]) checkLeaf(id nodeID) (size int, err error) {
	b, l := c.big, c.big.leaf(id)
	if l.n == 0 || l.n < leafMin && id != b.first && id != b.last {
		return 0, fmt.Errorf("leaf %d holds only %d", id, l.n)
	}
	var seen uint64
	var none M
	for pos, slot := range l.order {
		seen |= 1 << slot
		if pos >= l.len() && (isUsed(l.scores[slot]) || slot < leafCap && l.members[slot] != none) {
			return 0, fmt.Errorf("free slot %d of leaf %d is not clean", slot, id)
		}
	}
	if bits.OnesCount64(seen) != len(l.order) {
		return 0, fmt.Errorf("the order of leaf %d is not a permutation", id)
	}
	if first := l.entry(0); len(c.leaves) > 0 && first != c.last && !c.inOrder(c.last, first) {
		return 0, fmt.Errorf("%v follows separator %v", first, c.last)
	}
	c.leaves, c.last = append(c.leaves, id), l.entry(l.len()-1)
	return l.len(), nil
}

func isUsed[S Score](score S) bool { return score != highest[S]() }
