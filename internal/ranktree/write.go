package ranktree

// Mode says when and how Put sets a score. Its conditions are those of
// zset.Condition.
type Mode uint8

// The flags of a Mode.
const (
	IfAbsent Mode = 1 << iota
	IfPresent
	IfGreater
	IfLess
	Increment // add to the present score, or to zero
)

// Outcome is what Put did. The values are those of zset.Outcome.
type Outcome uint8

// The outcomes.
const (
	Skipped Outcome = iota
	Unchanged
	Updated
	Added
)

// Change describes a Put. To undo one, Delete a member that was Added, and
// Restore one that was Updated with Old and Stamp.
type Change[S Score] struct {
	Outcome Outcome
	Score   S   // the member's score now, or zero if it is absent
	Old     S   // its score before, or zero if it was absent
	Stamp   int // its stamp before, if it was Updated
}

// decide works out what Put should do, given the member's present score if any.
func decide[S Score](old S, present bool, score S, mode Mode) (Outcome, S, error) {
	switch {
	case IsNaN(score):
		return Skipped, old, ErrNaN
	case present && mode&IfAbsent != 0, !present && mode&IfPresent != 0:
		return Skipped, old, nil
	case !present:
		return Added, normal(score), nil
	}
	if mode&Increment != 0 {
		var ok bool
		if score, ok = Sum(old, score); !ok {
			return Skipped, old, ErrOverflow
		} else if IsNaN(score) {
			return Skipped, old, ErrNaN
		}
	}
	switch {
	case mode&IfGreater != 0 && score <= old, mode&IfLess != 0 && score >= old:
		return Skipped, old, nil
	case score == old:
		return Unchanged, old, nil
	}
	return Updated, normal(score), nil
}

// Put adds member or changes its score, with one lookup. A member that is
// present keeps the value already stored. A new one is stored as keep(member),
// unless keep is nil: pass strings.Clone to let go of a caller's buffer.
func (t *Tree[M, S]) Put(member M, score S, mode Mode, keep func(M) M) (c Change[S], err error) {
	b := t.big
	if b == nil {
		return t.putFlat(member, score, mode, keep)
	}
	hash, k := b.hasher.Hash(member), key[M, S]{member, score, t.options.tie()}

	// A plain add knows its destination before the lookup, so the cache misses
	// on the way to each can overlap.
	var to place
	early := mode == 0 && b.len > cachedLen
	if early {
		b.touched = b.index.Touch(hash)
		to.leaf = b.descend(k)
		b.touch(to.leaf)
	}
	l, r := b.find(hash, member)
	present := l != nil
	if present {
		c.Old, b.touched = l.scores[r.slot()], uint64(l.n) // a move will need the leaf's order
	}
	if c.Outcome, c.Score, err = decide(c.Old, present, score, mode); c.Outcome < Updated {
		return c, err
	}
	if k.score = c.Score; !early {
		to.leaf = b.descend(k)
	}
	to.pos = b.leaf(to.leaf).search(k)

	if present {
		if t.options.FirstCome {
			c.Stamp = b.rank(b.placeOf(r))
		}
		b.move(r, to, c.Score, hash)
	} else {
		if b.len == MaxLen {
			return Change[S]{}, ErrFull
		}
		if keep != nil {
			member = keep(member)
		}
		b.insert(to, Entry[M, S]{member, c.Score}, hash)
	}
	t.version++
	return c, nil
}

func (t *Tree[M, S]) putFlat(member M, score S, mode Mode, keep func(M) M) (c Change[S], err error) {
	hash := t.hashFlat(member)
	rank := t.findFlat(hash, member)
	if rank >= 0 {
		c.Old, c.Stamp = t.flat[rank].Score, rank
	}
	if c.Outcome, c.Score, err = decide(c.Old, rank >= 0, score, mode); c.Outcome < Updated {
		return c, err
	}
	if k := (key[M, S]{member, c.Score, t.options.tie()}); rank >= 0 {
		t.moveFlat(rank, k, hash)
	} else {
		if keep != nil {
			member = keep(member)
		}
		t.insertFlat(searchFlat(t.flat, k), Entry[M, S]{member, c.Score}, hash)
	}
	t.version++
	return c, nil
}

// Delete removes member, and returns what Restore needs to put it back.
func (t *Tree[M, S]) Delete(member M) (score S, stamp int, ok bool) {
	if b := t.big; b != nil {
		hash := b.hasher.Hash(member)
		l, r := b.find(hash, member)
		if l == nil {
			return 0, 0, false
		}
		p := place{r.leaf(), l.position(r.slot())}
		if score = l.scores[r.slot()]; t.options.FirstCome {
			stamp = b.rank(p)
		}
		if b.remove(p, hash); b.len <= flatMin {
			t.rebuildWithout(0, 0)
		}
	} else {
		hash := t.hashFlat(member)
		rank := t.findFlat(hash, member)
		if rank < 0 {
			return 0, 0, false
		}
		if score, stamp = t.flat[rank].Score, rank; t.ranks != nil {
			t.ranks.remove(hash, rank)
		}
		t.deleteFlat(rank, rank+1)
	}
	t.version++
	return score, stamp, true
}

// DeleteRanks removes the ranks [lo, hi), which must be in range.
func (t *Tree[M, S]) DeleteRanks(lo, hi int) {
	switch b, left := t.big, t.Len()-(hi-lo); {
	case lo >= hi:
		return
	case b == nil:
		for rank := lo; rank < hi && t.ranks != nil; rank++ {
			t.ranks.remove(t.ranks.hasher.Hash(t.flat[rank].Member), rank)
		}
		t.deleteFlat(lo, hi)
	case left <= max(flatMin, hi-lo):
		t.rebuildWithout(lo, hi)
	default:
		for range hi - lo {
			p := b.seek(lo)
			b.remove(p, b.hasher.Hash(b.leaf(p.leaf).entry(p.pos).Member))
		}
	}
	t.version++
}

// Lookup returns member's score and its stamp, which fixes its place among
// equal scores. A member's rank always serves as its stamp, so a stamp holds
// only while the other entries are as they were: undo changes last to first.
func (t *Tree[M, S]) Lookup(member M) (score S, stamp int, ok bool) {
	if score, ok = t.Score(member); ok && t.options.FirstCome {
		stamp, _ = t.Rank(member)
	}
	return score, stamp, ok
}

// Restore gives member, present or not, a score and a stamp that it had. To
// undo DeleteRanks, restore the entries in ascending order, stamped with the
// ranks that they had.
func (t *Tree[M, S]) Restore(member M, score S, stamp int) {
	if rank, ok := t.Rank(member); ok {
		member = t.At(rank).Member
		t.DeleteRanks(rank, rank+1)
	}
	k := key[M, S]{member, score, afterMember}
	if t.options.FirstCome {
		k.tie = beforeTies
	}
	first := t.count(k)
	rank := first
	if t.options.FirstCome {
		rank = min(max(stamp, first), t.CountScores(score, true))
	}
	switch b, e := t.big, (Entry[M, S]{member, score}); {
	case b == nil:
		t.insertFlat(rank, e, t.hashFlat(member))
	case rank == first:
		b.insert(b.search(k), e, b.hasher.Hash(member))
	default:
		b.insert(b.after(rank), e, b.hasher.Hash(member))
	}
	t.version++
}
