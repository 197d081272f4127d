package keyspace

import (
	"context"
	"math"
	"slices"

	"github.com/kermes/kermes/internal/streamlog"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fields"
	"github.com/kermes/kermes/stream"
)

// StreamEntry is an entry of a stream: its ID, and its fields as the Value.
type StreamEntry = stream.Entry[[]Pair]

// unpacker unpacks entries into shared arrays, to save an allocation for each.
type unpacker struct {
	room []Pair
	left int // entries to come
}

func (u *unpacker) unpack(packed string) []Pair {
	if len(u.room) == 0 {
		// Those to come are likely to have as many fields as this one.
		const most = 1024
		n := fields.Count(packed)
		u.room = make([]Pair, max(n, min(min(n, most)*min(u.left, most), most)))
	}
	pairs := fields.Unpack(u.room[:0], packed)
	u.room, u.left = u.room[min(len(pairs), len(u.room)):], u.left-1
	return slices.Clip(pairs)
}

// entriesIn returns up to count of the entries from start to end, or all if count is
// not positive. It finds their runs first, so as to allocate the result once.
func entriesIn(entries *engine.Entries, start, end stream.ID, count int, backward bool) []StreamEntry {
	if count <= 0 {
		count = math.MaxInt
	}
	var few [4][]streamlog.Entry[string]
	runs, n := (*streamlog.Log[string])(entries).Runs(few[:0], streamlog.ID(start), streamlog.ID(end), count, backward)
	if n == 0 {
		return nil
	}
	found, u := make([]StreamEntry, 0, n), unpacker{left: n}
	for _, run := range runs {
		for i := range run {
			e := &run[i]
			if backward {
				e = &run[len(run)-1-i]
			}
			found = append(found, StreamEntry{ID: stream.ID(e.ID), Value: u.unpack(e.Value)})
		}
	}
	return found
}

// entriesAfter is entriesIn for the entries above id.
func entriesAfter(entries *engine.Entries, id stream.ID, count int) []StreamEntry {
	start, ok := id.Next()
	if !ok {
		return nil
	}
	return entriesIn(entries, start, stream.MaxID(), count, false)
}

func readStream(s *Stream, fn func(*engine.Entries)) error {
	return s.scope.Read(s.name, func(v *engine.Value) error {
		entries, err := engine.StreamOf(v)
		if err == nil {
			fn(entries)
		}
		return err
	})
}

// Len returns the number of entries. Redis: XLEN.
func (s Stream) Len() (n int, err error) {
	err = readStream(&s, func(entries *engine.Entries) { n = entries.Len() })
	return n, err
}

// All returns every entry, oldest first.
func (s Stream) All() ([]StreamEntry, error) { return s.Range(stream.ID{}, stream.MaxID(), 0) }

// Range returns up to count entries from start to end, or all if count is 0. Redis: XRANGE.
func (s Stream) Range(start, end stream.ID, count int) (found []StreamEntry, err error) {
	err = readStream(&s, func(entries *engine.Entries) { found = entriesIn(entries, start, end, count, false) })
	return found, err
}

// RevRange is Range from end down to start. Redis: XREVRANGE.
func (s Stream) RevRange(end, start stream.ID, count int) (found []StreamEntry, err error) {
	err = readStream(&s, func(entries *engine.Entries) { found = entriesIn(entries, start, end, count, true) })
	return found, err
}

// Start is where a reader of a stream starts. The zero value is its beginning.
type Start struct {
	after stream.ID
	kind  startKind
}

type startKind uint8

const (
	startAfter startKind = iota
	startNew
	startLast
)

// AfterID starts above id.
func AfterID(id stream.ID) Start { return Start{after: id} }

// OnlyNew starts with the next entry to be added, or for a group's read with the
// next to be delivered. Redis: "$" and ">".
func OnlyNew() Start { return Start{kind: startNew} }

// LastEntry starts with the newest entry, or is OnlyNew if there is none. Redis: "+".
func LastEntry() Start { return Start{kind: startLast} }

// resolveStart returns the ID above which to read.
func resolveStart(start Start, entries *engine.Entries) stream.ID {
	if start.kind == startAfter {
		return start.after
	}
	if last, ok := entries.Last(); ok && start.kind == startLast {
		before, _ := last.ID.Prev() // no entry is 0-0
		return before
	}
	return entries.LastID()
}

// StreamCursor names a stream, and where to read it from.
type StreamCursor struct {
	Key   string
	Start Start
}

// Batch is what a read of several streams found in one of them.
type Batch[T any] struct {
	Key     string
	Entries []T
	// Claim says that a group's read of this stream was under that option.
	Claim bool
}

// Read returns up to count entries from start on, or all if count is 0. Redis: XREAD.
func (s Stream) Read(start Start, count int) (found []StreamEntry, err error) {
	err = readStream(&s, func(entries *engine.Entries) { found = entriesAfter(entries, resolveStart(start, entries), count) })
	return found, err
}

// ReadWait is Read, but waits as [Scope.ReadStreamsWait] does. Redis: XREAD with BLOCK.
func (s Stream) ReadWait(ctx context.Context, start Start, count int) ([]StreamEntry, error) {
	return only(s.space().ReadStreamsWait(ctx, count, StreamCursor{s.name, start}))
}

func (k *Key) space() *Scope { return (*Scope)(k.scope) }

func only[T any](batches []Batch[T], err error) ([]T, error) {
	batch, _, err := first(batches, err)
	return batch.Entries, err
}

// ReadStreams is [Stream.Read] for several streams at one instant. It leaves out
// those that have nothing. Redis: XREAD.
func (s *Scope) ReadStreams(count int, cursors ...StreamCursor) ([]Batch[StreamEntry], error) {
	r := streamRead{count: count, cursors: slices.Clone(cursors)}
	err := s.core().Run(engine.Reading, streamNames(cursors), func(op *engine.Op) error {
		_, err := r.try(op)
		return err
	})
	return orZero(r.batches, err)
}

// ReadStreamsWait is ReadStreams, but waits until one of them has an entry or ctx
// ends, and then returns [context.Cause]. In a transaction it does not wait. Redis:
// XREAD with BLOCK.
func (s *Scope) ReadStreamsWait(ctx context.Context, count int, cursors ...StreamCursor) ([]Batch[StreamEntry], error) {
	if len(cursors) == 0 {
		return nil, invalid("a read needs a stream")
	}
	r := streamRead{count: count, cursors: slices.Clone(cursors)}
	_, err := s.core().Block(ctx, engine.Wait{Keys: streamNames(cursors), Type: engine.TypeStream, Try: r.try})
	return orZero(r.batches, err)
}

func streamNames(cursors []StreamCursor) []string {
	names := make([]string, len(cursors))
	for i, cursor := range cursors {
		names[i] = cursor.Key
	}
	return names
}

type streamRead struct {
	count   int
	cursors []StreamCursor
	batches []Batch[StreamEntry]
}

func (r *streamRead) try(op *engine.Op) (found bool, err error) {
	for i := range r.cursors {
		cursor := &r.cursors[i]
		entries, err := engine.StreamOf(op.Look(cursor.Key).Value())
		if err != nil {
			return false, err
		}
		cursor.Start = AfterID(resolveStart(cursor.Start, entries)) // a later try starts where this one did
		if batch := entriesAfter(entries, cursor.Start.after, r.count); len(batch) > 0 {
			r.batches = append(r.batches, Batch[StreamEntry]{Key: cursor.Key, Entries: batch})
		}
	}
	return len(r.batches) > 0, nil
}
