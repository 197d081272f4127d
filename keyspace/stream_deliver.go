package keyspace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
)

// Read delivers up to count new entries to the consumer, or all if count is 0. They
// are pending until Ack. Redis: XREADGROUP with ">".
func (g Group) Read(consumer string, count int) ([]Delivery, error) {
	return g.ReadWith(consumer, stream.ReadOptions{Count: count})
}

// ReadWith is Read with options. Redis: XREADGROUP with ">".
func (g Group) ReadWith(consumer string, options stream.ReadOptions) ([]Delivery, error) {
	return g.read(consumer, options, OnlyNew())
}

// ReadWait is ReadWith, but waits as [Scope.ReadGroupsWait] does. Redis: XREADGROUP
// with BLOCK.
func (g Group) ReadWait(ctx context.Context, consumer string, options stream.ReadOptions) ([]Delivery, error) {
	r := newGroupRead(g.name, consumer, options, []StreamCursor{{g.stream.name, OnlyNew()}})
	r.handle = g.stream.Key
	return only(r.wait(ctx, g.stream.scope))
}

// ReadPending delivers again up to count of the entries above after that are pending
// for the consumer, as it needs after a restart. Redis: XREADGROUP with an ID.
func (g Group) ReadPending(consumer string, after stream.ID, count int) ([]Delivery, error) {
	return g.read(consumer, stream.ReadOptions{Count: count}, AfterID(after))
}

func (g *Group) read(consumer string, options stream.ReadOptions, start Start) (delivered []Delivery, err error) {
	if err := cmp.Or(checkLens(consumer), g.stream.checkWrite()); err != nil {
		return nil, err
	}
	r := groupRead{group: g.name, consumer: consumer, handle: g.stream.Key}
	err = g.stream.scope.Write(g.stream.name, func(slot *engine.Slot) (err error) {
		slot.CountRead()
		delivered, _, err = r.deliver(slot, start, options)
		return err
	})
	return orZero(delivered, err)
}

// ReadGroups reads as a consumer of one group in each of several streams. A cursor
// at [OnlyNew] is [Group.ReadWith], and has a batch only if it found something. One
// at [AfterID] is [Group.ReadPending], and always has one. As in Redis, Claim applies
// only to the cursors before the first of those. Redis: XREADGROUP.
func (s *Scope) ReadGroups(group, consumer string, options stream.ReadOptions, cursors ...StreamCursor) ([]Batch[Delivery], error) {
	return newGroupRead(group, consumer, options, cursors).run(s.core())
}

// ReadGroupsWait is ReadGroups, but waits until there is a batch or ctx ends, and
// then returns [context.Cause]. Consumers are served in order of arrival. Removing a
// stream or its group ends the wait with an error. In a transaction it does not
// wait. With Claim, it also wakes once a pending entry has been idle for MinIdle.
// Redis: XREADGROUP with BLOCK.
func (s *Scope) ReadGroupsWait(ctx context.Context, group, consumer string, options stream.ReadOptions, cursors ...StreamCursor) ([]Batch[Delivery], error) {
	return newGroupRead(group, consumer, options, cursors).wait(ctx, s.core())
}

// StreamError tells which of several streams an error is about.
type StreamError struct {
	Key string
	Err error
}

func (e *StreamError) Error() string { return fmt.Sprintf("%v: %q", e.Err, e.Key) }

// Unwrap returns the error itself.
func (e *StreamError) Unwrap() error { return e.Err }

type groupRead struct {
	group, consumer string
	options         stream.ReadOptions
	cursors         []StreamCursor
	handle          Key // whose TTL applies
	batches         []Batch[Delivery]
}

func newGroupRead(group, consumer string, options stream.ReadOptions, cursors []StreamCursor) *groupRead {
	return &groupRead{group: group, consumer: consumer, options: options, cursors: slices.Clone(cursors)}
}

func (r *groupRead) prepare() error {
	if len(r.cursors) == 0 || slices.ContainsFunc(r.cursors, func(c StreamCursor) bool { return c.Start.kind == startLast }) {
		return invalid("a group's read needs streams, each at OnlyNew or AfterID")
	}
	return cmp.Or(checkLens(r.consumer), r.handle.checkWrite())
}

func (r *groupRead) run(s *engine.Scope) ([]Batch[Delivery], error) {
	if err := r.prepare(); err != nil {
		return nil, err
	}
	err := s.Run(engine.Writing, streamNames(r.cursors), func(op *engine.Op) error {
		_, err := r.try(op)
		return err
	})
	return orZero(r.batches, err)
}

func (r *groupRead) wait(ctx context.Context, s *engine.Scope) ([]Batch[Delivery], error) {
	if err := r.prepare(); err != nil {
		return nil, err
	}
	wait := engine.Wait{Keys: streamNames(r.cursors), Access: engine.Writing, Try: r.try}
	if r.options.Claim {
		wait.Later = r.nextClaim
	}
	done, err := s.Block(ctx, wait)
	if !done {
		return nil, err
	}
	return r.batches, err
}

func (r *groupRead) try(op *engine.Op) (found bool, err error) {
	options := r.options
	for _, cursor := range r.cursors {
		options.Claim = options.Claim && cursor.Start.kind == startNew
		delivered, isBatch, err := r.deliver(op.Look(cursor.Key), cursor.Start, options)
		if err != nil {
			return false, err
		}
		if isBatch {
			r.batches = append(r.batches, Batch[Delivery]{cursor.Key, delivered, options.Claim})
		}
	}
	return len(r.batches) > 0, nil
}

// nextClaim returns when the first pending entry will have been idle long enough.
func (r *groupRead) nextClaim(op *engine.Op) (at int64, ok bool) {
	minIdle := After(r.options.MinIdle).milli
	at = math.MaxInt64 - max(minIdle, 0)
	for _, cursor := range r.cursors {
		entries, _ := engine.StreamOf(op.Peek(cursor.Key).Value())
		// The try has just found the group.
		for id, pending := range (*streamlog.Log[string])(entries).Group(r.group).ByTime {
			if entries.Contains(stream.ID(id)) {
				at, ok = min(at, max(pending.Time, 0)), true
				break
			}
		}
	}
	return at + minIdle, ok
}

// deliver reads one stream, and reports whether what it found makes a batch.
func (r *groupRead) deliver(slot *engine.Slot, start Start, options stream.ReadOptions) (_ []Delivery, isBatch bool, err error) {
	e, err := engine.EditStream(slot)
	rereads := start.kind != startNew
	if rereads {
		e = e.Rereading()
	}
	var delivered []stream.Delivery[string]
	if err == nil {
		err = changeGroup(e, func(entries *engine.Entries) (err error) {
			if group := entries.Group(r.group).At(timeOf(e.Op())); rereads {
				delivered, err = group.ReadPending(r.consumer, start.after, options.Count)
			} else {
				delivered, err = group.ReadWith(r.consumer, options)
			}
			return err
		})
	}
	if err != nil {
		return nil, false, &StreamError{slot.Name(), err}
	}
	if isBatch = rereads || len(delivered) > 0; isBatch {
		r.handle.applyTTL(slot)
	}
	return unpackDeliveries(delivered), isBatch, nil
}
