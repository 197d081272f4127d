// Package zsettest compares package zset with a real Redis, on seeded commands.
//
//nolint:errcheck // these scores are valid, and the results are checked
package zsettest

import (
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/set"
	"github.com/kermes/kermes/zset"
)

type board = zset.Set[string, float64]

// session sends each command to Redis, and compares the reply with ours.
type session struct {
	*testing.T
	*rand.Rand
	client  *redis.Client
	members int // how many different ones there are
}

func start(t *testing.T, run func(session)) {
	client := redis.NewClient(&redis.Options{Addr: redisproc.StartForTest(t, redisproc.Redis()).Addr, Protocol: 3})
	defer client.Close()
	for _, members := range []int{6, 60, 900} { // both have a small form and a large one
		require.NoError(t, client.FlushAll(t.Context()).Err())
		run(session{t, rand.New(rand.NewPCG(1, uint64(members))), client, members})
	}
}

// expect checks a reply. want is nil for a null, and an error for any error.
func (s session) expect(want any, command ...any) {
	got, err := s.client.Do(s.Context(), command...).Result()
	if _, ok := want.(error); ok {
		require.ErrorContains(s, err, "ERR", "%v", command)
		return
	}
	if !errors.Is(err, redis.Nil) {
		require.NoError(s, err, "%v", command)
	}
	if n, ok := want.(int); ok {
		want = int64(n)
	}
	require.Equal(s, got, want, "%v", command)
}

func pairs(seq iter.Seq2[string, float64]) []any {
	all := []any{}
	for member, score := range seq {
		all = append(all, []any{member, score})
	}
	return all
}

func names(seq iter.Seq2[string, float64]) []any {
	all := []any{}
	for member := range seq {
		all = append(all, member)
	}
	return all
}

func orNull[T any](v T, ok bool) any {
	if !ok {
		return nil
	}
	return v
}

func (s session) member() string { return "member" + strconv.Itoa(s.IntN(s.members)) }

func (s session) score() float64 {
	if s.IntN(6) == 0 {
		return []float64{math.Inf(1), math.Inf(-1), 0, 1e308}[s.IntN(4)]
	}
	return float64(s.IntN(60)-30) / 10
}

func text(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }

func (s session) scoreBound(missing string) (zset.Bound[float64], string) {
	score, kind := s.score(), s.IntN(3)
	return []zset.Bound[float64]{{}, zset.Inclusive(score), zset.Exclusive(score)}[kind], []string{missing, text(score), "(" + text(score)}[kind]
}

func (s session) memberBound(missing string) (zset.Bound[string], string) {
	member, kind := s.member(), s.IntN(3)
	return []zset.Bound[string]{{}, zset.Inclusive(member), zset.Exclusive(member)}[kind], []string{missing, "[" + member, "(" + member}[kind]
}

func (s session) add(b *board) {
	member, score, command := s.member(), s.score(), []any{"ZADD", "k"}
	var condition zset.Condition
	for i, flag := range []zset.Condition{zset.IfAbsent, zset.IfPresent, zset.IfGreater, zset.IfLess} {
		if s.IntN(5) == 0 {
			condition, command = condition|flag, append(command, []string{"NX", "XX", "GT", "LT"}[i])
		}
	}
	var want any
	var err error
	if s.IntN(2) == 0 {
		total, outcome, failure := b.IncrIf(member, score, condition)
		want, err, command = orNull(total, outcome != zset.Skipped), failure, append(command, "INCR")
	} else {
		outcome, failure := b.AddIf(member, score, condition)
		want, err, command = map[bool]int{true: 1}[outcome.Changed()], failure, append(command, "CH")
	}
	if err != nil {
		want = err
	}
	s.expect(want, append(command, text(score), member)...)
}

