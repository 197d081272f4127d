package engine

import "github.com/kermes/kermes/internal/codec"

// Type is a key's type, as Redis's TYPE has them.
type Type uint8

// The types. Bitmaps and HyperLogLogs are strings, and geo indexes sorted sets.
const (
	TypeNone Type = iota
	TypeString
	TypeList
	TypeHash
	TypeSet
	TypeZSet
	TypeStream
)

// Value is what a key holds. A nil *Value is a missing key, and reads as empty.
// It has four words, the most that the compiler keeps in registers.
type Value struct {
	text     string  // a plain string, if object is nil
	object   *object // any other value
	deadline int64   // in Unix milliseconds, or never
}

// object is a container and what the engine keeps beside it.
type object struct {
	data      container
	deadlines *memberDeadlines // nil unless a member has one
	payload   int64            // the bytes that data's elements point to
	size      int64            // the bytes that its partition has counted for it
	epoch     uint32
}

// container is what the engine needs of each type's data structure.
type container interface {
	valueType() Type
	// vanishes reports whether the key must go because nothing is left in it.
	vanishes() bool
	footprint() int
	clone() container
	form() form
	encode(w *codec.Writer)
	// decode fills an empty container from what encode wrote.
	decode(r *codec.Reader)
	// weigh returns the bytes that its elements point to, in O(n).
	weigh() int64
	// replay applies one of the type's own effects to slot, which holds it.
	replay(slot *Slot, effect effect, r *codec.Reader)
}

// Type returns the value's type.
func (v *Value) Type() Type {
	switch {
	case v == nil:
		return TypeNone
	case v.object == nil:
		return TypeString
	}
	return v.object.data.valueType()
}

// Deadline returns when the key expires, in Unix milliseconds.
func (v *Value) Deadline() (at int64, ok bool) {
	if v == nil || v.deadline == never {
		return 0, false
	}
	return v.deadline, true
}

// due returns when the key or one of its members next expires.
func (v *Value) due() int64 {
	if v.object != nil && v.object.deadlines != nil {
		return min(v.deadline, v.object.deadlines.first)
	}
	return v.deadline
}

// dataOf returns v's container, or ifMissing.
func dataOf[C container](v *Value, ifMissing C) (C, error) {
	if v == nil {
		return ifMissing, nil
	}
	if v.object != nil {
		if data, ok := v.object.data.(C); ok {
			return data, nil
		}
	}
	return ifMissing, ErrWrongType
}

// clone returns an object that can be written without disturbing o's readers.
func (o *object) clone(epoch uint32) *object { return o.with(o.data.clone(), epoch) }

// with is clone, with the container's copy already made.
func (o *object) with(data container, epoch uint32) *object {
	return &object{data: data, deadlines: o.deadlines.clone(), payload: o.payload, size: o.size, epoch: epoch}
}
