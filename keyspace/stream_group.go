package keyspace

import (
	"errors"
	"time"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
)

// Group is a handle for a stream's consumer group. Until it is created, its methods
// return [stream.ErrNoGroup], or [ErrNoKey] if the stream is missing too.
type Group struct {
	stream Stream
	name   string
}

// Delivery is an entry as a group hands it to a consumer.
type Delivery = stream.Delivery[[]Pair]

// Group returns a handle for one of the stream's consumer groups.
func (s Stream) Group(name string) (g Group) {
	g.stream.derive(&s.Key, s.rules)
	g.name = name
	return g
}

// In returns the handle bound to tx.
func (g Group) In(tx *Tx) Group { return Group{g.stream.In(tx), g.name} }

// Name returns the group's name.
func (g Group) Name() string { return g.name }

// changeGroup lets fn write to a stream's groups, and raises the events that it calls for.
func changeGroup(e engine.Stream, fn func(*engine.Entries) error) error {
	if !e.Exists() {
		return ErrNoKey
	}
	kinds, err := e.Change(fn)
	if kinds&streamlog.ConsumerCreated != 0 {
		e.Notify(engine.ClassStream, "xgroup-createconsumer")
	}
	if kinds&streamlog.ConsumerDeleted != 0 {
		e.Notify(engine.ClassStream, "xgroup-delconsumer")
	}
	if kinds&streamlog.GroupDeleted != 0 {
		e.Notify(engine.ClassStream, "xgroup-destroy")
	}
	return err
}

func editGroup(g *Group, fn func(stream.Group[string], *engine.Op) error) error {
	return editStream(&g.stream, func(e engine.Stream) error {
		return changeGroup(e, func(entries *engine.Entries) error { return fn(entries.Group(g.name), e.Op()) })
	})
}

// editAs is editGroup for a call by a consumer, which takes the time and may create it.
func editAs(g *Group, consumer string, fn func(stream.Group[string]) error) error {
	if err := checkLens(consumer); err != nil {
		return err
	}
	return editGroup(g, func(group stream.Group[string], op *engine.Op) error { return fn(group.At(timeOf(op))) })
}

// GroupOptions are the options of XGROUP CREATE and SETID.
type GroupOptions struct {
	// EntriesRead is how many entries were ever added before the start. It keeps
	// the lag known where that could not be worked out.
	EntriesRead Maybe[int64]
	// IfPresent makes a missing stream ErrNoKey, as it is without MKSTREAM.
	IfPresent bool
	// Idempotency is for a stream that this call creates.
	Idempotency Idempotency
}

// Create makes the group, and the stream if that is missing. The error is
// [stream.ErrGroupExists]. Redis: XGROUP CREATE with MKSTREAM.
func (g Group) Create(start Start) error { return g.CreateWith(start, GroupOptions{}) }

// CreateWith is Create with options. Redis: XGROUP CREATE.
func (g Group) CreateWith(start Start, options GroupOptions) error {
	return positionGroup(&g, start, &options, "xgroup-create", stream.Group[string].CreateWith)
}

// SetID makes the group go on from start. Pending entries stay. Redis: XGROUP SETID.
func (g Group) SetID(start Start) error { return g.SetIDWith(start, GroupOptions{}) }

// SetIDWith is SetID with options. Redis: XGROUP SETID.
func (g Group) SetIDWith(start Start, options GroupOptions) error {
	options.IfPresent = true
	return positionGroup(&g, start, &options, "xgroup-setid", stream.Group[string].SetIDWith)
}

func positionGroup(g *Group, start Start, options *GroupOptions, event string, set func(stream.Group[string], stream.ID, int64) error) error {
	if err := checkLens(g.name); err != nil {
		return err
	}
	return editStream(&g.stream, func(e engine.Stream) error {
		if options.IfPresent && !e.Exists() {
			return ErrNoKey
		}
		if err := createStream(e, options.Idempotency); err != nil {
			return err
		}
		_, err := e.Change(func(entries *engine.Entries) error {
			after, read := resolveStart(start, entries), options.EntriesRead.or(-1)
			if err := set(entries.Group(g.name), after, read); err != nil || !e.Op().Obeys() {
				return err
			}
			return keepEntriesRead(e.Op(), entries, g.name, streamlog.Position{LastID: streamlog.ID(after), Read: read})
		})
		e.Notify(engine.ClassStream, event)
		return err
	})
}

var errOverstated = errors.New("its ENTRIESREAD is more than the stream has had, and the primary may or may not have lowered it; " +
	"instead, give ENTRIESREAD and ENTRIESADDED true counts")

