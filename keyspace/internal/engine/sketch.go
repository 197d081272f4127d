package engine

import (
	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/registers"
)

// Sketch is the container of a HyperLogLog.
type Sketch = hll.Sketch

type sketchData registers.Bank

var noSketch sketchData

func (d *sketchData) bank() *registers.Bank  { return (*registers.Bank)(d) }
func (d *sketchData) valueType() Type        { return TypeString }
func (d *sketchData) form() form             { return formSketch }
func (d *sketchData) vanishes() bool         { return false }
func (d *sketchData) footprint() int         { return d.bank().Footprint() }
func (d *sketchData) weigh() int64           { return 0 }
func (d *sketchData) clone() container       { return (*sketchData)(d.bank().Clone()) }
func (d *sketchData) encode(w *codec.Writer) { d.bank().Encode(w) }
func (d *sketchData) decode(r *codec.Reader) { d.bank().Decode(r) }

func (d *sketchData) replay(s *Slot, effect effect, r *codec.Reader) { s.replayOnString(effect, r) }

// Sketch returns the value as a HyperLogLog, for reading. A string in another form
// is parsed, and keeps its bytes.
func (v *Value) Sketch() (*Sketch, error) {
	if d, err := dataOf(v, &noSketch); err == nil {
		return (*Sketch)(d), nil
	}
	// A sparse one can spend two bytes on each register, and no more.
	if n, err := v.TextLen(); err == nil && n > 3*registers.Count {
		return nil, hll.ErrNotSketch
	}
	text, _, err := v.Text()
	if err != nil {
		return nil, err
	}
	return hll.FromString(text)
}

// StoreSketch makes the key hold sketch, which must not be used again. The key
// keeps its deadline.
func (s *Slot) StoreSketch(sketch *Sketch) {
	s.setValue(Value{object: &object{data: (*sketchData)(sketch)}, deadline: s.Deadline()})
}

// HLL edits a HyperLogLog.
type HLL struct{ *Slot }

// HLL returns the editor for a key that is a HyperLogLog, which it creates if the
// key is missing.
func (s *Slot) HLL() (HLL, error) {
	if d, _ := dataOf[*sketchData](s.Value(), nil); d != nil {
		return HLL{s}, nil
	}
	sketch, err := s.Value().Sketch()
	if err == nil {
		s.StoreSketch(sketch.Clone())
	}
	return HLL{s}, err
}

// Add counts an element, and reports whether a register changed.
func (h HLL) Add(element string) bool {
	o := h.writable()
	return h.record(o, o.data.(*sketchData).bank().Add(element))
}

func (h HLL) record(o *object, raised registers.Change) bool {
	if !raised.Changed() {
		return false
	}
	c := h.rememberIn(o, revertRegister)
	if c.index, c.number = int(raised.Index), int64(raised.Old); raised.Promoted {
		c.stamp = 1
	}
	if w := h.log(effectSetRegister); w != nil {
		w.Uint(uint64(raised.Index))
		w.Byte(raised.New)
	}
	return true
}

func revertRegister(c *change) {
	c.object.data.(*sketchData).bank().Undo(registers.Change{Index: uint16(c.index), Old: byte(c.number), Promoted: c.stamp == 1})
}

// Merge adds the elements of others.
func (h HLL) Merge(others ...*Sketch) {
	o := h.writable()
	bank := o.data.(*sketchData).bank()
	if !bank.Dense() {
		merged := (*Sketch)(bank).Clone()
		merged.Merge(others...)
		h.StoreSketch(merged)
		return
	}
	bank.Save(h.rememberIn(o, revertMerge).saveBytes(registers.Count))
	(*Sketch)(bank).Merge(others...)
	if w := h.log(effectSetValue); w != nil {
		h.value.encode(w)
	}
}

func revertMerge(c *change) { c.object.data.(*sketchData).bank().Restore(c.takeBytes()) }

func (s *Slot) replayRegister(r *codec.Reader) (ok bool) {
	index, value := r.Uint(), r.Byte()
	h, err := s.HLL()
	if err != nil || index >= registers.Count || value > registers.MaxValue {
		return false
	}
	o := h.writable()
	return h.record(o, o.data.(*sketchData).bank().Set(uint16(index), value))
}
