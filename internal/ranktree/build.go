package ranktree

import (
	"errors"
	"slices"

	"github.com/kermes/kermes/internal/hashing"
)

// builder makes a tree in O(n) from entries in their final order.
type builder[M Member, S Score] struct {
	tree   *Tree[M, S]
	leaves []*leaf[M, S]
	len    int
	hasher hashing.Hasher[M] // zero for a new one
	// distinct says that the members are known to differ, which saves a lookup of each.
	distinct bool
}

// newBuilder starts on an empty tree, for n entries. n is only trusted to
// choose the form, and sizes no large allocation.
func newBuilder[M Member, S Score](tree *Tree[M, S], n int) builder[M, S] {
	if n <= flatMax {
		tree.resizeFlat(n)
	} else {
		tree.big = new(btree[M, S])
	}
	return builder[M, S]{tree: tree}
}

func (u *builder[M, S]) add(member M, score S) {
	if t := u.tree; t.big == nil {
		t.flat = append(t.flat, Entry[M, S]{member, score})
		return
	}
	if len(u.leaves) == 0 || u.leaves[len(u.leaves)-1].n == leafRoomy {
		u.leaves = append(u.leaves, newLeaf[M, S]())
	}
	l := u.leaves[len(u.leaves)-1]
	l.members[l.n], l.scores[l.n] = member, score
	l.n++
	u.len++
}

// finish indexes the entries, and reports whether their members all differ. If
// not, the tree is unusable.
func (u *builder[M, S]) finish() (unique bool) {
	t := u.tree
	if t.big == nil {
		for rank, e := range t.flat {
			hash := t.hashFlat(e.Member)
			if t.ranks != nil {
				t.ranks.insert(hash, rank)
			}
			if !u.distinct && t.findFlatSlowly(hash, e.Member) != rank {
				return false
			}
		}
		return true
	}
	b := t.big
	b.len, b.last, b.hasher = u.len, nodeID(len(u.leaves)-1), u.hasher
	if t.fixedSeed {
		b.hasher = hashing.Seeded[M](0)
	} else if b.hasher.IsZero() {
		b.hasher = hashing.New[M]()
	}
	b.index.Doubling = true // fewer moves and shorter probes, for a little memory
	b.index.Reserve(b.mark, b.len)
	b.leaves.links = make([]link[leaf[M, S]], 0, len(u.leaves))
	level := make([]branch[M, S], len(u.leaves))
	for i, l := range u.leaves {
		level[i] = branch[M, S]{l.entry(0), b.leaves.add(l), uint32(l.n)}
		if !b.indexLeaf(level[i].child, u.distinct) {
			return false
		}
	}
	for height := uint8(1); height == 1 || len(level) > 1; height++ {
		level = b.addLevel(level, height)
	}
	b.root = level[0].child
	if t.options.DensePlaces {
		b.distinct = new(Tree[uint64, S])
		for _, l := range u.leaves {
			for _, score := range l.scores[:l.n] {
				b.scoreArrived(score)
			}
		}
	}
	return true
}

// indexLeaf adds a new leaf's members to the index, unless one is there already.
func (b *btree[M, S]) indexLeaf(id nodeID, distinct bool) bool {
	var hashes [leafCap]uint64
	l := b.leaf(id)
	b.hashSlots(l, l.order[:l.n], &hashes)
	for slot := range l.n {
		if !distinct {
			if twin, _ := b.find(hashes[slot], l.members[slot]); twin != nil {
				return false
			}
		}
		b.index.Insert(b.mark, hashes[slot], uint32(refTo(id, slot)))
	}
	return true
}

// addLevel shares children evenly among new inner nodes, and returns those.
func (b *btree[M, S]) addLevel(children []branch[M, S], height uint8) (parents []branch[M, S]) {
	const width = innerCap - 7
	for left := (len(children) + width - 1) / width; left > 0; left-- {
		n := len(children) / left
		parents = append(parents, b.setBranches(b.inners.add(&inner[M, S]{height: height}), children[:n]))
		children = children[n:]
	}
	return parents
}

// grow turns a full flat tree into a B+tree with a new entry at rank.
func (t *Tree[M, S]) grow(rank int, added Entry[M, S]) {
	old := t.flat
	t.flat, t.ranks = nil, nil
	u := newBuilder(t, len(old)+1)
	u.distinct = true
	for _, part := range [...][]Entry[M, S]{old[:rank], {added}, old[rank:]} {
		for _, e := range part {
			u.add(e.Member, e.Score)
		}
	}
	u.finish()
}

// rebuildWithout builds a B+tree anew from the entries outside the ranks [lo, hi).
func (t *Tree[M, S]) rebuildWithout(lo, hi int) {
	u := newBuilder(t.Blank(), t.Len()-(hi-lo))
	u.distinct = true
	u.hasher = t.big.hasher // with another, scans would start over, and might never end
	for _, part := range [...][2]int{{0, lo}, {hi, t.Len()}} {
		for member, score := range t.Walk(Forward, func() (lo, hi int) { return part[0], part[1] }) {
			u.add(member, score)
		}
	}
	u.finish()
	t.flat, t.ranks, t.big = u.tree.flat, u.tree.ranks, u.tree.big
}

// Build returns a tree of entries, which must be sorted by score and then by
// member, with no NaN. Unless their members are known to be distinct, it checks that.
func Build[M Member, S Score](options Options, entries []Entry[M, S], distinct bool) (*Tree[M, S], error) {
	t := New[M, S](options)
	if err := t.build(entries, distinct); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Tree[M, S]) build(entries []Entry[M, S], distinct bool) error {
	if len(entries) > MaxLen {
		return ErrFull
	}
	u := newBuilder(t, len(entries))
	u.distinct = distinct
	for _, e := range entries {
		u.add(e.Member, normal(e.Score))
	}
	if !u.finish() {
		return errors.New("zset: a source yields a member twice")
	}
	return nil
}

// Fill puts entries whose members differ in an empty tree, as Put would one by one.
// It reorders them.
func (t *Tree[M, S]) Fill(entries []Entry[M, S]) (err error) {
	if t.options.FirstCome || slices.ContainsFunc(entries, func(e Entry[M, S]) bool { return IsNaN(e.Score) }) {
		for i := 0; i < len(entries) && err == nil; i++ {
			_, err = t.Put(entries[i].Member, entries[i].Score, 0, nil)
		}
		return err
	}
	Sort(entries)
	return t.build(entries, true)
}
