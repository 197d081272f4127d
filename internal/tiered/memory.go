package tiered

import (
	"math/bits"
	"slices"
	"unsafe"
)

const (
	minSlots  = 4 // the smallest ring
	keptSlots = 8 // a ring this small is not worth shrinking
)

// slotsFor returns the size of the smallest ring that holds n elements.
func slotsFor(n int) int { return 1 << bits.Len(uint(max(n, minSlots)-1)) }

// extend adds zero elements at the two ends.
func (v *Vector[T]) extend(front, back int) {
	length := v.len + front + back
	if v.tiers == nil && length > len(v.flat) {
		v.growFlat(length)
	}
	v.head -= uint(front)
	v.len = length
	if v.tiers != nil {
		v.tiers.cover(v.head, v.head+uint(length))
	}
}

// growFlat makes room for length elements, or turns to chunks.
func (v *Vector[T]) growFlat(length int) {
	size := slotsFor(min(length, chunkSize))
	if sizeOf[T]() <= 8 { // a cache line holds that many, and saves growing again
		size = max(size, keptSlots)
	}
	if size > len(v.flat) {
		v.flatten(size)
	}
	if length > chunkSize {
		v.flat, v.tiers, v.head, v.grace = nil, newTiers(v.flat, v.head), 0, 0
	} else if v.grace != 0 {
		v.grace = int16(size)
	}
}

// flatten moves the elements to a new flat ring of size slots.
func (v *Vector[T]) flatten(size int) {
	var flat []T
	if size <= keptSlots {
		flat, v.lowWater = make([]T, 0, size), 0
	} else {
		// Grow leaves the true size of the allocation in cap, for Footprint.
		flat, v.lowWater = slices.Grow(flat, size), int16(size/4)
	}
	v.flat, v.tiers, v.head = v.appendTo(flat)[:size], nil, 0
}

// release gives back memory after n elements have gone.
func (v *Vector[T]) release(n int) {
	if v.len < int(v.lowWater) {
		v.shrink(n)
	} else if v.tiers != nil {
		v.tiers.uncover(v.head, v.head+uint(v.len))
	}
}

// shrink moves the elements to a flat ring that fits them. But a ring that had
// to grow again after shrinking belongs to a queue that fills and drains, which
// would allocate on every round. Such a ring stays until a ringful of deletions
// passes without a refill.
func (v *Vector[T]) shrink(deleted int) {
	switch {
	case v.grace > 0 && v.len+deleted >= int(v.lowWater):
		v.grace = int16(len(v.flat))
	case int(v.grace) > deleted:
		v.grace -= int16(deleted)
	default:
		v.flatten(slotsFor(2 * v.len))
		v.grace = -1 // none, but the ring has shrunk
	}
}

// Footprint returns the bytes of v and of its slots, shared or not.
func (v *Vector[T]) Footprint() int {
	bytes, slots := (sizeOf[contents[T]]()+15)&^15, cap(v.flat) // as the allocator rounds
	if t := v.tiers; t != nil {
		bytes += sizeOf[tiers[T]]() + cap(t.chunks)*sizeOf[chunk[T]]() + cap(t.spares)*sizeOf[*T]()
		slots = (t.used() + len(t.spares)) * t.chunkSlots
	}
	return bytes + slots*sizeOf[T]()
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }
