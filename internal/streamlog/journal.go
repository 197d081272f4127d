package streamlog

import "slices"

// Kinds is a set of kinds of change.
type Kinds uint16

// The kinds of change.
const (
	EntryAdded   Kinds = 1 << iota
	EntryRemoved       // by a deletion or a trim
	MetaSet
	GroupCreated
	GroupMoved
	GroupDeleted
	ConsumerCreated
	ConsumerSeen // its times changed
	ConsumerDeleted
	PendingPut
	PendingDeleted
	IdempotencyChanged // its settings, counters or records
)

// Journal collects the changes to the logs that it is attached to. The zero
// value is ready, and Reset makes one fit for reuse without allocating.
type Journal[T any] struct {
	steps Changes[T]
	arena []Entry[T] // holds the steps' entries, unless they are a whole block
}

// Changes is a run of changes to one log, oldest first. It refers to nothing
// that a log can write to, and is valid until its journal is Reset. It may be
// sliced and copied.
type Changes[T any] []Step[T]

// Step is one change, with its inverse.
type Step[T any] struct {
	kind       Kinds
	redo, undo change
	entries    []Entry[T] // that came or went
	past       history    // of their block, before
	group      *Group     // that was deleted
}

// Attach makes l note its changes in j from now on. A nil j stops that.
func (l *Log[T]) Attach(j *Journal[T]) { l.journal = j }

// Len returns the number of changes so far.
func (j *Journal[T]) Len() int { return len(j.steps) }

// Since returns the changes made since Len returned n.
func (j *Journal[T]) Since(n int) Changes[T] { return j.steps[n:len(j.steps):len(j.steps)] }

// Reset forgets the changes, and lets go of their payloads.
func (j *Journal[T]) Reset() {
	const keep = 1024 // a huge operation should not size the journal for good
	if cap(j.steps) > keep || cap(j.arena) > keep {
		*j = Journal[T]{}
	}
	clear(j.steps)
	clear(j.arena)
	j.steps, j.arena = j.steps[:0], j.arena[:0]
}

// note adds a step for the caller to fill in. Those past the length are zero, since
// Reset cleared them.
func (j *Journal[T]) note(kind Kinds) *Step[T] {
	n := len(j.steps)
	if n == cap(j.steps) {
		j.steps = slices.Grow(j.steps, n+1) // steps are large, and append would copy them too often
	}
	j.steps = j.steps[:n+1]
	j.steps[n].kind = kind
	return &j.steps[n]
}

func (j *Journal[T]) keep(entries ...Entry[T]) []Entry[T] {
	j.arena = append(j.arena, entries...)
	return j.arena[len(j.arena)-len(entries):]
}

func (l *Log[T]) noteAppend(e Entry[T], opens bool) {
	j := l.journal
	j.arena = append(j.arena, e)
	s := j.note(EntryAdded)
	s.entries = j.arena[len(j.arena)-1:]
	s.redo.op, s.redo.id = opAppendOpening, e.ID
	s.undo.setMeta(l.meta)
	s.undo.op = opUnappend
	if !opens {
		s.redo.op, s.past = opAppend, l.tail.history
	}
}

func (l *Log[T]) noteRemove(b *block[T], i, count int) {
	s := l.journal.note(EntryRemoved)
	s.redo.op, s.redo.id, s.redo.n[0], s.undo.op = opRemove, b.entries[i].ID, int64(count), opRestoreEntries
	if i == 0 && b == l.head() {
		s.redo.op = opRemoveFirst
	}
	// Nothing writes to a block once it is dropped whole.
	s.past, s.entries = b.history, b.entries
	if count < len(b.entries) {
		s.entries = l.journal.keep(b.entries[i : i+count]...)
	}
}

// Kinds returns the kinds of change that happened.
func (c Changes[T]) Kinds() (kinds Kinds) {
	for i := range c {
		kinds |= c[i].kind
	}
	return kinds
}

// Payloads yields each payload that came, with +1, or went, with -1.
func (c Changes[T]) Payloads(yield func(value T, sign int) bool) {
	for i := range c {
		sign := -1
		if c[i].kind == EntryAdded {
			sign = 1
		}
		for _, e := range c[i].entries {
			if !yield(e.Value, sign) {
				return
			}
		}
	}
}

// Undo takes back the changes, last first, without noting that in a journal.
// They must be the latest changes, not yet undone, to l or to the log that l
// was cloned from after them.
func (l *Log[T]) Undo(changes Changes[T]) {
	journal := l.journal
	l.journal = nil
	var none T
	for i := len(changes) - 1; i >= 0; i-- {
		switch s := &changes[i]; s.undo.op {
		case opUnappend:
			l.unappend(s.past.last, s.undo.meta())
		case opRestoreEntries:
			l.restore(s.past, s.entries)
		case opRestoreGroup:
			l.attach(s.group)
		default:
			l.apply(&s.undo, none)
		}
	}
	l.journal = journal
}
