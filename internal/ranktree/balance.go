package ranktree

import "slices"

const (
	// leafMin is the least that a leaf holds, except the first and the last.
	// Those fill from one entry and drain to none, so that a queue or a sliding
	// window moves no entries between leaves.
	leafMin = leafCap / 3
	// leafRoomy is the most that a leaf may hold to take a full sibling's
	// overflow, and the most that a merge or a bulk load puts in one.
	leafRoomy = leafCap - 9
)

// makeRoom frees a slot in the full leaf at p, and returns where p is then.
// It prefers a sibling's spare room to a split, which keeps leaves about four
// fifths full and not two thirds.
func (b *btree[M, S]) makeRoom(p place) place {
	up := b.leaves.links[p.leaf]
	parent, at := b.inners.links[up.parent].node, int(up.at)
	left, right, keep := p.leaf, p.leaf, 0
	switch {
	case p.leaf == b.last && p.pos == leafCap:
		right, keep = b.addLeaf(p.leaf, 1), leafCap-1
	case p.leaf == b.first && p.pos == 0:
		left, keep = b.addLeaf(p.leaf, 0), 1
	case at > 0 && parent.size(at-1) <= leafRoomy:
		left, keep = parent.children[at-1], (leafCap+parent.size(at-1))/2
		p.pos += parent.size(at - 1)
	case at+1 < parent.len() && parent.size(at+1) <= leafRoomy:
		right, keep = parent.children[at+1], (leafCap+parent.size(at+1))/2
	default:
		right, keep = b.addLeaf(p.leaf, 1), leafCap/2
	}
	b.divide(left, right, keep)
	if p.pos <= keep {
		return place{left, p.pos}
	}
	return place{right, p.pos - keep}
}

// addLeaf gives a leaf an empty sibling, before it (side 0) or after it (side 1).
// The separator between the two is left for divide to set.
func (b *btree[M, S]) addLeaf(beside nodeID, side int) nodeID {
	if parent := b.leaves.links[beside].parent; b.inner(parent).n == innerCap {
		b.splitInner(parent)
	}
	if b.spare == nil {
		b.spare = newLeaf[M, S]()
	}
	id := b.leaves.add(b.spare)
	b.spare = nil
	if side == 0 && beside == b.first {
		b.first = id
	} else if side == 1 && beside == b.last {
		b.last = id
	}
	up := b.leaves.links[beside]
	var buf [innerCap]branch[M, S]
	branches := b.inner(up.parent).unpack(buf[:0])
	b.setBranches(up.parent, slices.Insert(branches, int(up.at)+side, branch[M, S]{separator: branches[up.at].separator, child: id}))
	return id
}

// splitInner moves half of a full inner node to a new sibling.
func (b *btree[M, S]) splitInner(id nodeID) {
	var buf [innerCap]branch[M, S]
	height := b.inner(id).height
	if id == b.root {
		b.root = b.inners.add(&inner[M, S]{height: height + 1})
		b.setBranches(b.root, append(buf[:0], branch[M, S]{child: id}))
	} else if parent := b.inners.links[id].parent; b.inner(parent).n == innerCap {
		b.splitInner(parent)
	}
	branches := b.inner(id).unpack(buf[:0])
	left := b.setBranches(id, branches[:innerCap/2])
	right := b.setBranches(b.inners.add(&inner[M, S]{height: height}), branches[innerCap/2:])
	b.replaceBranches(b.inners.links[id].parent, int(b.inners.links[id].at), 1, left, right)
}

// setBranches makes branches the children of an inner node, and returns the
// branch that describes the node to its own parent.
func (b *btree[M, S]) setBranches(id nodeID, branches []branch[M, S]) branch[M, S] {
	in := b.inners.edit(id)
	total := in.pack(branches)
	b.adoptChildren(id)
	return branch[M, S]{branches[0].separator, id, uint32(total)}
}

func (b *btree[M, S]) adoptChildren(id nodeID) {
	in := b.inner(id)
	for i, child := range in.children[:in.n] {
		if in.height == 1 {
			b.leaves.links[child].parent, b.leaves.links[child].at = id, uint8(i)
		} else {
			b.inners.links[child].parent, b.inners.links[child].at = id, uint8(i)
		}
	}
}

// replaceBranches replaces n children of an inner node, starting with child at.
func (b *btree[M, S]) replaceBranches(id nodeID, at, n int, with ...branch[M, S]) {
	var buf [innerCap]branch[M, S]
	b.setBranches(id, slices.Replace(b.inner(id).unpack(buf[:0]), at, at+n, with...))
}

