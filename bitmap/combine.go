package bitmap

import "github.com/kermes/kermes/internal/pages"

// And returns the bits that are set in all the bitmaps. Redis: BITOP AND.
//
// Like every operator here, it returns a new bitmap as long as the longest
// operand, reads shorter ones as padded with zeros, and reads nil as empty. Time
// is linear in the operands, and empty stretches of 8 KB are skipped.
func And(bitmaps ...*Bitmap) *Bitmap { return combine(pages.And, nil, bitmaps) }

// Or returns the bits that are set in any of the bitmaps. Redis: BITOP OR.
func Or(bitmaps ...*Bitmap) *Bitmap { return combine(pages.Or, nil, bitmaps) }

// Xor returns the bits that are set in an odd number of the bitmaps. Redis: BITOP
// XOR.
func Xor(bitmaps ...*Bitmap) *Bitmap { return combine(pages.Xor, nil, bitmaps) }

// One returns the bits that are set in exactly one of the bitmaps. Redis: BITOP
// ONE.
func One(bitmaps ...*Bitmap) *Bitmap { return combine(pages.One, nil, bitmaps) }

// Not returns b with each bit of its Len bytes flipped, so the zeros of b take
// memory in the result. Redis: BITOP NOT.
func Not(b *Bitmap) *Bitmap { return combine(pages.Not, orEmpty(b), nil) }

// Diff returns the bits that are set in first and in none of the others.
// Redis: BITOP DIFF.
func Diff(first *Bitmap, others ...*Bitmap) *Bitmap {
	return combine(pages.Diff, orEmpty(first), others)
}

// Diff1 returns the bits that are set in any of the others and not in first.
// Redis: BITOP DIFF1.
func Diff1(first *Bitmap, others ...*Bitmap) *Bitmap {
	return combine(pages.Diff1, orEmpty(first), others)
}

// AndOr returns the bits that are set in first and in any of the others.
// Redis: BITOP ANDOR.
func AndOr(first *Bitmap, others ...*Bitmap) *Bitmap {
	return combine(pages.AndOr, orEmpty(first), others)
}

// CountAnd returns And(bitmaps...).Count() without building the result.
func CountAnd(bitmaps ...*Bitmap) int64 {
	return pages.CountCombined(pages.And, operands(nil, bitmaps))
}

// CountOr returns Or(bitmaps...).Count() without building the result.
func CountOr(bitmaps ...*Bitmap) int64 { return pages.CountCombined(pages.Or, operands(nil, bitmaps)) }

// CountXor returns Xor(bitmaps...).Count() without building the result. For two
// bitmaps, that is their Hamming distance.
func CountXor(bitmaps ...*Bitmap) int64 {
	return pages.CountCombined(pages.Xor, operands(nil, bitmaps))
}

func combine(op pages.Op, first *pages.Store, rest []*Bitmap) *Bitmap {
	return (*Bitmap)(pages.Combine(op, operands(first, rest)))
}

// operands lists first, if there is one, and the rest.
func operands(first *pages.Store, rest []*Bitmap) []*pages.Store {
	stores := make([]*pages.Store, 0, 1+len(rest))
	if first != nil {
		stores = append(stores, first)
	}
	for _, b := range rest {
		stores = append(stores, orEmpty(b))
	}
	return stores
}

// empty is never written.
var empty pages.Store

func orEmpty(b *Bitmap) *pages.Store {
	if b == nil {
		return &empty
	}
	return b.store()
}
