package keyspace

import (
	"errors"
	"slices"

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
	results := make([]Maybe[int64], len(steps))
	for _, step := range steps {
		if _, err := new(bitmap.Bitmap).GetField(step.field); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(steps, func(step FieldOp) bool { return step.write != nil }) {
		return orZero(results, b.read(func(bits *engine.Bits, _ bool) {
			for i, step := range steps {
				results[i] = step.get(bits)
			}
		}))
	}
	return orZero(results, b.write(func(slot *engine.Slot) error {
		e, err := slot.Bytes()
		if err != nil {
			return err
		}
		length, wrote, changed := e.Data().Len(), false, false
		for i, step := range steps {
			before := step.get(e.Data())
			if step.write == nil {
				results[i] = before
				continue
			}
			if results[i], err = step.run(e); err != nil {
				return err
			}
			wrote, changed = wrote || results[i].OK, changed || step.get(e.Data()) != before
		}
		switch grew := e.Data().Len() > length; {
		case changed || grew && wrote:
			e.Notify(engine.ClassString, "setbit")
		case !grew && !b.rules.has(expiring|expiringOnce):
			return errUnmet // so that nothing is logged, and no watcher is told
		}
		return nil
	}))
}

// get reads a field that is known to be valid.
func (step *FieldOp) get(bits *engine.Bits) Maybe[int64] {
	value, _ := bits.GetField(step.field)
	return maybe(value, true)
}

// run makes a write.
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
