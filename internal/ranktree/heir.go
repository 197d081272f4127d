package ranktree

// Heir is Clone for a tree that will never again be written, cloned, or searched
// by member, but may still be read in order. The heir takes the member index over
// rather than share it, which is most of what its writes would have to copy.
func (t *Tree[M, S]) Heir() *Tree[M, S] {
	if t.big == nil {
		return t.Clone()
	}
	b := &btree[M, S]{nodes: t.big.nodes}
	t.big.owner.Bequeath(&b.owner)
	b.unshare()
	if t.big.distinct != nil {
		b.distinct = t.big.distinct.Clone()
	}
	heir := &Tree[M, S]{contents: t.contents}
	heir.big = b
	return heir
}
