package command

import (
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/zset"
)

func (c *Call) zset() keyspace.ZSet { return c.db.ZSet(c.next()) }

func (c *Call) writeScored(e keyspace.Scored) {
	c.out.Bulk(e.Member)
	c.out.Double(e.Score)
}

// writeEntries writes members, perhaps with their scores: in RESP3, as pairs.
func (c *Call) writeEntries(entries []keyspace.Scored, withScores bool) {
	if withScores {
		writePairs(c, entries, c.out.RESP3, c.writeScored)
	} else {
		writeArray(c, entries, func(e keyspace.Scored) { c.out.Bulk(e.Member) })
	}
}

func (c *Call) replyScore(score float64, ok bool, err error) error {
	if ok {
		c.out.Double(score)
	} else {
		c.out.Null()
	}
	return err
}

func zcard(c *Call) error  { return c.replyInt(c.zset().Len()) }
func zrem(c *Call) error   { return c.replyInt(c.zset().Delete(c.rest()...)) }
func zscore(c *Call) error { return c.replyScore(c.zset().Score(c.next())) }

func zmscore(c *Call) error {
	scores, err := c.zset().ScoreMany(c.rest()...)
	writeMaybes(c, scores, c.out.Double)
	return err
}

func zadd(c *Call) error {
	key := c.zset()
	condition, countChanged, increment := c.zaddOptions()
	const exclusive = zset.IfAbsent | zset.IfPresent
	c.failIf(len(c.args) == 0 || len(c.args)%2 != 0, errSyntax)
	c.failIf(condition&exclusive == exclusive, "ERR XX and NX options at the same time are not compatible")
	c.failIf(condition.Validate() != nil, "ERR GT, LT, and/or NX options at the same time are not compatible")
	c.failIf(increment && len(c.args) > 2, "ERR INCR option supports a single increment-element pair")
	entries := make([]keyspace.Scored, 0, 4)
	for c.more() {
		entries = append(entries, keyspace.Scored{Score: c.float(errNotFloat), Member: c.next()})
	}
	if c.err != nil {
		return c.err
	}
	if increment {
		score, outcome, err := key.IncrIf(entries[0].Member, entries[0].Score, condition)
		return c.replyScore(score, outcome != zset.Skipped, err)
	}
	added, updated, err := key.AddMany(condition, entries...)
	if countChanged {
		added += updated
	}
	return c.replyInt(added, err)
}

func (c *Call) zaddOptions() (condition zset.Condition, countChanged, increment bool) {
	for {
		switch {
		case c.accept("nx"):
			condition |= zset.IfAbsent
		case c.accept("xx"):
			condition |= zset.IfPresent
		case c.accept("gt"):
			condition |= zset.IfGreater
		case c.accept("lt"):
			condition |= zset.IfLess
		case c.accept("ch"):
			countChanged = true
		case c.accept("incr"):
			increment = true
		default:
			return condition, countChanged, increment
		}
	}
}

func zincrby(c *Call) error {
	key := c.zset()
	c.zaddOptions() // Redis reads them here too, which leaves too few arguments
	c.failIf(len(c.args) != 2, errSyntax)
	delta := c.float(errNotFloat)
	if c.err != nil {
		return c.err
	}
	score, err := key.Incr(c.next(), delta)
	return c.replyScore(score, true, err)
}

func zrank(reversed bool) func(*Call) error {
	return func(c *Call) error {
		key, member := c.zset(), c.next()
		switch {
		case len(c.args) > 1:
			return c.command.wrongArity()
		case len(c.args) == 0 && reversed:
			return c.replyIntOrNull(key.RevRank(member))
		case len(c.args) == 0:
			return c.replyIntOrNull(key.Rank(member))
		case !c.accept("withscore"):
			return errSyntax
		}
		standing, ok, err := key.Standing(member)
		if !ok {
			c.out.NullArray()
			return err
		}
		if c.out.Array(2); reversed {
			c.out.Int(standing.RevRank)
		} else {
			c.out.Int(standing.Rank)
		}
		return c.replyScore(standing.Score, true, err)
	}
}

func zrandmember(c *Call) error {
	key := c.zset()
	if len(c.args) == 0 {
		entry, ok, err := key.Random()
		return c.replyBulkOrNull(entry.Member, ok, err)
	}
	entries, withScores, err := pickRandomly(c, "withscores", key.Len, key.Sample, key.Choices)
	c.writeEntries(entries, withScores)
	return err
}

func zpop(end keyspace.Extreme) func(*Call) error {
	return func(c *Call) error {
		key, count := c.zset(), 1
		c.failIf(len(c.args) > 1, errSyntax)
		counted := c.more()
		if counted {
			count = c.intAtLeast(0, errNotPositive)
		}
		if c.err != nil {
			return c.err
		}
		popped, err := key.PopN(end, count)
		writePairs(c, popped, counted && c.out.RESP3, c.writeScored)
		return err
	}
}

func (c *Call) zsetPopper() popper[keyspace.Extreme, keyspace.Scored] {
	return popper[keyspace.Extreme, keyspace.Scored]{c.db.PopZSets, c.db.PopZSetsWait}
}

func blockingZPop(end keyspace.Extreme) func(*Call) error {
	return func(c *Call) error {
		return c.zsetPopper().run(c, c.blockingPopArgs(), end, func(name string, popped []keyspace.Scored) {
			c.out.Array(3)
			c.out.Bulk(name)
			c.writeScored(popped[0])
		})
	}
}

func zmpop(c *Call) error {
	args, end := multiPopArgs(c, func() keyspace.Extreme {
		option := c.option()
		c.failIf(option != "min" && option != "max", errSyntax)
		return option == "max"
	})
	return c.zsetPopper().run(c, args, end, func(name string, popped []keyspace.Scored) {
		c.out.Array(2)
		c.out.Bulk(name)
		writePairs(c, popped, true, c.writeScored)
	})
}
