package keyspace

import (
	"iter"
	"slices"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/set"
)

// SetUnion returns the members that are in any of the named sets. Redis: SUNION.
func (s *Scope) SetUnion(names ...string) ([]string, error) {
	return combineSets(s, names, unionOf)
}

func unionOf(sets []*engine.Strings) (members []string) {
	if len(sets) == 2 { // looking each member up in the one set before it is quicker than building a third
		members = appendMembers(make([]string, 0, sets[0].Len()+sets[1].Len()), sets[0])
		return slices.AppendSeq(members, set.DifferenceSeq(sets[1], sets[0]))
	}
	union := set.Union(sets...)
	return appendMembers(make([]string, 0, union.Len()), union)
}

// SetIntersection returns the members that are in all of the named sets, at a cost
// that follows the smallest. Redis: SINTER.
func (s *Scope) SetIntersection(names ...string) ([]string, error) {
	return combineSets(s, names, func(sets []*engine.Strings) []string { return collectFew(set.IntersectionSeq(sets...)) })
}

// SetDifference returns the members of the first set that are in none of the
// others. Redis: SDIFF.
func (s *Scope) SetDifference(names ...string) ([]string, error) {
	return combineSets(s, names, func(sets []*engine.Strings) []string {
		if len(sets) == 2 && sets[0].Len() <= 2*sets[1].Len() { // as Difference would, without building a set
			return collectFew(set.DifferenceSeq(sets...))
		}
		rest := set.Difference(sets...)
		return appendMembers(make([]string, 0, rest.Len()), rest)
	})
}

// collectFew is slices.Collect, with one allocation for a few members.
func collectFew(seq iter.Seq[string]) (members []string) {
	for member := range seq {
		if len(members) == cap(members) {
			members = append(make([]string, 0, max(8, 2*len(members))), members...)
		}
		members = append(members, member)
	}
	return members
}

// SetIntersectionLen returns the size of the intersection. A positive limit stops
// the count there. Redis: SINTERCARD.
func (s *Scope) SetIntersectionLen(limit int, names ...string) (n int, err error) {
	err = readMany(s, names, engine.SetOf, func(sets []*engine.Strings) error {
		n = set.IntersectionLen(limit, sets...)
		return nil
	})
	return n, err
}

func combineSets(s *Scope, names []string, combine func([]*engine.Strings) []string) (members []string, err error) {
	err = readMany(s, names, engine.SetOf, func(sets []*engine.Strings) error {
		members = combine(sets)
		return nil
	})
	if len(members) == 0 {
		return nil, err
	}
	return inRedisOrder(members), err
}

// readMany calls fn with what as makes of each named key's value.
func readMany[T any](s *Scope, names []string, as func(*engine.Value) (T, error), fn func([]T) error) error {
	return s.core().Run(engine.Reading, names, func(op *engine.Op) error {
		found, err := lookUp(op, names, as)
		if err != nil {
			return err
		}
		return fn(found)
	})
}

// StoreUnion replaces the key, whatever it holds, by the union of the named sets,
// and returns its size. The key may be one of them. Redis: SUNIONSTORE.
func (s Set) StoreUnion(names ...string) (int, error) {
	return storeSet(&s, names, "sunionstore", set.Union[string])
}

// StoreIntersection is StoreUnion for the intersection. Redis: SINTERSTORE.
func (s Set) StoreIntersection(names ...string) (int, error) {
	return storeSet(&s, names, "sinterstore", set.Intersection[string])
}

// StoreDifference is StoreUnion for the difference. Redis: SDIFFSTORE.
func (s Set) StoreDifference(names ...string) (int, error) {
	return storeSet(&s, names, "sdiffstore", set.Difference[string])
}

func storeSet(s *Set, names []string, event string, combine func(...*engine.Strings) *engine.Strings) (size int, err error) {
	err = s.writeWith(names, func(slot *engine.Slot) error {
		sets, err := lookUp(slot.Op(), names, engine.SetOf)
		if err == nil {
			result := combine(sets...)
			size = result.Len()
			s.replace(slot, size, engine.ClassSet, event, func() { engine.StoreSet(slot, result) })
		}
		return err
	})
	return orZero(size, err)
}
