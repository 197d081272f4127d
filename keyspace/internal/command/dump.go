package command

import (
	"errors"
	"math"
	"strings"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/rdbfile"
)

const (
	errPayloadFooter resp.Error = "ERR DUMP payload version or checksum are wrong"
	errPayloadData   resp.Error = "ERR Bad data format"
)

func dump(c *Call) error {
	name := c.next()
	return core(c.db).Run(engine.Reading, []string{name}, func(op *engine.Op) error {
		v := op.Look(name).Value()
		if v == nil {
			return c.replyNull()
		}
		payload, err := rdbfile.Dump(v, op.Now())
		if err != nil {
			return errorf("ERR can't dump '%s': %s", excerpt(name, maxExcerpt), strings.TrimPrefix(err.Error(), "rdb: "))
		}
		return c.replyBulk(string(payload), nil)
	})
}

// restoreOptions are RESTORE's. The numbers are -1 unless they are given.
type restoreOptions struct {
	replace, absolute bool
	idle, frequency   int64
}

func (c *Call) restoreOptions() restoreOptions {
	o := restoreOptions{idle: -1, frequency: -1}
	for c.more() {
		switch option := c.option(); {
		case option == "replace":
			o.replace = true
		case option == "absttl":
			o.absolute = true
		case option == "idletime" && o.frequency < 0:
			o.idle = c.int64()
			c.failIf(o.idle < 0, "ERR Invalid IDLETIME value, must be >= 0")
		case option == "freq" && o.idle < 0:
			o.frequency = c.int64()
			c.failIf(o.frequency < 0 || o.frequency > math.MaxUint8, "ERR Invalid FREQ value, must be >= 0 and <= 255")
		default:
			c.fail(errSyntax)
		}
	}
	return o
}

func restore(c *Call) error {
	name, ttlText, payload := c.next(), c.next(), c.next()
	options := c.restoreOptions()
	if c.err != nil {
		return c.err
	}
	// The payload is read before the key is locked, but a key in the way is reported first.
	ttl := c.parseInt(ttlText)
	c.failIf(ttl < 0, "ERR Invalid TTL value, must be >= 0")
	v, err := rdbfile.Restore(payload)
	c.failIf(errors.Is(err, rdbfile.ErrFooter), errPayloadFooter)
	c.failIf(err != nil, errPayloadData)
	return c.replyOK(core(c.db).Write(name, func(slot *engine.Slot) error {
		switch {
		case slot.Exists() && !options.replace:
			return resp.Error("BUSYKEY Target key name already exists.")
		case c.err == nil:
			options.apply(slot, v, ttl)
		}
		return c.err
	}))
}

func (o restoreOptions) apply(slot *engine.Slot, v engine.Value, ttl int64) {
	if now := slot.Op().Now(); ttl > 0 {
		if !o.absolute {
			ttl += now // one that overflows has passed, as in Redis
		}
		if slot.Op().Passed(ttl) {
			if slot.Delete() {
				slot.Notify(engine.ClassGeneric, "del")
			}
			return
		}
		v.SetDeadline(ttl)
	}
	was := slot.Value().Type()
	if was != engine.TypeNone {
		slot.Delete() // so that it is announced as a new key
	}
	slot.StoreValue(v)
	if o.idle >= 0 || o.frequency >= 0 {
		slot.SetUsage(min(max(o.idle, 0), math.MaxInt64/1000)*1000, int(o.frequency))
	}
	slot.Notify(engine.ClassGeneric, "restore")
	slot.NotifyReplaced(was)
}
