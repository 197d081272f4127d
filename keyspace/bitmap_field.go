package keyspace

import (
	"cmp"
	"errors"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// FieldOp is one step of [Bitmap.Fields].
type FieldOp struct {
	field    bitmap.Field
	operand  int64
	overflow bitmap.Overflow
	write    func(*engine.Bits, bitmap.Field, int64, bitmap.Overflow) (int64, error)
}

// GetField gives a field's value.
func GetField(field bitmap.Field) FieldOp { return FieldOp{field: field} }

// SetField stores value in a field, and gives the old value.
func SetField(field bitmap.Field, value int64, overflow bitmap.Overflow) FieldOp {
	return FieldOp{field, value, overflow, (*engine.Bits).SetField}
}

// IncrField adds delta to a field, and gives the new value.
func IncrField(field bitmap.Field, delta int64, overflow bitmap.Overflow) FieldOp {
	return FieldOp{field, delta, overflow, (*engine.Bits).IncrField}
}

// Fields runs steps on integers inside the bitmap, as one atomic operation, and
// returns what each gives. One that overflows under [bitmap.Fail] gives nothing,
// though as in Redis the string still grows. Redis: BITFIELD, BITFIELD_RO.
func (b Bitmap) Fields(steps ...FieldOp) ([]Maybe[int64], error) {
	// Where this is inlined, a few results need no allocation.
	return b.fields(steps, make([]Maybe[int64], len(steps)))
}

func (b *Bitmap) fields(steps []FieldOp, results []Maybe[int64]) (_ []Maybe[int64], err error) {
	for i := range steps {
		if steps[i].write != nil {
			return orZero(results, b.writeFields(steps, results))
		}
	}
	readErr := b.read(func(bits *engine.Bits, _ bool) {
		for i := 0; i < len(steps) && err == nil; i++ {
			results[i].OK = true
			results[i].Value, err = bits.GetField(steps[i].field)
		}
	})
	return orZero(results, cmp.Or(readErr, err))
}

func (b *Bitmap) writeFields(steps []FieldOp, results []Maybe[int64]) error {
	return b.write(func(slot *engine.Slot) error {
		e, err := slot.Bytes()
		if err != nil {
			return err
		}
		length, wrote, changed := e.Data().Len(), false, false
		for i := range steps {
			step := &steps[i]
			before, err := e.Data().GetField(step.field)
			if results[i] = maybe(before, true); err == nil && step.write != nil {
				if results[i], err = step.run(e); results[i].OK {
					// An increment gives the new value, and a set the old.
					wrote, changed = true, changed || results[i].Value != before || step.differs(e.Data(), before)
				}
			}
			if err != nil {
				return err
			}
		}
		switch grew := e.Data().Len() > length; {
		case changed || grew && wrote:
			e.Notify(engine.ClassString, "setbit")
		case !grew && !b.rules.has(expiring|expiringOnce):
			return errUnmet // so that nothing is logged, and no watcher is told
		}
		return nil
	})
}

func (step *FieldOp) differs(bits *engine.Bits, from int64) bool {
	value, _ := bits.GetField(step.field)
	return value != from
}

// run makes a write to a field that is known to be valid.
func (step *FieldOp) run(e engine.Bytes) (result Maybe[int64], err error) {
	lo, hi := step.field.ByteRange()
	e.Change(lo, hi, func(bits *engine.Bits) {
		result.Value, err = step.write(bits, step.field, step.operand, step.overflow)
	})
	if errors.Is(err, bitmap.ErrOverflow) {
		return Maybe[int64]{}, nil
	}
	return maybe(result.Value, true), err
}
