package command

import (
	"errors"
	"math"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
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

// increxArgs are INCREX's options. The bounds are text until the kind of number is known.
type increxArgs struct {
	byInt   keyspace.Maybe[int64]
	byFloat keyspace.Maybe[string]
	options keyspace.IncrOptions[string]
	expiry  expiryOption
}

func (a *increxArgs) read(c *Call) {
	o := &a.options
	for c.more() {
		switch option, stepless := c.option(), !a.byInt.OK && !a.byFloat.OK; {
		case option == "byint" && stepless:
			a.byInt = some(c.namedInt("Increment", c.next()))
		case option == "byfloat" && stepless:
			a.byFloat = some(c.next())
			c.failIf(c.namedDecimal("Increment", a.byFloat.Value).IsInf(), "ERR BYFLOAT increment cannot be Infinity")
		case option == "lbound" && !o.Min.OK:
			o.Min = some(c.next())
		case option == "ubound" && !o.Max.OK:
			o.Max = some(c.next())
		case option == "saturate" && !o.Saturate:
			o.Saturate = true
		case option == "enx" && o.ExpireIf == keyspace.Always:
			o.ExpireIf = keyspace.IfNoTTL
		case a.expiry.name != "" || !a.expiry.read(c, option, "persist"):
			c.fail(errSyntax)
		}
		c.failIf(a.expiry.name == "persist" && o.ExpireIf != keyspace.Always, errSyntax)
	}
}

// finish makes the checks that come after those of each bound.
func (a *increxArgs) finish(c *Call, crossed bool) error {
	c.failIf(crossed, "ERR LBOUND can't be greater than UBOUND")
	c.failIf(a.options.ExpireIf != keyspace.Always && a.expiry.name == "", "ERR ENX flag requires an expiration")
	a.options.Expiry = a.expiry.resolve(c)
	return c.err
}

func (c *Call) namedInt(name, arg string) int64 {
	n, ok := number.ParseInt(arg)
	if !ok {
		c.fail(errorf("ERR %s is not an integer or out of range", name))
	}
	return n
}

func (c *Call) namedDecimal(name, arg string) number.Long {
	x, ok := number.ParseLong(arg)
	if !ok {
		c.fail(errorf("ERR %s is not a valid float", name))
		return number.MaxLong
	}
	return x
}

// bound parses an option's operand, if there is one.
func bound[T any](name string, text keyspace.Maybe[string], parse func(name, arg string) T, otherwise T) T {
	if text.OK {
		return parse(name, text.Value)
	}
	return otherwise
}

func increx(c *Call) error {
	key := c.str()
	var args increxArgs
	if args.read(c); args.byFloat.OK {
		return args.addDecimal(c, key)
	}
	o, delta := &args.options, int64(1)
	if args.byInt.OK {
		delta = args.byInt.Value
	}
	lo, hi := bound("LBOUND", o.Min, c.namedInt, math.MinInt64), bound("UBOUND", o.Max, c.namedInt, math.MaxInt64)
	if err := args.finish(c, lo > hi); err != nil {
		return err
	}
	value, applied, err := key.IncrWith(delta, keyspace.IncrOptions[int64]{
		Min: some(lo), Max: some(hi), Saturate: o.Saturate, Expiry: o.Expiry, ExpireIf: o.ExpireIf,
	})
	c.out.Array(2)
	c.out.Int64(value)
	return c.replyInt64(applied, reword(err, keyspace.ErrOverflow, "ERR applied increment would overflow"))
}

func (a *increxArgs) addDecimal(c *Call, key keyspace.Str) error {
	lo := bound("LBOUND", a.options.Min, c.namedDecimal, number.MaxLong.Neg())
	hi := bound("UBOUND", a.options.Max, c.namedDecimal, number.MaxLong)
	if err := a.finish(c, lo.Cmp(hi) > 0); err != nil {
		return err
	}
	value, applied, err := key.IncrDecimalWith(a.byFloat.Value, a.options)
	if errors.Is(err, keyspace.ErrOverflow) {
		stored, _, _ := key.Get()
		if x, ok := number.ParseLong(stored); ok && x.IsInf() {
			return resp.Error("ERR value cannot be Infinity")
		}
		return resp.Error("ERR applied increment would be Infinity")
	}
	c.out.Array(2)
	c.out.Decimal(value)
	c.out.Decimal(applied)
	return err
}

func some[T any](v T) keyspace.Maybe[T] { return keyspace.Maybe[T]{Value: v, OK: true} }
