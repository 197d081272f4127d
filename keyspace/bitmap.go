package keyspace

import (
	"errors"
	"iter"
	"time"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Bitmap is a handle for a string that is used as bits. Its runs of zeros take no
// memory. Package [bitmap] explains ranges and fields.
type Bitmap struct{ Key }

// In returns the handle bound to tx.
func (b Bitmap) In(tx *Tx) Bitmap { return Bitmap{b.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (b Bitmap) Expiring(ttl time.Duration) (with Bitmap) {
	with.derive(&b.Key, b.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none.
func (b Bitmap) ExpiringOnce(ttl time.Duration) (with Bitmap) {
	with.derive(&b.Key, b.rules.withTTL(expiringOnce, ttl))
	return with
}

func (b *Bitmap) read(fn func(bits *engine.Bits, exists bool)) error {
	err := b.scope.Read(b.name, func(v *engine.Value) error {
		bits, ok := v.StoredBits()
		if !ok {
			return errUnmet
		}
		fn(bits, v != nil)
		return nil
	})
	if err == nil || !errors.Is(err, errUnmet) {
		return err
	}
	// The string is in another form, and converting it takes an Op.
	return b.inspect(func(slot *engine.Slot) error {
		bits, err := slot.Bits()
		if err == nil {
			fn(bits, slot.Exists())
		}
		return err
	})
}

// GetBit returns the bit at offset. Redis: GETBIT.
func (b Bitmap) GetBit(offset uint32) (on bool, err error) {
	err = b.read(func(bits *engine.Bits, _ bool) { on = bits.GetBit(offset) })
	return on, err
}

// SetBit sets or clears the bit at offset, and returns what it was. Redis: SETBIT.
func (b Bitmap) SetBit(offset uint32, on bool) (was bool, err error) {
	err = b.write(func(slot *engine.Slot) error {
		e, err := slot.Bytes()
		if err != nil {
			return err
		}
		length := e.Data().Len()
		if was = e.SetBit(offset, on); was != on || int(offset/8) >= length {
			e.Notify(engine.ClassString, "setbit")
		}
		return nil
	})
	return orZero(was, err)
}

// SetAll sets the bit at each offset of an iterator, which it reads to its end
// first, and returns how many were clear.
func (b Bitmap) SetAll(seq iter.Seq[uint32]) (added int64, err error) {
	offsets := collect(seq)
	err = b.write(func(slot *engine.Slot) error {
		e, err := slot.Bytes()
		if err != nil {
			return err
		}
		for _, offset := range offsets {
			if !e.SetBit(offset, true) {
				added++
			}
		}
		if added > 0 {
			e.Notify(engine.ClassString, "setbit")
		}
		return nil
	})
	return orZero(added, err)
}

// Clone returns a copy of the bits, to iterate or combine under no lock. It shares
// memory with the key until either is written.
func (b Bitmap) Clone() (clone *bitmap.Bitmap, err error) {
	err = b.read(func(bits *engine.Bits, _ bool) { clone = bits.Clone() })
	return clone, err
}

// Count returns the number of set bits, in O(1). Redis: BITCOUNT.
func (b Bitmap) Count() (n int64, err error) {
	err = b.read(func(bits *engine.Bits, _ bool) { n = bits.Count() })
	return n, err
}

// CountRange is Count from start to stop. Redis: BITCOUNT with a range.
func (b Bitmap) CountRange(start, stop int64, unit bitmap.Unit) (n int64, err error) {
	err = b.read(func(bits *engine.Bits, _ bool) { n = bits.CountRange(start, stop, unit) })
	return n, err
}

// Pos returns the offset of the first bit that equals on. Redis: BITPOS.
func (b Bitmap) Pos(on bool) (offset int64, ok bool, err error) { return b.PosFrom(on, 0) }

// PosFrom is Pos from the byte start onward. Redis: BITPOS with a start.
func (b Bitmap) PosFrom(on bool, start int64) (offset int64, ok bool, err error) {
	return b.find(on, func(bits *engine.Bits) (int64, bool) { return bits.PosFrom(on, start) })
}

// PosRange is Pos from start to stop. Redis: BITPOS with a range.
func (b Bitmap) PosRange(on bool, start, stop int64, unit bitmap.Unit) (offset int64, ok bool, err error) {
	return b.find(on, func(bits *engine.Bits) (int64, bool) { return bits.PosRange(on, start, stop, unit) })
}

func (b *Bitmap) find(on bool, search func(*engine.Bits) (int64, bool)) (offset int64, ok bool, err error) {
	err = b.read(func(bits *engine.Bits, exists bool) {
		// In Redis, a missing key has a clear bit at 0, whatever the range.
		if ok = !on; exists {
			offset, ok = search(bits)
		}
	})
	return offset, ok, err
}
