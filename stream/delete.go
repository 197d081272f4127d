package stream

import (
	"fmt"
	"strconv"

	"github.com/kermes/kermes/internal/streamlog"
)

// RefPolicy says what removing an entry does about the groups that refer to it.
type RefPolicy uint8

const (
	// KeepRefs removes the entry and leaves it pending wherever it is, like KEEPREF.
	KeepRefs RefPolicy = iota
	// DeleteRefs removes the entry and drops it from every group's pending
	// entries, like DELREF.
	DeleteRefs
	// OnlyAcked removes the entry only if every group has read and acknowledged
	// it, like ACKED.
	OnlyAcked
)

func (p RefPolicy) check() error {
	if p > OnlyAcked {
		return fmt.Errorf("%w: no such RefPolicy", ErrInvalidOption)
	}
	return nil
}

// Outcome is what became of an entry that was to be deleted. The values are
// those of Redis's replies.
type Outcome int8

// The outcomes.
const (
	NotFound   Outcome = -1
	Deleted    Outcome = 1
	Referenced Outcome = 2 // kept, because a group has yet to read or acknowledge it
)

// String names the outcome.
func (o Outcome) String() string {
	switch o {
	case NotFound:
		return "not found"
	case Deleted:
		return "deleted"
	case Referenced:
		return "referenced"
	}
	return "Outcome(" + strconv.Itoa(int(o)) + ")"
}

// Delete removes an entry and reports whether it existed, in O(log n). It stays
// pending wherever it is. Redis: XDEL.
func (s *Stream[T]) Delete(id ID) bool {
	l := s.log()
	if !l.Remove(id.raw(), 1) {
		return false
	}
	if meta := l.Meta(); meta.MaxDeleted.Less(id.raw()) {
		meta.MaxDeleted = id.raw()
		l.SetMeta(meta)
	}
	return true
}

// DeleteWith removes an entry under a policy, in O(log n) for each group. The
// policy applies even if the entry itself is gone. An unknown policy counts as
// [OnlyAcked], which removes the least. Redis: XDELEX.
func (s *Stream[T]) DeleteWith(id ID, policy RefPolicy) Outcome {
	switch {
	case !s.dereference(id.raw(), policy):
		return Referenced
	case s.Delete(id):
		return Deleted
	}
	return NotFound
}

// DeleteFunc deletes the entries for which del returns true, as [Stream.Delete]
// does, and returns how many.
func (s *Stream[T]) DeleteFunc(del func(ID, T) bool) (deleted int) {
	for id, value := range s.All() {
		if del(id, value) && s.Delete(id) {
			deleted++
		}
	}
	return deleted
}

// Clear removes every entry. The last ID and the groups stay, so that no ID is
// used twice. Redis: XTRIM MAXLEN 0.
func (s *Stream[T]) Clear() { s.trim(MaxLen(0)) }

// dereference applies a policy to an entry, and reports whether it may go.
func (s *Stream[T]) dereference(id streamlog.ID, policy RefPolicy) bool {
	if policy == KeepRefs {
		return true
	}
	l := s.log()
	for g := range l.Groups {
		_, pending := g.Pending(id)
		if policy != DeleteRefs && (pending || g.Position().LastID.Less(id)) {
			return false
		}
		if pending {
			l.DeletePending(l.EditGroup(g.Name()), id)
		}
	}
	return true
}