// keepEntriesRead follows a primary's count that is above the stream's own. Redis lowers a
// client's but not one that reading reached, and sends both alike. The others keep it.
func keepEntriesRead(op *engine.Op, entries *engine.Entries, group string, at streamlog.Position) error {
	switch log := (*streamlog.Log[string])(entries); {
	case at.Read <= log.Meta().Added:
	case op.Dialect() == engine.Redis:
		return errOverstated
	default:
		log.PutGroup(group, at)
	}
	return nil
}

// Drop removes the group, and reports whether it existed. Redis: XGROUP DESTROY.
func (g Group) Drop() (existed bool, err error) {
	err = editGroup(&g, func(group stream.Group[string], _ *engine.Op) error {
		existed = group.Drop()
		return nil
	})
	return orZero(existed, err)
}

// CreateConsumer adds a consumer, and reports whether it is new. Reads and claims
// do that too. Redis: XGROUP CREATECONSUMER.
func (g Group) CreateConsumer(consumer string) (created bool, err error) {
	err = editAs(&g, consumer, func(group stream.Group[string]) (err error) {
		created, err = group.CreateConsumer(consumer)
		return err
	})
	return orZero(created, err)
}

// DeleteConsumer removes a consumer, and returns how many entries were pending for
// it. Redis: XGROUP DELCONSUMER.
func (g Group) DeleteConsumer(consumer string) (dropped int, err error) {
	err = editGroup(&g, func(group stream.Group[string], _ *engine.Op) (err error) {
		dropped, err = group.DeleteConsumer(consumer)
		return err
	})
	return orZero(dropped, err)
}

// Ack acknowledges entries, and returns how many were pending. Redis: XACK.
func (g Group) Ack(ids ...stream.ID) (acked int, err error) {
	err = editGroup(&g, func(group stream.Group[string], _ *engine.Op) (err error) {
		acked, err = group.Ack(ids...)
		return err
	})
	return orZero(acked, err)
}

// AckDelete acknowledges entries, and deletes them under a policy. In a missing
// stream, each is [stream.NotFound]. Redis: XACKDEL.
func (g Group) AckDelete(policy stream.RefPolicy, ids ...stream.ID) ([]stream.Outcome, error) {
	return deleteEach(&g.stream, ids, func(entries *engine.Entries, id stream.ID) (stream.Outcome, error) {
		return entries.Group(g.name).AckDelete(id, policy)
	})
}

// Nack releases pending entries for others to claim at once, and returns how many.
// Redis: XNACK.
func (g Group) Nack(mode stream.NackMode, ids ...stream.ID) (released int, err error) {
	return g.NackWith(stream.NackOptions{Mode: mode}, ids...)
}

// NackWith is Nack with options. Redis: XNACK.
func (g Group) NackWith(options stream.NackOptions, ids ...stream.ID) (released int, err error) {
	err = editGroup(&g, func(group stream.Group[string], _ *engine.Op) (err error) {
		released, err = group.NackWith(options, ids...)
		return err
	})
	return orZero(released, err)
}

// Claim gives the consumer those of the pending entries that have been idle for at
// least minIdle. Redis: XCLAIM.
func (g Group) Claim(consumer string, minIdle time.Duration, ids ...stream.ID) ([]Delivery, error) {
	return g.ClaimWith(consumer, stream.ClaimOptions{MinIdle: minIdle}, ids...)
}

// ClaimWith is Claim with options. Redis: XCLAIM.
func (g Group) ClaimWith(consumer string, options stream.ClaimOptions, ids ...stream.ID) ([]Delivery, error) {
	var claimed []stream.Delivery[string]
	err := editAs(&g, consumer, func(group stream.Group[string]) (err error) {
		claimed, err = group.ClaimWith(consumer, options, ids...)
		return err
	})
	return orZero(unpackDeliveries(claimed), err)
}

// AutoClaim goes through the pending entries, and gives the idle ones to the
// consumer. Redis: XAUTOCLAIM.
func (g Group) AutoClaim(consumer string, options stream.AutoClaimOptions) (stream.Claimed[[]Pair], error) {
	var claimed stream.Claimed[string]
	err := editAs(&g, consumer, func(group stream.Group[string]) (err error) {
		claimed, err = group.AutoClaim(consumer, options)
		return err
	})
	return orZero(stream.Claimed[[]Pair]{Entries: unpackDeliveries(claimed.Entries), Deleted: claimed.Deleted, Next: claimed.Next}, err)
}

func unpackDeliveries(packed []stream.Delivery[string]) []Delivery {
	if len(packed) == 0 {
		return nil
	}
	u := unpacker{left: len(packed)}
	deliveries := make([]Delivery, len(packed))
	for i, d := range packed {
		deliveries[i] = Delivery{ID: d.ID, Deliveries: d.Deliveries, Idle: d.Idle, Deleted: d.Deleted}
		if !d.Deleted {
			deliveries[i].Value = u.unpack(d.Value)
		}
	}
	return deliveries
}
