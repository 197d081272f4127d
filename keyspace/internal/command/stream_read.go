package command

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

// streamKeys finds the keys of XREAD and XREADGROUP: half of what follows STREAMS,
// which comes no earlier than word from.
func streamKeys(from int) func([]int, []string) []int {
	return func(positions []int, words []string) []int {
		i := slices.IndexFunc(words[from:], func(word string) bool { return lower(word) == "streams" })
		if i < 0 {
			return positions
		}
		first := from + i + 1
		for k := range (len(words) - first) / 2 {
			positions = append(positions, first+k)
		}
		return positions
	}
}

// readArgs are the arguments of XREAD and XREADGROUP.
type readArgs struct {
	stream.ReadOptions
	grouped         bool
	group, consumer string
	blocks          bool
	timeout         time.Duration
	cursors         []keyspace.StreamCursor
}

// readOptions reads the arguments up to the keys.
func (c *Call) readOptions(grouped bool) (r readArgs) {
	onlyGrouped := func(option string) {
		if !grouped {
			c.fail(errorf("ERR The %s option is only supported by XREADGROUP. You called XREAD instead.", option))
		}
	}
	for c.err == nil && !c.acceptWith("streams", 1) {
		switch {
		case c.acceptWith("count", 1):
			r.Count = max(c.int(), 0)
		case c.acceptWith("block", 1):
			r.blocks, r.timeout = true, c.timeout(c.anyInt("ERR timeout is not an integer or out of range"))
		case c.acceptWith("group", 2):
			onlyGrouped("GROUP")
			r.grouped, r.group, r.consumer = true, c.next(), c.next()
		case c.accept("noack"):
			onlyGrouped("NOACK")
			r.NoAck = true
		case c.acceptWith("claim", 1):
			onlyGrouped("CLAIM")
			r.Claim, r.MinIdle = true, milliseconds(c.anyInt("ERR min-idle-time is not an integer or out of range"))
			c.failIf(r.MinIdle < 0, "ERR min-idle-time must be a positive integer")
		default:
			c.fail(errSyntax)
		}
	}
	if unbalanced := len(c.args)%2 != 0; grouped {
		c.failIf(unbalanced, "ERR Unbalanced 'xreadgroup' list of streams: for each stream key an ID or '>' must be specified.")
		c.failIf(!r.grouped, "ERR Missing GROUP option for XREADGROUP")
	} else {
		c.failIf(unbalanced, "ERR Unbalanced 'xread' list of streams: for each stream key an ID, '+', or '$' must be specified.")
	}
	return r
}

// readArgs reads all the arguments. The cursors end with the first that is wrong,
// since Redis looks at each key before its ID.
func (c *Call) readArgs(grouped bool) readArgs {
	r := c.readOptions(grouped)
	for _, name := range c.take(len(c.args) / 2) {
		if c.err == nil {
			r.cursors = append(r.cursors, keyspace.StreamCursor{Key: name, Start: c.readStart(grouped)})
		}
	}
	return r
}

func (c *Call) readStart(grouped bool) keyspace.Start {
	switch word := c.next(); {
	case grouped && (word == "$" || word == "+"):
		c.fail(errorf("ERR The %[1]s ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer by specifying "+
			"a proper ID, or use the > ID to get new messages. The %[1]s ID would just return an empty result set.", word))
	case word == ">":
		c.failIf(!grouped, "ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.")
	case word == "+":
		return keyspace.LastEntry()
	case word != "$":
		id := c.parseID(word, 0)
		if !grouped || id != stream.MaxID() { // Redis takes that for ">"
			return keyspace.AfterID(id)
		}
	}
	return keyspace.OnlyNew()
}

func xread(c *Call) (err error) {
	r := c.readArgs(false)
	var batches []keyspace.Batch[keyspace.StreamEntry]
	switch {
	case c.err != nil:
		for _, cursor := range r.cursors {
			if _, err := c.db.Stream(cursor.Key).Len(); err != nil {
				return err
			}
		}
		return c.err
	case r.blocks:
		err = c.block(r.timeout, func(ctx context.Context) (err error) {
			batches, err = c.db.ReadStreamsWait(ctx, r.Count, r.cursors...)
			return err
		})
	default:
		batches, err = c.db.ReadStreams(r.Count, r.cursors...)
	}
	writeBatches(c, batches, func(batch keyspace.Batch[keyspace.StreamEntry]) { writeArray(c, batch.Entries, c.writeStreamEntry) })
	return err
}

func xreadgroup(c *Call) (err error) {
	r := c.readArgs(true)
	var batches []keyspace.Batch[keyspace.Delivery]
	switch {
	case c.err != nil:
		for _, cursor := range r.cursors {
			if _, err := c.db.Stream(cursor.Key).Group(r.group).Info(); err != nil {
				return r.reword(cursor.Key, err)
			}
		}
		return c.err
	case r.blocks:
		err = c.block(r.timeout, func(ctx context.Context) (err error) {
			batches, err = c.db.ReadGroupsWait(ctx, r.group, r.consumer, r.ReadOptions, r.cursors...)
			return err
		})
	default:
		batches, err = c.db.ReadGroups(r.group, r.consumer, r.ReadOptions, r.cursors...)
	}
	if failure, ok := errors.AsType[*keyspace.StreamError](err); ok {
		return r.reword(failure.Key, failure.Err)
	}
	writeBatches(c, batches, func(batch keyspace.Batch[keyspace.Delivery]) {
		if batch.Claim {
			writeArray(c, batch.Entries, c.writeClaimable)
		} else {
			writeArray(c, batch.Entries, c.writeDelivery)
		}
	})
	return err
}

func (r *readArgs) reword(key string, err error) error {
	if isMissing(err) {
		return noKeyOrGroup(key, r.group) + " in XREADGROUP with GROUP option"
	}
	return err
}

// writeBatches writes each stream's name, and has write add its entries.
func writeBatches[T any](c *Call, batches []keyspace.Batch[T], write func(keyspace.Batch[T])) {
	switch {
	case len(batches) == 0:
		c.out.NullArray()
	case c.out.RESP3:
		c.out.Map(len(batches))
	default:
		c.out.Array(len(batches))
	}
	for _, batch := range batches {
		if !c.out.RESP3 {
			c.out.Array(2)
		}
		c.out.Bulk(batch.Key)
		write(batch)
	}
}

func (c *Call) writeDelivery(d keyspace.Delivery) {
	c.out.Array(2)
	if c.writeID(d.ID); d.Deleted {
		c.out.NullArray()
	} else {
		writePairs(c, d.Value, false, c.writeField)
	}
}

// writeClaimable is writeDelivery for a read with CLAIM.
func (c *Call) writeClaimable(d keyspace.Delivery) {
	c.out.Array(4)
	c.writeID(d.ID)
	writePairs(c, d.Value, false, c.writeField)
	c.out.Int64(d.Idle.Milliseconds())
	c.out.Int64(d.Deliveries)
}
