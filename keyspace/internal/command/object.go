package command

import (
	"strconv"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

func timeCommand(c *Call) error {
	now := c.session.host.engine().Clock().Now()
	if core(c.db).InTransaction() {
		now = c.db.Now()
	}
	c.out.Strings(strconv.FormatInt(now.Unix(), 10), strconv.Itoa(now.Nanosecond()/1000))
	return nil
}

// replyUsage answers with one figure of a key's usage, or null if it is missing.
func (c *Call) replyUsage(key keyspace.Key, figure func(keyspace.Usage) int64) error {
	usage, ok, err := key.Usage()
	if c.fail(err); c.err != nil {
		return c.err
	}
	if !ok {
		return c.replyNull()
	}
	c.out.Int64(figure(usage))
	return c.err
}

func memoryUsage(c *Call) error {
	key := c.key()
	for c.more() { // every key's size is known without sampling
		c.failIf(!c.accept("samples"), errSyntax)
		c.failIf(c.int64() < 0, errSyntax)
	}
	return c.replyUsage(key, func(u keyspace.Usage) int64 { return u.Memory })
}

func objectRefCount(c *Call) error {
	return c.replyUsage(c.key(), func(keyspace.Usage) int64 { return 1 })
}

// requireLFU fails unless the eviction policy goes by frequency, or unless it doesn't.
func (c *Call) requireLFU(wanted bool, otherwise resp.Error) {
	config, err := c.configuration()
	if c.fail(err); err == nil {
		lfu := config.engine.Policy == engine.EvictLFU || config.engine.Policy == engine.EvictExpiringLFU
		c.failIf(lfu != wanted, otherwise+" Please note that when switching between policies at runtime "+
			"LRU and LFU data will take some time to adjust.")
	}
}

func objectIdleTime(c *Call) error {
	return c.replyUsage(c.key(), func(u keyspace.Usage) int64 {
		c.requireLFU(false, "ERR An LFU maxmemory policy is selected, idle time not tracked.")
		return int64(u.Idle.Seconds())
	})
}

func objectFreq(c *Call) error {
	return c.replyUsage(c.key(), func(u keyspace.Usage) int64 {
		c.requireLFU(true, "ERR An LFU maxmemory policy is not selected, access frequency not tracked.")
		return int64(u.Frequency)
	})
}

func objectEncoding(c *Call) error {
	name, encoding := c.next(), ""
	err := core(c.db).Run(engine.Reading, []string{name}, func(op *engine.Op) error {
		encoding = encodingOf(op.Probe(name))
		return nil
	})
	return c.replyBulkOrNull(encoding, encoding != "", err)
}

// encodingOf returns one of Redis's names for how it keeps such a value: for a
// container, the compact form if it is small.
func encodingOf(slot *engine.Slot) string {
	const embedded, compact = 44, 8 << 10 // bytes
	v := slot.Value()
	switch v.Type() {
	case engine.TypeNone:
		return ""
	case engine.TypeStream:
		return "stream"
	case engine.TypeString:
		n, _ := v.TextLen()
		if n > embedded {
			return "raw"
		}
		if _, isInt := number.ParseInt(v.TextRange(0, n)); isInt {
			return "int"
		}
		return "embstr"
	}
	switch {
	case slot.Size() <= compact && v.Type() == engine.TypeHash && v.HasMemberDeadlines():
		return "listpackex"
	case slot.Size() <= compact:
		return "listpack"
	case v.Type() == engine.TypeList:
		return "quicklist"
	case v.Type() == engine.TypeZSet:
		return "skiplist"
	}
	return "hashtable"
}

var (
	objectHelp = help(
		"ENCODING <key>: Gives Redis's name for the form of a value of this type and size.",
		"FREQ <key>: Gives the key's logarithmic count of recent uses, under an LFU policy.",
		"IDLETIME <key>: Gives the seconds since the key was last used.",
		"REFCOUNT <key>: Gives 1, since keys share no values.",
	)
	memoryHelp = help("USAGE <key> [SAMPLES <count>]: Gives the bytes that the key and its value are counted at.")
)
