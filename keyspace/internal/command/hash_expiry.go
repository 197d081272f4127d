package command

import (
	"time"

	"github.com/kermes/kermes/keyspace"
)

// latestFieldDeadline is Redis's limit for a hash field, in Unix milliseconds.
const latestFieldDeadline = 1<<46 - 1

// fieldList reads FIELDS, a count, and that many fields of width words each.
func (c *Call) fieldList(width int) []string {
	c.failIf(!c.accept("fields"), "ERR Mandatory argument FIELDS is missing or not at the right position")
	n := c.intAtLeast(1, "ERR Number of fields must be a positive integer")
	c.failIf(n != len(c.args)/width || len(c.args)%width != 0, "ERR The `numfields` parameter must match the number of arguments")
	return c.rest()
}

func (c *Call) fieldExpiry(form timeForm, arg string) keyspace.Expiry {
	n := c.parseInt(arg)
	c.failIf(n < 0, "ERR invalid expire time, must be >= 0")
	return c.expiry(form, n, latestFieldDeadline)
}

func hexpire(form timeForm) func(*Call) error {
	return func(c *Call) error {
		key, expiry := c.hash(), c.fieldExpiry(form, c.next())
		when, ok := expireConditions[lower(c.args[0])]
		if ok {
			c.next()
		}
		fields := c.fieldList(1)
		if c.err != nil {
			return c.keyFirst(key.Len, nil)
		}
		outcomes, err := key.ExpireFields(expiry, when, fields...)
		writeArray(c, outcomes, func(outcome keyspace.ExpireOutcome) { c.out.Int(int(outcome)) })
		return err
	}
}

func hpersist(c *Call) error {
	key, fields := c.hash(), c.fieldList(1)
	if c.err != nil {
		return c.keyFirst(key.Len, nil)
	}
	outcomes, err := key.ExpireFields(keyspace.Never(), keyspace.Always, fields...)
	writeArray(c, outcomes, func(outcome keyspace.ExpireOutcome) {
		if outcome == keyspace.MemberSkipped {
			outcome = replyNoTTL
		}
		c.out.Int(int(outcome))
	})
	return err
}

func httl(form timeForm) func(*Call) error {
	return func(c *Call) error {
		key, fields := c.hash(), c.fieldList(1)
		if c.err != nil {
			return c.keyFirst(key.Len, nil)
		}
		deadlines, err := key.FieldDeadlines(fields...)
		now := core(c.db).Now()
		writeArray(c, deadlines, func(d keyspace.Maybe[time.Time]) { c.out.Int64(form.spell(d.Value, d.OK, now, 1)) })
		return err
	}
}

func hgetdel(c *Call) error {
	key, fields := c.hash(), c.fieldList(1)
	if c.err != nil {
		return c.keyFirst(key.Len, nil)
	}
	return c.replyMaybeStrings(key.Take(fields...))
}

func hgetex(c *Call) error {
	key := c.hash()
	var expiry keyspace.Expiry
	if form, timed := timeOptions[lower(c.args[0])]; timed {
		c.next()
		expiry = c.fieldExpiry(form, c.next())
	} else if c.accept("persist") {
		expiry = keyspace.Never()
	}
	fields := c.fieldList(1)
	if c.err != nil {
		return c.keyFirst(key.Len, nil)
	}
	return c.replyMaybeStrings(key.GetAndExpire(expiry, fields...))
}

func hsetex(c *Call) error {
	key := c.hash()
	var options keyspace.SetManyOptions
	for c.more() && lower(c.args[0]) != "fields" {
		option := c.option()
		switch form, timed := timeOptions[option]; {
		case timed:
			options.Expiry = c.fieldExpiry(form, c.next())
		case option == "keepttl":
			options.Expiry = keyspace.KeepTTL()
		case option == "fnx":
			options.If = keyspace.IfAbsent()
		case option == "fxx":
			options.If = keyspace.IfPresent()
		default:
			return errSyntax
		}
	}
	fields := pairsOf(c.fieldList(2))
	if c.err != nil {
		return c.err
	}
	return c.replyFlag(key.SetWith(options, fields...))
}
