package command

import (
	"errors"
	"math"
	"slices"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
)

func (c *Call) str() keyspace.Str { return c.db.Str(c.next()) }

func get(c *Call) error    { return c.replyBulkOrNull(c.str().Get()) }
func getdel(c *Call) error { return c.replyBulkOrNull(c.str().Take()) }
func getset(c *Call) error { return c.replyBulkOrNull(c.str().Swap(c.next())) }
func strlen(c *Call) error { return c.replyInt(c.str().Len()) }
func digest(c *Call) error { return c.replyBulkOrNull(c.str().Digest()) }
func mget(c *Call) error   { return c.replyMaybeStrings(c.db.GetMany(c.rest()...)) }
func setnx(c *Call) error  { return c.replyFlag(c.str().SetIf(c.next(), keyspace.IfAbsent())) }

var valueConditions = map[string]func(string) keyspace.Condition{
	"ifeq": keyspace.IfEqual, "ifne": keyspace.IfNotEqual, "ifdeq": keyspace.IfDigest, "ifdne": keyspace.IfNotDigest,
}

const errDigest resp.Error = "ERR must be exactly 16 hexadecimal characters"

// conditionOption is the option of a command that makes its write conditional.
type conditionOption struct {
	name      string
	condition keyspace.Condition
}

// read takes option if it is NX or XX, or with onValue one of the IF options. An
// option may be repeated, but not mixed with the rest.
func (o *conditionOption) read(c *Call, option string, onValue bool) bool {
	switch compare := valueConditions[option]; {
	case o.name != "" && o.name != option:
		return false
	case option == "nx":
		o.condition = keyspace.IfAbsent()
	case option == "xx":
		o.condition = keyspace.IfPresent()
	case compare != nil && onValue:
		o.condition = compare(c.next())
	default:
		return false
	}
	o.name = option
	return true
}

func set(c *Call) error {
	key, value := c.str(), c.next()
	if len(c.args) == 0 {
		return c.replyOK(key.Set(value))
	}
	var (
		options keyspace.SetOptions
		when    conditionOption
		expiry  expiryOption
	)
	for c.more() {
		if option := c.option(); option == "get" {
			options.Get = true
		} else if !expiry.read(c, option, "keepttl") && !when.read(c, option, true) {
			return errSyntax
		}
	}
	if options.If, options.Expiry = when.condition, expiry.resolve(c); c.err != nil {
		return c.err
	}
	if c.fromPrimary() {
		options.If = keyspace.Condition{} // it held there, where a HyperLogLog has other bytes
	}
	old, written, err := key.SetWith(value, options)
	err = reword(err, keyspace.ErrInvalid, errDigest)
	if options.Get || !written {
		return c.replyBulkOrNull(old.Value, old.OK, err)
	}
	return c.replyOK(err)
}

func setex(form timeForm) func(*Call) error {
	return func(c *Call) error {
		key, expiry := c.str(), c.positiveExpiry(form, c.next())
		if c.err != nil {
			return c.err
		}
		_, _, err := key.SetWith(c.next(), keyspace.SetOptions{Expiry: expiry})
		return c.replyOK(err)
	}
}

func getex(c *Call) error {
	key := c.str()
	var option expiryOption
	for c.more() {
		c.failIf(!option.read(c, c.option(), "persist"), errSyntax)
	}
	if c.err != nil {
		return c.err
	}
	expiry := option.resolve(c)
	if c.err != nil {
		if _, ok, err := key.Get(); !ok {
			return c.replyBulkOrNull("", false, err)
		}
		return c.err
	}
	return c.replyBulkOrNull(key.GetAndExpire(expiry))
}

