package streamlog

import "github.com/kermes/kermes/internal/codec"

// The stored form of a run of changes is a count, and then for each change a
// byte and its fields. The byte's low four bits are the op. Each of its high
// bits says that a field is left out because it is the same as in the last
// change that had one. The fields that an op has are in layouts, in this order:
//
//	group    text: the group, or the producer
//	name     text: the consumer, or the producer's key
//	id       a difference from the last ID, as in writeID
//	numbers  zigzag varints, as in change.go
//	value    the payload of an append
const (
	opMask      = 0x0f
	sameGroup   = 0x10
	sameName    = 0x20
	sameID      = 0x40
	sameNumbers = 0x80
)

type layout struct {
	group, name, id, value bool
	numbers                int
}

var layouts = [opMask + 1]layout{
	opAppend:         {id: true, value: true},
	opAppendOpening:  {id: true, value: true},
	opRemove:         {id: true, numbers: 1},
	opRemoveFirst:    {numbers: 1},
	opSetMeta:        {id: true, numbers: 3},
	opPutGroup:       {group: true, id: true, numbers: 1},
	opDeleteGroup:    {group: true},
	opPutConsumer:    {group: true, name: true, numbers: 2},
	opDeleteConsumer: {group: true, name: true},
	opPutPending:     {group: true, name: true, id: true, numbers: 2},
	opDeletePending:  {group: true, id: true},
	opSetIdempotency: {numbers: 3},
	opPutRecord:      {group: true, name: true, id: true, numbers: 1},
	opDeleteRecord:   {group: true, name: true},
}

// writeID writes the milliseconds as a zigzag difference from prev's. The
// sequence follows: likewise if that difference is 0, and otherwise in full.
func writeID(w *codec.Writer, id, prev ID) {
	w.Int(int64(id.Ms - prev.Ms))
	if id.Ms == prev.Ms {
		w.Int(int64(id.Seq - prev.Seq))
	} else {
		w.Uint(id.Seq)
	}
}

func readID(r *codec.Reader, prev ID) ID {
	if step := r.Int(); step != 0 {
		return ID{prev.Ms + uint64(step), r.Uint()}
	}
	return ID{prev.Ms, prev.Seq + uint64(r.Int())}
}

// Encode writes what Replay needs to make the changes again.
func (c Changes[T]) Encode(w *codec.Writer, element codec.Element[T]) {
	w.Count(len(c))
	var last change
	for i := range c {
		next := &c[i].redo
		has := layouts[next.op]
		head := byte(next.op)
		// fresh reports whether a field must be written, and flags one that repeats.
		fresh := func(present, same bool, flag byte) bool {
			if present && same {
				head |= flag
			}
			return present && !same
		}
		group := fresh(has.group, next.group == last.group, sameGroup)
		name := fresh(has.name, next.name == last.name, sameName)
		id := fresh(has.id, next.id == last.id, sameID)
		numbers := fresh(has.numbers > 0, next.n == last.n, sameNumbers)
		w.Byte(head)
		if group {
			w.Text(next.group)
			last.group = next.group
		}
		if name {
			w.Text(next.name)
			last.name = next.name
		}
		if id {
			writeID(w, next.id, last.id)
			last.id = next.id
		}
		if numbers {
			for _, n := range next.n[:has.numbers] {
				w.Int(n)
			}
			last.n = next.n
		}
		if has.value {
			element.Write(w, c[i].entries[0].Value)
		}
	}
}

// Replay makes the changes that one call of Changes.Encode wrote. At the first
// that is malformed or does not fit, it stops and fails r. The log is then still
// sound, and an attached journal can undo the part that was made.
func (l *Log[T]) Replay(r *codec.Reader, element codec.Element[T]) {
	var c change
	for n := r.Count(); n > 0 && r.Err() == nil; n-- {
		head := r.Byte()
		c.op = op(head & opMask)
		has := layouts[c.op]
		if has.group && head&sameGroup == 0 {
			c.group = r.Text()
		}
		if has.name && head&sameName == 0 {
			c.name = r.Text()
		}
		if has.id && head&sameID == 0 {
			c.id = readID(r, c.id)
		}
		if has.numbers > 0 && head&sameNumbers == 0 {
			c.n = [3]int64{}
			for i := range has.numbers {
				c.n[i] = r.Int()
			}
		}
		var value T
		if has.value {
			value = element.Read(r)
		}
		if r.Err() == nil && !l.apply(&c, value) {
			r.Failf("a change of type %d does not fit the stream", c.op)
		}
	}
}
