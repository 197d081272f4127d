package keyspace

import (
	"iter"
	"math"
	"time"

	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/internal/span"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/zset"
)

// ZSet is a handle for a sorted set. Package [zset] explains ranks, places and
// intervals, and gives the cost of each operation.
type ZSet struct{ Key }

// Scored is a member of a sorted set, with its score.
type Scored = zset.Entry[string, float64]

func scoredOf(member string, score float64) Scored { return Scored{Member: member, Score: score} }

// In returns the handle bound to tx.
func (z ZSet) In(tx *Tx) ZSet { return ZSet{z.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (z ZSet) Expiring(ttl time.Duration) (with ZSet) {
	with.derive(&z.Key, z.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none.
func (z ZSet) ExpiringOnce(ttl time.Duration) (with ZSet) {
	with.derive(&z.Key, z.rules.withTTL(expiringOnce, ttl))
	return with
}

// Capped returns a handle whose writes keep only the n highest scores.
func (z ZSet) Capped(n int) (with ZSet) {
	with.derive(&z.Key, z.rules.withCap(capped, n))
	return with
}

// CappedLowest returns a handle whose writes keep only the n lowest scores.
func (z ZSet) CappedLowest(n int) (with ZSet) {
	with.derive(&z.Key, z.rules.withCap(cappedLowest, n))
	return with
}

// Ties returns a handle that, when it creates the key, makes it order equal scores
// as given.
func (z ZSet) Ties(order zset.Ties) ZSet {
	if z.rules.flags &^= firstCome; order == zset.FirstCome {
		z.rules.flags |= firstCome
	}
	return z
}

// LowWins returns a handle that, when it creates the key, makes its lowest score
// the best: for Top, Around, KeepTop, places and first-come ties.
func (z ZSet) LowWins() ZSet {
	z.rules.flags |= lowWins
	return z
}

// DensePlaces returns a handle that, when it creates the key, gives it the index
// with which DensePlace takes O(log n).
func (z ZSet) DensePlaces() ZSet {
	z.rules.flags |= densePlaces
	return z
}

func (r *rules) zsetOptions() zset.Options {
	options := zset.Options{LowWins: r.has(lowWins), DensePlaces: r.has(densePlaces)}
	if r.has(firstCome) {
		options.Ties = zset.FirstCome
	}
	return options
}

func editZSet(z *ZSet, fn func(engine.ZSet) error) error {
	return z.write(func(slot *engine.Slot) error {
		e, err := engine.EditZSet(slot, z.rules.zsetOptions())
		if err == nil {
			if err = fn(e); err == nil {
				capZSet(z, e)
			}
		}
		return err
	})
}

func capZSet(z *ZSet, e engine.ZSet) {
	if z.rules.has(capped | cappedLowest) {
		keepOnly(e, z.rules.limit, z.rules.has(cappedLowest))
	}
}

func keepOnly(e engine.ZSet, n int, lowest bool) (deleted int) {
	size := e.Data().Len()
	n = min(max(n, 0), size)
	if lowest {
		return deleteRanks(e, n, size, "zremrangebyrank")
	}
	return deleteRanks(e, 0, size-n, "zremrangebyrank")
}

func deleteRanks(e engine.ZSet, lo, hi int, event string) (deleted int) {
	if lo < hi {
		e.DeleteRanks(lo, hi)
		e.Notify(engine.ClassZSet, event)
	}
	return hi - lo
}

// Add sets member's score, and reports whether the member is new. Redis: ZADD.
func (z ZSet) Add(member string, score float64) (added bool, err error) {
	n, _, err := z.AddMany(0, scoredOf(member, score))
	return n == 1, err
}

// AddIf is Add under a condition. Redis: ZADD with NX, XX, GT or LT.
func (z ZSet) AddIf(member string, score float64, condition zset.Condition) (zset.Outcome, error) {
	_, outcome, err := z.put(member, score, condition, 0, "zadd")
	return outcome, err
}

// AddMany is AddIf for several members; the condition may be 0. It returns how many
// are new, and how many others have a new score. Redis: ZADD, with CH.
func (z ZSet) AddMany(condition zset.Condition, entries ...Scored) (added, updated int, err error) {
	if err := condition.Validate(); err != nil {
		return 0, 0, err
	}
	err = editZSet(&z, func(e engine.ZSet) error {
		skipped := 0
		for _, entry := range entries {
			_, outcome, err := putScore(e, entry.Member, entry.Score, ranktree.Mode(condition))
			switch {
			case err != nil:
				return err
			case outcome == zset.Added:
				added++
			case outcome == zset.Updated:
				updated++
			case outcome == zset.Skipped:
				skipped++
			}
		}
		if skipped == len(entries) {
			return errUnmet
		}
		if added+updated > 0 {
			e.Notify(engine.ClassZSet, "zadd")
		}
		return nil
	})
	if err != nil {
		return 0, 0, err
	}
	return added, updated, nil
}

// AddAll is Add for each pair of an iterator, which it reads to its end first. It
// returns how many members are new.
func (z ZSet) AddAll(seq iter.Seq2[string, float64]) (added int, err error) {
	added, _, err = z.AddMany(0, collectPairs(seq, scoredOf)...)
	return added, err
}

// Incr adds delta to member's score, or to 0 for a new member. Redis: ZINCRBY.
func (z ZSet) Incr(member string, delta float64) (score float64, err error) {
	score, _, err = z.put(member, delta, 0, ranktree.Increment, "zincr")
	return score, err
}

// IncrIf is Incr under a condition. Redis: ZADD with INCR.
func (z ZSet) IncrIf(member string, delta float64, condition zset.Condition) (score float64, outcome zset.Outcome, err error) {
	return z.put(member, delta, condition, ranktree.Increment, "zincr")
}

func (z *ZSet) put(member string, operand float64, condition zset.Condition, mode ranktree.Mode, event string) (score float64, outcome zset.Outcome, err error) {
	if err := condition.Validate(); err != nil {
		return 0, zset.Skipped, err
	}
	err = editZSet(z, func(e engine.ZSet) (err error) {
		score, outcome, err = putScore(e, member, operand, mode|ranktree.Mode(condition))
		if err == nil && outcome == zset.Skipped {
			return errUnmet
		}
		if outcome.Changed() {
			e.Notify(engine.ClassZSet, event)
		}
		return err
	})
	if err != nil {
		return 0, zset.Skipped, err
	}
	return score, outcome, nil
}

func putScore(e engine.ZSet, member string, operand float64, mode ranktree.Mode) (score float64, outcome zset.Outcome, err error) {
	if err := checkLen(int64(len(member))); err != nil {
		return 0, zset.Skipped, err
	}
	score, outcome, err = e.Put(member, operand, mode)
	if outcome != zset.Skipped && mode&ranktree.Increment == 0 {
		e.PersistMember(member)
	}
	return score, outcome, err
}

// Bump makes member the highest, for a list of recent things. Its score is the
// clock's Unix milliseconds, or the highest score plus one if that is more, so the
// newest never loses a tie. Above an infinite score there is no room: that is
// [ErrOverflow].
func (z ZSet) Bump(member string) error {
	return editZSet(&z, func(e engine.ZSet) error {
		score := float64(e.Op().Now())
		if top, ok := e.Data().At(-1); ok {
			// Past 2^53, adding one changes nothing.
			if score = max(score, top.Score+1, math.Nextafter(top.Score, math.Inf(1))); score == top.Score {
				return ErrOverflow
			}
		}
		_, _, err := putScore(e, member, score, 0)
		e.Notify(engine.ClassZSet, "zadd")
		return err
	})
}

// Delete removes members, and returns how many were there. Redis: ZREM.
func (z ZSet) Delete(members ...string) (deleted int, err error) {
	return deleteScores(&z, func(e engine.ZSet) int { return removeMembers(e.Members, members, engine.ClassZSet, "zrem") })
}

// DeleteMatch removes what Match returns, and returns how many.
func (z ZSet) DeleteMatch(pattern string) (deleted int, err error) {
	return deleteScores(&z, func(e engine.ZSet) int {
		members := collectPairs(zset.Match(e.Data(), pattern), func(member string, _ float64) string { return member })
		return removeMembers(e.Members, members, engine.ClassZSet, "zrem")
	})
}

// DeleteRange removes the ranks from start to stop, and returns how many. Redis:
// ZREMRANGEBYRANK.
func (z ZSet) DeleteRange(start, stop int) (deleted int, err error) {
	return deleteSpan(&z, "zremrangebyrank", func(*engine.Scores) (int, int) { return start, stop })
}

// DeleteByScore removes what RangeByScore returns. Redis: ZREMRANGEBYSCORE.
func (z ZSet) DeleteByScore(scores zset.Interval[float64]) (deleted int, err error) {
	return deleteSpan(&z, "zremrangebyscore", func(s *engine.Scores) (int, int) { return s.RanksByScore(scores) })
}

// DeleteByMember removes what RangeByMember returns. Redis: ZREMRANGEBYLEX.
func (z ZSet) DeleteByMember(members zset.Interval[string]) (deleted int, err error) {
	return deleteSpan(&z, "zremrangebylex", func(s *engine.Scores) (int, int) { return s.RanksByMember(members) })
}

// KeepTop removes all but the best n members, and returns how many went.
func (z ZSet) KeepTop(n int) (deleted int, err error) {
	return deleteScores(&z, func(e engine.ZSet) int { return keepOnly(e, n, e.Data().Options().LowWins) })
}

func deleteSpan(z *ZSet, event string, ranks func(*engine.Scores) (start, stop int)) (deleted int, err error) {
	return deleteScores(z, func(e engine.ZSet) int {
		start, stop := ranks(e.Data())
		lo, hi := span.Resolve(start, stop, e.Data().Len())
		return deleteRanks(e, lo, hi, event)
	})
}

func deleteScores(z *ZSet, fn func(engine.ZSet) int) (deleted int, err error) {
	err = editZSet(z, func(e engine.ZSet) error { deleted = fn(e); return nil })
	return orZero(deleted, err)
}
