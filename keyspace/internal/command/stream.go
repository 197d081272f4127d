package command

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

func (c *Call) stream() keyspace.Stream { return c.db.Stream(c.next()) }

// streamFirst is keyFirst for a stream, which can exist and be empty. A missing one
// is ErrNoKey.
func (c *Call) streamFirst(key keyspace.Stream) error {
	_, err := key.Info()
	return cmp.Or(err, c.err)
}

// acceptWith is accept for an option that counts as one only if n arguments follow it.
func (c *Call) acceptWith(option string, n int) bool { return len(c.args) > n && c.accept(option) }

// anyInt reads an integer, with the given error if it is none.
func (c *Call) anyInt(wrong resp.Error) int64 {
	n, ok := number.ParseInt(c.next())
	c.failIf(!ok, wrong)
	return n
}

// isMissing reports whether err says that a stream or its group is not there.
func isMissing(err error) bool {
	return errors.Is(err, keyspace.ErrNoKey) || errors.Is(err, stream.ErrNoGroup)
}

func unlessMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return err
}

// whole is a client's word as an error repeats it.
func whole(word string) string { return excerpt(word, math.MaxInt) }

func (c *Call) writeStreamEntry(entry keyspace.StreamEntry) {
	c.out.Array(2)
	c.writeID(entry.ID)
	writePairs(c, entry.Value, false, c.writeField)
}

func xlen(c *Call) error { return c.replyInt(c.stream().Len()) }

func xrange(c *Call) error {
	key, start, end := c.stream(), c.parseStart(c.next()), c.parseEnd(c.next())
	return c.replyStreamRange(key, key.Range, start, end)
}

func xrevrange(c *Call) error {
	key, last, start := c.stream(), c.next(), c.parseStart(c.next())
	return c.replyStreamRange(key, key.RevRange, c.parseEnd(last), start)
}

func (c *Call) replyStreamRange(key keyspace.Stream, read func(from, to stream.ID, count int) ([]keyspace.StreamEntry, error), from, to stream.ID) error {
	count := math.MaxInt
	for c.acceptWith("count", 1) {
		count = c.int()
	}
	if c.done() != nil {
		return c.err
	}
	if count > 0 {
		entries, err := read(from, to, count)
		writeArray(c, entries, c.writeStreamEntry)
		return err
	}
	_, err := key.Info()
	if isMissing(err) {
		return c.replyStrings(nil, nil)
	}
	c.out.NullArray()
	return err
}

func xdel(c *Call) error {
	key, ids := c.stream(), c.parseIDs(c.rest())
	if c.err != nil {
		return c.replyInt(0, unlessMissing(c.streamFirst(key)))
	}
	return c.replyInt(key.Delete(ids...))
}

// acceptPolicy reads KEEPREF, DELREF or ACKED, unless one has been.
func (c *Call) acceptPolicy(policy *keyspace.Maybe[stream.RefPolicy]) bool {
	switch {
	case policy.OK:
		return false
	case c.accept("keepref"):
		policy.Value = stream.KeepRefs
	case c.accept("delref"):
		policy.Value = stream.DeleteRefs
	case c.accept("acked"):
		policy.Value = stream.OnlyAcked
	default:
		return false
	}
	policy.OK = true
	return true
}

// countedIDs reads the number of IDs and as many words, which it leaves unparsed.
func (c *Call) countedIDs(most int64, outOfRange, tooFew resp.Error) []string {
	n := c.anyInt(outOfRange)
	c.failIf(n < 1 || n > most, outOfRange)
	c.failIf(n > int64(len(c.args)), tooFew)
	return c.take(clampInt(n))
}

// deleteByPolicy serves XDELEX and XACKDEL. Redis checks the key's type, the options,
// that there is something to delete from, and the IDs; first is for the third.
func (c *Call) deleteByPolicy(key keyspace.Stream, first func() error, del func(stream.RefPolicy, ...stream.ID) ([]stream.Outcome, error)) error {
	var policy keyspace.Maybe[stream.RefPolicy]
	var words []string
	for c.more() {
		if c.acceptWith("ids", 1) {
			words = c.countedIDs(math.MaxInt64, "ERR Number of IDs must be a positive integer", "ERR The `numids` parameter must match the number of arguments")
		} else {
			c.failIf(!c.acceptPolicy(&policy), errSyntax)
		}
	}
	if c.failIf(words == nil, "ERR IDS option is required"); c.err != nil {
		return c.keyFirst(key.Len, nil)
	}
	var outcomes []stream.Outcome
	var err error
	if ids := c.parseIDs(words); c.err != nil {
		err = first()
	} else {
		outcomes, err = del(policy.Value, ids...)
	}
	if isMissing(err) {
		outcomes, err = slices.Repeat([]stream.Outcome{stream.NotFound}, len(words)), nil
	}
	writeArray(c, outcomes, func(outcome stream.Outcome) { c.out.Int(int(outcome)) })
	return err
}

func xdelex(c *Call) error {
	key := c.stream()
	return c.deleteByPolicy(key, func() error { return c.streamFirst(key) }, key.DeleteWith)
}

func xsetid(c *Call) error {
	key, id, options := c.stream(), c.id(), stream.SetLastIDOptions{}
	for c.more() {
		switch {
		case c.acceptWith("entriesadded", 1):
			options.EntriesAdded = new(c.int64())
			c.failIf(*options.EntriesAdded < 0, "ERR entries_added must be positive")
		case c.acceptWith("maxdeletedid", 1):
			options.MaxDeletedID = c.id()
			c.failIf(id.Compare(options.MaxDeletedID) < 0, "ERR The ID specified in XSETID is smaller than the provided max_deleted_entry_id")
		default:
			return errSyntax
		}
	}
	if c.err != nil {
		return c.err
	}
	return c.replyOK(reword(key.SetLastID(id, options), stream.ErrIDTooSmall, "ERR The ID specified in XSETID is smaller than the target stream top item"))
}
