package ranktree

import "iter"

// Direction is the step from one rank to the next.
type Direction int

// The directions.
const (
	Forward   Direction = 1
	Backward  Direction = -1
	BestFirst Direction = 0 // Forward if low wins, and otherwise Backward
)

// Walk yields the entries at the ranks [lo, hi), which it asks for when a loop
// starts. The loop may delete the current entry; any other change panics.
//
// It is written to be inlined, with the caller's loop body in place of yield.
func (t *Tree[M, S]) Walk(direction Direction, ranks func() (lo, hi int)) iter.Seq2[M, S] {
	return func(yield func(M, S) bool) {
		rank, end := ranks()
		left, step := end-rank, direction
		if step == BestFirst {
			step = Direction(2*bit(t.options.LowWins) - 1)
		}
		if step == Backward {
			rank = end - 1
		}
		var (
			guard = t.Guard()
			l     *leaf[M, S]
			pos   int
			e     Entry[M, S]
		)
		for ; left > 0; left-- {
			if t.big == nil {
				e = t.flat[rank]
			} else {
				if l == nil || uint(pos) >= uint(l.n) {
					l, pos = t.big.leafAt(rank)
				}
				slot := l.order[pos]
				e.Member, e.Score = l.members[slot], l.scores[slot&slotMask]
			}
			if !yield(e.Member, e.Score) {
				return
			}
			if t.version != guard.version {
				guard, l = t.Recheck(guard, e.Member), nil
				if step == Forward {
					rank--
				}
			}
			rank += int(step)
			pos += int(step)
		}
	}
}

func (b *btree[M, S]) leafAt(rank int) (l *leaf[M, S], pos int) {
	p := b.seek(rank)
	return b.leaf(p.leaf), p.pos
}

// Guard is what a loop remembers of a tree, to notice changes.
type Guard struct{ version, len uint32 }

// Guard returns the present state of t.
func (t *Tree[M, S]) Guard() Guard { return Guard{t.version, uint32(t.Len())} }

// Recheck returns a fresh Guard. It panics if anything but the deletion of
// current has happened since the last.
func (t *Tree[M, S]) Recheck(last Guard, current M) Guard {
	now := t.Guard()
	if now != last {
		if _, present := t.Score(current); present || now != (Guard{last.version + 1, last.len - 1}) {
			panic("zset: the set changed during a loop, which may only delete the current member")
		}
	}
	return now
}

// Scan appends about count entries to batch, and returns the cursor to go on
// from. The first cursor and the last are 0. A flat tree comes all at once.
//
// A cursor is a position in the hash index, under a fingerprint of the hash
// seed. If the tree has been rebuilt with another seed, the scan starts over.
func (t *Tree[M, S]) Scan(cursor uint64, count int, batch []Entry[M, S]) (_ []Entry[M, S], next uint64) {
	b := t.big
	if b == nil {
		return append(batch, t.flat...), 0
	}
	var probe M
	fingerprint := b.hasher.Hash(probe) >> 43 << 32 // 53 bits in all, which any client can hold
	if cursor ^= fingerprint; cursor>>32 != 0 {
		cursor = 0
	}
	next = b.index.Scan(cursor, count, func(r uint32) {
		l, slot := b.leaf(ref(r).leaf()), ref(r).slot()
		batch = append(batch, Entry[M, S]{l.members[slot], l.scores[slot]})
	})
	if next == 0 {
		return batch, 0
	}
	return batch, next | fingerprint
}

// All yields every entry in ascending order.
func (t *Tree[M, S]) All() iter.Seq2[M, S] {
	return t.Walk(Forward, func() (lo, hi int) { return 0, t.Len() })
}
