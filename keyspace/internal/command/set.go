package command

import (
	"math"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
)

func (c *Call) set() keyspace.Set { return c.db.Set(c.next()) }

func sadd(c *Call) error        { return c.replyInt(c.set().AddMany(c.rest()...)) }
func srem(c *Call) error        { return c.replyInt(c.set().Delete(c.rest()...)) }
func scard(c *Call) error       { return c.replyInt(c.set().Len()) }
func smembers(c *Call) error    { return c.replySet(c.set().All()) }
func sismember(c *Call) error   { return c.replyFlag(c.set().Contains(c.next())) }
func sunion(c *Call) error      { return c.replySet(c.db.SetUnion(c.rest()...)) }
func sinter(c *Call) error      { return c.replySet(c.db.SetIntersection(c.rest()...)) }
func sdiff(c *Call) error       { return c.replySet(c.db.SetDifference(c.rest()...)) }
func sunionstore(c *Call) error { return c.replyInt(c.set().StoreUnion(c.rest()...)) }
func sinterstore(c *Call) error { return c.replyInt(c.set().StoreIntersection(c.rest()...)) }
func sdiffstore(c *Call) error  { return c.replyInt(c.set().StoreDifference(c.rest()...)) }

func smismember(c *Call) error {
	found, err := c.set().ContainsMany(c.rest()...)
	writeArray(c, found, c.out.Flag)
	return err
}

func smove(c *Call) error {
	source, target := c.set(), c.set()
	return c.replyFlag(source.Move(c.next(), target))
}

func sintercard(c *Call) error {
	n := c.intAtLeast(1, "ERR numkeys should be greater than 0")
	c.failIf(n > len(c.args), "ERR Number of keys can't be greater than number of args")
	names, limit := c.take(n), c.cardinalityLimit()
	if c.err != nil {
		return c.err
	}
	return c.replyInt(c.db.SetIntersectionLen(limit, names...))
}

func (c *Call) cardinalityLimit() (limit int) {
	for c.more() {
		c.failIf(!c.accept("limit"), errSyntax)
		limit = c.intAtLeast(0, "ERR LIMIT can't be negative")
	}
	return limit
}

func spop(c *Call) error {
	key := c.set()
	if len(c.args) == 0 {
		return c.replyBulkOrNull(key.Pop())
	}
	c.failIf(len(c.args) > 1, errSyntax)
	count := c.intAtLeast(0, errNotPositive)
	if c.err != nil {
		return c.err
	}
	return c.replySet(key.PopN(count))
}

func srandmember(c *Call) error {
	key := c.set()
	if len(c.args) == 0 {
		return c.replyBulkOrNull(key.Random())
	}
	c.failIf(len(c.args) > 1, errSyntax)
	members, _, err := pickRandomly(c, "", key.Len, key.Sample, key.Choices)
	return c.replyStrings(members, err)
}

// pickRandomly reads a count, which is negative to allow repeats, and then perhaps the
// option that asks for values or scores too.
func pickRandomly[T any](c *Call, option string, length func() (int, error), sample, choices func(int) ([]T, error)) (picked []T, with bool, err error) {
	const errRange = "ERR value is out of range"
	count := c.intBetween(-math.MaxInt64, math.MaxInt64)
	with = c.accept(option)
	if err := c.done(); err != nil {
		return nil, false, err
	}
	switch {
	case with && (int64(count) > math.MaxInt64/2 || int64(count) < -math.MaxInt64/2):
		return nil, false, resp.Error(errRange)
	case count >= 0:
		picked, err = sample(count)
	case -count > keyspace.MaxChoices:
		c.fail(resp.Error(errRange))
		err = c.keyFirst(length, func() error { return nil })
	default:
		picked, err = choices(-count)
	}
	return picked, with, err
}
