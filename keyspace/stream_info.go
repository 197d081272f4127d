package keyspace

import (
	"slices"
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
)

// describe reads a stream that exists. A missing key is ErrNoKey.
func describe[T any](s *Stream, fn func(entries *engine.Entries, now time.Time) (T, error)) (found T, err error) {
	err = s.inspect(func(slot *engine.Slot) error {
		v := slot.Look().Value()
		if v == nil {
			return ErrNoKey
		}
		entries, err := engine.StreamOf(v)
		if err == nil {
			found, err = fn(entries, timeOf(slot.Op()))
		}
		return err
	})
	return orZero(found, err)
}

// StreamInfo describes a stream.
type StreamInfo struct {
	stream.Info
	Idempotency stream.IdempotencyInfo
	First, Last Maybe[StreamEntry]
}

// Info describes the stream. A missing key is [ErrNoKey]. For all that XINFO STREAM
// FULL shows, ask the stream and its groups inside one [Scope.View]. Redis: XINFO STREAM.
func (s Stream) Info() (StreamInfo, error) {
	return describe(&s, func(entries *engine.Entries, now time.Time) (StreamInfo, error) {
		info := StreamInfo{Info: entries.Info(), Idempotency: entries.Idempotency(now)}
		if entries.Len() > 0 {
			info.First = maybe(entriesOf(entries.All(), 1)[0], true)
			info.Last = maybe(entriesOf(entries.Backward(), 1)[0], true)
		}
		return info, nil
	})
}

// Groups describes each group, in order of name. A missing key is [ErrNoKey]. Redis:
// XINFO GROUPS.
func (s Stream) Groups() ([]stream.GroupInfo, error) {
	return describe(&s, func(entries *engine.Entries, _ time.Time) ([]stream.GroupInfo, error) { return entries.Groups(), nil })
}

// describeGroup is describe for one of the stream's groups.
func describeGroup[T any](g *Group, fn func(stream.Group[string]) (T, error)) (T, error) {
	return describe(&g.stream, func(entries *engine.Entries, now time.Time) (T, error) {
		return fn(entries.Group(g.name).At(now))
	})
}

// Info describes the group. Redis: XINFO GROUPS.
func (g Group) Info() (stream.GroupInfo, error) { return describeGroup(&g, stream.Group[string].Info) }

// Consumers describes the group's consumers, in order of name. Redis: XINFO CONSUMERS.
func (g Group) Consumers() ([]stream.ConsumerInfo, error) {
	return describeGroup(&g, stream.Group[string].Consumers)
}

// Pending returns entries that await acknowledgement, in ID order. Redis: XPENDING.
func (g Group) Pending(options stream.PendingOptions) ([]stream.PendingEntry, error) {
	return describeGroup(&g, func(group stream.Group[string]) ([]stream.PendingEntry, error) { return group.Pending(options) })
}

// PendingSummary sums up the entries that await acknowledgement in a group.
type PendingSummary struct {
	Count       int
	First, Last stream.ID             // 0-0 if there is none
	Holders     []stream.ConsumerInfo // the consumers that have any, in order of name
}

// PendingSummary sums up the pending entries. Redis: XPENDING without a range.
func (g Group) PendingSummary() (PendingSummary, error) {
	return describeGroup(&g, func(group stream.Group[string]) (PendingSummary, error) {
		info, err := group.Info()
		if err != nil {
			return PendingSummary{}, err
		}
		consumers, err := group.Consumers()
		holders := slices.DeleteFunc(consumers, func(c stream.ConsumerInfo) bool { return c.Pending == 0 })
		return PendingSummary{info.Pending, info.FirstPending, info.LastPending, holders}, err
	})
}
