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
		for member := range s.orEmpty().All() {
			union.Add(member)
		}
	}
	return union
}

// Intersection returns a new set of the members common to all the sets. It takes
// O(size of the smallest × number of sets). With no sets the result is empty.
// Redis: SINTER.
func Intersection[T comparable](sets ...*Set[T]) *Set[T] {
	common := make([]T, 0, table.Batch)
	intersect(sets, func(member T) bool { common = append(doubled(common), member); return true })
	return ofDistinct(common)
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
		rest := make([]T, 0, table.Batch)
		subtract(first, others, func(member T) bool { rest = append(doubled(rest), member); return true })
		return ofDistinct(rest)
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
	seen := changes(sets)
	others := append(append(make([]*Set[T], 0, 4), sets[:smallest]...), sets[smallest+1:]...)
	sift(sets[smallest], others, true, func(member T) bool {
		if !yield(member) {
			return false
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
		return true
	})
}

// subtract yields the members of s that none of the others has, and reports
// whether it got to the end.
func subtract[T comparable](s *Set[T], others []*Set[T], yield func(T) bool) bool {
	seen := changes(others)
	return s == nil || sift(s, others, false, func(member T) bool {
		if !yield(member) {
			return false
		}
		if changes(others) != seen {
			panic(table.ChangedInLoop)
		}
		return true
	})
}

// sift yields the members of s that the others all have or, unless shared, all lack.
// It reports whether it got to the end. It looks members up a batch at a time.
func sift[T comparable](s *Set[T], others []*Set[T], shared bool, yield func(T) bool) bool {
	var (
		members   [table.Batch]T
		positions [table.Batch]int
		found     [table.Batch]*table.Entry[T, table.Member]
	)
	t, width := s.table(), table.Batch
	for next := 0; next < t.Len(); {
		n := min(width, t.Len()-next)
		for i := range n {
			members[i], positions[i] = t.At(next+i).Key, next+i
		}
		next += n
		for _, other := range others {
			if n == 0 || other == nil {
				continue
			}
			other.table().LookupMany(members[:n], &found)
			kept := 0
			for i := range n {
				if members[kept], positions[kept] = members[i], positions[i]; (found[i] != nil) == shared {
					kept++
				}
			}
			n = kept
		}
		for i, before := 0, t.Changes(); i < n; i++ {
			if !yield(members[i]) {
				return false
			}
			if t.DeletedSince(before, positions[i]) {
				next, width = positions[i], 1 // the rest of the batch may have moved
				break
			}
		}
	}
	return true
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

// doubled returns members with room for one more. Past a few hundred, append itself
// would grow it by only a quarter.
func doubled[T any](members []T) []T {
	if len(members) == cap(members) {
		return slices.Grow(members, len(members))
	}
	return members
}

func ofDistinct[T comparable](members []T) *Set[T] {
	s := new(Set[T])
	s.table().Fill(members)
	return s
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
