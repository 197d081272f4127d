package rdbfile

import (
	"math"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// encoder writes values as they are at one time, without what its version can't hold.
type encoder struct {
	output
	target  Target
	version version
	now     int64
	packer  packer
}

func newEncoder(target Target, now int64) *encoder {
	return &encoder{target: target, version: target.version(), now: now, packer: packer{padded: target == Redis70 || target == Redis74}}
}

// deadlines sums up those of a value's members.
type deadlines struct {
	passed, ahead int
	first, last   int64 // of those ahead
}

func (e *encoder) deadlinesOf(v *engine.Value) (d deadlines) {
	for at := range v.MemberDeadlines() {
		if at <= e.now {
			d.passed++
			continue
		}
		if d.ahead++; d.ahead == 1 {
			d.first = at
		}
		d.last = at
	}
	return d
}

// hasPassed reports whether a deadline has, if there is one.
func (e *encoder) hasPassed(at int64, ok bool) bool { return ok && at <= e.now }

// members returns how many members of a hash, set or sorted set have yet to expire, or
// -1 for another type.
func (e *encoder) members(v *engine.Value) (count int) {
	switch v.Type() {
	case engine.TypeHash:
		fields, _ := engine.HashOf(v)
		count = fields.Len()
	case engine.TypeSet:
		members, _ := engine.SetOf(v)
		count = members.Len()
	case engine.TypeZSet:
		scores, _ := engine.ZSetOf(v)
		count = scores.Len()
	default:
		return -1
	}
	return count - e.deadlinesOf(v).passed
}

func (e *encoder) isGone(v *engine.Value) bool { return e.hasPassed(v.Deadline()) || e.members(v) == 0 }

// kindOf returns the type as which a value is written.
func (e *encoder) kindOf(v *engine.Value) byte {
	switch v.Type() {
	case engine.TypeList:
		return typeList
	case engine.TypeSet:
		return typeSet
	case engine.TypeZSet:
		return typeZSet
	case engine.TypeHash:
		switch d := e.deadlinesOf(v); {
		case d.ahead == 0 || !e.holdsFieldDeadline(d.first):
			return typeHash
		case e.version.isValkey():
			return typeValkeyHash
		}
		return typeHashExpiring
	case engine.TypeStream:
		switch e.version {
		case redis70:
			return typeStreamCounted
		case redis88:
			return typeStreamReleased
		}
		return typeStreamActive
	}
	return typeString
}

// value writes a value that is not gone.
func (e *encoder) value(kind byte, v *engine.Value) {
	switch kind {
	case typeString:
		text, _, _ := v.Text()
		e.text(text)
	case typeList:
		elements, _ := engine.ListOf(v)
		e.count(elements.Len())
		for element := range elements.Values() {
			e.text(element)
		}
	case typeSet:
		members, _ := engine.SetOf(v)
		e.count(e.members(v))
		for member := range members.All() {
			if !e.hasPassed(v.MemberDeadline(member)) {
				e.text(member)
			}
		}
	case typeZSet:
		scores, _ := engine.ZSetOf(v)
		e.count(e.members(v))
		for member, score := range scores.Backward() { // the order in which a skip list fills fastest
			if !e.hasPassed(v.MemberDeadline(member)) {
				e.text(member)
				e.littleEndian(int64(math.Float64bits(score)))
			}
		}
	case typeHash, typeHashExpiring, typeValkeyHash:
		e.hash(kind, v)
	default:
		e.stream(kind, logOf(v))
	}
}

func (e *encoder) hash(kind byte, v *engine.Value) {
	fields, _ := engine.HashOf(v)
	earliest := e.deadlinesOf(v).first
	if kind == typeHashExpiring {
		e.littleEndian(earliest)
	}
	e.count(e.members(v))
	for field, value := range fields.All() {
		at, expires := v.MemberDeadline(field)
		if e.hasPassed(at, expires) {
			continue
		}
		offset := at - earliest + 1
		if !expires || !e.holdsFieldDeadline(at) {
			at, offset = -1, 0
		}
		if kind == typeHashExpiring {
			e.length(uint64(offset))
		}
		e.text(field)
		e.text(value)
		if kind == typeValkeyHash {
			e.littleEndian(at)
		}
	}
}
