package ranktree

import "math"

// CountDistinct returns how many different scores are below score or, with
// above, above it. That takes O(log n) with Options.DensePlaces, and otherwise
// O(log n) for each score counted.
func (t *Tree[M, S]) CountDistinct(score S, above bool) (distinct int) {
	if t.big != nil && t.big.distinct != nil {
		lo, hi := t.big.distinct.Beyond(score, above)
		return hi - lo
	}
	for rank, end := t.Beyond(score, above); rank < end; distinct++ {
		rank = t.CountScores(t.At(rank).Score, true)
	}
	return distinct
}

// Beyond returns the ranks [lo, hi) of the scores below score or, with above,
// above it.
func (t *Tree[M, S]) Beyond(score S, above bool) (lo, hi int) {
	if above {
		return t.CountScores(score, true), t.Len()
	}
	return 0, t.CountScores(score, false)
}

// distinctEntry returns what stands for score in btree.distinct.
func distinctEntry[S Score](score S) Entry[uint64, S] {
	if isFloat[S]() {
		return Entry[uint64, S]{math.Float64bits(float64(score)), score}
	}
	return Entry[uint64, S]{uint64(score), score}
}

// scoreArrived records that an entry has score.
func (b *btree[M, S]) scoreArrived(score S) {
	_, _ = b.distinct.Put(distinctEntry(score).Member, score, IfAbsent, nil) // cannot fail: b took the score
}

// scoreLeft forgets score if no entry has it any more.
func (b *btree[M, S]) scoreLeft(score S) {
	if rank := b.rank(b.search(key[M, S]{score: score, tie: beforeTies})); rank < b.len {
		if p := b.seek(rank); b.leaf(p.leaf).entry(p.pos).Score == score {
			return
		}
	}
	b.distinct.Delete(distinctEntry(score).Member)
}
