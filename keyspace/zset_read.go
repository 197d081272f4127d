package keyspace

import (
	"iter"

	"github.com/kermes/kermes/internal/span"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/zset"
)

func readZSet(z *ZSet, fn func(*engine.Scores)) error {
	return z.scope.Read(z.name, func(v *engine.Value) error {
		scores, err := engine.ZSetOf(v)
		if err == nil {
			fn(scores)
		}
		return err
	})
}

// Len returns the number of members. Redis: ZCARD.
func (z ZSet) Len() (n int, err error) {
	err = readZSet(&z, func(s *engine.Scores) { n = s.Len() })
	return n, err
}

// Score returns member's score. Redis: ZSCORE.
func (z ZSet) Score(member string) (score float64, ok bool, err error) {
	err = readZSet(&z, func(s *engine.Scores) { score, ok = s.Score(member) })
	return score, ok, err
}

// ScoreMany returns the score of each member. Redis: ZMSCORE.
func (z ZSet) ScoreMany(members ...string) (scores []Maybe[float64], err error) {
	err = readZSet(&z, func(s *engine.Scores) {
		scores = make([]Maybe[float64], len(members))
		engine.ScoreMany(s, members, func(i int, score float64) { scores[i] = maybe(score, true) })
	})
	return scores, err
}

// Contains reports whether member is in the set.
func (z ZSet) Contains(member string) (ok bool, err error) {
	_, ok, err = z.Score(member)
	return ok, err
}

// Rank returns how many members come before member. Redis: ZRANK.
func (z ZSet) Rank(member string) (rank int, ok bool, err error) {
	err = readZSet(&z, func(s *engine.Scores) { rank, ok = s.Rank(member) })
	return rank, ok, err
}

// RevRank returns how many members come after member. Redis: ZREVRANK.
func (z ZSet) RevRank(member string) (rank int, ok bool, err error) {
	err = readZSet(&z, func(s *engine.Scores) { rank, ok = s.RevRank(member) })
	return rank, ok, err
}

// Standing is where a member stands.
type Standing struct {
	Score         float64
	Rank, RevRank int
}

// Standing returns member's score and both of its ranks, at one instant. Redis:
// ZRANK and ZREVRANK with WITHSCORE.
func (z ZSet) Standing(member string) (standing Standing, ok bool, err error) {
	err = readZSet(&z, func(s *engine.Scores) {
		if standing.Rank, ok = s.Rank(member); ok {
			standing.Score, _ = s.Score(member)
			standing.RevRank = s.Len() - 1 - standing.Rank
		}
	})
	return standing, ok, err
}

// Place returns member's shared rank, from the best: places run 1, 2, 2, 4.
func (z ZSet) Place(member string) (place int, ok bool, err error) {
	err = readZSet(&z, func(s *engine.Scores) { place, ok = s.Place(member) })
	return place, ok, err
}

// DensePlace returns member's dense rank, from the best: places run 1, 2, 2, 3.
// Without [ZSet.DensePlaces] it takes O(log n) for each better score.
func (z ZSet) DensePlace(member string) (place int, ok bool, err error) {
	err = readZSet(&z, func(s *engine.Scores) { place, ok = s.DensePlace(member) })
	return place, ok, err
}

// At returns the entry at a rank, which counts from the end if negative.
func (z ZSet) At(rank int) (entry Scored, ok bool, err error) {
	err = readZSet(&z, func(s *engine.Scores) { entry, ok = s.At(rank) })
	return entry, ok, err
}

// CountByScore returns how many scores are in an interval. Redis: ZCOUNT.
func (z ZSet) CountByScore(scores zset.Interval[float64]) (n int, err error) {
	err = readZSet(&z, func(s *engine.Scores) { n = s.CountByScore(scores) })
	return n, err
}

// CountByMember returns how many members are in an interval. Redis: ZLEXCOUNT.
func (z ZSet) CountByMember(members zset.Interval[string]) (n int, err error) {
	err = readZSet(&z, func(s *engine.Scores) { n = s.CountByMember(members) })
	return n, err
}

// Selection is a range of a sorted set, and the direction in which to read it. The
// zero value selects nothing.
type Selection struct {
	by          selectBy
	reversed    bool
	start, stop int
	scores      zset.Interval[float64]
	members     zset.Interval[string]
}

type selectBy uint8

const (
	byRank selectBy = iota + 1
	byScore
	byMember
)

// ByRank selects the ranks from start to stop.
func ByRank(start, stop int) Selection { return Selection{by: byRank, start: start, stop: stop} }

// ByScore selects the members whose scores are in an interval.
func ByScore(scores zset.Interval[float64]) Selection { return Selection{by: byScore, scores: scores} }

// ByMember selects the members in an interval, where all scores are equal.
func ByMember(members zset.Interval[string]) Selection {
	return Selection{by: byMember, members: members}
}

// Rev reads from the highest down. Ranks and limits then count from there.
func (sel Selection) Rev() Selection {
	sel.reversed = true
	return sel
}

