package command

import (
	"errors"
	"math"
	"strings"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
)

const errBitOffset resp.Error = "ERR bit offset is not an integer or out of range"

func (c *Call) bitmap() keyspace.Bitmap { return c.db.Bitmap(c.next()) }

func (c *Call) bitOffset() uint32 {
	n, ok := number.ParseInt(c.next())
	c.failIf(!ok || n < 0 || n > math.MaxUint32, errBitOffset)
	return uint32(n)
}

func (c *Call) bitUnit() bitmap.Unit {
	if c.accept("bit") {
		return bitmap.Bit
	}
	c.accept("byte")
	return bitmap.Byte
}

func getbit(c *Call) error {
	key, offset := c.bitmap(), c.bitOffset()
	if c.err != nil {
		return c.err
	}
	return c.replyFlag(key.GetBit(offset))
}

func setbit(c *Call) error {
	key, offset, bit := c.bitmap(), c.bitOffset(), c.next()
	if c.failIf(bit != "0" && bit != "1", "ERR bit is not an integer or out of range"); c.err != nil {
		return c.err
	}
	return c.replyFlag(key.SetBit(offset, bit == "1"))
}

func bitcount(c *Call) error {
	key := c.bitmap()
	if len(c.args) == 0 {
		return c.replyInt64(key.Count())
	}
	c.failIf(len(c.args) == 1 || len(c.args) > 3, errSyntax)
	start, stop, unit := c.int64(), c.int64(), c.bitUnit()
	if err := c.done(); err != nil {
		return err
	}
	return c.replyInt64(key.CountRange(start, stop, unit))
}

func bitpos(c *Call) error {
	key, bit := c.bitmap(), c.int64()
	c.failIf(bit != 0 && bit != 1, "ERR The bit argument must be 1 or 0.")
	c.failIf(len(c.args) > 3, errSyntax)
	var start, stop int64
	var unit bitmap.Unit
	if c.more() {
		start = c.int64()
	}
	ranged := c.more()
	if ranged {
		end := c.next()
		unit = c.bitUnit()
		c.fail(c.done())
		stop = c.parseInt(end)
	}
	if c.err != nil {
		return c.err
	}
	if ranged {
		return c.replyBitPosition(key.PosRange(bit == 1, start, stop, unit))
	}
	return c.replyBitPosition(key.PosFrom(bit == 1, start))
}

func (c *Call) replyBitPosition(offset int64, ok bool, err error) error {
	if !ok {
		offset = -1
	}
	return c.replyInt64(offset, err)
}

var bitOperators = map[string]keyspace.BitOp{
	"and": keyspace.And, "or": keyspace.Or, "xor": keyspace.Xor, "one": keyspace.One,
	"not": keyspace.Not, "diff": keyspace.Diff, "diff1": keyspace.Diff1, "andor": keyspace.AndOr,
}

func bitop(c *Call) error {
	name := c.option()
	op, ok := bitOperators[name]
	if !ok {
		return errSyntax
	}
	length, err := c.bitmap().Store(op, c.rest()...)
	switch {
	case !errors.Is(err, keyspace.ErrInvalid):
		return c.replyInt(length, err)
	case op == keyspace.Not:
		return resp.Error("ERR BITOP NOT must be called with a single source key.")
	}
	return errorf("ERR BITOP %s must be called with at least two source keys.", strings.ToUpper(name))
}

var overflowModes = map[string]bitmap.Overflow{"wrap": bitmap.Wrap, "sat": bitmap.Saturate, "fail": bitmap.Fail}

func bitfield(c *Call) error {
	key, overflow, writes := c.bitmap(), bitmap.Wrap, false
	var steps []keyspace.FieldOp
	for c.more() {
		switch option := c.option(); {
		case option == "get" && len(c.args) >= 2:
			steps = append(steps, keyspace.GetField(c.bitField()))
		case option == "set" && len(c.args) >= 3:
			steps, writes = append(steps, keyspace.SetField(c.bitField(), c.int64(), overflow)), true
		case option == "incrby" && len(c.args) >= 3:
			steps, writes = append(steps, keyspace.IncrField(c.bitField(), c.int64(), overflow)), true
		case option == "overflow" && len(c.args) >= 1:
			var ok bool
			overflow, ok = overflowModes[c.option()]
			c.failIf(!ok, "ERR Invalid OVERFLOW type specified")
		default:
			return errSyntax
		}
	}
	if c.failIf(writes && c.command.Flags&ReadOnly != 0, "ERR BITFIELD_RO only supports the GET subcommand"); c.err != nil {
		return c.err
	}
	results, err := key.Fields(steps...)
	writeMaybes(c, results, c.out.Int64)
	return err
}

func (c *Call) bitField() bitmap.Field {
	field, err := bitmap.ParseField(c.next(), c.next())
	err = reword(err, bitmap.ErrFieldType, "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.")
	c.fail(reword(err, bitmap.ErrOffset, errBitOffset))
	return field
}
