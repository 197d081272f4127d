package ranktree

import (
	"github.com/kermes/kermes/internal/index"
	"github.com/kermes/kermes/internal/inline"
)

// Both forms settle most lookups in straight-line code that inlines, and leave
// the rest to a loop. The fewer instructions a lookup has, the more of the next
// one's cache misses the processor can overlap with its own.

// find returns member's leaf and ref, or nil.
func (b *btree[M, S]) find(hash uint64, member M) (*leaf[M, S], ref) {
	return inline.Call2(func() (*leaf[M, S], ref) {
		if found := b.index.Look(hash); found >= 0 {
			// The leaf is never nil, but the compiler's own check would load one
			// more of its cache lines.
			r := ref(found)
			if l := b.leaf(r.leaf()); l != nil && equal(&l.members[r.slot()], member) {
				return l, r
			}
		} else if found == index.Absent {
			return nil, 0
		}
		return b.findSlowly(hash, member)
	})
}

func (b *btree[M, S]) findSlowly(hash uint64, member M) (*leaf[M, S], ref) {
	for found := range b.index.Candidates(hash) {
		if r := ref(found); b.leaf(r.leaf()).members[r.slot()] == member {
			return b.leaf(r.leaf()), r
		}
	}
	return nil, 0
}

// hashFlat returns member's hash, if the flat form has a use for one.
func (t *Tree[M, S]) hashFlat(member M) uint64 {
	hash, _ := inline.Call2(func() (uint64, bool) {
		if t.ranks == nil {
			return 0, false
		}
		return t.ranks.hasher.Hash(member), true
	})
	return hash
}

// findFlat returns member's rank, or -1.
func (t *Tree[M, S]) findFlat(hash uint64, member M) int {
	rank, _ := inline.Call2(func() (int, bool) {
		if t.ranks != nil {
			if rank := t.ranks.look(hash); rank == index.Absent || rank >= 0 && equal(&t.flat[rank].Member, member) {
				return rank, true
			}
		}
		return t.findFlatSlowly(hash, member), true
	})
	return rank
}

func (t *Tree[M, S]) findFlatSlowly(hash uint64, member M) int {
	if t.ranks == nil {
		for rank := range t.flat {
			if stored := &t.flat[rank].Member; !endsDiffer(stored, member) && equal(stored, member) {
				return rank
			}
		}
		return -1
	}
	for cell := range t.ranks.candidates(hash) {
		if rank := int(t.ranks.ranks[cell]); t.flat[rank].Member == member {
			return rank
		}
	}
	return -1
}
