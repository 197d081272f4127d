package bitmap

import (
	"iter"
	"slices"

	"github.com/kermes/kermes/internal/pages"
)

// Bitmap is a string of bits that grows as it is written. The zero value is
// empty and ready. Don't copy one by value: use [Bitmap.Clone].
//
// It prints as the offsets of its set bits, [1 5 9]. Its JSON adds the length in
// bytes: {"len":2,"bits":[1,5,9]}.
type Bitmap pages.Store

func (b *Bitmap) store() *pages.Store { return (*pages.Store)(b) }

// Of returns a bitmap with the given bits set.
func Of(offsets ...uint32) *Bitmap { return Collect(slices.Values(offsets)) }

// Collect returns a bitmap with the bits at offsets set.
func Collect(offsets iter.Seq[uint32]) *Bitmap {
	b := new(Bitmap)
	b.SetAll(offsets)
	return b
}

// SetBit sets or clears the bit at offset, and returns what it was, in O(1).
// Either way the bitmap grows to hold it. Redis: SETBIT.
func (b *Bitmap) SetBit(offset uint32, on bool) (was bool) {
	return (*pages.Store)(b).SetBit(uint64(offset), on)
}

// GetBit returns the bit at offset, which is false past the end, in O(1).
// Redis: GETBIT.
func (b *Bitmap) GetBit(offset uint32) bool { return b.store().Bit(uint64(offset)) }

// SetAll sets the bits at offsets, and returns how many of them were clear.
func (b *Bitmap) SetAll(offsets iter.Seq[uint32]) (added int64) {
	if offsets == nil {
		return 0
	}
	for offset := range offsets {
		if !b.SetBit(offset, true) {
			added++
		}
	}
	return added
}

// DeleteFunc clears the set bits for whose offsets del returns true, and returns
// how many those were. The length stays.
func (b *Bitmap) DeleteFunc(del func(offset uint32) bool) (deleted int64) {
	for offset := range b.All() {
		if del(offset) {
			b.SetBit(offset, false)
			deleted++
		}
	}
	return deleted
}

// Len returns the length in bytes, trailing zeros included, in O(1). For the
// number of set bits, see [Bitmap.Count]. Redis: STRLEN.
func (b *Bitmap) Len() int { return b.store().Len() }

// Clear empties b and releases its memory.
func (b *Bitmap) Clear() { b.store().Clear() }

// Clone returns a copy that shares memory with b until either is written, and
// then copies 8 KB at a time. It counts as a read of b, and the copy may go to
// another goroutine. Its cost is one step for each 2 MB of length.
func (b *Bitmap) Clone() *Bitmap { return (*Bitmap)(b.store().Clone()) }

// Equal reports whether b and other have the same length and the same bits.
// A nil bitmap is empty.
func (b *Bitmap) Equal(other *Bitmap) bool { return orEmpty(b).Equal(orEmpty(other)) }

// Footprint returns about how many heap bytes b takes, in O(1). What it shares
// with clones counts in each.
func (b *Bitmap) Footprint() int { return b.store().Footprint() }

// All yields the offsets of the set bits, lowest first. The loop may clear the
// current bit with [Bitmap.SetBit]; any other change to the bits panics.
//
// A field that starts at one of the last 63 offsets may end past them. Such bits
// have no uint32 offset, and are left out.
func (b *Bitmap) All() iter.Seq[uint32] { return b.store().All() }

// Backward is [Bitmap.All], highest first.
func (b *Bitmap) Backward() iter.Seq[uint32] { return b.store().Backward() }
