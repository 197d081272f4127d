package set

import (
	"iter"
	"slices"

	"github.com/kermes/kermes/internal/table"
)

// Union returns a new set of the members of any of the sets. It clones the first
// and takes O(total size) of the rest. Here and in the rest of the algebra, a nil
// set is empty. Redis: SUNION.
func Union[T comparable](sets ...*Set[T]) *Set[T] {
	if len(sets) == 0 {
		return new(Set[T])
	}
	union := sets[0].orEmpty().Clone()
	for _, s := range sets[1:] {
		union.AddAll(s.orEmpty().All())
	}
	return union
}

// Intersection returns a new set of the members common to all the sets. It takes
// O(size of the smallest × number of sets). With no sets the result is empty.
// Redis: SINTER.
func Intersection[T comparable](sets ...*Set[T]) *Set[T] {
	common := new(Set[T])
	intersect(sets, common.addNew)
	return common
}

// IntersectionLen returns the size of the [Intersection] without building it. If
// limit is positive, it stops counting there. Redis: SINTERCARD.
func IntersectionLen[T comparable](limit int, sets ...*Set[T]) (n int) {
	intersect(sets, func(T) bool {
		n++
		return n != limit
	})
	return n
}

// Difference returns a new set of the members of the first set that are in none of
// the others. It takes O(size of the first × number of sets) or
// O(total size of the others), whichever is less. Redis: SDIFF.
func Difference[T comparable](sets ...*Set[T]) *Set[T] {
	if len(sets) == 0 {
		return new(Set[T])
	}
	first, others := sets[0], sets[1:]
	var lookups, deletions int64
	for _, other := range others {
		lookups += int64(first.size())
		deletions += int64(other.size())
	}
	if lookups <= 2*deletions {
		rest := new(Set[T])
		subtract(first, others, rest.addNew)
		return rest
	}
	rest := first.Clone()
	for _, other := range others {
		for member := range other.orEmpty().All() {
			rest.Delete(member)
		}
	}
	return rest
}

// UnionSeq yields each member of the [Union] once, without building it, in
// O(total size × number of sets). A member comes in the turn of the last set
// that has it.
//
// The body of the loop may delete the current member from any of the sets. Any
// other change that could affect the rest of the loop panics. The same holds
// for [IntersectionSeq] and [DifferenceSeq].
func UnionSeq[T comparable](sets ...*Set[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i, s := range sets {
			if !subtract(s, sets[i+1:], yield) {
				return
			}
		}
	}
}

// IntersectionSeq yields the members of the [Intersection] without building it.
func IntersectionSeq[T comparable](sets ...*Set[T]) iter.Seq[T] {
	return func(yield func(T) bool) { intersect(sets, yield) }
}

// DifferenceSeq yields the members of the [Difference] without building it, in
// O(size of the first × number of sets).
func DifferenceSeq[T comparable](sets ...*Set[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		if len(sets) > 0 {
			subtract(sets[0], sets[1:], yield)
		}
	}
}

// SubsetOf reports whether other has every member of s, in O(size of s).
func (s *Set[T]) SubsetOf(other *Set[T]) bool {
	return s.size() <= other.size() && subtract(s, []*Set[T]{other}, func(T) bool { return false })
}

// Equal reports whether the two sets have the same members, in O(size of s).
func (s *Set[T]) Equal(other *Set[T]) bool { return s.size() == other.size() && s.SubsetOf(other) }

// intersect yields the members of the smallest set that all the others have.
func intersect[T comparable](sets []*Set[T], yield func(T) bool) {
	smallest := 0
	for i, s := range sets {
		if s.size() < sets[smallest].size() {
			smallest = i
		}
	}
	if len(sets) == 0 || sets[smallest].size() == 0 {
		return
	}
	before, after := sets[:smallest], sets[smallest+1:]
	seen := changes(sets)
	for member := range sets[smallest].All() {
		if !allHave(before, member) || !allHave(after, member) {
			continue
		}
		if !yield(member) {
			return
		}
		if now := changes(sets); now != seen {
			// Each change must be the deletion of member from one of the sets.
			for _, s := range sets {
				if !s.Contains(member) {
					seen++
				}
			}
			if now != seen {
				panic(table.ChangedInLoop)
			}
		}
	}
}

// subtract yields the members of s that none of the others has, and reports
// whether it got to the end.
func subtract[T comparable](s *Set[T], others []*Set[T], yield func(T) bool) bool {
	if s == nil {
		return true
	}
	seen := changes(others)
	for member := range s.All() {
		if slices.ContainsFunc(others, func(other *Set[T]) bool { return other != nil && other.Contains(member) }) {
			continue
		}
		if !yield(member) {
			return false
		}
		if changes(others) != seen {
			panic(table.ChangedInLoop)
		}
	}
	return true
}

func allHave[T comparable](sets []*Set[T], member T) bool {
	return !slices.ContainsFunc(sets, func(s *Set[T]) bool { return !s.Contains(member) })
}

// changes returns a count that every addition to or deletion from the sets
// raises by one.
func changes[T comparable](sets []*Set[T]) (total uint32) {
	for _, s := range sets {
		if s != nil {
			total += s.table().Changes()
		}
	}
	return total
}

// addNew adds a member that s is known to lack. It has the shape of a yield.
func (s *Set[T]) addNew(member T) bool {
	s.table().Reserve(fewMembers / 2)
	s.table().Append(member, table.Member{})
	return true
}

// size is Len for a set that may be nil.
func (s *Set[T]) size() int {
	if s == nil {
		return 0
	}
	return s.Len()
}

func (s *Set[T]) orEmpty() *Set[T] {
	if s == nil {
		return new(Set[T])
	}
	return s
}
