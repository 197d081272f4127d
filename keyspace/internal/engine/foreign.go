package engine

import (
	"iter"
	"math"
)

// Values that are built outside any Op, by the reader of another program's format.
// Their containers must own their strings, and not be used again.

// TextValue returns a plain string with no deadline.
func TextValue(text string) Value { return Value{text: text, deadline: never} }

// ListValue returns a list with no deadline.
func ListValue(elements *Elements) Value { return valueOf((*listData)(elements)) }

// HashValue returns a hash with no deadline.
func HashValue(fields *Fields) Value { return valueOf((*hashData)(fields)) }

// SetValue returns a set with no deadline.
func SetValue(members *Strings) Value { return valueOf((*setData)(members)) }

// ZSetValue returns a sorted set with no deadline.
func ZSetValue(scores *Scores) Value { return valueOf((*zsetData)(scores)) }

// StreamValue returns a stream with no deadline.
func StreamValue(entries *Entries) Value { return valueOf((*streamData)(entries)) }

func valueOf(data container) Value {
	return Value{object: &object{data: data, payload: data.weigh()}, deadline: never}
}

// SetDeadline gives a deadline, which may have passed, to a value that no key holds yet.
func (v *Value) SetDeadline(at int64) { v.deadline = min(max(at, 0), never-1) }

// SetMemberDeadline is SetDeadline for a member that the value has.
func (v *Value) SetMemberDeadline(member string, at int64) {
	if stored, ok := v.findMember(member); ok {
		setDeadline(v.object, stored, min(max(at, 0), never-1))
	}
}

// IsEmpty reports whether the value is a collection that no key may hold.
func (v *Value) IsEmpty() bool { return v.object != nil && v.object.data.vanishes() }

// MemberDeadlines yields the members' deadlines, from the earliest.
func (v *Value) MemberDeadlines() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		if !v.HasMemberDeadlines() {
			return
		}
		for _, at := range orderOf(v.object.deadlines).All() {
			if !yield(at) {
				return
			}
		}
	}
}

// admit readies a value that was built outside.
func (e *Engine) admit(v Value) Value {
	if o := v.object; o != nil {
		if scores, ok := o.data.(*zsetData); ok {
			adoptZSet(e, (*Scores)(scores))
		}
		o.size = o.measure()
	}
	return v
}

// FileBlob gives a stage a blob, unless it has other content under that name.
func (e *Engine) FileBlob(name, content string) (added, ok bool) {
	if old, exists := e.blobs[name]; exists {
		return false, old == content
	}
	e.putBlob(name, content, true)
	return true, true
}

// StoreValue makes the key hold a value that was built outside, and is not empty.
func (s *Slot) StoreValue(v Value) { s.setValue(s.op.engine.admit(v)) }

// SetUsage sets what Usage returns, for a key that exists. A negative frequency is
// a new key's. A rollback does not undo it.
func (s *Slot) SetUsage(idleMilli int64, frequency int) {
	if frequency < 0 {
		frequency = initialFrequency
	}
	s.Value() // finds its position
	last := max(s.op.Now()-idleMilli, 1)
	s.part.accesses.set(s.pos, access(last)<<(sequenceBits+frequencyBits)|access(min(frequency, math.MaxUint8)))
}
