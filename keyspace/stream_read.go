package keyspace

import (
	"context"
	"iter"
	"slices"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fields"
	"github.com/kermes/kermes/stream"
)

// StreamEntry is an entry of a stream: its ID, and its fields as the Value.
type StreamEntry = stream.Entry[[]Pair]

// unpacker unpacks entries into shared arrays, to save an allocation for each.
type unpacker struct{ pairs []Pair }

func (u *unpacker) unpack(packed string) []Pair {
	start := len(u.pairs)
	u.pairs = fields.Unpack(u.pairs, packed)
	return slices.Clip(u.pairs[start:])
}

// entriesOf returns up to count entries of seq, or all if count is not positive.
func entriesOf(seq iter.Seq2[stream.ID, string], count int) (entries []StreamEntry) {
	var u unpacker
	for id, packed := range seq {
		if entries = append(entries, StreamEntry{ID: id, Value: u.unpack(packed)}); len(entries) == count {
			break
		}
	}
	return entries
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
	err = readStream(&s, func(entries *engine.Entries) { found = entriesOf(entries.Range(start, end), count) })
	return found, err
}

// RevRange is Range from end down to start. Redis: XREVRANGE.
func (s Stream) RevRange(end, start stream.ID, count int) (found []StreamEntry, err error) {
	err = readStream(&s, func(entries *engine.Entries) { found = entriesOf(entries.RevRange(end, start), count) })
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
	if last, ok := entries.Last(); ok && start.kind == startLast {
		before, _ := last.ID.Prev() // no entry is 0-0
		return before
	}
	if start.kind != startAfter {
		return entries.LastID()
	}
	return start.after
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
func (s Stream) Read(start Start, count int) ([]StreamEntry, error) {
	return only(s.space().ReadStreams(count, StreamCursor{s.name, start}))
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
		if batch := entriesOf(entries.After(cursor.Start.after), r.count); len(batch) > 0 {
			r.batches = append(r.batches, Batch[StreamEntry]{Key: cursor.Key, Entries: batch})
		}
	}
	return len(r.batches) > 0, nil
}
