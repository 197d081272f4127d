package zset

import (
	"iter"

	"github.com/kermes/kermes/internal/ranktree"
)

// Top yields the best n members, the best first, in O(log Len + n). It yields
// nothing if n is zero or less.
func (s *Set[M, S]) Top(n int) iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.BestFirst, func() (lo, hi int) { return s.topRanks(n) })
}

// Around yields member with up to n neighbours on each side, the best first, in
// O(log Len + n). It yields nothing if member is absent or n is negative.
func (s *Set[M, S]) Around(member M, n int) iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.BestFirst, func() (lo, hi int) {
		rank, ok := s.Rank(member)
		if !ok || n < 0 {
			return 0, 0
		}
		return rank - min(n, rank), rank + 1 + min(n, s.Len()-1-rank)
	})
}

// KeepTop removes all but the best n members and returns how many it removed,
// in O(log Len) for each.
func (s *Set[M, S]) KeepTop(n int) (deleted int) {
	lo, hi := s.topRanks(n)
	if s.lowWins() {
		return s.deleteRanks(hi, s.Len())
	}
	return s.deleteRanks(0, lo)
}

// Place returns member's shared rank: one more than the number of members with
// a better score, so that places run 1, 2, 2, 4. It takes O(log n).
func (s *Set[M, S]) Place(member M) (place int, ok bool) {
	score, ok := s.Score(member)
	if !ok {
		return 0, false
	}
	lo, hi := s.tree().Beyond(score, !s.lowWins())
	return 1 + hi - lo, true
}

// DensePlace returns member's dense rank: one more than the number of different
// scores that are better, so that places run 1, 2, 2, 3. It takes O(log n) with
// [Options.DensePlaces], and otherwise that much for each better score.
func (s *Set[M, S]) DensePlace(member M) (place int, ok bool) {
	score, ok := s.Score(member)
	if !ok {
		return 0, false
	}
	return 1 + s.tree().CountDistinct(score, !s.lowWins()), true
}

func (s *Set[M, S]) lowWins() bool { return s.tree().Options().LowWins }

func (s *Set[M, S]) topRanks(n int) (lo, hi int) {
	size := s.Len()
	if n = min(max(n, 0), size); s.lowWins() {
		return 0, n
	}
	return size - n, size
}
