package keyspace

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fields"
	"github.com/kermes/kermes/stream"
)

// Stream is a handle for a stream: a log of entries, each a list of fields. It
// stays when its last entry goes. Package [stream] explains IDs, trims and groups.
type Stream struct{ Key }

// In returns the handle bound to tx.
func (s Stream) In(tx *Tx) Stream { return Stream{s.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (s Stream) Expiring(ttl time.Duration) (with Stream) {
	with.derive(&s.Key, s.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none.
func (s Stream) ExpiringOnce(ttl time.Duration) (with Stream) {
	with.derive(&s.Key, s.rules.withTTL(expiringOnce, ttl))
	return with
}

// Capped returns a handle that keeps only the newest n entries as it adds one.
func (s Stream) Capped(n int) (with Stream) {
	with.derive(&s.Key, s.rules.withCap(capped, n))
	return with
}

func editStream(s *Stream, fn func(engine.Stream) error) error {
	return s.write(func(slot *engine.Slot) error {
		e, err := engine.EditStream(slot)
		if err != nil {
			return err
		}
		return fn(e)
	})
}

// changeStream runs fn on a stream that exists, or else fails with ifMissing. It raises
// the event that fn names, if any.
func changeStream(s *Stream, ifMissing error, fn func(*engine.Entries, *engine.Op) (event string, err error)) error {
	return editStream(s, func(e engine.Stream) error {
		if !e.Exists() {
			return ifMissing
		}
		_, err := e.Change(func(entries *engine.Entries) error {
			event, err := fn(entries, e.Op())
			if event != "" {
				e.Notify(engine.ClassStream, event)
			}
			return err
		})
		return err
	})
}

func timeOf(op *engine.Op) time.Time { return time.UnixMilli(op.Now()) }

// Add appends an entry with an ID from the clock. Redis: XADD.
func (s Stream) Add(fields ...Pair) (stream.ID, error) {
	id, _, err := s.AddWith(StreamAddOptions{}, fields...)
	return id, err
}

// StreamAddOptions are the options of XADD.
type StreamAddOptions struct {
	// AddOptions are the container's. Its Now is the DB's to set. With a Producer
	// and no Key, the key is a hash of the fields, as for IDMPAUTO.
	stream.AddOptions
	// IfPresent adds nothing to a missing key, as for NOMKSTREAM.
	IfPresent bool
	// Idempotency is for a stream that this call creates.
	Idempotency Idempotency
}

// Idempotency says for how long, and how many, of each producer's keys a stream
// remembers. Zero is the default: 100 seconds, and 100 keys.
type Idempotency struct {
	Duration time.Duration
	MaxKeys  int
}

// createStream makes the stream, if it is missing and settings are not the default.
// Otherwise the first change makes it.
func createStream(e engine.Stream, settings Idempotency) (err error) {
	if !e.Exists() && settings != (Idempotency{}) {
		_, err = e.Change(func(entries *engine.Entries) error {
			return entries.SetIdempotency(settings.Duration, settings.MaxKeys)
		})
	}
	return err
}

// AddWith is Add with options. If it adds nothing because the producer's key is a
// repeat, it returns the first ID; if because the key is missing, 0-0. Redis: XADD.
func (s Stream) AddWith(options StreamAddOptions, fields ...Pair) (id stream.ID, added bool, err error) {
	packed, err := packEntry(fields)
	if err != nil {
		return id, false, err
	}
	if err := checkLens(options.Producer, options.Key); err != nil {
		return id, false, err
	}
	if options.Producer != "" && options.Key == "" {
		options.Key = contentKey(fields)
	}
	options.Producer, options.Key = engine.Own(options.Producer), engine.Own(options.Key)
	err = editStream(&s, func(e engine.Stream) (err error) {
		if options.IfPresent && !e.Exists() {
			return errUnmet
		}
		if err = createStream(e, options.Idempotency); err == nil {
			id, added, err = addEntry(&s, e, packed, &options.AddOptions)
		}
		return err
	})
	if err != nil {
		return stream.ID{}, false, err
	}
	return id, added, nil
}

// AddAll is Add for each entry of an iterator, which it reads to its end first.
func (s Stream) AddAll(seq iter.Seq[[]Pair]) (ids []stream.ID, err error) {
	var entries []string
	if seq != nil {
		for fields := range seq {
			packed, err := packEntry(fields)
			if err != nil {
				return nil, err
			}
			entries = append(entries, packed)
		}
	}
	ids = make([]stream.ID, len(entries))
	return orZero(ids, editStream(&s, func(e engine.Stream) (err error) {
		for i := 0; i < len(entries) && err == nil; i++ {
			ids[i], _, err = addEntry(&s, e, entries[i], &stream.AddOptions{})
		}
		return err
	}))
}

func addEntry(s *Stream, e engine.Stream, packed string, options *stream.AddOptions) (id stream.ID, added bool, err error) {
	options.Now = timeOf(e.Op())
	kinds, err := e.Change(func(entries *engine.Entries) (err error) {
		if e.Op().Obeys() && options.Key != "" && options.ID != (stream.ID{}) {
			id, added = options.ID, true
			return repeatKeyedAdd(entries, packed, options)
		}
		if id, added, err = entries.AddWith(packed, *options); added && s.rules.has(capped) {
			_, err = entries.Trim(stream.MaxLen(s.rules.limit))
		}
		return err
	})
	if added {
		e.Notify(engine.ClassStream, "xadd")
	}
	if kinds&streamlog.EntryRemoved != 0 {
		e.Notify(engine.ClassStream, "xtrim")
	}
	return id, added, err
}

// repeatKeyedAdd adds an entry for which a primary chose the ID, and found the key new.
func repeatKeyedAdd(entries *engine.Entries, packed string, options *stream.AddOptions) error {
	if _, _, err := entries.AddWith(packed, stream.AddOptions{ID: options.ID, BlockSize: options.BlockSize}); err != nil {
		return err
	}
	log := (*streamlog.Log[string])(entries)
	if _, remembered := log.Record(options.Producer, options.Key); remembered {
		log.DeleteRecord(options.Producer, options.Key)
	}
	err := entries.RecordKey(options.Now, options.Producer, options.Key, options.ID)
	if err == nil && options.Trim != (stream.Trim{}) {
		_, err = entries.Trim(options.Trim)
	}
	return err
}

func packEntry(pairs []Pair) (string, error) {
	if len(pairs) == 0 {
		return "", invalid("a stream entry needs a field")
	}
	if err := checkLen(fields.Size(pairs)); err != nil {
		return "", err
	}
	return fields.Pack(pairs), nil
}

// contentKey hashes fields, whatever their order.
func contentKey(pairs []Pair) string {
	sorted := slices.SortedFunc(slices.Values(pairs), func(a, b Pair) int {
		return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(a.Value, b.Value))
	})
	sum := xxh3.HashString128(fields.Pack(sorted)).Bytes()
	return string(sum[:])
}

// Delete removes entries, and returns how many were there. Redis: XDEL.
func (s Stream) Delete(ids ...stream.ID) (deleted int, err error) {
	err = deleteEntries(&s, func(entries *engine.Entries) error {
		for _, id := range ids {
			if entries.Delete(id) {
				deleted++
			}
		}
		return nil
	})
	return orZero(deleted, err)
}

// DeleteWith removes entries under a policy for what groups refer to. Redis: XDELEX.
func (s Stream) DeleteWith(policy stream.RefPolicy, ids ...stream.ID) ([]stream.Outcome, error) {
	return deleteEach(&s, ids, func(entries *engine.Entries, id stream.ID) (stream.Outcome, error) {
		return entries.DeleteWith(id, policy), nil
	})
}

func deleteEach(s *Stream, ids []stream.ID, del func(*engine.Entries, stream.ID) (stream.Outcome, error)) ([]stream.Outcome, error) {
	outcomes := slices.Repeat([]stream.Outcome{stream.NotFound}, len(ids))
	return orZero(outcomes, deleteEntries(s, func(entries *engine.Entries) (err error) {
		for i := 0; i < len(ids) && err == nil; i++ {
			outcomes[i], err = del(entries, ids[i])
		}
		return err
	}))
}

// deleteEntries runs del unless the stream is missing.
func deleteEntries(s *Stream, del func(*engine.Entries) error) error {
	return editStream(s, func(e engine.Stream) error {
		if !e.Exists() {
			return nil
		}
		kinds, err := e.Change(del)
		if kinds&streamlog.EntryRemoved != 0 {
			e.Notify(engine.ClassStream, "xdel")
		}
		return err
	})
}

// Trim removes old entries, and returns how many. Redis: XTRIM.
func (s Stream) Trim(trim stream.Trim) (deleted int, err error) {
	err = changeStream(&s, nil, func(entries *engine.Entries, _ *engine.Op) (event string, err error) {
		if deleted, err = entries.Trim(trim); deleted > 0 {
			event = "xtrim"
		}
		return event, err
	})
	return orZero(deleted, err)
}

// SetLastID sets the ID that the next entry must exceed. A missing key is
// [ErrNoKey]. Redis: XSETID.
func (s Stream) SetLastID(id stream.ID, options stream.SetLastIDOptions) error {
	return changeStream(&s, ErrNoKey, func(entries *engine.Entries, _ *engine.Op) (string, error) {
		return "xsetid", entries.SetLastID(id, options)
	})
}

// SetIdempotency sets for how long, and how many, producers' keys are remembered.
// A missing key is [ErrNoKey]. Redis: XCFGSET.
func (s Stream) SetIdempotency(duration time.Duration, maxKeys int) error {
	return changeStream(&s, ErrNoKey, func(entries *engine.Entries, _ *engine.Op) (string, error) {
		return "", entries.SetIdempotency(duration, maxKeys)
	})
}

// RecordKey remembers that a producer's key made an entry. A missing key is
// [ErrNoKey]. Redis: XIDMPRECORD.
func (s Stream) RecordKey(producer, key string, id stream.ID) error {
	if err := checkLens(producer, key); err != nil {
		return err
	}
	return changeStream(&s, ErrNoKey, func(entries *engine.Entries, op *engine.Op) (string, error) {
		return "", entries.RecordKey(timeOf(op), engine.Own(producer), engine.Own(key), id)
	})
}
