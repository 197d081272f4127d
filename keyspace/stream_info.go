package keyspace

import (
	"slices"
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
)

// describe reads a stream that exists. A missing key is ErrNoKey.
func describe(s *Stream, fn func(*engine.Entries) error) error {
	return s.scope.Read(s.name, func(v *engine.Value) error { return describeValue(v, fn) })
}

// describeNow is describe for an fn that needs the time.
func describeNow(s *Stream, fn func(entries *engine.Entries, now time.Time) error) error {
	return s.inspect(func(slot *engine.Slot) error {
		return describeValue(slot.Look().Value(), func(entries *engine.Entries) error { return fn(entries, timeOf(slot.Op())) })
	})
}

func describeValue(v *engine.Value, fn func(*engine.Entries) error) error {
	if v == nil {
		return ErrNoKey
	}
	entries, err := engine.StreamOf(v)
	if err != nil {
		return err
	}
	return fn(entries)
}

// StreamInfo describes a stream.
type StreamInfo struct {
	stream.Info
	Idempotency stream.IdempotencyInfo
	First, Last Maybe[StreamEntry]
}

// Info describes the stream. A missing key is [ErrNoKey]. For all that XINFO STREAM
// FULL shows, ask the stream and its groups inside one [Scope.View]. Redis: XINFO STREAM.
func (s Stream) Info() (info StreamInfo, err error) {
	err = describeNow(&s, func(entries *engine.Entries, now time.Time) error {
		info.Info, info.Idempotency = entries.Info(), entries.Idempotency(now)
		if first, ok := entries.First(); ok {
			last, _ := entries.Last()
			u := unpacker{left: 2}
			info.First = maybe(StreamEntry{ID: first.ID, Value: u.unpack(first.Value)}, true)
			info.Last = maybe(StreamEntry{ID: last.ID, Value: u.unpack(last.Value)}, true)
		}
		return nil
	})
	return info, err
}

// Groups describes each group, in order of name. A missing key is [ErrNoKey]. Redis:
// XINFO GROUPS.
func (s Stream) Groups() (groups []stream.GroupInfo, err error) {
	err = describe(&s, func(entries *engine.Entries) error {
		groups = entries.Groups()
		return nil
	})
	return groups, err
}

// Info describes the group. Redis: XINFO GROUPS.
func (g Group) Info() (info stream.GroupInfo, err error) {
	err = describe(&g.stream, func(entries *engine.Entries) (err error) {
		info, err = entries.Group(g.name).Info()
		return err
	})
	return info, err
}

// Consumers describes the group's consumers, in order of name. Redis: XINFO CONSUMERS.
func (g Group) Consumers() (consumers []stream.ConsumerInfo, err error) {
	err = describe(&g.stream, func(entries *engine.Entries) (err error) {
		consumers, err = entries.Group(g.name).Consumers()
		return err
	})
	return consumers, err
}

// Pending returns entries that await acknowledgement, in ID order. Redis: XPENDING.
func (g Group) Pending(options stream.PendingOptions) (pending []stream.PendingEntry, err error) {
	err = describeNow(&g.stream, func(entries *engine.Entries, now time.Time) (err error) {
		pending, err = entries.Group(g.name).At(now).Pending(options)
		return err
	})
	return pending, err
}

// PendingSummary sums up the entries that await acknowledgement in a group.
type PendingSummary struct {
	Count       int
	First, Last stream.ID             // 0-0 if there is none
	Holders     []stream.ConsumerInfo // the consumers that have any, in order of name
}

// PendingSummary sums up the pending entries. Redis: XPENDING without a range.
func (g Group) PendingSummary() (summary PendingSummary, err error) {
	err = describe(&g.stream, func(entries *engine.Entries) error {
		group := entries.Group(g.name)
		info, err := group.Info()
		if err != nil {
			return err
		}
		consumers, err := group.Consumers()
		holders := slices.DeleteFunc(consumers, func(c stream.ConsumerInfo) bool { return c.Pending == 0 })
		summary = PendingSummary{info.Pending, info.FirstPending, info.LastPending, holders}
		return err
	})
	return summary, err
}
