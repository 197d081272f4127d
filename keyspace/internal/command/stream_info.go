package command

import (
	"cmp"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

// field writes the name of a map's entry, and returns c to write its value.
func (c *Call) field(name string) *Call {
	c.out.Bulk(name)
	return c
}

func (c *Call) writeIfKnown(n int64, known bool) {
	if known {
		c.out.Int64(n)
	} else {
		c.out.Null()
	}
}

// unixMilliOr returns t in Unix milliseconds, or ifZero.
func unixMilliOr(t time.Time, ifZero int64) int64 {
	if t.IsZero() {
		return ifZero
	}
	return t.UnixMilli()
}

// defaultFullCount is how many entries of each kind XINFO STREAM FULL shows.
const defaultFullCount = 10

func xinfoStream(c *Call) error {
	key, full, count := c.stream(), c.accept("full"), defaultFullCount
	if full && len(c.args) == 2 && c.accept("count") {
		if count = c.int(); count < 0 {
			count = defaultFullCount
		}
	}
	switch {
	case c.more():
		c.fail(c.wrongSubcommand())
		fallthrough
	case c.err != nil:
		return c.streamFirst(key)
	case full:
		return c.db.View(func(tx *keyspace.Tx) error { return c.replyFullStream(key.In(tx), count) })
	}
	info, err := key.Info()
	c.startStreamInfo(&info, 3)
	c.field("groups").out.Int(info.Groups)
	c.field("first-entry").writeEntryOrNull(info.First)
	c.field("last-entry").writeEntryOrNull(info.Last)
	return err
}

func (c *Call) writeEntryOrNull(entry keyspace.Maybe[keyspace.StreamEntry]) {
	if entry.OK {
		c.writeStreamEntry(entry.Value)
	} else {
		c.out.Null()
	}
}

// startStreamInfo writes a map, but for its last few entries.
func (c *Call) startStreamInfo(info *keyspace.StreamInfo, others int) {
	c.out.Map(13 + others)
	c.field("length").out.Int(info.Len)
	// There is no radix tree. A block is what Redis keeps under one of its keys.
	c.field("radix-tree-keys").out.Int(info.Blocks)
	c.field("radix-tree-nodes").out.Int(info.Blocks + 1)
	c.field("last-generated-id").writeID(info.LastID)
	c.field("max-deleted-entry-id").writeID(info.MaxDeletedID)
	c.field("entries-added").out.Int64(info.EntriesAdded)
	c.field("recorded-first-entry-id").writeID(info.FirstID)
	c.field("idmp-duration").out.Int64(int64(info.Idempotency.Duration / time.Second))
	c.field("idmp-maxsize").out.Int(info.Idempotency.MaxKeys)
	c.field("pids-tracked").out.Int(info.Idempotency.Producers)
	c.field("iids-tracked").out.Int(info.Idempotency.Keys)
	c.field("iids-added").out.Int64(info.Idempotency.Added)
	c.field("iids-duplicates").out.Int64(info.Idempotency.Duplicates)
}

func (c *Call) replyFullStream(key keyspace.Stream, count int) error {
	info, err := key.Info()
	if err != nil {
		return err
	}
	entries, entriesErr := key.Range(stream.ID{}, stream.MaxID(), count)
	groups, groupsErr := key.Groups()
	c.startStreamInfo(&info, 2)
	writeArray(c.field("entries"), entries, c.writeStreamEntry)
	writeArray(c.field("groups"), groups, func(group stream.GroupInfo) {
		err = cmp.Or(err, c.writeFullGroup(key.Group(group.Name), &group, count))
	})
	return cmp.Or(entriesErr, groupsErr, err)
}

func (c *Call) writeProgress(info *stream.GroupInfo) {
	c.field("last-delivered-id").writeID(info.LastID)
	c.field("entries-read").writeIfKnown(info.EntriesRead, info.EntriesRead != -1)
	c.field("lag").writeIfKnown(info.Lag, info.LagKnown)
}

func (c *Call) writeFullGroup(group keyspace.Group, info *stream.GroupInfo, count int) error {
	c.out.Map(8)
	c.field("name").out.Bulk(info.Name)
	c.writeProgress(info)
	c.field("pel-count").out.Int(info.Pending)
	c.field("nacked-count").out.Int(info.Released)
	pendingErr := c.field("pending").writeFullPending(group, stream.PendingOptions{Count: count})
	consumers, err := group.Consumers()
	writeArray(c.field("consumers"), consumers, func(consumer stream.ConsumerInfo) {
		c.out.Map(5)
		c.field("name").out.Bulk(consumer.Name)
		c.field("seen-time").out.Int64(consumer.Seen.UnixMilli())
		c.field("active-time").out.Int64(unixMilliOr(consumer.Active, -1))
		c.field("pel-count").out.Int(consumer.Pending)
		err = cmp.Or(err, c.field("pending").writeFullPending(group, stream.PendingOptions{Count: count, Consumer: &consumer.Name}))
	})
	return cmp.Or(pendingErr, err)
}

// writeFullPending names each entry's consumer, unless the options do.
func (c *Call) writeFullPending(group keyspace.Group, options stream.PendingOptions) error {
	pending, err := group.Pending(options)
	writeArray(c, pending, func(p stream.PendingEntry) {
		if options.Consumer != nil {
			c.out.Array(3)
			c.writeID(p.ID)
		} else {
			c.out.Array(4)
			c.writeID(p.ID)
			c.out.Bulk(p.Consumer)
		}
		c.out.Int64(unixMilliOr(p.Delivered, 0))
		c.out.Int64(p.Deliveries)
	})
	return err
}

func xinfoGroups(c *Call) error {
	groups, err := c.stream().Groups()
	writeArray(c, groups, func(info stream.GroupInfo) {
		c.out.Map(6)
		c.field("name").out.Bulk(info.Name)
		c.field("consumers").out.Int(info.Consumers)
		c.field("pending").out.Int(info.Pending)
		c.writeProgress(&info)
	})
	return err
}

func xinfoConsumers(c *Call, group keyspace.Group) error {
	consumers, err := group.Consumers()
	now := core(c.db).Now()
	since := func(t time.Time) int64 {
		if t.IsZero() {
			return -1
		}
		return max(now-t.UnixMilli(), 0)
	}
	writeArray(c, consumers, func(info stream.ConsumerInfo) {
		c.out.Map(4)
		c.field("name").out.Bulk(info.Name)
		c.field("pending").out.Int(info.Pending)
		c.field("idle").out.Int64(since(info.Seen))
		c.field("inactive").out.Int64(since(info.Active))
	})
	return err
}

var xinfoHelp = help(
	"STREAM <key> [FULL [COUNT <count>]]: Gives a stream's length, IDs and counters, and with FULL its entries and groups.",
	"GROUPS <key>: Gives a stream's groups, and how far each has read.",
	"CONSUMERS <key> <group>: Gives a group's consumers, and for how long each has been idle.",
)
