package engine

import "math"

// While the sweeper is paused, opening a hash leaves its expired fields in place, as
// Redis does with active expiry off. Whoever reads one must then Reap or hide them.

// LazyFields reports whether hashes keep their expired fields. s may be nil or zero.
func (s *Scope) LazyFields() bool { return s != nil && s.engine != nil && s.engine.isLazy() }

// A follower's readers can remove nothing for good, so it hides expired fields as ever.
func (e *Engine) isLazy() bool { return e.lazyFields.Load() && !e.Following() }

// keepsExpiredFields reports whether the key, which exists, is such a hash.
func (s *Slot) keepsExpiredFields() bool {
	v := s.Value()
	return s.op.engine.isLazy() && v.Type() == TypeHash && v.deadline > s.op.Now()
}

// HasExpired reports whether a member is there only because it has yet to be removed.
func (s *Slot) HasExpired(member string) bool {
	at, has := s.Value().MemberDeadline(member)
	return has && s.op.Passed(at)
}

// Reap removes those of the members that have expired.
func (s *Slot) Reap(members []string) {
	for _, member := range members {
		if m := (Members{s}); s.HasExpired(member) {
			s.expired = true
			m.Remove(member)
			s.tally(expiredMembers, 1)
			s.Notify(m.collection().events().class, m.collection().events().expired)
		}
	}
}

// ReapAll removes every member that has expired.
func (s *Slot) ReapAll() {
	if v := s.Value(); v != nil && s.op.Passed(v.due()) {
		s.expire(math.MaxInt)
	}
}
