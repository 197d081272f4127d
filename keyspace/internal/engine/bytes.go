package engine

import (
	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/pages"
)

// Bits is the container of a string that is changed in place.
type Bits = bitmap.Bitmap

const maxBytes = bitmap.MaxLen

type bytesData pages.Store

var noBytes bytesData

func (d *bytesData) store() *pages.Store    { return (*pages.Store)(d) }
func (d *bytesData) valueType() Type        { return TypeString }
func (d *bytesData) form() form             { return formBytes }
func (d *bytesData) vanishes() bool         { return false }
func (d *bytesData) footprint() int         { return d.store().Footprint() }
func (d *bytesData) weigh() int64           { return 0 }
func (d *bytesData) clone() container       { return (*bytesData)(d.store().Clone()) }
func (d *bytesData) encode(w *codec.Writer) { d.store().Encode(w) }
func (d *bytesData) decode(r *codec.Reader) { d.store().Decode(r) }

func (d *bytesData) replay(s *Slot, effect effect, r *codec.Reader) { s.replayOnString(effect, r) }

// StoredBits returns the value's bits for reading, if it is missing or has them
// ready. Otherwise use Slot.Bits.
func (v *Value) StoredBits() (bits *Bits, ok bool) {
	d, err := dataOf(v, &noBytes)
	return (*Bits)(d), err == nil
}

// Bits returns a string's bits, for reading. A long one keeps the form, so that
// each read does not convert it again.
func (s *Slot) Bits() (*Bits, error) {
	v := s.Value()
	if bits, ok := v.StoredBits(); ok {
		return bits, nil
	}
	text, _, err := v.Text()
	if err != nil {
		return nil, err
	}
	bits, err := bitmap.FromString(text)
	if sketch, _ := dataOf[*sketchData](v, nil); err == nil && sketch == nil && len(text) > shortText {
		s.keepAs((*bytesData)(bits))
	}
	return bits, err
}

// keepAs gives a string another form. That is not logged.
func (s *Slot) keepAs(data container) {
	s.store(Value{object: &object{data: data, epoch: s.op.engine.epoch}, deadline: s.Deadline()})
}

// StoreCombined replaces the key by what op makes of sources. A short bitmap that is
// worked out again and again keeps its memory.
func (s *Slot) StoreCombined(op pages.Op, sources []*pages.Store) {
	length := pages.Longest(sources)
	if d, _ := dataOf[*bytesData](s.Value(), nil); d == nil || !d.store().Recombines(length) {
		s.create((*bytesData)(pages.Combine(op, sources)))
		return
	}
	s.Persist()
	b := Bytes{s}
	store := b.prepare(0, length)
	store.Recombine(op, sources)
	b.logBytes(store, 0, length)
}

// Bytes edits a string in place.
type Bytes struct{ *Slot }

// Bytes returns the editor for a key that is a string or missing.
func (s *Slot) Bytes() (Bytes, error) {
	if _, ok := s.Value().StoredBits(); ok {
		return Bytes{s}, nil
	}
	bits, err := s.Bits()
	if _, kept := s.Value().StoredBits(); err == nil && !kept {
		s.keepAs((*bytesData)(bits))
	}
	return Bytes{s}, err
}

// Data returns the bits, for reading until the next effect.
func (b Bytes) Data() *Bits {
	bits, _ := b.Value().StoredBits()
	return bits
}

// SetBit sets or clears a bit, and returns what it was.
func (b Bytes) SetBit(offset uint32, on bool) (was bool) {
	o, store := b.open()
	length := store.Len()
	if was = store.SetBit(uint64(offset), on); was == on && store.Len() == length {
		return was
	}
	c := b.rememberIn(o, revertSetBit)
	if c.index, c.stamp = length, uint64(offset); was {
		c.number = 1
	}
	b.logBytes(store, int(offset/8), int(offset/8)+1)
	return was
}

func revertSetBit(c *change) {
	store := c.object.data.(*bytesData).store()
	store.SetBit(c.stamp, c.number == 1)
	store.Resize(c.index)
}

// Change grows the string to at least hi bytes, and lets fn write the bytes
// [lo, hi) and no others.
func (b Bytes) Change(lo, hi int, fn func(*Bits)) {
	store := b.prepare(lo, hi)
	if hi > store.Len() {
		store.Resize(hi)
	}
	fn((*Bits)(store))
	b.logBytes(store, lo, hi)
}

// prepare returns the string, for a write to the bytes [lo, hi).
func (b Bytes) prepare(lo, hi int) *pages.Store {
	o, store := b.open()
	c := b.rememberIn(o, revertBytes)
	c.index, c.number = store.Len(), int64(lo)
	store.Read(c.saveBytes(max(min(hi, store.Len())-lo, 0)), lo)
	return store
}

func revertBytes(c *change) {
	bits := (*Bits)(c.object.data.(*bytesData))
	// Neither can fail: the string once had this length and these bytes.
	_ = bits.Resize(c.index)
	_, _ = bits.WriteAt(c.takeBytes(), c.number)
}

func (b Bytes) open() (*object, *pages.Store) {
	if !b.Exists() {
		b.create(new(bytesData))
	}
	o := b.writable()
	return o, o.data.(*bytesData).store()
}

func (b Bytes) logBytes(store *pages.Store, lo, hi int) {
	if w := b.log(effectWriteBytes); w != nil {
		w.Count(lo)
		w.Text(store.Text(lo, hi))
	}
}
