package stream

import (
	"fmt"
	"iter"

	"github.com/kermes/kermes/internal/streamlog"
)

// Stream is a log of payloads in ID order. The zero value is empty and ready.
// It must not be copied by value: use [Stream.Clone].
//
// With fmt it prints as [1-0:a 2-0:b], and with encoding/json as
// [{"id":"1-0","value":"a"}]. Both show the entries alone.
type Stream[T any] streamlog.Log[T]

// Entry is an ID and its payload.
type Entry[T any] struct {
	ID    ID `json:"id"`
	Value T  `json:"value"`
}

func (s *Stream[T]) log() *streamlog.Log[T] { return (*streamlog.Log[T])(s) }

// Collect returns a stream of the given entries, whose IDs must ascend.
func Collect[T any](entries iter.Seq2[ID, T]) (*Stream[T], error) {
	s := new(Stream[T])
	if err := s.addEach(entries); err != nil {
		return nil, err
	}
	return s, nil
}

// Len returns the number of entries, in O(1). Redis: XLEN.
func (s *Stream[T]) Len() int { return s.log().Len() }

// Get returns the payload of an entry, in O(log n).
func (s *Stream[T]) Get(id ID) (value T, ok bool) { return s.log().Get(id.raw()) }

// Contains reports whether an entry exists, in O(log n).
func (s *Stream[T]) Contains(id ID) bool {
	_, ok := s.Get(id)
	return ok
}

// First returns the oldest entry, in O(log n).
func (s *Stream[T]) First() (Entry[T], bool) {
	e, ok := s.log().First()
	return Entry[T]{ID(e.ID), e.Value}, ok
}

// Last returns the newest entry, in O(1).
func (s *Stream[T]) Last() (Entry[T], bool) {
	e, ok := s.log().Last()
	return Entry[T]{ID(e.ID), e.Value}, ok
}

// LastID returns the ID that the next entry must exceed, which Redis writes as
// "$". Deleting entries does not lower it.
func (s *Stream[T]) LastID() ID { return ID(s.log().Meta().LastID) }

// Clone returns a copy, with its groups, in O(1). The two share memory until
// either writes to it, and may be used in different goroutines. Payloads are
// copied as by assignment.
func (s *Stream[T]) Clone() *Stream[T] { return (*Stream[T])(s.log().Clone()) }

// Footprint returns the heap bytes of the stream and its groups, in O(1). It
// leaves out whatever payloads point to.
func (s *Stream[T]) Footprint() int { return s.log().Footprint() }

// Info describes a stream.
type Info struct {
	Len          int
	Blocks       int // the units that an approximate trim removes
	Groups       int
	FirstID      ID // 0-0 if the stream is empty
	LastID       ID
	MaxDeletedID ID    // trims do not count
	EntriesAdded int64 // ever
}

// Info describes the stream, in O(log n). The rest of that command is in
// [Stream.Idempotency], [Stream.Groups] and the methods of [Group]. Redis: XINFO
// STREAM.
func (s *Stream[T]) Info() Info {
	l := s.log()
	first, _ := s.First()
	meta := l.Meta()
	return Info{l.Len(), l.Blocks(), l.GroupCount(), first.ID, ID(meta.LastID), ID(meta.MaxDeleted), meta.Added}
}

// SetLastIDOptions are the counters that [Stream.SetLastID] can also set. One
// that is left zero does not change.
type SetLastIDOptions struct {
	EntriesAdded *int64
	MaxDeletedID ID
}

// SetLastID sets the ID that the next entry must exceed, in O(1). It must be at
// least the ID of every entry, present or deleted. Redis: XSETID.
func (s *Stream[T]) SetLastID(id ID, options SetLastIDOptions) error {
	meta := s.log().Meta()
	last, _ := s.Last()
	added := options.EntriesAdded
	switch {
	case added != nil && *added < 0:
		return fmt.Errorf("%w: EntriesAdded is negative", ErrInvalidOption)
	case id.less(options.MaxDeletedID):
		return ErrMaxDeletedTooLarge
	case id.less(ID(meta.MaxDeleted)):
		return ErrIDBelowDeleted
	case id.less(last.ID):
		return ErrIDTooSmall
	case added != nil && *added < int64(s.Len()):
		return ErrEntriesAddedTooSmall
	}
	meta.LastID = id.raw()
	if added != nil {
		meta.Added = *added
	}
	if options.MaxDeletedID != (ID{}) {
		meta.MaxDeleted = options.MaxDeletedID.raw()
	}
	s.log().SetMeta(meta)
	return nil
}

// An instance here lets the compiler inline the helpers of internal packages
// into the instances of packages that do not import them.
var _ Stream[string]
