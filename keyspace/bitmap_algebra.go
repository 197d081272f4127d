package keyspace

import (
	"github.com/kermes/kermes/internal/pages"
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

// core returns the operator of package pages, which lists them in the same order.
func (op BitOp) core() pages.Op { return pages.Op(op) }

func (op BitOp) check(operands int) error {
	if op > AndOr || operands < 1 || op == Not && operands > 1 || op > Not && operands < 2 {
		return invalid("the bit operator is unknown, or has the wrong number of keys")
	}
	return nil
}

// Store replaces the key, whatever it holds, by a combination of the named bitmaps,
// and returns its length in bytes. The key may be one of them. Redis: BITOP.
func (b Bitmap) Store(op BitOp, names ...string) (length int, err error) {
	if err := op.check(len(names)); err != nil {
		return 0, err
	}
	err = b.writeWith(names, func(slot *engine.Slot) error {
		operands := make([]*pages.Store, len(names))
		err := lookUpBits(slot.Op(), names, operands)
		if err == nil {
			length = pages.Longest(operands)
			b.replace(slot, length, engine.ClassString, "set", func() { slot.StoreCombined(op.core(), operands) })
		}
		return err
	})
	return orZero(length, err)
}

// BitmapCount returns how many bits are set in a combination of the named bitmaps.
// It builds nothing.
func (s *Scope) BitmapCount(op BitOp, names ...string) (n int64, err error) {
	if err := op.check(len(names)); err != nil {
		return 0, err
	}
	err = s.core().Run(engine.Reading, names, func(o *engine.Op) error {
		operands := make([]*pages.Store, len(names))
		err := lookUpBits(o, names, operands)
		if err == nil {
			n = pages.CountCombined(op.core(), operands)
		}
		return err
	})
	return n, err
}

func lookUpBits(op *engine.Op, names []string, operands []*pages.Store) error {
	for i, name := range names {
		bits, err := op.Look(name).Bits()
		if err != nil {
			return err
		}
		operands[i] = (*pages.Store)(bits)
	}
	return nil
}