func selected(sel *Selection, s *engine.Scores) []Scored {
	switch {
	case sel.by == byRank:
		return ranked(s, sel.start, sel.stop, sel.reversed)
	case sel.by == byScore && sel.reversed:
		return gather(s.RevRangeByScore(sel.scores), s.CountByScore(sel.scores))
	case sel.by == byScore:
		start, stop := s.RanksByScore(sel.scores)
		return ranked(s, start, stop, false)
	case sel.by == byMember && sel.reversed:
		return gather(s.RevRangeByMember(sel.members), s.CountByMember(sel.members))
	case sel.by == byMember:
		start, stop := s.RanksByMember(sel.members)
		return ranked(s, start, stop, false)
	}
	return nil
}

func ranked(s *engine.Scores, start, stop int, reversed bool) []Scored {
	lo, hi := span.Resolve(start, stop, s.Len())
	if reversed {
		return gather(s.RevRange(start, stop), hi-lo)
	}
	return gather(s.Range(start, stop), hi-lo)
}

func gather(seq iter.Seq2[string, float64], size int) []Scored {
	entries := make([]Scored, 0, size)
	for member, score := range seq {
		entries = append(entries, scoredOf(member, score))
	}
	return entries
}

// RangeWith returns the entries of a selection. Redis: ZRANGE.
func (z ZSet) RangeWith(selection Selection) (entries []Scored, err error) {
	err = readZSet(&z, func(s *engine.Scores) { entries = selected(&selection, s) })
	return entries, err
}

// All returns every entry, in ascending order.
func (z ZSet) All() ([]Scored, error) { return z.Range(0, -1) }

// Range returns the ranks from start to stop. Redis: ZRANGE.
func (z ZSet) Range(start, stop int) (entries []Scored, err error) {
	err = readZSet(&z, func(s *engine.Scores) { entries = ranked(s, start, stop, false) })
	return entries, err
}

// RevRange is Range from the highest score down. Redis: ZREVRANGE.
func (z ZSet) RevRange(start, stop int) (entries []Scored, err error) {
	err = readZSet(&z, func(s *engine.Scores) { entries = ranked(s, start, stop, true) })
	return entries, err
}

// RangeByScore returns the entries with scores in an interval. Redis: ZRANGEBYSCORE.
func (z ZSet) RangeByScore(scores zset.Interval[float64]) ([]Scored, error) {
	return z.RangeWith(ByScore(scores))
}

// RevRangeByScore is RangeByScore from the highest down. Redis: ZREVRANGEBYSCORE.
func (z ZSet) RevRangeByScore(scores zset.Interval[float64]) ([]Scored, error) {
	return z.RangeWith(ByScore(scores).Rev())
}

// RangeByMember returns the members in an interval, where all scores are equal.
// Redis: ZRANGEBYLEX.
func (z ZSet) RangeByMember(members zset.Interval[string]) ([]Scored, error) {
	return z.RangeWith(ByMember(members))
}

// RevRangeByMember is RangeByMember from the highest down. Redis: ZREVRANGEBYLEX.
func (z ZSet) RevRangeByMember(members zset.Interval[string]) ([]Scored, error) {
	return z.RangeWith(ByMember(members).Rev())
}

// Top returns the best n entries, the best first.
func (z ZSet) Top(n int) (entries []Scored, err error) {
	err = readZSet(&z, func(s *engine.Scores) { entries = gather(s.Top(n), min(max(n, 0), s.Len())) })
	return entries, err
}

// Around returns member with up to n neighbours on each side, the best first.
func (z ZSet) Around(member string, n int) (entries []Scored, err error) {
	err = readZSet(&z, func(s *engine.Scores) { entries = gather(s.Around(member, n), 2*min(max(n, 0), s.Len()/2)+1) })
	return entries, err
}

// Match returns the entries whose members match a glob pattern, ascending, in O(n).
func (z ZSet) Match(pattern string) (entries []Scored, err error) {
	err = readZSet(&z, func(s *engine.Scores) { entries = gather(zset.Match(s, pattern), 0) })
	return entries, err
}

// Scan is [Scope.Scan] for members. Redis: ZSCAN.
func (z ZSet) Scan(cursor uint64, options ScanOptions) (page []Scored, next uint64, err error) {
	err = readZSet(&z, func(s *engine.Scores) {
		page = newPage[Scored](&options, s.Len())
		next = s.Scan(cursor, options.count(), func(member string, score float64) { page = append(page, scoredOf(member, score)) })
	})
	return matching(&options, page, func(e Scored) string { return e.Member }), next, err
}

// Random returns an entry chosen uniformly. Redis: ZRANDMEMBER.
func (z ZSet) Random() (entry Scored, ok bool, err error) {
	err = pick(&z.Key, engine.ZSetOf, func(s *engine.Scores, rng *random) { entry, ok = s.Random(rng) })
	return entry, ok, err
}

// Sample returns n different entries, or all if there are fewer. Redis: ZRANDMEMBER
// with a positive count.
func (z ZSet) Sample(n int) (sample []Scored, err error) {
	err = pick(&z.Key, engine.ZSetOf, func(s *engine.Scores, rng *random) { sample = s.Sample(n, rng) })
	return sample, err
}

// Choices returns n entries, up to [MaxChoices], which may repeat. Redis:
// ZRANDMEMBER with a negative count.
func (z ZSet) Choices(n int) ([]Scored, error) {
	return choices(&z.Key, engine.ZSetOf, n, (*engine.Scores).Random)
}
