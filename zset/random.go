package zset

import (
	"iter"
	"math/rand/v2"

	"github.com/kermes/kermes/internal/pick"
)

// Random returns an entry chosen uniformly, in O(log n). A nil rng means the
// global source. Redis: ZRANDMEMBER.
func (s *Set[M, S]) Random(rng *rand.Rand) (entry Entry[M, S], ok bool) {
	if s.Len() == 0 {
		return entry, false
	}
	return s.At(pick.One(s.Len(), rng))
}

// Sample returns n different entries in random order, or all if there are fewer,
// in O(log Len) for each. Redis: ZRANDMEMBER with a positive count.
func (s *Set[M, S]) Sample(n int, rng *rand.Rand) []Entry[M, S] {
	ranks := pick.Distinct(n, s.Len(), rng)
	sample := make([]Entry[M, S], len(ranks))
	for i, rank := range ranks {
		sample[i], _ = s.At(rank)
	}
	return sample
}

// Choices yields n entries, each chosen afresh, so that they may repeat, in
// O(log Len) for each. Redis: ZRANDMEMBER with a negative count.
func (s *Set[M, S]) Choices(n int, rng *rand.Rand) iter.Seq2[M, S] {
	return func(yield func(M, S) bool) {
		guard := s.tree().Guard()
		for range n {
			e, ok := s.Random(rng)
			if !ok || !yield(e.Member, e.Score) {
				return
			}
			guard = s.tree().Recheck(guard, e.Member)
		}
	}
}
