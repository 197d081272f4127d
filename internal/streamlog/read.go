package streamlog

// head returns the oldest block, or nil.
func (s *state[T]) head() *block[T] {
	if _, b, ok := s.closed.root.first(); ok {
		return b
	}
	return s.tail
}

// blockAt returns the last block whose base is at most id, or nil.
func (s *state[T]) blockAt(id ID) *block[T] {
	if s.tail == nil || !id.Less(s.tail.base) {
		return s.tail
	}
	_, b, _ := s.closed.floor(id)
	return b
}

// seek returns the block and index of the first entry that is at least id.
func (s *state[T]) seek(id ID) (*block[T], int) {
	b := s.blockAt(id)
	if b == nil {
		return s.head(), 0
	}
	if i, _ := b.search(id); i < len(b.entries) {
		return b, i
	}
	if b == s.tail {
		return nil, 0
	}
	if _, next, ok := s.closed.ceiling(id); ok && next != b {
		return next, 0
	}
	return s.tail, 0
}

// seekBack returns the block and index of the last entry that is at most id.
func (s *state[T]) seekBack(id ID) (*block[T], int) {
	b := s.blockAt(id)
	if b == nil {
		return nil, 0
	}
	i, found := b.search(id)
	if found {
		return b, i
	}
	if i > 0 {
		return b, i - 1
	}
	before, _ := b.base.Prev() // no entry has the ID 0-0
	return s.seekBack(before)
}

// blocks yields the blocks in order.
func (s *state[T]) blocks(yield func(*block[T]) bool) {
	more := s.closed.root.ascend(ID{}, func(_ ID, b *block[T]) bool { return yield(b) })
	if more && s.tail != nil {
		yield(s.tail)
	}
}

// Blocks returns the number of blocks.
func (l *Log[T]) Blocks() int { return l.closed.len + min(l.length, 1) }

// First returns the oldest entry.
func (l *Log[T]) First() (e Entry[T], ok bool) {
	if l.tail == nil {
		return e, false
	}
	return l.head().entries[0], true
}

// Last returns the newest entry.
func (l *Log[T]) Last() (e Entry[T], ok bool) {
	if l.tail == nil {
		return e, false
	}
	return l.tail.entries[len(l.tail.entries)-1], true
}

// Get returns the payload of an entry.
func (l *Log[T]) Get(id ID) (value T, ok bool) {
	if b := l.blockAt(id); b != nil {
		if i, found := b.search(id); found {
			return b.entries[i].Value, true
		}
	}
	return value, false
}

// From returns the first entry that is at least id with the rest of its block,
// and the latest ID that the block received, which may be a deleted one. The
// slice is for reading, until the entries next change.
func (l *Log[T]) From(id ID) (entries []Entry[T], latest ID) {
	b, i := l.head(), 0
	if b != nil && b.entries[0].ID.Less(id) {
		b, i = l.seek(id)
	}
	if b == nil {
		return nil, ID{}
	}
	return b.entries[i:], b.last
}

// Between returns the first run of the entries in start..end that lie in one
// block, and whether others may follow. The slice is as for From.
func (l *Log[T]) Between(start, end ID) (entries []Entry[T], more bool) {
	b, i := l.seek(start)
	if b == nil {
		return nil, false
	}
	if end == MaxID || b.entries[len(b.entries)-1].ID.Less(end) {
		return b.entries[i:], b != l.tail
	}
	j, found := b.search(end)
	if found {
		j++
	}
	return b.entries[i:max(i, j)], false
}

// BetweenBack is Between for the last run.
func (l *Log[T]) BetweenBack(start, end ID) (entries []Entry[T], more bool) {
	b, last := l.seekBack(end)
	if b == nil {
		return nil, false
	}
	i, _ := b.search(start)
	return b.entries[min(i, last+1) : last+1], start.Less(b.entries[0].ID)
}

// Runs appends the runs of the first limit entries in start..end, or going backward
// those of the last, and returns how many entries that is. Each run is as for From.
func (l *Log[T]) Runs(runs [][]Entry[T], start, end ID, limit int, backward bool) (_ [][]Entry[T], n int) {
	for more := true; more && n < limit; {
		var run []Entry[T]
		if backward {
			run, more = l.BetweenBack(start, end)
			run = run[max(len(run)-(limit-n), 0):]
		} else {
			run, more = l.Between(start, end)
			run = run[:min(len(run), limit-n)]
		}
		if len(run) == 0 {
			break
		}
		// Neither wraps around, if there is more.
		if runs, n = append(runs, run), n+len(run); backward {
			end, _ = run[0].ID.Prev()
		} else {
			start, _ = run[len(run)-1].ID.Next()
		}
	}
	return runs, n
}

// Shape is what a loop notes, to tell what its body did to the entries.
type Shape struct {
	version uint64
	length  int
}

// Shape returns the present shape.
func (l *Log[T]) Shape() Shape { return Shape{l.version, l.length} }

// Changed reports whether any entry came or went since the shape was taken.
func (l *Log[T]) Changed(since Shape) bool { return l.version != since.version }

// OnlyDeleted reports whether the one change since was to delete id.
func (l *Log[T]) OnlyDeleted(id ID, since Shape) bool {
	_, present := l.Get(id)
	return !present && l.Shape() == Shape{since.version + 1, since.length - 1}
}
