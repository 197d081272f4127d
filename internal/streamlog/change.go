package streamlog

// op names a primitive. The values are stored in files.
type op byte

const (
	opAppend         op = 1
	opAppendOpening  op = 2 // into a new block
	opRemove         op = 3
	opRemoveFirst    op = 4
	opSetMeta        op = 5
	opPutGroup       op = 6
	opDeleteGroup    op = 7
	opPutConsumer    op = 8
	opDeleteConsumer op = 9
	opPutPending     op = 10
	opDeletePending  op = 11
	opSetIdempotency op = 12
	opPutRecord      op = 13
	opDeleteRecord   op = 14

	// These only undo, and are never stored.
	opUnappend       op = 16
	opRestoreEntries op = 17
	opRestoreGroup   op = 18
)

// change is a call of a primitive, as data. The methods below fill in a blank
// one where it lies, since to copy it would cost more, and apply reads it back.
type change struct {
	op          op
	group, name string
	id          ID
	n           [3]int64
	turn        uint64 // to restore, or 0 for the next
}

func (c *change) setMeta(m Meta) {
	c.op, c.id = opSetMeta, m.LastID
	c.n[0], c.n[1], c.n[2] = m.Added, int64(m.MaxDeleted.Ms), int64(m.MaxDeleted.Seq)
}

func (c *change) meta() Meta { return Meta{c.id, ID{uint64(c.n[1]), uint64(c.n[2])}, c.n[0]} }

func (c *change) putGroup(group string, p Position) {
	c.op, c.group, c.id, c.n[0] = opPutGroup, group, p.LastID, p.Read
}

func (c *change) deleteGroup(group string) { c.op, c.group = opDeleteGroup, group }

func (c *change) putConsumer(group, who string, a Activity) {
	c.op, c.group, c.name, c.n[0], c.n[1] = opPutConsumer, group, who, a.Seen, a.Active
}

func (c *change) deleteConsumer(group, who string) {
	c.op, c.group, c.name = opDeleteConsumer, group, who
}

func (c *change) putPending(group string, id ID, p Pending, turn uint64) {
	c.op, c.group, c.name, c.id, c.n[0], c.n[1], c.turn = opPutPending, group, p.Consumer, id, p.Time, p.Count, turn
}

func (c *change) deletePending(group string, id ID) { c.op, c.group, c.id = opDeletePending, group, id }

func (c *change) setIdempotency(i Idempotency) {
	// The settings share a number: Keys is below 1<<14.
	c.op, c.n[0], c.n[1], c.n[2] = opSetIdempotency, i.Seconds<<14|i.Keys, i.Added, i.Duplicates
}

func (c *change) putRecord(r *record) {
	c.op, c.group, c.name, c.id, c.n[0], c.turn = opPutRecord, r.Producer, r.Key, r.ID, r.Deadline, r.turn
}

func (c *change) deleteRecord(r *record) { c.op, c.group, c.name = opDeleteRecord, r.Producer, r.Key }

// apply makes a change of a stored kind, and reports whether it was allowed.
func (l *Log[T]) apply(c *change, value T) bool {
	count := int(min(max(c.n[0], 0), MaxBlockSize+1))
	switch c.op {
	case opAppend:
		return l.tail != nil && l.tail.appends < MaxBlockSize && l.Append(c.id, value, MaxBlockSize)
	case opAppendOpening:
		return l.Append(c.id, value, 1)
	case opRemove:
		return l.Remove(c.id, count)
	case opRemoveFirst:
		return l.RemoveFirst(count)
	case opSetMeta:
		return l.SetMeta(c.meta())
	case opPutGroup:
		l.PutGroup(c.group, Position{c.id, c.n[0]})
		return true
	case opDeleteGroup:
		return l.DeleteGroup(c.group)
	case opSetIdempotency:
		return l.SetIdempotency(Idempotency{c.n[0] >> 14, c.n[0] & (1<<14 - 1), c.n[1], c.n[2]})
	case opPutRecord:
		return l.putRecord(&record{Record{c.group, c.name, c.id, c.n[0]}, c.turn})
	case opDeleteRecord:
		return l.DeleteRecord(c.group, c.name)
	}
	g := l.EditGroup(c.group)
	return g != nil && l.applyToGroup(g, c)
}

func (l *Log[T]) applyToGroup(g *Group, c *change) bool {
	switch c.op {
	case opPutConsumer:
		l.PutConsumer(g, c.name, Activity{c.n[0], c.n[1]})
		return true
	case opDeleteConsumer:
		return l.DeleteConsumer(g, c.name)
	case opPutPending:
		p := Pending{c.name, c.n[0], c.n[1]}
		if c.turn == 0 {
			return l.PutPending(g, c.id, p)
		}
		return l.putDelivery(g, c.id, delivery{p, c.turn})
	case opDeletePending:
		return l.DeletePending(g, c.id)
	}
	return false
}
