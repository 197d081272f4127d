package ranktree

import (
	"unsafe"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/index"
	"github.com/kermes/kermes/internal/inline"
)

// btree is the large form of a Tree. Its root is always an inner node.
type btree[M Member, S Score] struct {
	nodes[M, S]
	owner    cow.Owner
	distinct *Tree[uint64, S] // each score once, with Options.DensePlaces
	spare    *leaf[M, S]      // an emptied leaf, so that steady updates don't allocate

	// These take the results of reads that only warm the cache.
	touched       uint64
	touchedScores S
}

// nodes is the part of a btree that Clone copies as it stands.
type nodes[M Member, S Score] struct {
	hasher      hashing.Hasher[M]
	index       index.Index
	leaves      arena[leaf[M, S]]
	inners      arena[inner[M, S]]
	root        nodeID
	first, last nodeID // leaves
	len         int
	mark        cow.Mark // of the arenas
}

// ref is how the index names an entry: its leaf and its slot.
type ref uint32

func refTo(leaf nodeID, slot uint8) ref { return ref(leaf)<<slotBits | ref(slot) }

func (r ref) leaf() nodeID { return nodeID(r >> slotBits) }

func (r ref) slot() uint8 { return uint8(r & slotMask) }

// place is a position in a leaf's order, which may be just past its last entry.
type place struct {
	leaf nodeID
	pos  int
}

func (b *btree[M, S]) leaf(id nodeID) *leaf[M, S] { return b.leaves.links[id].node }

func (b *btree[M, S]) inner(id nodeID) *inner[M, S] { return b.inners.links[id].node }

func (b *btree[M, S]) clone() *btree[M, S] {
	clone := &btree[M, S]{nodes: b.nodes}
	b.owner.Share(&clone.owner)
	if b.distinct != nil {
		clone.distinct = b.distinct.Clone()
	}
	return clone
}

// own must come before any change.
func (b *btree[M, S]) own() {
	if b.owner.Mark() != b.mark {
		b.unshare()
	}
}

func (b *btree[M, S]) unshare() {
	b.mark = b.owner.Mark()
	b.leaves.unshare()
	b.inners.unshare()
}

func (b *btree[M, S]) footprint() int {
	size := int(unsafe.Sizeof(*b)) + b.index.Footprint() + b.leaves.footprint() + b.inners.footprint()
	if b.spare != nil {
		size += int(unsafe.Sizeof(*b.spare))
	}
	if b.distinct != nil {
		size += b.distinct.Footprint()
	}
	return size
}

func (b *btree[M, S]) placeOf(r ref) place {
	return place{r.leaf(), b.leaf(r.leaf()).position(r.slot())}
}

// rank returns how many entries come before p.
func (b *btree[M, S]) rank(p place) int { return b.before(p.leaf) + p.pos }

// before returns how many entries come before a leaf.
func (b *btree[M, S]) before(leaf nodeID) int {
	return inline.Call(func() (n int) {
		for id, at := b.leaves.links[leaf].parent, b.leaves.links[leaf].at; ; {
			up := &b.inners.links[id]
			n += up.node.counts.before(int(at))
			if id == b.root {
				return n
			}
			id, at = up.parent, up.at
		}
	})
}

// seek returns the place of the entry at rank, which must be in range.
func (b *btree[M, S]) seek(rank int) place {
	if rank < b.leaf(b.first).len() {
		return place{b.first, rank}
	}
	if pos := rank - b.len + b.leaf(b.last).len(); pos >= 0 {
		return place{b.last, pos}
	}
	for in := b.inner(b.root); ; {
		var group, lane int
		group, rank = in.counts.groups.find(rank)
		lane, rank = in.counts.within[group&7].find(rank)
		child := in.children[(group*8+lane)&innerCap]
		if in.height == 1 {
			return place{child, rank}
		}
		in = b.inner(child)
	}
}

// after returns the place that follows the first n entries, in the leaf of the
// last of them.
func (b *btree[M, S]) after(n int) place {
	if n == 0 {
		return place{b.first, 0}
	}
	p := b.seek(n - 1)
	p.pos++
	return p
}

// descend returns the leaf that k belongs in.
func (b *btree[M, S]) descend(k key[M, S]) nodeID {
	l := b.leaf(b.last)
	if first := l.scores[l.order[0]&slotMask]; k.score > first || k.score == first && k.tie == afterTies {
		return b.last // as for timestamps
	}
	for in := b.inner(b.root); ; {
		at := in.search(k) & innerCap
		child := in.children[at]
		if in.height == 1 {
			if in.scores[at] == k.score && k.tie == afterMember && b.len > cachedLen {
				b.touch(child) // the leaf starts with ties, so its members will be compared
				warm(b.leaf(child).members[:])
			}
			return child
		}
		in = b.inner(child)
	}
}

