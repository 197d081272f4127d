package keyspace

import (
	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// BitOp combines bitmaps. Package [bitmap] has a function for each.
type BitOp uint8

// The operators. Not takes one key; Diff, Diff1 and AndOr take two or more.
const (
	And   BitOp = iota // in all
	Or                 // in any
	Xor                // in an odd number
	One                // in exactly one
	Not                // not in the only one
	Diff               // in the first, and in none of the others
	Diff1              // in any of the others, and not in the first
	AndOr              // in the first, and in any of the others
)

func (op BitOp) check(operands int) error {
	if op > AndOr || operands < 1 || op == Not && operands > 1 || op > Not && operands < 2 {
		return invalid("the bit operator is unknown, or has the wrong number of keys")
	}
	return nil
}

func (op BitOp) apply(bits []*engine.Bits) *engine.Bits {
	switch op {
	case And:
		return bitmap.And(bits...)
	case Or:
		return bitmap.Or(bits...)
	case Xor:
		return bitmap.Xor(bits...)
	case One:
		return bitmap.One(bits...)
	case Not:
		return bitmap.Not(bits[0])
	case Diff:
		return bitmap.Diff(bits[0], bits[1:]...)
	case Diff1:
		return bitmap.Diff1(bits[0], bits[1:]...)
	}
	return bitmap.AndOr(bits[0], bits[1:]...)
}

// Store replaces the key, whatever it holds, by a combination of the named bitmaps,
// and returns its length in bytes. The key may be one of them. Redis: BITOP.
func (b Bitmap) Store(op BitOp, names ...string) (length int, err error) {
	if err := op.check(len(names)); err != nil {
		return 0, err
	}
	err = b.writeWith(names, func(slot *engine.Slot) error {
		operands := make([]*engine.Bits, len(names))
		err := lookUpBits(slot.Op(), names, operands)
		if err == nil {
			result := op.apply(operands)
			length = result.Len()
			b.replace(slot, length, engine.ClassString, "set", func() { slot.StoreBits(result) })
		}
		return err
	})
	return orZero(length, err)
}

// BitmapCount returns how many bits are set in a combination of the named bitmaps.
// For And, Or and Xor it builds nothing.
func (s *Scope) BitmapCount(op BitOp, names ...string) (n int64, err error) {
	if err := op.check(len(names)); err != nil {
		return 0, err
	}
	err = s.core().Run(engine.Reading, names, func(o *engine.Op) error {
		operands := make([]*engine.Bits, len(names))
		err := lookUpBits(o, names, operands)
		switch {
		case err != nil:
		case op == And:
			n = bitmap.CountAnd(operands...)
		case op == Or:
			n = bitmap.CountOr(operands...)
		case op == Xor:
			n = bitmap.CountXor(operands...)
		default:
			n = op.apply(operands).Count()
		}
		return err
	})
	return n, err
}

func lookUpBits(op *engine.Op, names []string, operands []*engine.Bits) (err error) {
	for i := 0; i < len(names) && err == nil; i++ {
		operands[i], err = op.Look(names[i]).Bits()
	}
	return err
}
