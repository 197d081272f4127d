package set

import (
	"iter"
	"slices"

	"github.com/kermes/kermes/internal/table"
)

// Set is a set of members. The zero value is an empty set, ready to use. A Set
// must not be copied by value: use [Set.Clone].
//
// It has the methods String and MarshalJSON, so fmt and encoding/json show it
// as they do a slice of its members, even as a field held by value.
type Set[T comparable] table.Table[T, table.Member]

func (s *Set[T]) table() *table.Table[T, table.Member] { return (*table.Table[T, table.Member])(s) }

// An instance here makes the compiler export the bodies of the internal helpers,
// so that they inline in the packages that instantiate Set.
var _ Set[string]

// fewMembers is the most that a new set makes room for before it knows its size.
const fewMembers = 8

// Of returns a set of the given members.
func Of[T comparable](members ...T) *Set[T] {
	s := new(Set[T])
	s.table().Reserve(min(len(members), fewMembers))
	s.AddAll(slices.Values(members))
	return s
}

// Collect returns a set of the values in seq.
func Collect[T comparable](seq iter.Seq[T]) *Set[T] {
	s := new(Set[T])
	s.AddAll(seq)
	return s
}

// Len returns the number of members in O(1). Redis: SCARD.
func (s *Set[T]) Len() int { return s.table().Len() }

// Contains reports whether member is in the set in O(1). Redis: SISMEMBER.
func (s *Set[T]) Contains(member T) bool {
	t := s.table()
	entry, _ := t.LookupHashed(t.Hash(member), member)
	return entry != nil
}

// Add adds member in O(1) and reports whether it is new. Redis: SADD.
func (s *Set[T]) Add(member T) (added bool) {
	_, added = s.table().Put(member)
	return added
}

// AddAll adds each value in seq, and returns how many were new.
func (s *Set[T]) AddAll(seq iter.Seq[T]) (added int) {
	if seq == nil {
		return 0
	}
	for member := range seq {
		if s.Add(member) {
			added++
		}
	}
	return added
}

// Delete removes member and reports whether it was present. It takes O(1), except
// that a set of up to 128 members moves the later ones down to keep their order.
// Redis: SREM.
func (s *Set[T]) Delete(member T) bool {
	_, _, ok := s.table().Delete(member)
	return ok
}

// Move takes member out of s, adds it to another set, and reports whether it was
// in s, in O(1). A move to s itself changes nothing. A move to nil changes nothing
// and reports false. Redis: SMOVE.
func (s *Set[T]) Move(member T, to *Set[T]) bool {
	if to == s {
		return s.Contains(member)
	}
	if to == nil || !s.Delete(member) {
		return false
	}
	to.Add(member)
	return true
}

// DeleteFunc removes the members for which del returns true, in O(n), and
// returns how many there were.
func (s *Set[T]) DeleteFunc(del func(T) bool) int {
	return s.table().DeleteFunc(func(member T, _ table.Member) bool { return del(member) })
}

// Clear removes every member and lets go of the memory, in O(1).
func (s *Set[T]) Clear() { s.table().Clear() }

// Clone returns a copy in O(1). Above a thousand or so members, the two sets
// share memory until they write, and then copy a few kilobytes at a time.
func (s *Set[T]) Clone() *Set[T] { return (*Set[T])(s.table().Clone()) }

// Footprint returns the heap bytes of the set in O(1), not counting what its
// members point to.
func (s *Set[T]) Footprint() int { return s.table().Footprint() }
