package command

import (
	"math"
	"strconv"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
)

func xack(c *Call) error {
	group, ids := c.group(), c.parseIDs(c.rest())
	if c.err != nil {
		return c.replyInt(0, unlessMissing(c.groupFirst(group)))
	}
	acked, err := group.Ack(ids...)
	return c.replyInt(acked, unlessMissing(err))
}

func xackdel(c *Call) error {
	key := c.stream()
	group := key.Group(c.next())
	return c.deleteByPolicy(key, func() error { return c.groupFirst(group) }, group.AckDelete)
}

var nackModes = map[string]stream.NackMode{"silent": stream.NackSilent, "fail": stream.NackFail, "fatal": stream.NackFatal}

func xnack(c *Call, group keyspace.Group) error {
	mode, known := nackModes[c.option()]
	c.failIf(!known, "ERR mode must be SILENT, FAIL, or FATAL")
	options := stream.NackOptions{Mode: mode}
	var words []string
	for c.more() {
		switch {
		case c.acceptWith("ids", 1):
			words = c.countedIDs(math.MaxInt32, "ERR numids must be a positive integer", "ERR number of IDs doesn't match numids")
		case c.acceptWith("retrycount", 1):
			options.Deliveries = new(c.int64())
			c.failIf(*options.Deliveries < 0, "ERR Invalid RETRYCOUNT value, must be >= 0")
		case c.accept("force"):
			options.Force = true
		default:
			c.fail(errorf("ERR Unrecognized XNACK option '%s'", whole(c.next())))
		}
	}
	c.failIf(words == nil, "ERR syntax error, expected IDS keyword")
	ids := c.parseIDs(words)
	if c.err != nil {
		return c.groupFirst(group)
	}
	return c.replyInt(group.NackWith(options, ids...))
}

func xclaim(c *Call, group keyspace.Group) error {
	consumer := c.next()
	options := stream.ClaimOptions{MinIdle: milliseconds(c.anyInt("ERR Invalid min-idle-time argument for XCLAIM"))}
	var ids []stream.ID
	for ; c.more(); c.next() {
		id, ok := parseStreamID(c.args[0], 0)
		if !ok {
			break
		}
		ids = append(ids, id)
	}
	for c.more() {
		c.claimOption(&options)
	}
	if c.err != nil {
		return c.groupFirst(group)
	}
	if c.session.caller.Dialect == engine.EarlyRedis && len(ids) == 1 && ids[0] == options.LastID {
		if err := countRead(group, consumer, ids[0]); err != nil {
			return err
		}
	}
	claimed, err := group.ClaimWith(consumer, options, ids...)
	c.writeClaimed(claimed, options.Uncounted)
	return err
}

func (c *Call) claimOption(options *stream.ClaimOptions) {
	switch {
	case c.accept("force"):
		options.Force = true
	case c.accept("justid"):
		options.Uncounted = true
	case c.acceptWith("idle", 1):
		options.Delivered = time.UnixMilli(core(c.db).Now() - c.anyInt("ERR Invalid IDLE option argument for XCLAIM"))
	case c.acceptWith("time", 1):
		options.Delivered = time.UnixMilli(c.anyInt("ERR Invalid TIME option argument for XCLAIM"))
	case c.acceptWith("retrycount", 1):
		if options.Deliveries = new(c.anyInt("ERR Invalid RETRYCOUNT option argument for XCLAIM")); *options.Deliveries < 0 {
			options.Deliveries = nil
		}
	case c.acceptWith("lastid", 1):
		options.LastID = c.id()
	default:
		c.fail(errorf("ERR Unrecognized XCLAIM option '%s'", whole(c.next())))
	}
}

func (c *Call) writeClaimed(claimed []keyspace.Delivery, justID bool) {
	if justID {
		writeArray(c, claimed, func(d keyspace.Delivery) { c.writeID(d.ID) })
	} else {
		writeArray(c, claimed, c.writeDelivery)
	}
}

// maxAutoClaim is the greatest COUNT that Redis takes.
const maxAutoClaim = math.MaxInt64 / 16

func xautoclaim(c *Call, group keyspace.Group) error {
	consumer := c.next()
	options := stream.AutoClaimOptions{
		MinIdle: milliseconds(c.anyInt("ERR Invalid min-idle-time argument for XAUTOCLAIM")),
		Start:   c.parseStart(c.next()),
	}
	for c.more() {
		switch {
		case c.acceptWith("count", 1):
			const wrong = "ERR COUNT must be > 0"
			count := c.anyInt(wrong)
			c.failIf(count < 1 || count > maxAutoClaim, wrong)
			options.Count = clampInt(count)
		case c.accept("justid"):
			options.Uncounted = true
		default:
			return errSyntax
		}
	}
	if c.err != nil {
		return c.err
	}
	claimed, err := group.AutoClaim(consumer, options)
	c.out.Array(3)
	c.writeID(claimed.Next)
	c.writeClaimed(claimed.Entries, options.Uncounted)
	writeArray(c, claimed.Deleted, c.writeID)
	return err
}

func xpending(c *Call, group keyspace.Group) error {
	if len(c.args) == 0 {
		return c.replyPendingSummary(group.PendingSummary())
	}
	options := c.pendingOptions()
	if c.err != nil {
		return c.err
	}
	if options.Count <= 0 {
		return c.replyStrings(nil, c.groupFirst(group))
	}
	pending, err := group.Pending(options)
	writeArray(c, pending, func(p stream.PendingEntry) {
		c.out.Array(4)
		c.writeID(p.ID)
		if c.out.Bulk(p.Consumer); p.Released {
			c.out.Int(-1)
		} else {
			c.out.Int64(p.Idle.Milliseconds())
		}
		c.out.Int64(p.Deliveries)
	})
	return err
}

// pendingOptions ignores what follows the consumer, as Redis does.
func (c *Call) pendingOptions() (options stream.PendingOptions) {
	c.failIf(len(c.args) < 3 || len(c.args) > 6, errSyntax)
	if c.accept("idle") {
		options.MinIdle = milliseconds(c.int64())
	}
	start, end := c.next(), c.next()
	options.Count = c.int()
	options.Start, options.End = c.parseStart(start), new(c.parseEnd(end))
	if c.more() {
		options.Consumer = new(c.next())
	}
	return options
}

func (c *Call) replyPendingSummary(summary keyspace.PendingSummary, err error) error {
	c.out.Array(4)
	if c.out.Int(summary.Count); summary.Count == 0 {
		c.out.Null()
		c.out.Null()
		c.out.NullArray()
		return err
	}
	c.writeID(summary.First)
	c.writeID(summary.Last)
	writeArray(c, summary.Holders, func(holder stream.ConsumerInfo) { c.out.Strings(holder.Name, strconv.Itoa(holder.Pending)) })
	return err
}
