package command

import (
	"math"

	"github.com/kermes/kermes/keyspace"
)

func incr(c *Call) error { return c.replyInt64(c.str().Incr(1)) }
func decr(c *Call) error { return c.replyInt64(c.str().Incr(-1)) }

func incrby(c *Call) error {
	key, delta := c.str(), c.int64()
	if c.err != nil {
		return c.err
	}
	return c.replyInt64(key.Incr(delta))
}

func decrby(c *Call) error {
	key, delta := c.str(), c.int64()
	if c.failIf(delta == math.MinInt64, "ERR decrement would overflow"); c.err != nil {
		return c.err
	}
	return c.replyInt64(key.Incr(-delta))
}

func incrbyfloat(c *Call) error {
	sum, err := c.str().IncrDecimal(c.next())
	return c.replyBulk(sum, reword(err, keyspace.ErrOverflow, errNotFinite))
}

func increx(c *Call) error {
	key, delta, by := c.str(), "1", ""
	var options keyspace.IncrOptions[string]
	var expiry expiryOption
	for c.more() {
		switch option := c.option(); {
		case (option == "byint" || option == "byfloat") && by == "":
			by, delta = option, c.next()
		case option == "lbound" && !options.Min.OK:
			options.Min = some(c.next())
		case option == "ubound" && !options.Max.OK:
			options.Max = some(c.next())
		case option == "saturate" && !options.Saturate:
			options.Saturate = true
		case option == "enx" && options.ExpireIf == keyspace.Always:
			options.ExpireIf = keyspace.IfNoTTL
		case !expiry.read(c, option, "persist"):
			return errSyntax
		}
	}
	if options.Expiry = expiry.resolve(c); c.err != nil {
		return c.err
	}
	c.out.Array(2)
	if by == "byfloat" {
		value, applied, err := key.IncrDecimalWith(delta, options)
		c.out.Decimal(value)
		c.out.Decimal(applied)
		return reword(err, keyspace.ErrOverflow, errNotFinite)
	}
	bound := func(text keyspace.Maybe[string]) keyspace.Maybe[int64] {
		if !text.OK {
			return keyspace.Maybe[int64]{}
		}
		return some(c.parseInt(text.Value))
	}
	step, integers := c.parseInt(delta), keyspace.IncrOptions[int64]{
		Min: bound(options.Min), Max: bound(options.Max), Saturate: options.Saturate, Expiry: options.Expiry, ExpireIf: options.ExpireIf,
	}
	if c.err != nil {
		return c.err
	}
	value, applied, err := key.IncrWith(step, integers)
	c.out.Int64(value)
	return c.replyInt64(applied, err)
}

func some[T any](v T) keyspace.Maybe[T] { return keyspace.Maybe[T]{Value: v, OK: true} }