func delex(c *Call) error {
	key := c.str()
	if len(c.args) == 0 {
		return c.replyFlag(key.Drop())
	}
	if len(c.args) != 2 {
		return c.command.wrongArity()
	}
	var dropped bool
	var err error
	if compare := valueConditions[c.option()]; compare != nil {
		dropped, err = key.DropIf(compare(c.next()))
	} else if _, dropped, err = key.Get(); dropped {
		return resp.Error("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE")
	}
	err = reword(err, keyspace.ErrWrongType, "ERR Key should be of string type if conditions are specified")
	return c.replyFlag(dropped, reword(err, keyspace.ErrInvalid, errDigest))
}

func mset(c *Call) error {
	pairs := c.pairs()
	if c.err != nil {
		return c.err
	}
	return c.replyOK(c.db.SetMany(pairs...))
}

func msetnx(c *Call) error {
	pairs := c.pairs()
	if c.err != nil {
		return c.err
	}
	return c.replyFlag(c.db.SetManyWith(keyspace.SetManyOptions{If: keyspace.IfAbsent()}, pairs...))
}

func msetex(c *Call) error {
	n, ok := number.ParseInt(c.next())
	c.failIf(!ok || n < 1 || n > math.MaxInt32, "ERR invalid numkeys value")
	c.failIf(n > int64(len(c.args)/2), "ERR wrong number of key-value pairs")
	pairs := pairsOf(c.take(2 * int(n)))
	var when conditionOption
	var expiry expiryOption
	for c.more() {
		option := c.option()
		c.failIf(!expiry.read(c, option, "keepttl") && !when.read(c, option, false), errSyntax)
	}
	options := keyspace.SetManyOptions{If: when.condition, Expiry: expiry.resolve(c)}
	if c.err != nil {
		return c.err
	}
	return c.replyFlag(c.db.SetManyWith(options, pairs...))
}

func getrange(c *Call) error {
	key, start, stop := c.str(), c.int(), c.int()
	if c.err != nil {
		return c.err
	}
	return c.replyBulk(key.Range(start, stop))
}

func setrange(c *Call) error {
	key, offset := c.str(), c.int()
	if c.failIf(offset < 0, "ERR offset is out of range"); c.err != nil {
		return c.err
	}
	length, err := key.SetRange(offset, c.next())
	return c.replyInt(length, reword(err, keyspace.ErrTooLarge, errTooLong))
}

func appendCommand(c *Call) error {
	length, err := c.str().Append(c.next())
	return c.replyInt(length, reword(err, keyspace.ErrTooLarge, errTooLong))
}

func lcs(c *Call) error {
	a, b := c.next(), c.next()
	var onlyLen, indexes, withLen bool
	var shortest int
	for c.more() {
		switch c.option() {
		case "len":
			onlyLen = true
		case "idx":
			indexes = true
		case "withmatchlen":
			withLen = true
		case "minmatchlen":
			shortest = c.int()
		default:
			c.fail(errSyntax)
		}
	}
	c.failIf(onlyLen && indexes, "ERR If you want both the length and indexes, please just use IDX.")
	common, matches, err := c.db.LCS(a, b)
	if errors.Is(err, keyspace.ErrWrongType) {
		return resp.Error("ERR The specified keys must contain string values")
	}
	c.fail(reword(err, keyspace.ErrTooLarge, "ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len"))
	switch {
	case onlyLen:
		return c.replyInt(len(common), c.err)
	case !indexes:
		return c.replyBulk(common, c.err)
	}
	c.out.Map(2)
	c.out.Bulk("matches")
	matches = slices.DeleteFunc(matches, func(m keyspace.LCSMatch) bool { return m.Len < shortest })
	writeArray(c, matches, func(m keyspace.LCSMatch) { c.writeLCSMatch(m, withLen) })
	c.out.Bulk("len")
	return c.replyInt(len(common), c.err)
}

func (c *Call) writeLCSMatch(m keyspace.LCSMatch, withLen bool) {
	if withLen {
		c.out.Array(3)
	} else {
		c.out.Array(2)
	}
	for _, start := range []int{m.A, m.B} {
		writeArray(c, []int{start, start + m.Len - 1}, c.out.Int)
	}
	if withLen {
		c.out.Int(m.Len)
	}
}
