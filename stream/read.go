package stream

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/kermes/kermes/internal/streamlog"
)

// Delivery is an entry as a group hands it to a consumer.
type Delivery[T any] struct {
	ID    ID
	Value T

	// Deliveries counts the times that the entry was delivered before this one,
	// and Idle is how long ago the last was. For a released entry, Idle counts
	// from 1970.
	Deliveries int64
	Idle       time.Duration

	// Deleted says that the entry is pending but has left the stream, so there is
	// no Value. Only [Group.ReadPending] returns such entries.
	Deleted bool
}

// ReadOptions are the options of [Group.ReadWith].
type ReadOptions struct {
	// Count is the most entries to return, or 0 for no limit.
	Count int

	// NoAck delivers new entries without making them pending, like NOACK.
	NoAck bool

	// Claim first takes over pending entries, like CLAIM: those released by
	// [Group.Nack], and then those idle for at least MinIdle, longest idle first.
	Claim   bool
	MinIdle time.Duration
}

// visit is one call by a consumer.
type visit[T any] struct {
	log      *streamlog.Log[T]
	group    *streamlog.Group
	consumer string
	now      int64
	active   bool
}

// visit notes that a consumer was seen, and creates it if need be.
func (g Group[T]) visit(consumer string) (visit[T], error) {
	l, group, err := g.edit()
	if err != nil {
		return visit[T]{}, err
	}
	times, _, exists := group.Consumer(consumer)
	now := g.now()
	if !exists {
		times.Active = streamlog.Unknown
	}
	if !exists || times.Seen != now {
		times.Seen = now
		l.PutConsumer(group, consumer, times)
	}
	return visit[T]{l, group, consumer, now, times.Active == now}, nil
}

// hold makes an entry pending for the consumer, which thus becomes active.
func (v *visit[T]) hold(id streamlog.ID, time, count int64) {
	if !v.active {
		v.active = true
		v.log.PutConsumer(v.group, v.consumer, streamlog.Activity{Seen: v.now, Active: v.now})
	}
	v.log.PutPending(v.group, id, streamlog.Pending{Consumer: v.consumer, Time: time, Count: count})
}

func (v *visit[T]) redelivery(id streamlog.ID, value T, p streamlog.Pending) Delivery[T] {
	return Delivery[T]{ID: ID(id), Value: value, Deliveries: p.Count, Idle: since(max(p.Time, 0), v.now)}
}

// idleFor reports whether a pending entry may be claimed.
func idleFor(minIdle time.Duration, p streamlog.Pending, now int64) bool {
	return p.Time == streamlog.Released || since(p.Time, now) >= minIdle
}

// oneMore counts a delivery. The greatest count marks a fatal entry, and sticks.
func oneMore(count int64) int64 { return min(count, math.MaxInt64-1) + 1 }

// usualPage is how many results are given room at once, before it is known how many there are.
const usualPage = 32

// limitOf turns a count in which 0 means all into a limit.
func limitOf(count int) (int, error) {
	if count < 0 {
		return 0, fmt.Errorf("%w: the count is negative", ErrInvalidOption)
	}
	return cmp.Or(count, math.MaxInt), nil
}

// Read delivers up to count entries that the group has not delivered yet, or all
// of them if count is 0. They are pending for the consumer until [Group.Ack]. It
// costs O(log n) for each. Redis: XREADGROUP with ">".
func (g Group[T]) Read(consumer string, count int) ([]Delivery[T], error) {
	return g.ReadWith(consumer, ReadOptions{Count: count})
}

// ReadWith is [Group.Read] with all the options of XREADGROUP.
func (g Group[T]) ReadWith(consumer string, options ReadOptions) ([]Delivery[T], error) {
	limit, err := limitOf(options.Count)
	if err != nil {
		return nil, err
	}
	v, err := g.visit(consumer)
	if err != nil {
		return nil, err
	}
	var out []Delivery[T]
	if options.Claim {
		out = v.claimIdle(options.MinIdle, limit)
	}
	position := v.group.Position()
	progress := g.stream.progress()
	for len(out) < limit {
		from, ok := position.LastID.Next()
		run, more := v.log.Between(from, streamlog.MaxID)
		if !ok || len(run) == 0 {
			break
		}
		run = run[:min(len(run), limit-len(out))]
		if more && out == nil { // a batch often straddles two blocks
			out = make([]Delivery[T], 0, min(limit, len(run)+defaultBlockSize))
		}
		out = slices.Grow(out, len(run))
		for i := range run {
			id := run[i].ID
			position = progress.advance(position, id)
			if !options.NoAck {
				v.hold(id, v.now, 1)
			}
			out = append(out, Delivery[T]{ID: ID(id), Value: run[i].Value})
		}
	}
	v.log.MoveGroup(v.group, position)
	return out, nil
}

// claimIdle takes over the longest idle entries. Deleted ones stay as they are.
func (v *visit[T]) claimIdle(minIdle time.Duration, limit int) (out []Delivery[T]) {
	for id, p := range v.group.ByTime {
		if len(out) == limit || since(max(p.Time, 0), v.now) < minIdle {
			break
		}
		if value, ok := v.log.Get(id); ok {
			out = append(out, v.redelivery(id, value, p))
		}
	}
	for i := range out {
		v.hold(out[i].ID.raw(), v.now, oneMore(out[i].Deliveries))
	}
	return out
}

// ReadPending delivers again up to count of the entries above after that are
// pending for the consumer, or all of them if count is 0. A consumer calls it
// after a restart. It costs O(log n) for each. Redis: XREADGROUP with an ID.
func (g Group[T]) ReadPending(consumer string, after ID, count int) ([]Delivery[T], error) {
	limit, err := limitOf(count)
	if err != nil {
		return nil, err
	}
	v, err := g.visit(consumer)
	if err != nil {
		return nil, err
	}
	v.active = true // reading its own entries again does not count as activity
	var out []Delivery[T]
	for id, ok := after.raw().Next(); ok && len(out) < limit; id, ok = id.Next() {
		if id, ok = v.group.NextHeld(consumer, id); !ok {
			break
		}
		p, _ := v.group.Pending(id)
		value, exists := v.log.Get(id)
		d := v.redelivery(id, value, p)
		d.Deleted = !exists
		out = append(out, d)
		if exists {
			v.hold(id, v.now, oneMore(p.Count))
		}
	}
	return out, nil
}
