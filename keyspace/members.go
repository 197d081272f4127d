package keyspace

import (
	"slices"
	"time"

	"github.com/kermes/kermes/internal/inline"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// What hashes, sets and sorted sets share: removing members, and their deadlines.

// ExpireOutcome is what a change of deadline did to one member. The values are
// Redis's replies to HEXPIRE.
type ExpireOutcome int8

// The outcomes.
const (
	MemberMissing ExpireOutcome = -2
	MemberSkipped ExpireOutcome = 0 // the condition failed, or there was no deadline to remove
	MemberChanged ExpireOutcome = 1
	MemberDeleted ExpireOutcome = 2 // the deadline has passed
)

// expireMembers fills outcomes. Its callers make that, so that where they inline a short
// one can stay on the stack.
func (k *Key) expireMembers(t engine.Type, expiry Expiry, when ExpireIf, members []string, outcomes []ExpireOutcome) ([]ExpireOutcome, error) {
	err := k.write(func(slot *engine.Slot) error {
		m, err := slot.Members(t)
		if err == nil {
			expiry.applyToMembers(m, when, members, outcomes)
		}
		return err
	})
	return orZero(outcomes, err)
}

// applyToMembers fills in outcomes, unless that is nil.
func (e Expiry) applyToMembers(m engine.Members, when ExpireIf, members []string, outcomes []ExpireOutcome) {
	next := maybe(e.deadline(m.Op()))
	var changed, deleted bool
	for i, member := range members {
		outcome := e.applyToMember(m, when, next, member)
		if outcome == MemberChanged {
			changed = true
			m.Mention(member)
		}
		if deleted = deleted || outcome == MemberDeleted; outcomes != nil {
			outcomes[i] = outcome
		}
	}
	m.NotifyDeadlines(changed && next.OK, changed && !next.OK, deleted)
}

func (e Expiry) applyToMember(m engine.Members, when ExpireIf, next Maybe[int64], member string) ExpireOutcome {
	switch {
	case when != Always && !when.allows(next, maybe(m.Value().MemberDeadline(member))):
	case next.OK:
		if found, kept := m.ExpireMemberAt(member, next.Value); kept {
			return MemberChanged
		} else if found {
			return MemberDeleted
		}
	case e.kind == expiryNever && m.PersistMember(member):
		return MemberChanged
	}
	if m.Contains(member) {
		return MemberSkipped
	}
	return MemberMissing
}

// memberDeadlines returns each member's deadline, in the form that as gives it.
func memberDeadlines[T any](k *Key, t engine.Type, members []string, as func(now, at int64, has bool) T) (found []Maybe[T], err error) {
	err = k.scope.ReadTimed(k.name, func(v *engine.Value, now int64) error {
		if err := v.Expect(t); err != nil {
			return err
		}
		found = make([]Maybe[T], len(members))
		for i, member := range members {
			if at, has := v.MemberDeadline(member); has || v.HasMember(member) {
				found[i] = maybe(as(now, at, has), true)
			}
		}
		return nil
	})
	return found, err
}

func asInstant(_, at int64, has bool) time.Time { return instant(at, has) }

// ExpireFields changes the deadlines of fields for which the conditions hold. Set
// clears a field's deadline, and an increment keeps it. Redis: HEXPIRE, HPEXPIRE,
// HEXPIREAT, HPEXPIREAT, HPERSIST.
func (h Hash) ExpireFields(expiry Expiry, when ExpireIf, fields ...string) ([]ExpireOutcome, error) {
	return inline.Call2(func() ([]ExpireOutcome, error) {
		h.reap(fields...)
		return h.expireMembers(engine.TypeHash, expiry, when, fields, make([]ExpireOutcome, len(fields)))
	})
}

// FieldTTLs is [Key.TTL] for each of the fields. Redis: HTTL, HPTTL.
func (h Hash) FieldTTLs(fields ...string) ([]Maybe[time.Duration], error) {
	h.reap(fields...)
	return memberDeadlines(&h.Key, engine.TypeHash, fields, remaining)
}

// FieldDeadlines is [Key.Deadline] for each of the fields. Redis: HEXPIRETIME,
// HPEXPIRETIME.
func (h Hash) FieldDeadlines(fields ...string) ([]Maybe[time.Time], error) {
	h.reap(fields...)
	return memberDeadlines(&h.Key, engine.TypeHash, fields, asInstant)
}

// ExpireMembers is [Hash.ExpireFields] for members. Adding one again clears its
// deadline.
func (s Set) ExpireMembers(expiry Expiry, when ExpireIf, members ...string) ([]ExpireOutcome, error) {
	return s.expireMembers(engine.TypeSet, expiry, when, members, make([]ExpireOutcome, len(members)))
}

// MemberTTLs is [Key.TTL] for each of the members.
func (s Set) MemberTTLs(members ...string) ([]Maybe[time.Duration], error) {
	return memberDeadlines(&s.Key, engine.TypeSet, members, remaining)
}

// MemberDeadlines is [Key.Deadline] for each of the members.
func (s Set) MemberDeadlines(members ...string) ([]Maybe[time.Time], error) {
	return memberDeadlines(&s.Key, engine.TypeSet, members, asInstant)
}

// ExpireMembers is [Hash.ExpireFields] for members. Adding one again clears its
// deadline, and an increment keeps it.
func (z ZSet) ExpireMembers(expiry Expiry, when ExpireIf, members ...string) ([]ExpireOutcome, error) {
	return z.expireMembers(engine.TypeZSet, expiry, when, members, make([]ExpireOutcome, len(members)))
}

// MemberTTLs is [Key.TTL] for each of the members.
func (z ZSet) MemberTTLs(members ...string) ([]Maybe[time.Duration], error) {
	return memberDeadlines(&z.Key, engine.TypeZSet, members, remaining)
}

// MemberDeadlines is [Key.Deadline] for each of the members.
func (z ZSet) MemberDeadlines(members ...string) ([]Maybe[time.Time], error) {
	return memberDeadlines(&z.Key, engine.TypeZSet, members, asInstant)
}

// removeMembers returns how many were there, and raises one event if any was.
func removeMembers(m engine.Members, members []string, class engine.Class, event string) (removed int) {
	for _, member := range members {
		if m.Remove(member) {
			removed++
		}
	}
	if removed > 0 {
		m.Notify(class, event)
	}
	return removed
}

// newPage returns room for a page of a scan of n members. A small collection comes whole.
func newPage[T any](options *ScanOptions, n int) []T {
	if n == 0 {
		return nil
	} else if n > 128 {
		n = min(n, options.count())
	}
	return make([]T, 0, n)
}

// matching leaves in a page what the options ask for.
func matching[T any](options *ScanOptions, page []T, name func(T) string) []T {
	if options.Match == "" && !options.Literal {
		return page
	}
	return slices.DeleteFunc(page, func(element T) bool { return !options.matches(name(element)) })
}
