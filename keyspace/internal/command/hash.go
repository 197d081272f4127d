package command

import (
	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/keyspace"
)

func (c *Call) hash() keyspace.Hash { return c.db.Hash(c.next()) }

func hget(c *Call) error    { return c.replyBulkOrNull(c.hash().Get(c.next())) }
func hmget(c *Call) error   { return c.replyMaybeStrings(c.hash().GetMany(c.rest()...)) }
func hexists(c *Call) error { return c.replyFlag(c.hash().Contains(c.next())) }
func hlen(c *Call) error    { return c.replyInt(c.hash().Len()) }
func hkeys(c *Call) error   { return c.replyStrings(c.hash().Keys()) }
func hvals(c *Call) error   { return c.replyStrings(c.hash().Values()) }
func hdel(c *Call) error    { return c.replyInt(c.hash().Delete(c.rest()...)) }
func hsetnx(c *Call) error  { return c.replyFlag(c.hash().SetIfAbsent(c.next(), c.next())) }

func hstrlen(c *Call) error {
	value, _, err := c.hash().Get(c.next())
	return c.replyInt(len(value), err)
}

func hgetall(c *Call) error {
	fields, err := c.hash().All()
	c.out.Map(len(fields))
	for _, field := range fields {
		c.writeField(field)
	}
	return err
}

func (c *Call) writeField(field keyspace.Pair) {
	c.out.Bulk(field.Key)
	c.out.Bulk(field.Value)
}

func (c *Call) writeFields(fields []keyspace.Pair, withValues, nested bool) {
	if withValues {
		writePairs(c, fields, nested, c.writeField)
	} else {
		writeArray(c, fields, func(field keyspace.Pair) { c.out.Bulk(field.Key) })
	}
}

func (c *Call) setFields() (added int, err error) {
	key, fields := c.hash(), c.pairs()
	if c.err != nil {
		return 0, c.err
	}
	return key.SetMany(fields...)
}

func hset(c *Call) error { return c.replyInt(c.setFields()) }

func hmset(c *Call) error {
	_, err := c.setFields()
	return c.replyOK(err)
}

func hincrby(c *Call) error {
	key, field, delta := c.hash(), c.next(), c.int64()
	if c.err != nil {
		return c.err
	}
	sum, err := key.Incr(field, delta)
	return c.replyInt64(sum, reword(err, keyspace.ErrNotInteger, "ERR hash value is not an integer"))
}

func hincrbyfloat(c *Call) error {
	key, field, delta := c.hash(), c.next(), c.next()
	parsed, ok := number.ParseLong(delta)
	c.failIf(!ok, errNotFloat)
	if c.failIf(ok && parsed.IsInf(), "ERR value is NaN or Infinity"); c.err != nil {
		return c.err
	}
	sum, err := key.IncrDecimal(field, delta)
	err = reword(err, keyspace.ErrNotFloat, "ERR hash value is not a float")
	return c.replyBulk(sum, reword(err, keyspace.ErrOverflow, errNotFinite))
}

func hrandfield(c *Call) error {
	key := c.hash()
	if len(c.args) == 0 {
		field, ok, err := key.Random()
		return c.replyBulkOrNull(field.Key, ok, err)
	}
	fields, withValues, err := pickRandomly(c, "withvalues", key.Len, key.Sample, key.Choices)
	c.writeFields(fields, withValues, c.out.RESP3)
	return err
}
