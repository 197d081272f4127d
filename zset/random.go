package zset

import (
	"iter"
	"math/rand/v2"
)

// Random returns an entry chosen uniformly, in O(log n). A nil rng means the
// global source. It is ZRANDMEMBER.
func (s *Set[M, S]) Random(rng *rand.Rand) (entry Entry[M, S], ok bool) {
	if s.Len() == 0 {
		return entry, false
	}
	return s.At(intN(rng, s.Len()))
}

// Sample returns n different entries in random order, or all if there are
// fewer, in O(log Len) for each. It is ZRANDMEMBER with a positive count.
func (s *Set[M, S]) Sample(n int, rng *rand.Rand) []Entry[M, S] {
	if n = min(n, s.Len()); n <= 0 {
		return nil
	}
	// The first n steps of a shuffle of the ranks, storing only those that moved.
	sample, moved := make([]Entry[M, S], n), make(map[int]int, n)
	rankAt := func(i int) int {
		if rank, ok := moved[i]; ok {
			return rank
		}
		return i
	}
	for i := range sample {
		j := i + intN(rng, s.Len()-i)
		sample[i], _ = s.At(rankAt(j))
		moved[j] = rankAt(i)
	}
	return sample
}

// Choices yields n entries, each chosen afresh, so that they may repeat, in
// O(log Len) for each. It is ZRANDMEMBER with a negative count.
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

func intN(rng *rand.Rand, n int) int {
	if rng == nil {
		return rand.IntN(n)
	}
	return rng.IntN(n)
}
