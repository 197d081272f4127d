package ranktree

import "sort"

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
		n = t.count(key[M, S]{member, score, afterMember})
	} else {
		n = sort.Search(n, func(rank int) bool { return t.At(rank).Member > member })
	}
	if !orEqual && n > 0 && t.At(n-1).Member == member {
		n--
	}
	return n
}

// count returns how many entries come before k.
func (t *Tree[M, S]) count(k key[M, S]) int {
	if t.big != nil {
		return t.big.rank(t.big.search(k))
	}
	return searchFlat(t.flat, k)
}
