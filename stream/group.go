package stream

import (
	"fmt"
	"time"

	"github.com/kermes/kermes/internal/streamlog"
)

// Group is a handle on a consumer group: a small value that names it. While the
// group does not exist, its methods fail with [ErrNoGroup].
//
// Consumers are named by strings, and come into being when they first read or
// claim. Costs are in terms of n, the number of entries or of pending entries.
type Group[T any] struct {
	stream *Stream[T]
	name   string
	at     uint64 // 0 for the system clock, or one more than the time in milliseconds
}

// Group returns a handle on the named group, which need not exist yet.
func (s *Stream[T]) Group(name string) Group[T] { return Group[T]{stream: s, name: name} }

// At returns a handle that takes now as the time, and reads no clock.
func (g Group[T]) At(now time.Time) Group[T] {
	if g.at = 0; !now.IsZero() {
		g.at = uint64(millis(now)) + 1
	}
	return g
}

func (g Group[T]) now() int64 {
	if g.at == 0 {
		return millis(time.Time{})
	}
	return int64(g.at - 1)
}

// Name returns the group's name.
func (g Group[T]) Name() string { return g.name }

// Exists reports whether the group exists.
func (g Group[T]) Exists() bool { return g.stream != nil && g.stream.log().Group(g.name) != nil }

// view returns the group for reading.
func (g Group[T]) view() (*streamlog.Group, error) {
	if g.stream != nil {
		if group := g.stream.log().Group(g.name); group != nil {
			return group, nil
		}
	}
	return nil, g.missing()
}

// edit returns the group for writing.
func (g Group[T]) edit() (*streamlog.Log[T], *streamlog.Group, error) {
	if g.stream != nil {
		if group := g.stream.log().EditGroup(g.name); group != nil {
			return g.stream.log(), group, nil
		}
	}
	return nil, nil, g.missing()
}

func (g Group[T]) missing() error { return fmt.Errorf("%w: %q", ErrNoGroup, g.name) }

// Create makes the group. It will deliver the entries above after: 0-0 for all of
// them, or [Stream.LastID] for new ones only. It fails with [ErrGroupExists].
// Redis: XGROUP CREATE.
func (g Group[T]) Create(after ID) error { return g.CreateWith(after, streamlog.Unknown) }

// CreateWith is [Group.Create] with the number of entries added up to after,
// like ENTRIESREAD. That keeps the lag known where it could not be worked out.
// -1 means unknown.
func (g Group[T]) CreateWith(after ID, entriesRead int64) error {
	if g.stream == nil {
		return g.missing()
	}
	if g.Exists() {
		return fmt.Errorf("%w: %q", ErrGroupExists, g.name)
	}
	at, err := g.position(after, entriesRead)
	if err == nil {
		g.stream.log().PutGroup(g.name, at)
	}
	return err
}

// SetID makes the group go on from above after. Pending entries stay.
// Redis: XGROUP SETID.
func (g Group[T]) SetID(after ID) error { return g.SetIDWith(after, streamlog.Unknown) }

// SetIDWith is [Group.SetID] with entriesRead as in [Group.CreateWith].
func (g Group[T]) SetIDWith(after ID, entriesRead int64) error {
	l, group, err := g.edit()
	if err != nil {
		return err
	}
	at, err := g.position(after, entriesRead)
	if err == nil {
		l.MoveGroup(group, at)
	}
	return err
}

func (g Group[T]) position(after ID, entriesRead int64) (at streamlog.Position, err error) {
	if entriesRead < streamlog.Unknown {
		return at, fmt.Errorf("%w: the count of entries read is below -1", ErrInvalidOption)
	}
	if added := g.stream.log().Meta().Added; added >= 0 {
		entriesRead = min(entriesRead, added)
	}
	return streamlog.Position{LastID: after.raw(), Read: entriesRead}, nil
}

// Drop removes the group with its consumers and pending entries, and reports
// whether it existed. Redis: XGROUP DESTROY.
func (g Group[T]) Drop() bool { return g.stream != nil && g.stream.log().DeleteGroup(g.name) }

// CreateConsumer adds a consumer and reports whether it is new. Redis: XGROUP
// CREATECONSUMER.
func (g Group[T]) CreateConsumer(consumer string) (created bool, err error) {
	l, group, err := g.edit()
	if err != nil {
		return false, err
	}
	if _, _, exists := group.Consumer(consumer); exists {
		return false, nil
	}
	l.PutConsumer(group, consumer, streamlog.Activity{Seen: g.now(), Active: streamlog.Unknown})
	return true, nil
}

// DeleteConsumer removes a consumer. It drops the entries pending for it, in
// O(log n) each, and returns how many. Redis: XGROUP DELCONSUMER.
func (g Group[T]) DeleteConsumer(consumer string) (dropped int, err error) {
	l, group, err := g.edit()
	if err != nil {
		return 0, err
	}
	for !l.DeleteConsumer(group, consumer) {
		id, ok := group.NextHeld(consumer, streamlog.ID{})
		if !ok { // there is no such consumer
			break
		}
		l.DeletePending(group, id)
		dropped++
	}
	return dropped, nil
}
