package stream

import (
	"fmt"
	"math"

	"github.com/kermes/kermes/internal/streamlog"
)

// Ack acknowledges entries and returns how many were pending, in O(log n) each.
// Redis: XACK.
func (g Group[T]) Ack(ids ...ID) (acked int, err error) {
	l, group, err := g.edit()
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		if l.DeletePending(group, id.raw()) {
			acked++
		}
	}
	return acked, nil
}

// AckDelete acknowledges an entry and deletes it under a policy. If the entry is
// not pending in this group, it does nothing and returns [NotFound]. It costs
// O(log n) for each group. Redis: XACKDEL.
func (g Group[T]) AckDelete(id ID, policy RefPolicy) (Outcome, error) {
	if err := policy.check(); err != nil {
		return NotFound, err
	}
	if acked, err := g.Ack(id); acked == 0 {
		return NotFound, err
	}
	if g.stream.DeleteWith(id, policy) == Referenced {
		return Referenced, nil
	}
	return Deleted, nil
}

// NackMode says what releasing an entry does to its count of deliveries.
type NackMode uint8

const (
	// NackFail keeps the count, like FAIL: the consumer tried and failed.
	NackFail NackMode = iota
	// NackSilent takes back the last delivery, like SILENT: the consumer never tried.
	NackSilent
	// NackFatal sets the count to math.MaxInt64, like FATAL: no consumer can succeed.
	NackFatal
)

// NackOptions are the options of [Group.NackWith].
type NackOptions struct {
	Mode NackMode

	// Deliveries sets the count of deliveries whatever the Mode, like RETRYCOUNT.
	Deliveries *int64

	// Force also releases entries that exist but are not pending, like FORCE.
	Force bool
}

// Nack releases pending entries and returns how many, in O(log n) each. They stay
// pending but belong to no consumer, and count as idle since 1970, so that a claim
// can take them at once. Redis: XNACK.
func (g Group[T]) Nack(mode NackMode, ids ...ID) (released int, err error) {
	return g.NackWith(NackOptions{Mode: mode}, ids...)
}

// NackWith is [Group.Nack] with all the options of XNACK.
func (g Group[T]) NackWith(options NackOptions, ids ...ID) (released int, err error) {
	if options.Mode > NackFatal {
		return 0, fmt.Errorf("%w: no such NackMode", ErrInvalidOption)
	}
	if err := checkDeliveries(options.Deliveries); err != nil {
		return 0, err
	}
	l, group, err := g.edit()
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		p, pending := group.Pending(id.raw())
		switch {
		case !pending && (!options.Force || !g.stream.Contains(id)):
			continue
		case options.Deliveries != nil:
			p.Count = *options.Deliveries
		case options.Mode == NackSilent:
			p.Count = max(p.Count-1, 0)
		case options.Mode == NackFatal:
			p.Count = math.MaxInt64
		}
		l.PutPending(group, id.raw(), streamlog.Pending{Time: streamlog.Released, Count: p.Count})
		released++
	}
	return released, nil
}

func checkDeliveries(count *int64) error {
	if count != nil && *count < 0 {
		return fmt.Errorf("%w: Deliveries is negative", ErrInvalidOption)
	}
	return nil
}
