package zset

import (
	"iter"

	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/internal/span"
)

// Every kind of range resolves to the ranks [lo, hi), and is walked, counted or
// deleted from there.

// All yields every member and its score in ascending order.
func (s *Set[M, S]) All() iter.Seq2[M, S] { return s.tree().All() }

// Backward yields every member and its score in descending order.
func (s *Set[M, S]) Backward() iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.Backward, func() (lo, hi int) { return 0, s.Len() })
}

// Range yields the ranks from start to stop, in O(log n + k) for k members.
// Redis: ZRANGE.
func (s *Set[M, S]) Range(start, stop int) iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.Forward, func() (lo, hi int) { return span.Resolve(start, stop, s.Len()) })
}

// RevRange is [Set.Range] from the highest score down. Redis: ZRANGE with REV.
func (s *Set[M, S]) RevRange(start, stop int) iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.Backward, func() (lo, hi int) {
		lo, hi = span.Resolve(start, stop, s.Len())
		return s.Len() - hi, s.Len() - lo
	})
}

// DeleteRange removes the ranks from start to stop and returns how many, in
// O(log n) for each. Redis: ZREMRANGEBYRANK.
func (s *Set[M, S]) DeleteRange(start, stop int) (deleted int) {
	return s.deleteRanks(span.Resolve(start, stop, s.Len()))
}

// RangeByScore yields the members whose scores are in an interval, in O(log n + k)
// for k members. Redis: ZRANGE with BYSCORE.
func (s *Set[M, S]) RangeByScore(scores Interval[S]) iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.Forward, func() (lo, hi int) { return s.scoreRanks(scores, false) })
}

// RevRangeByScore is [Set.RangeByScore] from the highest score down. Redis: ZRANGE
// with BYSCORE and REV.
func (s *Set[M, S]) RevRangeByScore(scores Interval[S]) iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.Backward, func() (lo, hi int) { return s.scoreRanks(scores, true) })
}

// CountByScore returns how many scores are in an interval, in O(log n).
// Redis: ZCOUNT.
func (s *Set[M, S]) CountByScore(scores Interval[S]) int {
	lo, hi := s.scoreRanks(scores, false)
	return hi - lo
}

// RanksByScore returns the first and last rank whose score is in an interval,
// as [Set.Range] and [Set.DeleteRange] take them, in O(log n). If there is
// none, it returns 1 and 0, so the count is always stop-start+1.
func (s *Set[M, S]) RanksByScore(scores Interval[S]) (start, stop int) {
	return inclusiveRanks(s.scoreRanks(scores, false))
}

// DeleteByScore removes the members whose scores are in an interval and returns
// how many, in O(log n) for each. Redis: ZREMRANGEBYSCORE.
func (s *Set[M, S]) DeleteByScore(scores Interval[S]) (deleted int) {
	return s.deleteRanks(s.scoreRanks(scores, false))
}

// RangeByMember yields the members in an interval, in O(log n + k) for k members.
// Redis: ZRANGE with BYLEX.
//
// As in Redis, ranges of members are for a set that is sorted by member: one
// whose scores are all equal, with ties [ByMember]. In another they select an
// unspecified run of ranks.
func (s *Set[M, S]) RangeByMember(members Interval[M]) iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.Forward, func() (lo, hi int) { return s.memberRanks(members, false) })
}

// RevRangeByMember is [Set.RangeByMember] from the highest member down.
// Redis: ZRANGE with BYLEX and REV.
func (s *Set[M, S]) RevRangeByMember(members Interval[M]) iter.Seq2[M, S] {
	return s.tree().Walk(ranktree.Backward, func() (lo, hi int) { return s.memberRanks(members, true) })
}

// CountByMember returns how many members [Set.RangeByMember] yields, in O(log n).
// Redis: ZLEXCOUNT.
func (s *Set[M, S]) CountByMember(members Interval[M]) int {
	lo, hi := s.memberRanks(members, false)
	return hi - lo
}

// RanksByMember is [Set.RanksByScore] for what [Set.RangeByMember] yields.
func (s *Set[M, S]) RanksByMember(members Interval[M]) (start, stop int) {
	return inclusiveRanks(s.memberRanks(members, false))
}

// DeleteByMember removes what [Set.RangeByMember] yields and returns how many, in
// O(log n) for each. Redis: ZREMRANGEBYLEX.
func (s *Set[M, S]) DeleteByMember(members Interval[M]) (deleted int) {
	return s.deleteRanks(s.memberRanks(members, false))
}

func (s *Set[M, S]) scoreRanks(scores Interval[S], reverse bool) (lo, hi int) {
	return scores.ranks(s.Len(), reverse, s.tree().CountScores)
}

func (s *Set[M, S]) memberRanks(members Interval[M], reverse bool) (lo, hi int) {
	return members.ranks(s.Len(), reverse, s.tree().CountMembers)
}

func (s *Set[M, S]) deleteRanks(lo, hi int) int {
	s.tree().DeleteRanks(lo, hi)
	return hi - lo
}

func inclusiveRanks(lo, hi int) (start, stop int) {
	if lo == hi {
		return 1, 0
	}
	return lo, hi - 1
}