// divide moves entries between two adjacent siblings until left holds keep.
func (b *btree[M, S]) divide(left, right nodeID, keep int) {
	l, r := b.leaves.edit(left), b.leaves.edit(right)
	gain := keep - l.len()
	if gain > 0 {
		b.transfer(place{right, 0}, place{left, l.len()}, gain)
	} else if gain < 0 {
		b.transfer(place{left, keep}, place{right, 0}, -gain)
	}
	up := b.leaves.links[right]
	parent := b.inners.edit(up.parent)
	parent.counts.add(int(up.at)-1, gain)
	parent.counts.add(int(up.at), -gain)
	if r.n > 0 {
		first := r.entry(0)
		parent.members[up.at], parent.scores[up.at] = first.Member, first.Score
	}
}

// transfer moves n consecutive entries from one owned leaf to another.
func (b *btree[M, S]) transfer(from, to place, n int) {
	source, target := b.leaf(from.leaf), b.leaf(to.leaf)
	var oldSlots, newSlots [leafCap]uint8
	copy(oldSlots[:n], source.order[from.pos:])
	copy(newSlots[:n], target.order[target.n:])

	copy(target.order[to.pos+n:], target.order[to.pos:target.n])
	copy(target.order[to.pos:], newSlots[:n])
	target.n += uint8(n)
	copy(source.order[from.pos:], source.order[from.pos+n:source.n])
	source.n -= uint8(n)
	copy(source.order[source.n:], oldSlots[:n])

	var none M
	unused := highest[S]()
	for i, old := range oldSlots[:n] {
		target.members[newSlots[i]], target.scores[newSlots[i]] = source.members[old], source.scores[old]
		source.members[old], source.scores[old] = none, unused
	}
	b.repoint(from.leaf, to.leaf, oldSlots[:n], newSlots[:n])
}

// refill restores the minimum size of a leaf that has lost an entry.
func (b *btree[M, S]) refill(id nodeID) {
	up := b.leaves.links[id]
	parent, at := b.inner(up.parent), int(up.at)
	if up.node.n > 0 && (id == b.first || id == b.last) || parent.n == 1 {
		return
	}
	// Pair the leaf with its smaller sibling; at becomes the left of the two.
	if at+1 == parent.len() || at > 0 && parent.size(at-1) < parent.size(at+1) {
		at--
	}
	left, right := parent.children[at], parent.children[at+1]
	total := parent.size(at) + parent.size(at+1)
	if total > leafRoomy && up.node.n > 0 {
		b.divide(left, right, total/2)
		return
	}
	merged := branch[M, S]{Entry[M, S]{parent.members[at], parent.scores[at]}, left, uint32(total)}
	emptied, keep := right, total
	if parent.size(at) < parent.size(at+1) {
		merged.child, emptied, keep = right, left, 0
	}
	b.divide(left, right, keep)
	b.replaceBranches(up.parent, at, 2, merged)
	b.spare = b.leaf(emptied)
	b.leaves.remove(emptied)
	b.renameEnds(emptied, merged.child)
	b.refillInner(up.parent)
	b.leaves.compact(b.leafRenamed)
	b.inners.compact(b.innerRenamed)
}

// refillInner restores the minimum size of an inner node that has lost a child.
func (b *btree[M, S]) refillInner(id nodeID) {
	up := b.inners.links[id]
	if id == b.root {
		if up.node.n == 1 && up.node.height > 1 {
			b.root = up.node.children[0]
			b.inners.remove(id)
		}
		return
	}
	if up.node.n >= innerMin {
		return
	}
	parent, at := b.inner(up.parent), max(int(up.at)-1, 0)
	left, right := parent.children[at], parent.children[at+1]
	var buf [innerCap + innerMin]branch[M, S]
	branches := b.inner(right).unpack(b.inner(left).unpack(buf[:0]))
	if len(branches) > innerCap-innerMin {
		half := len(branches) / 2
		b.replaceBranches(up.parent, at, 2, b.setBranches(left, branches[:half]), b.setBranches(right, branches[half:]))
		return
	}
	b.replaceBranches(up.parent, at, 2, b.setBranches(left, branches))
	b.inners.remove(right)
	b.refillInner(up.parent)
}

func (b *btree[M, S]) renameEnds(from, to nodeID) {
	if b.first == from {
		b.first = to
	}
	if b.last == from {
		b.last = to
	}
}

func (b *btree[M, S]) leafRenamed(from, to nodeID) {
	up := b.leaves.links[to]
	b.inners.edit(up.parent).children[up.at] = to
	b.renameEnds(from, to)
	slots := up.node.order[:up.node.n]
	b.repoint(from, to, slots, slots)
}

func (b *btree[M, S]) innerRenamed(from, to nodeID) {
	if up := b.inners.links[to]; from == b.root {
		b.root = to
	} else {
		b.inners.edit(up.parent).children[up.at] = to
	}
	b.adoptChildren(to)
}
