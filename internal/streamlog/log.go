// Package streamlog is the structure behind stream.Stream: entries in ID order,
// consumer groups and idempotency records. Redis's rules are in package stream.
//
// Entries lie in blocks, which play the part of Redis's nodes: a block closes
// after so many appends, however many of them were deleted since, and an
// approximate trim drops whole blocks. No block is empty. The newest one is the
// tail, and the others are in a tree, under the first ID that each received.
//
// A group holds each pending entry in three trees: by ID, by delivery time, and
// under its consumer. Blocks, groups, consumers, producers and tree nodes all
// carry an owner's mark, so Clone copies the Log struct alone.
//
// Every write is one of a few primitives: Append, Remove, SetMeta, PutGroup,
// DeleteGroup, PutConsumer, DeleteConsumer, PutPending, DeletePending,
// SetIdempotency, PutRecord and DeleteRecord. One that would break an invariant
// returns false and changes nothing, so an importer may feed them foreign data.
// Each notes itself and its inverse in the attached Journal, if there is one.
//
// Times are Unix milliseconds.
package streamlog

import (
	"github.com/kermes/kermes/internal/cow"
)

// Log is a stream. The zero value is empty and ready.
type Log[T any] struct {
	owner   cow.Owner
	journal *Journal[T]
	state[T]
}

// state is what Clone copies. Its exported methods are promoted to stream.Stream.
type state[T any] struct {
	tail    *block[T] // nil when there are no entries
	closed  tree[ID, *block[T]]
	length  int
	meta    Meta
	groups  tree[name, *Group]
	dedup   *dedup // nil until it is needed
	bytes   int
	version uint64 // counts the changes to entries, for loops
}

// Meta is what a stream remembers about entries that may be gone.
type Meta struct {
	LastID     ID
	MaxDeleted ID
	Added      int64
}

// heap is what a write needs in order to allocate: the mark to stamp, and the
// total to charge.
type heap struct {
	mark  cow.Mark
	bytes *int
}

func (l *Log[T]) heap() heap { return heap{l.owner.Mark(), &l.bytes} }

// Len returns the number of entries.
func (l *Log[T]) Len() int { return l.length }

// Footprint returns the heap bytes of the structure, without what payloads
// point to.
func (l *Log[T]) Footprint() int { return sizeOf[Log[T]]() + l.bytes }

// Meta returns the stream's metadata.
func (l *Log[T]) Meta() Meta { return l.meta }

// SetMeta replaces the metadata. It refuses a last ID below the last entry.
func (l *Log[T]) SetMeta(m Meta) bool {
	if last, ok := l.Last(); ok && m.LastID.Less(last.ID) {
		return false
	}
	if l.journal != nil && m != l.meta {
		s := l.journal.note(MetaSet)
		s.redo.setMeta(m)
		s.undo.setMeta(l.meta)
	}
	l.meta = m
	return true
}

// Clone returns a copy with no journal, in O(1). It is safe beside reads and
// other clones.
func (l *Log[T]) Clone() *Log[T] {
	clone := &Log[T]{state: l.state}
	l.owner.Share(&clone.owner)
	return clone
}

// Replace gives l the contents of a newly built log, which must not be used
// again. It is not journaled.
func (l *Log[T]) Replace(with *Log[T]) {
	with.version = l.version + 2 // one step would pass for a deletion
	l.state = with.state
}

// An instance here lets the compiler inline this package's plain functions into
// the instances of other packages.
var _ Log[string]
