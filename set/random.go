package set

import (
	"iter"
	"math/rand/v2"

	"github.com/kermes/kermes/internal/pick"
)

// Random returns a uniformly random member in O(1). A nil rng stands for the
// global generator, here and in the other methods that take one.
// Redis: SRANDMEMBER.
func (s *Set[T]) Random(rng *rand.Rand) (member T, ok bool) {
	if s.Len() == 0 {
		return member, false
	}
	return s.table().At(pick.One(s.Len(), rng)).Key, true
}

// Sample returns n different members, or all if there are no more, uniformly and
// in random order. It takes O(n). Redis: SRANDMEMBER with a positive count.
func (s *Set[T]) Sample(n int, rng *rand.Rand) []T {
	positions := pick.Distinct(n, s.Len(), rng)
	sample := make([]T, len(positions))
	for i, pos := range positions {
		sample[i] = s.table().At(pos).Key
	}
	return sample
}

// Choices yields n uniformly random members, which may repeat, each in O(1). An
// empty set yields none. Redis: SRANDMEMBER with a negative count.
func (s *Set[T]) Choices(n int, rng *rand.Rand) iter.Seq[T] {
	return func(yield func(T) bool) {
		for member := range s.table().Choices(n, rng) {
			if !yield(member) {
				return
			}
		}
	}
}

// Pop removes and returns a uniformly random member. It costs what [Set.Delete]
// does. Redis: SPOP.
func (s *Set[T]) Pop(rng *rand.Rand) (member T, ok bool) {
	if s.Len() == 0 {
		return member, false
	}
	pos := pick.One(s.Len(), rng)
	member = s.table().At(pos).Key
	s.table().DeleteAt(pos)
	return member, true
}

// PopN pops n members, or all if there are no more. Redis: SPOP with a count.
func (s *Set[T]) PopN(n int, rng *rand.Rand) []T {
	popped := make([]T, max(min(n, s.Len()), 0))
	for i := range popped {
		popped[i], _ = s.Pop(rng)
	}
	return popped
}
