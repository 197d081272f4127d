package stream

import (
	"fmt"

	"github.com/kermes/kermes/internal/streamlog"
)

type trimBy uint8

const (
	byNothing trimBy = iota
	byLength
	byID
)

// Trim says which of the oldest entries to remove. Start from [MaxLen] or
// [MinID]. The zero value removes nothing.
type Trim struct {
	by     trimBy
	approx bool
	policy RefPolicy
	maxLen int
	limit  int
	minID  ID
}

// MaxLen keeps the newest n entries, like MAXLEN.
func MaxLen(n int) Trim { return Trim{by: byLength, maxLen: n} }

// MinID keeps the entries from id on, like MINID.
func MinID(id ID) Trim { return Trim{by: byID, minID: id} }

// Approx removes only whole blocks of entries, and at most 10,000 entries at a
// time, like "~". That is quicker, and may keep more than was asked. As in
// Redis, a policy other than [KeepRefs] keeps the limit but may split a block.
//
// A block is [AddOptions.BlockSize] entries, whatever their size. Redis also ends
// one at 4 KB, so it may remove more of a stream whose entries are large.
func (t Trim) Approx() Trim { return t.Limit(100 * defaultBlockSize) }

// Limit is [Trim.Approx] with another limit, or with none if n is 0, like LIMIT.
func (t Trim) Limit(n int) Trim {
	t.approx, t.limit = true, n
	return t
}

// Refs sets what happens to entries that groups refer to. The default is
// [KeepRefs]. Under [OnlyAcked], newer entries may go while older ones stay,
// but as in Redis, [MaxLen] ends with the first block that need not go whole.
func (t Trim) Refs(policy RefPolicy) Trim {
	t.policy = policy
	return t
}

func (t *Trim) check() error {
	if t.maxLen < 0 || t.limit < 0 {
		return fmt.Errorf("%w: a trim's length or limit is negative", ErrInvalidOption)
	}
	return t.policy.check()
}

// Trim removes old entries and returns how many. It costs O(log n) for each block
// removed. A policy other than [KeepRefs] adds O(log n) for each entry and group.
// The error is [ErrInvalidOption]. Redis: XTRIM.
func (s *Stream[T]) Trim(t Trim) (deleted int, err error) {
	if err := t.check(); err != nil || t.by == byNothing {
		return 0, err
	}
	return s.trim(t), nil
}

func (s *Stream[T]) trim(t Trim) (deleted int) {
	l := s.log()
	wholeBlocks := t.approx && t.policy == KeepRefs
	if l.GroupCount() == 0 {
		t.policy = KeepRefs
	}
	for from, more := (streamlog.ID{}), true; more && (t.by == byID || l.Len() > t.maxLen); {
		block, latest := l.From(from)
		if len(block) == 0 || t.limit > 0 && deleted+len(block) > t.limit {
			break
		}
		due, whole := 0, false
		if t.by == byLength {
			due = min(len(block), l.Len()-t.maxLen)
			whole = due == len(block)
		} else {
			for due < len(block) && block[due].ID.Less(t.minID.raw()) {
				due++
			}
			whole = latest.Less(t.minID.raw())
		}
		if due == 0 || wholeBlocks && !whole {
			break
		}
		if t.policy == KeepRefs {
			more = due == len(block)
			l.RemoveFirst(due)
			deleted += due
			continue
		}
		last := block[len(block)-1].ID
		before := l.Len()
		more = s.trimEach(t, block[0].ID, last)
		deleted += before - l.Len()
		from, _ = last.Next()
		more = more && whole && last != streamlog.MaxID // Redis goes on only past a block that was all due
	}
	return deleted
}

// trimEach trims the entries first..last one by one, under t's policy. It
// reports whether later entries might go too.
func (s *Stream[T]) trimEach(t Trim, first, last streamlog.ID) (more bool) {
	l := s.log()
	readByAll := streamlog.MaxID
	if t.policy != DeleteRefs {
		for g := range l.Groups {
			if read := g.Position().LastID; read.Less(readByAll) {
				readByAll = read
			}
		}
	}
	for id := range s.Range(ID(first), ID(last)) {
		if t.by == byLength && l.Len() <= t.maxLen || t.by == byID && !id.less(t.minID) || readByAll.Less(id.raw()) {
			return false
		}
		if s.dereference(id.raw(), t.policy) {
			l.Remove(id.raw(), 1)
		}
	}
	return true
}