func (b *btree[M, S]) search(k key[M, S]) place {
	id := b.descend(k)
	return place{id, b.leaf(id).search(k)}
}

// resize records in a leaf's ancestors that its size changed by delta.
func (b *btree[M, S]) resize(leaf nodeID, delta int) {
	b.len += delta
	for id, at := b.leaves.links[leaf].parent, b.leaves.links[leaf].at; ; {
		b.inners.edit(id).counts.add(int(at), delta)
		if id == b.root {
			return
		}
		id, at = b.inners.links[id].parent, b.inners.links[id].at
	}
}

// insert puts a new entry at p.
func (b *btree[M, S]) insert(p place, e Entry[M, S], hash uint64) {
	b.own()
	if b.leaf(p.leaf).n == leafCap {
		p = b.makeRoom(p)
	}
	slot := b.leaves.edit(p.leaf).insert(p.pos, e.Member, e.Score)
	b.index.Insert(b.mark, hash, uint32(refTo(p.leaf, slot)))
	b.resize(p.leaf, 1)
	if b.distinct != nil {
		b.scoreArrived(e.Score)
	}
}

// move gives the entry at r a new score, which belongs at to.
func (b *btree[M, S]) move(r ref, to place, score S, hash uint64) {
	b.own()
	e := Entry[M, S]{b.leaf(r.leaf()).members[r.slot()], b.leaf(r.leaf()).scores[r.slot()]}
	if r.leaf() != to.leaf && b.leaf(to.leaf).n == leafCap {
		to = b.makeRoom(to)
		_, r = b.findSlowly(hash, e.Member)
	}
	from := b.placeOf(r)
	if l := b.leaves.edit(to.leaf); from.leaf == to.leaf {
		l.move(from.pos, to.pos-bit(to.pos > from.pos))
		l.scores[r.slot()] = score
	} else {
		slot := l.insert(to.pos, e.Member, score)
		b.index.Replace(b.mark, hash, uint32(r), uint32(refTo(to.leaf, slot)))
		b.resize(to.leaf, 1)
		b.vacate(from)
	}
	if b.distinct != nil {
		b.scoreLeft(e.Score)
		b.scoreArrived(score)
	}
}

// remove deletes the entry at p, whose member has hash.
func (b *btree[M, S]) remove(p place, hash uint64) {
	b.own()
	l := b.leaf(p.leaf)
	slot := l.order[p.pos]
	score := l.scores[slot&slotMask]
	b.index.Delete(b.mark, hash, uint32(refTo(p.leaf, slot)))
	b.vacate(p)
	if b.distinct != nil {
		b.scoreLeft(score)
	}
}

// vacate frees a slot that the index no longer refers to.
func (b *btree[M, S]) vacate(p place) {
	l := b.leaves.edit(p.leaf)
	l.remove(p.pos)
	b.resize(p.leaf, -1)
	if l.n < leafMin {
		b.refill(p.leaf)
	}
}

// repoint tells the index that entries have moved between leaves.
func (b *btree[M, S]) repoint(from, to nodeID, oldSlots, newSlots []uint8) {
	var hashes [leafCap]uint64
	b.hashSlots(b.leaf(to), newSlots, &hashes)
	for i, slot := range newSlots {
		b.index.Replace(b.mark, hashes[i], uint32(refTo(from, oldSlots[i])), uint32(refTo(to, slot)))
	}
}

// hashSlots hashes some of a leaf's members, and warms the cache for finding
// them in the index. Short loops of their own let the misses overlap.
func (b *btree[M, S]) hashSlots(l *leaf[M, S], slots []uint8, hashes *[leafCap]uint64) {
	for i, slot := range slots {
		hashes[i] = b.hasher.Hash(l.members[slot])
	}
	if b.len > cachedLen {
		b.index.Prefetch(hashes[:len(slots)])
	}
}

// cachedLen is about the size up to which a tree stays in the processor's cache.
const cachedLen = 1 << 15

// touch starts to load the part of a leaf that a search reads.
func (b *btree[M, S]) touch(id nodeID) {
	l := b.leaf(id)
	s := &l.scores
	b.touched, b.touchedScores = uint64(l.n), (s[0]+s[8])+(s[16]+s[24])+((s[32]+s[40])+(s[48]+s[56]))
}
