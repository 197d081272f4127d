package command

import (
	"math"
	"math/bits"
	"strings"
	"time"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
)

// latestFieldDeadline is Redis's limit for a hash field, in Unix milliseconds.
const latestFieldDeadline = 1<<46 - 1

// onlyFields reads FIELDS, a count and the fields, for a command with no options.
func (c *Call) onlyFields() []string {
	c.failIf(!c.accept("fields"), "ERR Mandatory argument FIELDS is missing or not at the right position")
	n := c.intAtLeast(1, "ERR Number of fields must be a positive integer")
	c.failIf(n != len(c.args), "ERR The `numfields` parameter must match the number of arguments")
	return c.rest()
}

// fieldsSyntax is a way to spell FIELDS, a count and the fields among other options.
type fieldsSyntax struct {
	width              int // words for each field
	least              int // words after FIELDS
	tooShort, badCount resp.Error
	missing            resp.Error
}

var (
	hexpireSyntax = fieldsSyntax{
		width: 1, least: 2,
		tooShort: "ERR FIELDS requires at least numfields and one field argument",
		badCount: "ERR Parameter `numFields` should be greater than 0",
		missing:  "ERR missing FIELDS argument",
	}
	hgetexSyntax = fieldsSyntax{
		width: 1, least: 1,
		tooShort: "ERR wrong number of arguments for 'hgetex' command",
		badCount: "ERR invalid number of fields",
		missing:  "ERR missing FIELDS argument",
	}
	hsetexSyntax = fieldsSyntax{
		width: 2, least: 1,
		tooShort: "ERR wrong number of arguments for 'hsetex' command",
		badCount: hgetexSyntax.badCount,
		missing:  hgetexSyntax.missing,
	}
)

// read returns the fields, and has option read each other option, if it knows it.
func (s *fieldsSyntax) read(c *Call, option func(name string) (known bool)) (fields []string) {
	for c.more() {
		arg := c.next()
		if name := lower(arg); name != "fields" {
			if !option(name) {
				c.fail(errorf("ERR unknown argument: %s", excerpt(arg, len(arg))))
			}
			continue
		}
		c.failIf(fields != nil, "ERR FIELDS keyword specified multiple times")
		c.failIf(len(c.args) < s.least, s.tooShort)
		n, ok := number.ParseInt(c.next())
		c.failIf(!ok || n < 1 || n > math.MaxInt32, s.badCount)
		c.failIf(n > int64(len(c.args)/s.width), "ERR wrong number of arguments")
		fields = c.take(int(n) * s.width)
	}
	c.failIf(fields == nil, s.missing)
	return fields
}

func (c *Call) fieldExpiry(form timeForm) keyspace.Expiry {
	n := c.int64()
	c.failIf(n < 0, "ERR invalid expire time, must be >= 0")
	return c.expiry(form, n, latestFieldDeadline)
}

// fieldExpiryOption takes option if it is EX, PX, EXAT, PXAT or the command's own other one.
func (c *Call) fieldExpiryOption(expiry *keyspace.Expiry, option, other string) bool {
	form, timed := timeOptions[option]
	switch {
	case !timed && option != other:
		return false
	case *expiry != keyspace.Expiry{}:
		c.fail(errorf("ERR Only one of EX, PX, EXAT, PXAT or %s arguments can be specified", strings.ToUpper(other)))
	case timed:
		c.failIf(len(c.args) == 0, "ERR missing expire time")
		*expiry = c.fieldExpiry(form)
	default:
		*expiry = untimedOptions[other]
	}
	return true
}

func hexpire(form timeForm) func(*Call) error {
	return func(c *Call) error {
		key, expiry, when := c.hash(), c.fieldExpiry(form), keyspace.Always
		fields := hexpireSyntax.read(c, func(option string) bool {
			condition, known := expireConditions[option]
			when |= condition
			return known
		})
		if c.failIf(bits.OnesCount8(uint8(when)) > 1, "ERR Multiple condition flags specified"); c.err != nil {
			return c.keyFirst(key.Len, nil)
		}
		if c.fromPrimary() && !c.fromValkey() {
			when = keyspace.Always // Redis names only the fields that met it, by deadlines that may be gone here
		}
		outcomes, err := key.ExpireFields(expiry, when, fields...)
		writeArray(c, outcomes, func(outcome keyspace.ExpireOutcome) { c.out.Int(int(outcome)) })
		return err
	}
}

func hpersist(c *Call) error {
	key, fields := c.hash(), c.onlyFields()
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
		key, fields := c.hash(), c.onlyFields()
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
	key, fields := c.hash(), c.onlyFields()
	if c.err != nil {
		return c.keyFirst(key.Len, nil)
	}
	return c.replyMaybeStrings(key.Take(fields...))
}

func hgetex(c *Call) error {
	key := c.hash()
	var expiry keyspace.Expiry
	fields := hgetexSyntax.read(c, func(option string) bool { return c.fieldExpiryOption(&expiry, option, "persist") })
	if c.err != nil {
		return c.keyFirst(key.Len, nil)
	}
	return c.replyMaybeStrings(key.GetAndExpire(expiry, fields...))
}

var fieldConditions = map[string]keyspace.Condition{"fnx": keyspace.IfAbsent(), "fxx": keyspace.IfPresent()}

func hsetex(c *Call) error {
	key := c.hash()
	var options keyspace.SetManyOptions
	fields := hsetexSyntax.read(c, func(option string) bool {
		condition, known := fieldConditions[option]
		if !known {
			return c.fieldExpiryOption(&options.Expiry, option, "keepttl")
		}
		c.failIf(options.If != keyspace.Condition{}, "ERR Only one of FXX or FNX arguments can be specified")
		options.If = condition
		return true
	})
	if c.err != nil {
		return c.err
	}
	return c.replyFlag(key.SetManyWith(options, pairsOf(fields)...))
}