func TestScoresAndRanks(t *testing.T) {
	start(t, func(s session) {
		var b board
		for step := range 200 {
			for range 1 + s.members/30 {
				s.add(&b)
			}
			member := s.member()
			s.expect(orNull(b.Score(member)), "ZSCORE", "k", member)
			s.expect(orNull(b.Rank(member)), "ZRANK", "k", member)
			s.expect(orNull(b.RevRank(member)), "ZREVRANK", "k", member)

			first, last := s.IntN(3*b.Len()+3)-3*b.Len()/2-1, s.IntN(3*b.Len()+3)-3*b.Len()/2-1
			s.expect(pairs(b.Range(first, last)), "ZRANGE", "k", first, last, "WITHSCORES")
			s.expect(pairs(b.RevRange(first, last)), "ZRANGE", "k", first, last, "REV", "WITHSCORES")

			low, lowText := s.scoreBound("-inf")
			high, highText := s.scoreBound("+inf")
			in, offset, count := zset.Interval[float64]{Min: low, Max: high}, s.IntN(8)-1, s.IntN(12)-2
			s.expect(b.CountByScore(in), "ZCOUNT", "k", lowText, highText)
			s.expect(names(b.RangeByScore(in.Limit(offset, count))), "ZRANGE", "k", lowText, highText, "BYSCORE", "LIMIT", offset, count)
			s.expect(names(b.RevRangeByScore(in.Limit(offset, count))), "ZRANGE", "k", highText, lowText, "BYSCORE", "REV", "LIMIT", offset, count)

			switch step % 40 {
			case 0:
				s.expect(b.DeleteByScore(in), "ZREMRANGEBYSCORE", "k", lowText, highText)
			case 20:
				s.expect(b.DeleteRange(first, last), "ZREMRANGEBYRANK", "k", first, last)
			case 10, 30:
				if e, ok := b.PopMin(); ok {
					s.expect([]any{e.Member, e.Score}, "ZPOPMIN", "k")
				}
				if e, ok := b.PopMax(); ok {
					s.expect([]any{e.Member, e.Score}, "ZPOPMAX", "k")
				}
			}
		}
		s.expect(pairs(b.All()), "ZRANGE", "k", 0, -1, "WITHSCORES")
	})
}

// fill adds up to n members to b and to key.
func (s session) fill(b *board, key string, n int, score func() float64) {
	command := []any{"ZADD", key}
	for range n {
		member, score := s.member(), score()
		b.Add(member, score)
		command = append(command, text(score), member)
	}
	if n > 0 {
		require.NoError(s, s.client.Do(s.Context(), command...).Err())
	}
}

func TestMemberRanges(t *testing.T) {
	start(t, func(s session) {
		var b board
		for step := range 200 {
			s.fill(&b, "k", 1+s.members/10, func() float64 { return 0 })
			low, lowText := s.memberBound("-")
			high, highText := s.memberBound("+")
			in, offset, count := zset.Interval[string]{Min: low, Max: high}, s.IntN(8)-1, s.IntN(12)-2
			s.expect(b.CountByMember(in), "ZLEXCOUNT", "k", lowText, highText)
			s.expect(names(b.RangeByMember(in.Limit(offset, count))), "ZRANGE", "k", lowText, highText, "BYLEX", "LIMIT", offset, count)
			s.expect(names(b.RevRangeByMember(in.Limit(offset, count))), "ZRANGE", "k", highText, lowText, "BYLEX", "REV", "LIMIT", offset, count)
			if step%10 == 0 {
				s.expect(b.DeleteByMember(in), "ZREMRANGEBYLEX", "k", lowText, highText)
			}
		}
	})
}

func TestAlgebra(t *testing.T) {
	start(t, func(s session) {
		for range 60000 / (100 + s.members) {
			require.NoError(t, s.client.FlushAll(t.Context()).Err())
			n := 1 + s.IntN(4)
			how := zset.Combine[float64]{Aggregate: zset.Aggregate(s.IntN(4))}
			keys, options := []any{n}, []any{"AGGREGATE", []string{"SUM", "MIN", "MAX", "COUNT"}[how.Aggregate], "WITHSCORES", "WEIGHTS"}
			var sources []zset.Source[string, float64]
			for i := range n {
				key, weight := "k"+strconv.Itoa(i), s.score()
				keys, options, how.Weights = append(keys, key), append(options, text(weight)), append(how.Weights, weight)
				if s.IntN(4) > 0 {
					b := new(board)
					s.fill(b, key, s.IntN(2*s.members), s.score)
					sources = append(sources, b)
					continue
				}
				plain, command := new(set.Set[string]), []any{"SADD", key}
				for range s.members {
					member := s.member()
					plain.Add(member)
					command = append(command, member)
				}
				s.expect(plain.Len(), command...)
				sources = append(sources, zset.Unscored[float64](plain))
			}
			result := func(b *board, err error) []any {
				require.NoError(t, err)
				return pairs(b.All())
			}
			s.expect(result(zset.UnionWith(how, sources...)), slices.Concat([]any{"ZUNION"}, keys, options)...)
			s.expect(result(zset.IntersectionWith(how, sources...)), slices.Concat([]any{"ZINTER"}, keys, options)...)
			s.expect(result(zset.Difference(sources...)), slices.Concat([]any{"ZDIFF"}, keys, []any{"WITHSCORES"})...)
			limit := s.IntN(4)
			s.expect(zset.IntersectionLen(limit, sources...), slices.Concat([]any{"ZINTERCARD"}, keys, []any{"LIMIT", limit})...)
		}
	})
}
