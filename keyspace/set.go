package keyspace

import (
	"cmp"
	"iter"
	"slices"
	"strings"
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
		engine.ContainsMany(members, candidates, found)
	})
	return found, err
}

// All returns the members. As in Redis, those of a small set come in ascending
// order if they are all integers, and otherwise as they were added. Redis: SMEMBERS.
func (s Set) All() (all []string, err error) {
	err = readSet(&s, func(members *engine.Strings) { all = appendMembers(make([]string, 0, members.Len()), members) })
	return inRedisOrder(all), err
}

func appendMembers(all []string, members *engine.Strings) []string {
	for member := range members.All() {
		all = append(all, member)
	}
	return all
}

// maxSortedIntegers is Redis's default for set-max-intset-entries.
const maxSortedIntegers = 512

// inRedisOrder sorts a few members if they are all integers.
func inRedisOrder(members []string) []string {
	notInteger := func(member string) bool { _, ok := number.ParseInt(member); return !ok }
	if len(members) < 2 || len(members) > maxSortedIntegers || notInteger(members[0]) ||
		slices.IsSortedFunc(members, compareIntegers) || slices.ContainsFunc(members, notInteger) {
		return members
	}
	slices.SortFunc(members, compareIntegers)
	return members
}

// compareIntegers compares integers in canonical form, where more digits mean a
// greater magnitude.
func compareIntegers(a, b string) int {
	switch aNegative, bNegative := strings.HasPrefix(a, "-"), strings.HasPrefix(b, "-"); {
	case aNegative && bNegative:
		a, b = b, a
	case aNegative:
		return -1
	case bNegative:
		return 1
	}
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// Match returns the members that match a glob pattern, in O(n).
func (s Set) Match(pattern string) (found []string, err error) {
	err = readSet(&s, func(members *engine.Strings) { found = slices.Collect(set.Match(members, pattern)) })
	return inRedisOrder(found), err
}

// Scan is [Scope.Scan] for members. Redis: SSCAN.
func (s Set) Scan(cursor uint64, options ScanOptions) (page []string, next uint64, err error) {
	err = readSet(&s, func(members *engine.Strings) {
		page = newPage[string](&options, members.Len())
		next = members.Scan(cursor, options.count(), func(member string) { page = append(page, member) })
		if members.Len() <= maxSortedIntegers {
			page = inRedisOrder(page)
		}
	})
	return matching(&options, page, func(member string) string { return member }), next, err
}

// Random returns a member chosen uniformly. Redis: SRANDMEMBER.
func (s Set) Random() (member string, ok bool, err error) {
	err = pick(&s.Key, engine.SetOf, func(members *engine.Strings, rng *random) { member, ok = members.Random(rng) })
	return member, ok, err
}

// Sample returns n different members, or all if there are fewer. Redis: SRANDMEMBER
// with a positive count.
func (s Set) Sample(n int) (sample []string, err error) {
	err = pick(&s.Key, engine.SetOf, func(members *engine.Strings, rng *random) { sample = members.Sample(n, rng) })
	return sample, err
}

// Choices returns n members, up to [MaxChoices], which may repeat. Redis:
// SRANDMEMBER with a negative count.
func (s Set) Choices(n int) ([]string, error) {
	return choices(&s.Key, engine.SetOf, n, (*engine.Strings).Random)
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
func (s Set) Pop() (member string, ok bool, err error) {
	err = editSet(&s, func(e engine.Set) {
		if member, ok = e.Data().Random(e.Op().Rand()); ok {
			removeMembers(e.Members, []string{member}, engine.ClassSet, "spop")
		}
	})
	if err != nil {
		return "", false, err
	}
	return member, ok, nil
}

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
	return pair{&s.Key, &to.Key}.write(func(from, to *engine.Slot) (bool, error) {
		source, sourceErr := engine.EditSet(from)
		target, targetErr := engine.EditSet(to)
		if err := cmp.Or(sourceErr, targetErr); err != nil && from.Exists() {
			return false, err
		}
		if from.Value() == to.Value() {
			return source.Contains(member), nil
		}
		return moveMember(source, target, member), nil
	})
}

func moveMember(source, target engine.Set, member string) (moved bool) {
	at, timed := source.Value().MemberDeadline(member)
	stored, moved := source.Take(member)
	if !moved {
		return false
	}
	source.Notify(engine.ClassSet, "srem")
	source.DropIfEmpty()
	if target.Adopt(stored) {
		target.Notify(engine.ClassSet, "sadd")
	}
	if timed {
		target.ExpireMemberAt(member, at)
	} else {
		target.PersistMember(member)
	}
	return true
}
