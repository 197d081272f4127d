package bitmap

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Field is an integer inside a bitmap, most significant bit first.
type Field struct {
	Offset uint32 // of its first bit
	Width  int    // in bits: 1 to 64 if Signed, else 1 to 63
	Signed bool
}

// Overflow says what becomes of a value that does not fit its field.
type Overflow int

// The modes of BITFIELD's OVERFLOW.
const (
	Wrap     Overflow = iota // keep the low bits
	Saturate                 // store the least or greatest value
	Fail                     // store nothing and return ErrOverflow
)

// ParseField reads a field as BITFIELD spells it. The type is like "i5" or "u8".
// The offset is in bits, or after a "#" in fields of that type.
func ParseField(fieldType, offset string) (Field, error) {
	digits, signed := strings.CutPrefix(fieldType, "i")
	unsigned := false
	if !signed {
		digits, unsigned = strings.CutPrefix(fieldType, "u")
	}
	width, ok := parseNumber(digits)
	f := Field{Width: int(min(width, 65)), Signed: signed}
	if !ok || !signed && !unsigned || !f.valid() {
		return Field{}, fmt.Errorf("%w: %.32q is not i1 to i64 or u1 to u63", ErrFieldType, fieldType)
	}
	digits, indexed := strings.CutPrefix(offset, "#")
	bit, ok := parseNumber(digits)
	if indexed {
		bit *= width
	}
	if !ok || bit > math.MaxUint32 {
		return Field{}, fmt.Errorf("%w: %.32q is not a bit from 0 to 2^32-1", ErrOffset, offset)
	}
	f.Offset = uint32(bit)
	return f, nil
}

// parseNumber reads a uint32 without a sign or leading zeros.
func parseNumber(s string) (n uint64, ok bool) {
	n, err := strconv.ParseUint(s, 10, 32)
	return n, err == nil && (s[0] != '0' || s == "0")
}

// ByteRange returns the bytes [lo, hi) that a valid field touches. Storing into
// it makes a bitmap at least hi bytes long.
func (f Field) ByteRange() (lo, hi int) {
	lo = int(f.Offset / 8)
	return lo, lo + (int(f.Offset%8)+f.Width+7)/8
}

func (f Field) valid() bool { return f.Width >= 1 && (f.Width < 64 || f.Width == 64 && f.Signed) }

func (f Field) check(overflow Overflow) error {
	if !f.valid() {
		return fmt.Errorf("%w: a width of %d is not 1 to 63, or 64 if signed", ErrFieldType, f.Width)
	}
	if overflow < Wrap || overflow > Fail {
		return fmt.Errorf("%w: unknown overflow mode %d", ErrFieldType, overflow)
	}
	return nil
}

// limits returns the least and greatest values of f.
func (f Field) limits() (least, greatest int64) {
	if f.Signed {
		greatest = math.MaxInt64 >> (64 - f.Width)
		return ^greatest, greatest
	}
	return 0, math.MaxInt64 >> (63 - f.Width)
}

// leading returns the value of f that the top bits of word spell.
func (f Field) leading(word uint64) int64 {
	if f.Signed {
		return int64(word) >> (64 - f.Width)
	}
	return int64(word >> (64 - f.Width))
}

// GetField returns the value of f, in O(1). Bits past the end are zero.
// Redis: BITFIELD GET.
func (b *Bitmap) GetField(f Field) (int64, error) {
	if err := f.check(Wrap); err != nil {
		return 0, err
	}
	var bytes fieldBytes
	return bytes.load(b, f), nil
}

// SetField stores value in f and returns the old value, in O(1). Redis: BITFIELD
// SET.
//
// Saturate follows Redis in two oddities. A negative value in an unsigned field
// counts as too great. So does, in a signed field, a value so near MinInt64 that
// its distance from the field's greatest overflows an int64.
//
// Where Redis pads the string even for a write that fails, ErrOverflow leaves
// the length as it was.
func (b *Bitmap) SetField(f Field, value int64, overflow Overflow) (old int64, err error) {
	if err := f.check(overflow); err != nil {
		return 0, err
	}
	if least, greatest := f.limits(); value < least || value > greatest {
		tooGreat := value > greatest || !f.Signed || greatest-value < 0
		if value, err = f.fit(value, tooGreat, overflow); err != nil {
			return 0, err
		}
	}
	var bytes fieldBytes
	old = bytes.load(b, f)
	bytes.store(b, f, value)
	return old, nil
}

// IncrField adds delta to f and returns the new value, in O(1). As in
// [Bitmap.SetField], ErrOverflow leaves the length as it was. Redis: BITFIELD
// INCRBY.
func (b *Bitmap) IncrField(f Field, delta int64, overflow Overflow) (value int64, err error) {
	if err := f.check(overflow); err != nil {
		return 0, err
	}
	var bytes fieldBytes
	old := bytes.load(b, f)
	value = old + delta
	if least, greatest := f.limits(); value < least || value > greatest || (value < old) != (delta < 0) {
		if value, err = f.fit(value, delta > 0, overflow); err != nil {
			return 0, err
		}
	}
	bytes.store(b, f, value)
	return value, nil
}

// fit returns what to store for a value that is too great or too small for f.
func (f Field) fit(value int64, tooGreat bool, overflow Overflow) (int64, error) {
	least, greatest := f.limits()
	switch {
	case overflow == Wrap:
		return f.leading(uint64(value) << (64 - f.Width)), nil
	case overflow == Fail:
		return 0, ErrOverflow
	case tooGreat:
		return greatest, nil
	}
	return least, nil
}

// fieldBytes holds the bytes from a field's first: a word, and one more if the field
// reaches into it.
type fieldBytes struct {
	word  uint64
	ninth byte
}

func (w *fieldBytes) load(b *Bitmap, f Field) int64 {
	lo, hi := f.ByteRange()
	if w.word = b.store().Word(lo); hi-lo > 8 {
		w.ninth = byte(b.store().Word(lo + 1))
	}
	skip := f.Offset % 8
	return f.leading(w.word<<skip | uint64(w.ninth)>>(8-skip))
}

// store puts value among the bytes that load read, and writes them back.
func (w *fieldBytes) store(b *Bitmap, f Field, value int64) {
	skip := f.Offset % 8
	bits, mask := uint64(value)<<(64-f.Width), ^uint64(0)<<(64-f.Width)
	var bytes [9]byte
	binary.BigEndian.PutUint64(bytes[:], w.word&^(mask>>skip)|bits>>skip)
	bytes[8] = w.ninth&^byte(mask<<(8-skip)) | byte(bits<<(8-skip))
	lo, hi := f.ByteRange()
	b.store().Write(bytes[:hi-lo], lo)
}
