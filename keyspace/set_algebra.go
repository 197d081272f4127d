package keyspace

import (
	"iter"
	"slices"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/set"
)

// SetUnion returns the members that are in any of the named sets. Redis: SUNION.
func (s *Scope) SetUnion(names ...string) ([]string, error) {
	// The lazy union costs a lookup in every other set for each member.
	return combineSets(s, names, func(sets ...*engine.Strings) iter.Seq[string] { return set.Union(sets...).All() })
}

// SetIntersection returns the members that are in all of the named sets, at a cost
// that follows the smallest. Redis: SINTER.
func (s *Scope) SetIntersection(names ...string) ([]string, error) {
	return combineSets(s, names, set.IntersectionSeq[string])
}

// SetDifference returns the members of the first set that are in none of the
// others. Redis: SDIFF.
func (s *Scope) SetDifference(names ...string) ([]string, error) {
	return combineSets(s, names, func(sets ...*engine.Strings) iter.Seq[string] { return set.Difference(sets...).All() })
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

func combineSets(s *Scope, names []string, combine func(...*engine.Strings) iter.Seq[string]) (members []string, err error) {
	err = readMany(s, names, engine.SetOf, func(sets []*engine.Strings) error {
		members = slices.Collect(combine(sets...))
		return nil
	})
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
