package engine

import (
	"slices"

	"github.com/kermes/kermes/internal/streamlog"
)

// journal holds what does not fit in an Op's undo records. They point into it by index.
type journal struct {
	streams streamlog.Journal[string]
	bytes   []byte // that were overwritten
}

func journalOf(op *Op) *journal {
	if op.journal == nil {
		op.journal = new(journal)
	}
	op.journaled = true
	return op.journal.(*journal)
}

// Reset empties the journal once its Op has ended.
func (j *journal) Reset() {
	j.streams.Reset()
	if j.bytes = j.bytes[:0]; cap(j.bytes) > keptRecordBytes {
		j.bytes = nil
	}
}

// saveBytes returns room for n bytes that c is to put back. It uses c's stamp.
func (c *change) saveBytes(n int) []byte {
	j := journalOf(c.slot.op)
	at := len(j.bytes)
	j.bytes, c.stamp = slices.Grow(j.bytes, n)[:at+n], uint64(at)
	return j.bytes[at:]
}

// takeBytes returns what c saved, and frees the room. Changes are undone last first.
func (c *change) takeBytes() []byte {
	j := journalOf(c.slot.op)
	saved := j.bytes[c.stamp:]
	j.bytes = j.bytes[:c.stamp]
	return saved
}
