package command

import (
	"math"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
)

// timeForm is one of the four ways in which commands spell a deadline.
type timeForm struct {
	milliPerUnit int64
	absolute     bool
}

var (
	inSeconds      = timeForm{1000, false}
	inMilliseconds = timeForm{1, false}
	atSeconds      = timeForm{1000, true}
	atMilliseconds = timeForm{1, true}

	timeOptions = map[string]timeForm{"ex": inSeconds, "px": inMilliseconds, "exat": atSeconds, "pxat": atMilliseconds}

	untimedOptions = map[string]keyspace.Expiry{"keepttl": keyspace.KeepTTL(), "persist": keyspace.Never()}
)

func (c *Call) invalidExpireTime() resp.Error {
	return errorf("ERR invalid expire time in '%s' command", c.command.Name)
}

// expiry converts n units. In Unix milliseconds, the deadline may be up to latest.
func (c *Call) expiry(form timeForm, n, latest int64) keyspace.Expiry {
	// Most TTLs are nowhere near a limit, and need no look at the clock.
	const century = 100 * 365 * 24 * 3600 * 1000
	if n > latest/form.milliPerUnit || n < math.MinInt64/form.milliPerUnit {
		c.fail(c.invalidExpireTime())
		return keyspace.Expiry{}
	}
	milli := n * form.milliPerUnit
	if !form.absolute {
		if milli < century {
			return keyspace.After(milliseconds(milli))
		}
		now := core(c.db).Now()
		if milli > latest-now {
			c.fail(c.invalidExpireTime())
		}
		milli += now
	}
	return keyspace.At(time.UnixMilli(milli))
}

// positiveExpiry converts the operand of EX, PX, EXAT or PXAT.
func (c *Call) positiveExpiry(form timeForm, arg string) keyspace.Expiry {
	n := c.parseInt(arg)
	if n <= 0 {
		c.fail(c.invalidExpireTime())
	}
	return c.expiry(form, n, math.MaxInt64)
}

// expiryOption is the option of a command that sets a deadline. Redis checks its
// operand only once it has read all the other options.
type expiryOption struct{ name, operand string }

// read takes option if it is EX, PX, EXAT, PXAT or the command's own other one. An
// option may be repeated, but not mixed with the rest.
func (e *expiryOption) read(c *Call, option, other string) bool {
	_, timed := timeOptions[option]
	if !timed && option != other || e.name != "" && e.name != option {
		return false
	}
	if e.name = option; timed {
		e.operand = c.next()
	}
	return true
}

func (e *expiryOption) resolve(c *Call) keyspace.Expiry {
	if form, timed := timeOptions[e.name]; timed {
		return c.positiveExpiry(form, e.operand)
	}
	return untimedOptions[e.name]
}

var expireConditions = map[string]keyspace.ExpireIf{
	"nx": keyspace.IfNoTTL, "xx": keyspace.IfHasTTL, "gt": keyspace.IfLater, "lt": keyspace.IfSooner,
}

func expire(form timeForm) func(*Call) error {
	return func(c *Call) error {
		key, operand, when := c.db.Key(c.next()), c.next(), keyspace.Always
		for _, arg := range c.rest() {
			condition, ok := expireConditions[lower(arg)]
			if !ok {
				return errorf("ERR Unsupported option %s", excerpt(arg, len(arg)))
			}
			when |= condition
		}
		const both = keyspace.IfLater | keyspace.IfSooner
		c.failIf(when&keyspace.IfNoTTL != 0 && when != keyspace.IfNoTTL, "ERR NX and XX, GT or LT options at the same time are not compatible")
		c.failIf(when&both == both, "ERR GT and LT options at the same time are not compatible")
		expiry := c.expiry(form, c.parseInt(operand), math.MaxInt64)
		if c.err != nil {
			return c.err
		}
		return c.replyFlag(key.ExpireWith(expiry, when))
	}
}

func persist(c *Call) error { return c.replyFlag(c.db.Key(c.next()).Persist()) }

// Replies in place of a time.
const (
	replyNoTTL   = -1
	replyMissing = -2
)

// spell returns a deadline, which is zero if there is none, in this form. roundUp is
// the least part of a unit, in milliseconds, that counts as a whole one.
func (form timeForm) spell(deadline time.Time, exists bool, now, roundUp int64) int64 {
	switch {
	case !exists:
		return replyMissing
	case deadline.IsZero():
		return replyNoTTL
	}
	milli := deadline.UnixMilli()
	if !form.absolute {
		milli = max(milli-now, 0)
	}
	if milli%form.milliPerUnit >= roundUp {
		return milli/form.milliPerUnit + 1
	}
	return milli / form.milliPerUnit
}

func ttl(form timeForm) func(*Call) error {
	return func(c *Call) error {
		const halfSecond = 500
		deadline, exists, err := c.db.Key(c.next()).Deadline()
		return c.replyInt64(form.spell(deadline, exists, core(c.db).Now(), halfSecond), err)
	}
}
