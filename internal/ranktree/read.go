package ranktree

import (
	"runtime"
	"sort"
)

// Score returns member's score.
func (t *Tree[M, S]) Score(member M) (score S, ok bool) {
	if b := t.big; b != nil {
		if l, r := b.find(b.hasher.Hash(member), member); l != nil {
			return l.scores[r.slot()], true
		}
	} else if rank := t.findFlat(t.hashFlat(member), member); rank >= 0 {
		return t.flat[rank].Score, true
	}
	return 0, false
}

// Batch is the most members that ScoreMany takes.
const Batch = 16

// ScoreMany is Score for each of members. It takes them all through one step of the
// search at a time, so that their cache misses overlap.
func (t *Tree[M, S]) ScoreMany(members []M, scores *[Batch]S, found *[Batch]bool) {
	b := t.big
	if b == nil {
		for i, member := range members {
			scores[i], found[i] = t.Score(member)
		}
		return
	}
	var hashes [Batch]uint64
	for i, member := range members {
		hashes[i] = b.hasher.Hash(member)
	}
	b.index.Prefetch(hashes[:len(members)])
	touched := byte(0)
	for i := range members {
		if guess := b.index.Look(hashes[i]); guess >= 0 {
			l, slot := b.leaf(ref(guess).leaf()), ref(guess).slot()
			scores[i] = l.scores[slot]
			touched += b.hasher.Touch(&l.members[slot])
		}
	}
	runtime.KeepAlive(touched)
	for i, member := range members {
		l, r := b.find(hashes[i], member)
		if scores[i], found[i] = 0, l != nil; l != nil {
			scores[i] = l.scores[r.slot()]
		}
	}
}

// Rank returns how many entries come before member.
func (t *Tree[M, S]) Rank(member M) (rank int, ok bool) {
	if b := t.big; b != nil {
		// Ranking the likely entry before comparing its member leaves the last
		// cache miss at the very end, where the caller's next steps overlap it.
		hash := b.hasher.Hash(member)
		if found := b.index.Look(hash); found >= 0 {
			r := ref(found)
			if l := b.leaf(r.leaf()); l != nil { // see find
				stored := l.members[r.slot()]
				if rank = b.before(r.leaf()) + l.position(r.slot()); equal(&stored, member) {
					return rank, true
				}
			}
		}
		if l, r := b.findSlowly(hash, member); l != nil {
			return b.rank(b.placeOf(r)), true
		}
		return 0, false
	}
	rank = t.findFlat(t.hashFlat(member), member)
	return max(rank, 0), rank >= 0
}

// At returns the entry at rank, which must be in range.
func (t *Tree[M, S]) At(rank int) Entry[M, S] {
	if b := t.big; b != nil {
		p := b.seek(rank)
		return b.leaf(p.leaf).entry(p.pos)
	}
	return t.flat[rank]
}

// CountScores returns how many scores are below score or, with orEqual, not above it.
func (t *Tree[M, S]) CountScores(score S, orEqual bool) int {
	k := key[M, S]{score: score, tie: beforeTies}
	if orEqual {
		k.tie = afterTies
	}
	return t.count(k)
}

// CountMembers is CountScores for members, which must be in ascending order.
func (t *Tree[M, S]) CountMembers(member M, orEqual bool) int {
	n := t.Len()
	if n == 0 {
		return 0
	}
	if score := t.At(0).Score; !t.options.FirstCome && score == t.At(n-1).Score {
		// A bound is often a member, and the index finds that without comparing any others.
		if rank, ok := t.Rank(member); ok {
			return rank + bit(orEqual)
		}
		return t.count(key[M, S]{member, score, afterMember})
	}
	n = sort.Search(n, func(rank int) bool { return t.At(rank).Member > member })
	return n - bit(!orEqual && n > 0 && t.At(n-1).Member == member)
}

// count returns how many entries come before k.
func (t *Tree[M, S]) count(k key[M, S]) int {
	if t.big != nil {
		return t.big.rank(t.big.search(k))
	}
	return searchFlat(t.flat, k)
}
