package bitmap

import "github.com/kermes/kermes/internal/span"

// Unit is what the ends of a range count.
//
// Ranges are Redis's: both ends are included, negative ones count from the end
// of the bitmap, and both are clamped to it.
type Unit bool

// The units of BITCOUNT and BITPOS.
const (
	Byte Unit = false
	Bit  Unit = true
)

// bitRange resolves a range to the bit offsets [lo, hi).
func (b *Bitmap) bitRange(start, stop int64, unit Unit) (lo, hi int64) {
	if unit == Bit {
		return span.Bytes(start, stop, 8*int64(b.Len()))
	}
	lo, hi = span.Bytes(start, stop, int64(b.Len()))
	return 8 * lo, 8 * hi
}

// Count returns the number of set bits, in O(1). Redis: BITCOUNT.
func (b *Bitmap) Count() int64 { return b.store().Ones() }

// CountRange returns the number of set bits from start to stop. It reads at most 8
// KB at each end, and takes one step for each 8 KB between. Redis: BITCOUNT with a
// range.
func (b *Bitmap) CountRange(start, stop int64, unit Unit) int64 {
	if stop < start && start < 0 {
		return 0 // even if both clamp to the first byte, unlike in BITPOS
	}
	return b.store().Count(b.bitRange(start, stop, unit))
}

// Pos returns the offset of the first bit that equals on. The bits past the end
// are clear, so a clear one is always found. It skips 8 KB of equal bits in one
// step. Redis: BITPOS.
func (b *Bitmap) Pos(on bool) (offset int64, ok bool) {
	if b.Len() == 0 {
		return 0, !on
	}
	return b.PosFrom(on, 0)
}

// PosFrom is [Bitmap.Pos] from the byte start onward, which counts from the end if
// it is negative. If there is no such byte, it finds nothing. Redis: BITPOS with a
// start and no end.
func (b *Bitmap) PosFrom(on bool, start int64) (offset int64, ok bool) {
	lo, hi := b.bitRange(start, -1, Byte)
	if !on && lo < hi {
		hi++ // the first bit past the end
	}
	return b.find(on, lo, hi)
}

// PosRange returns the offset of the first bit from start to stop that equals on.
// It looks at nothing past the end. Redis: BITPOS with a range.
func (b *Bitmap) PosRange(on bool, start, stop int64, unit Unit) (offset int64, ok bool) {
	lo, hi := b.bitRange(start, stop, unit)
	return b.find(on, lo, hi)
}

func (b *Bitmap) find(on bool, lo, hi int64) (offset int64, ok bool) {
	if offset = b.store().Find(on, lo, hi); offset < hi {
		return offset, true
	}
	return 0, false
}
