// Package tiered is the tiered vector behind list.List.
//
// Element i lives at position head+i. Positions wrap around as unsigned
// numbers do, and every size is a power of two, so a mask turns a position into
// a slot, and either end can grow without moving anything.
//
// Up to chunkSize elements sit in one flat ring. Beyond that they sit in
// chunks of chunkSize slots, of which only the first and last may be part
// empty. A position therefore names its chunk, and indexing takes O(1).
//
// To keep the chunks full, an insertion in the middle must pass one element
// through every chunk between it and the nearer end. Each chunk is itself a
// ring, so that costs one turn of the ring and one swap, and the whole
// insertion takes O(chunkSize + n/chunkSize).
//
// Clones share chunks until one side writes. The flat ring is never shared.
// A slot that holds no element is zero, so it keeps nothing alive.
//
// Indexes here count from zero, and are in range unless a method says that it
// checks them.
package tiered

import (
	"slices"
	"sync/atomic"
)

// Vector is a sequence. The zero value is empty.
type Vector[T any] struct {
	_ [0]atomic.Bool // has go vet report copies
	contents[T]
}

// contents is a type of its own so that String and MarshalJSON can have value
// receivers, which fmt and encoding/json find on a field held by value.
type contents[T any] struct {
	flat  []T       // nil while tiers is in use
	tiers *tiers[T] // nil while flat is in use
	head  uint
	len   int
	history

	lowWater int16 // a length below this leaves too much room
	grace    int16 // deletions below lowWater to put up with: see shrink
}

// The compiler inlines a plain function into generic code only if each package
// on the way from it has inlined it too. An instance here sees to that.
var _ Vector[int]

// Len returns the number of elements.
func (v *Vector[T]) Len() int { return v.len }

func (v *contents[T]) slot(i int) *T {
	p := v.head + uint(i)
	if t := v.tiers; t != nil {
		c := &t.chunks[p/chunkSize&uint(len(t.chunks)-1)]
		return &c.items[(p+c.turn)%chunkSize]
	}
	return &v.flat[p&uint(len(v.flat)-1)]
}

// writable is slot for a writer.
func (v *Vector[T]) writable(i int) *T {
	v.own(i)
	return v.slot(i)
}

// At returns element i, counting from the back if i is negative. It checks i.
func (v *Vector[T]) At(i int) (value T, ok bool) {
	if uint(i) >= uint(v.len) {
		if i += v.len; uint(i) >= uint(v.len) {
			return value, false
		}
	}
	// This is slot, with tests of length in place of bounds checks. Code that
	// can't panic needs no stack frame.
	p := v.head + uint(i)
	if flat := v.flat; len(flat) > 0 {
		return flat[int(p)&(len(flat)-1)], true
	}
	if chunks := v.tiers.chunks; len(chunks) > 0 {
		c := &chunks[int(p/chunkSize)&(len(chunks)-1)]
		value = c.items[(p+c.turn)%chunkSize]
	}
	return value, true
}

// Set replaces element i.
func (v *Vector[T]) Set(i int, value T) { *v.writable(i) = value }

// The four operations at the ends spell out their common cases, because a
// second call would cost as much as the work.

// PushBack adds a last element.
func (v *Vector[T]) PushBack(value T) {
	p := v.head + uint(v.len)
	if v.len < len(v.flat) {
		v.len++
		v.flat[p&uint(len(v.flat)-1)] = value
		return
	}
	if t := v.tiers; t != nil && p%chunkSize != 0 && t.last.mark == t.owner.Mark() {
		v.len++
		*t.last.slot(p) = value
		return
	}
	v.extendAndSet(0, 1, v.len, value)
}

// PushFront adds a first element.
func (v *Vector[T]) PushFront(value T) {
	p := v.head - 1
	if v.len < len(v.flat) {
		v.head, v.len = p, v.len+1
		v.flat[p&uint(len(v.flat)-1)] = value
		return
	}
	if t := v.tiers; t != nil && v.head%chunkSize != 0 && t.first.mark == t.owner.Mark() {
		v.head, v.len = p, v.len+1
		*t.first.slot(p) = value
		return
	}
	v.extendAndSet(1, 0, 0, value)
}

func (v *Vector[T]) extendAndSet(front, back, i int, value T) {
	v.extend(front, back)
	v.Set(i, value)
}

// PopFront removes the first element, if there is one.
func (v *Vector[T]) PopFront() (value T, ok bool) {
	if v.len <= int(v.lowWater) {
		return v.pop(0)
	}
	var slot *T
	p := v.head
	if t := v.tiers; t == nil {
		slot = &v.flat[p&uint(len(v.flat)-1)]
	} else if (p+1)%chunkSize != 0 && t.first.mark == t.owner.Mark() {
		slot = t.first.slot(p)
	} else {
		return v.pop(0)
	}
	v.head++
	v.noteDeleted(0, 1)
	value, *slot = *slot, value
	return value, true
}

// PopBack removes the last element, if there is one.
func (v *Vector[T]) PopBack() (value T, ok bool) {
	last := v.len - 1
	if last < int(v.lowWater) {
		return v.pop(last)
	}
	var slot *T
	p := v.head + uint(last)
	if t := v.tiers; t == nil {
		slot = &v.flat[p&uint(len(v.flat)-1)]
	} else if p%chunkSize != 0 && t.last.mark == t.owner.Mark() {
		slot = t.last.slot(p)
	} else {
		return v.pop(last)
	}
	v.noteDeleted(last, 1)
	value, *slot = *slot, value
	return value, true
}

// pop removes the element at one end, where memory may have to change hands.
func (v *Vector[T]) pop(i int) (value T, ok bool) {
	if v.len == 0 {
		return value, false
	}
	slot := v.writable(i)
	value, *slot = *slot, value
	if i == 0 {
		v.head++
	}
	v.noteDeleted(i, 1)
	v.release(1)
	return value, true
}

// Clear removes every element and frees all memory.
func (v *Vector[T]) Clear() {
	v.noteDeleted(0, v.len)
	v.contents = contents[T]{history: v.history}
}

// Replace moves the elements of other, which must not be used again, into v.
func (v *Vector[T]) Replace(other *Vector[T]) {
	deletions := v.deletions + 2 // more than a loop allows
	v.contents = other.contents
	v.deletions = deletions
}

// Clone returns a copy that shares v's chunks.
func (v *Vector[T]) Clone() *Vector[T] {
	clone := &Vector[T]{contents: v.contents}
	clone.flat = slices.Clone(v.flat)
	if v.tiers != nil {
		clone.tiers = v.tiers.clone()
	}
	return clone
}
