package set

import (
	"iter"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/table"
)

// All yields every member. Redis: SMEMBERS.
func (s *Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for member := range s.table().All() {
			if !yield(member) {
				return
			}
		}
	}
}

// Backward is [Set.All] in reverse.
func (s *Set[T]) Backward() iter.Seq[T] {
	return func(yield func(T) bool) {
		for member := range s.table().Backward() {
			if !yield(member) {
				return
			}
		}
	}
}

// Match yields the members that match a Redis glob pattern, in O(n). A pattern has
// *, ?, [abc], [^a-c] and \ escapes. Redis: SSCAN with MATCH.
func Match[T ~string](s *Set[T], pattern string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for member := range s.All() {
			if glob.Match(pattern, string(member)) && !yield(member) {
				return
			}
		}
	}
}

// Scan visits count members (at least one) in O(count) and returns the cursor for
// the next call. Start at 0, and stop when it returns 0. As in Redis, the first
// call visits the whole of a set of up to 128 members. Redis: SSCAN.
//
// The set may change in any way between calls: a member that is present from
// the first call to the last is visited at least once. visit may delete the
// member that it is given.
func (s *Set[T]) Scan(cursor uint64, count int, visit func(T)) (next uint64) {
	return s.table().Scan(cursor, count, func(member T, _ table.Member) { visit(member) })
}
