package keyspace

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/set"
)

// Set is a handle for a set of strings.
type Set struct{ Key }

// In returns the handle bound to tx.
func (s Set) In(tx *Tx) Set { return Set{s.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (s Set) Expiring(ttl time.Duration) (with Set) {
	with.derive(&s.Key, s.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none.
func (s Set) ExpiringOnce(ttl time.Duration) (with Set) {
	with.derive(&s.Key, s.rules.withTTL(expiringOnce, ttl))
	return with
}

func readSet(s *Set, fn func(*engine.Strings)) error {
	return s.scope.Read(s.name, func(v *engine.Value) error {
		members, err := engine.SetOf(v)
		if err == nil {
			fn(members)
		}
		return err
	})
}

func editSet(s *Set, fn func(engine.Set)) error {
	return s.write(func(slot *engine.Slot) error {
		e, err := engine.EditSet(slot)
		if err == nil {
			fn(e)
		}
		return err
	})
}

// Len returns the number of members. Redis: SCARD.
func (s Set) Len() (n int, err error) {
	err = readSet(&s, func(members *engine.Strings) { n = members.Len() })
	return n, err
}

// Contains reports whether member is in the set. Redis: SISMEMBER.
func (s Set) Contains(member string) (ok bool, err error) {
	err = readSet(&s, func(members *engine.Strings) { ok = members.Contains(member) })
	return ok, err
}

// ContainsMany is Contains for each of several. Redis: SMISMEMBER.
func (s Set) ContainsMany(candidates ...string) (found []bool, err error) {
	err = readSet(&s, func(members *engine.Strings) {
		found = make([]bool, len(candidates))
		for i, candidate := range candidates {
			found[i] = members.Contains(candidate)
		}
	})
	return found, err
}

// All returns the members. As in Redis, those of a small set come in ascending
// order if they are all integers, and otherwise as they were added. Redis: SMEMBERS.
func (s Set) All() (all []string, err error) {
	err = readSet(&s, func(members *engine.Strings) { all = slices.AppendSeq(make([]string, 0, members.Len()), members.All()) })
	return inRedisOrder(all), err
}

// maxSortedIntegers is Redis's default for set-max-intset-entries.
const maxSortedIntegers = 512

// inRedisOrder sorts a few members if they are all integers.
func inRedisOrder(members []string) []string {
	notInteger := func(member string) bool { _, ok := number.ParseInt(member); return !ok }
	if len(members) > maxSortedIntegers || slices.ContainsFunc(members, notInteger) {
		return members
	}
	slices.SortFunc(members, func(a, b string) int {
		// In canonical form, more digits mean a greater magnitude.
		byMagnitude := cmp.Or(len(a)-len(b), cmp.Compare(a, b))
		switch {
		case a[0] == '-' && b[0] == '-':
			return -byMagnitude
		case a[0] == '-' || b[0] == '-':
			return cmp.Compare(a[0], b[0])
		}
		return byMagnitude
	})
	return members
}

// Match returns the members that match a glob pattern, in O(n).
func (s Set) Match(pattern string) (found []string, err error) {
	err = readSet(&s, func(members *engine.Strings) { found = slices.Collect(set.Match(members, pattern)) })
	return inRedisOrder(found), err
}

// Scan is [Scope.Scan] for members. Redis: SSCAN.
func (s Set) Scan(cursor uint64, options ScanOptions) (page []string, next uint64, err error) {
	err = readSet(&s, func(members *engine.Strings) {
		next = members.Scan(cursor, options.count(), func(member string) { page = append(page, member) })
	})
	return slices.DeleteFunc(inRedisOrder(page), func(member string) bool { return !options.matches(member) }), next, err
}

// Random returns a member chosen uniformly. Redis: SRANDMEMBER.
func (s Set) Random() (string, bool, error) { return first(s.Choices(1)) }

// Sample returns n different members, or all if there are fewer. Redis: SRANDMEMBER
// with a positive count.
func (s Set) Sample(n int) ([]string, error) {
	return pick(&s.Key, engine.SetOf, n, (*engine.Strings).Sample)
}

// Choices returns n members, up to [MaxChoices], which may repeat. Redis:
// SRANDMEMBER with a negative count.
func (s Set) Choices(n int) ([]string, error) {
	if err := checkChoices(n); err != nil {
		return nil, err
	}
	return pick(&s.Key, engine.SetOf, n, func(members *engine.Strings, n int, rng *random) []string {
		return slices.Collect(members.Choices(n, rng))
	})
}

// Add adds member, and reports whether it is new. Redis: SADD.
func (s Set) Add(member string) (added bool, err error) {
	n, err := s.AddMany(member)
	return n == 1, err
}

// AddMany is Add for several members, and returns how many are new. Redis: SADD.
func (s Set) AddMany(members ...string) (added int, err error) {
	if err := checkLens(members...); err != nil {
		return 0, err
	}
	err = editSet(&s, func(e engine.Set) { added = addMembers(e, members...) })
	return orZero(added, err)
}

// AddAll is AddMany from an iterator, which it reads to its end first.
func (s Set) AddAll(seq iter.Seq[string]) (added int, err error) { return s.AddMany(collect(seq)...) }

func addMembers(e engine.Set, members ...string) (added int) {
	for _, member := range members {
		if e.Add(member) {
			added++
		} else {
			e.PersistMember(member)
		}
	}
	if added > 0 {
		e.Notify(engine.ClassSet, "sadd")
	}
	return added
}

// Delete removes members, and returns how many were there. Redis: SREM.
func (s Set) Delete(members ...string) (deleted int, err error) {
	err = editSet(&s, func(e engine.Set) { deleted = removeMembers(e.Members, members, engine.ClassSet, "srem") })
	return orZero(deleted, err)
}

// DeleteMatch removes what Match returns, and returns how many.
func (s Set) DeleteMatch(pattern string) (deleted int, err error) {
	err = editSet(&s, func(e engine.Set) {
		deleted = removeMembers(e.Members, slices.Collect(set.Match(e.Data(), pattern)), engine.ClassSet, "srem")
	})
	return orZero(deleted, err)
}

// Pop removes and returns a member chosen uniformly. Redis: SPOP.
func (s Set) Pop() (string, bool, error) { return first(s.PopN(1)) }

// PopN pops n members, or all if there are fewer. Redis: SPOP with a count.
func (s Set) PopN(n int) (popped []string, err error) {
	err = editSet(&s, func(e engine.Set) {
		popped = e.Data().Sample(n, e.Op().Rand())
		removeMembers(e.Members, popped, engine.ClassSet, "spop")
	})
	return orZero(popped, err)
}

// Move takes member out of this set and adds it to another of the same DB, and
// reports whether it was here. Its deadline goes with it. Redis: SMOVE.
func (s Set) Move(member string, to Set) (moved bool, err error) {
	p := pair{&s.Key, &to.Key}
	if err := p.check(); err != nil {
		return false, err
	}
	err = s.scope.Run(engine.Writing, []string{s.name, to.name}, func(op *engine.Op) (err error) {
		moved, err = p.run(op, func(from, to *engine.Slot) (bool, error) {
			source, sourceErr := engine.EditSet(from)
			target, targetErr := engine.EditSet(to)
			if err := cmp.Or(sourceErr, targetErr); err != nil && from.Exists() {
				return false, err
			}
			if from.Value() == to.Value() || !source.Contains(member) {
				return source.Contains(member), nil
			}
			at, timed := from.Value().MemberDeadline(member)
			removeMembers(source.Members, []string{member}, engine.ClassSet, "srem")
			from.DropIfEmpty()
			if addMembers(target, member); timed {
				target.ExpireMemberAt(member, at)
			}
			return true, nil
		})
		return err
	})
	return orZero(moved, err)
}
