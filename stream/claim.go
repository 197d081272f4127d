package stream

import (
	"cmp"
	"math"
	"time"

	"github.com/kermes/kermes/internal/streamlog"
)

// ClaimOptions are the options of [Group.ClaimWith].
type ClaimOptions struct {
	// MinIdle leaves alone the entries that were delivered more recently.
	MinIdle time.Duration

	// Delivered is recorded as the time of delivery, like TIME and IDLE. If it is
	// zero, before 1970 or in the future, the present time is.
	Delivered time.Time

	// Deliveries sets the count of deliveries, like RETRYCOUNT.
	Deliveries *int64

	// Uncounted leaves the count of deliveries as it is, like JUSTID.
	Uncounted bool

	// Force also claims entries that exist but are not pending, like FORCE.
	Force bool

	// LastID moves the group on to this ID, if it is behind, like LASTID.
	LastID ID
}

// Claim gives the consumer those of the pending entries that have been idle for at
// least minIdle, and returns them, in O(log n) each. An entry that has left the
// stream stops being pending, and is not returned. Redis: XCLAIM.
func (g Group[T]) Claim(consumer string, minIdle time.Duration, ids ...ID) ([]Delivery[T], error) {
	return g.ClaimWith(consumer, ClaimOptions{MinIdle: minIdle}, ids...)
}

// ClaimWith is [Group.Claim] with all the options of XCLAIM.
func (g Group[T]) ClaimWith(consumer string, options ClaimOptions, ids ...ID) ([]Delivery[T], error) {
	if err := checkDeliveries(options.Deliveries); err != nil {
		return nil, err
	}
	v, err := g.visit(consumer)
	if err != nil {
		return nil, err
	}
	if position := v.group.Position(); position.LastID.Less(options.LastID.raw()) {
		position.LastID = options.LastID.raw()
		v.log.MoveGroup(v.group, position)
	}
	delivered := options.Delivered.UnixMilli()
	if delivered < 0 || delivered > v.now {
		delivered = v.now
	}
	var out []Delivery[T]
	for _, id := range ids {
		value, exists := v.log.Get(id.raw())
		p, pending := v.group.Pending(id.raw())
		switch {
		case !exists:
			v.log.DeletePending(v.group, id.raw())
			continue
		case !pending && options.Force:
			p = streamlog.Pending{Time: v.now, Count: 1}
		case !pending || !idleFor(options.MinIdle, p, v.now):
			continue
		}
		out = append(out, v.redelivery(id.raw(), value, p))
		if options.Deliveries != nil {
			p.Count = *options.Deliveries
		} else if !options.Uncounted {
			p.Count = oneMore(p.Count)
		}
		v.hold(id.raw(), delivered, p.Count)
	}
	return out, nil
}

// AutoClaimOptions are the options of [Group.AutoClaim].
type AutoClaimOptions struct {
	// MinIdle leaves alone the entries that were delivered more recently.
	MinIdle time.Duration

	// Start is where to begin: 0-0, or the Next of the last call.
	Start ID

	// Count is the most entries to claim or drop. The default is 100.
	Count int

	// Uncounted leaves the counts of deliveries as they are, like JUSTID.
	Uncounted bool
}

// Claimed is the result of [Group.AutoClaim].
type Claimed[T any] struct {
	Entries []Delivery[T]
	Deleted []ID // had left the stream, and are pending no more
	Next    ID   // where to go on, or 0-0 at the end
}

// AutoClaim goes through the pending entries in ID order and gives the idle ones
// to the consumer. It looks at no more than ten times Count of them, in O(log n)
// each. Redis: XAUTOCLAIM.
func (g Group[T]) AutoClaim(consumer string, options AutoClaimOptions) (out Claimed[T], err error) {
	count, err := limitOf(cmp.Or(options.Count, 100))
	if err != nil {
		return out, err
	}
	v, err := g.visit(consumer)
	if err != nil {
		return out, err
	}
	id, p, ok := v.group.NextPending(options.Start.raw())
	for looks := min(count, math.MaxInt/10) * 10; ok && looks > 0 && len(out.Entries)+len(out.Deleted) < count; looks-- {
		if value, exists := v.log.Get(id); !exists {
			v.log.DeletePending(v.group, id)
			out.Deleted = append(out.Deleted, ID(id))
		} else if idleFor(options.MinIdle, p, v.now) {
			if out.Entries == nil {
				out.Entries = make([]Delivery[T], 0, min(count, usualPage))
			}
			out.Entries = append(out.Entries, v.redelivery(id, value, p))
			if !options.Uncounted {
				p.Count = oneMore(p.Count)
			}
			v.hold(id, v.now, p.Count)
		}
		if id, ok = id.Next(); ok {
			id, p, ok = v.group.NextPending(id)
		}
	}
	if ok {
		out.Next = ID(id)
	}
	return out, nil
}
