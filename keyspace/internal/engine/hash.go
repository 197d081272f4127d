package engine

import (
	"github.com/kermes/kermes/hash"
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/table"
)

const effectSetField = firstOwnEffect // field, value; keeps the field's deadline

// Fields is the container of a hash.
type Fields = hash.Map[string, string]

type hashData table.Table[string, string]

var (
	noFields   hashData
	hashEvents = memberEvents{ClassHash, "hexpire", "hpersist", "hexpired", "hdel"}
)

func (d *hashData) table() *table.Table[string, string] { return (*table.Table[string, string])(d) }
func (d *hashData) valueType() Type                     { return TypeHash }
func (d *hashData) form() form                          { return formHash }
func (d *hashData) events() *memberEvents               { return &hashEvents }
func (d *hashData) vanishes() bool                      { return d.table().Len() == 0 }
func (d *hashData) footprint() int                      { return d.table().Footprint() }
func (d *hashData) clone() container                    { return (*hashData)(d.table().Clone()) }
func (d *hashData) contains(field string) bool          { return (*Fields)(d).Contains(field) }
func (d *hashData) encode(w *codec.Writer)              { d.table().Encode(w, codec.Strings, codec.Strings) }
func (d *hashData) decode(r *codec.Reader)              { d.table().Decode(r, codec.Strings, codec.Strings) }

func (d *hashData) weigh() (payload int64) {
	for field, value := range d.table().All() {
		payload += textSize(field) + textSize(value)
	}
	return payload
}

// HashOf returns the value's fields, for reading.
func HashOf(v *Value) (*Fields, error) {
	d, err := dataOf(v, &noFields)
	return (*Fields)(d), err
}

// Hash edits a hash.
type Hash struct{ Members }

// EditHash returns the editor for a key that is a hash or missing.
func EditHash(s *Slot) (Hash, error) { return Hash{Members{s}}, expect[*hashData](s) }

// Data returns the fields, for reading until the next effect.
func (h Hash) Data() *Fields {
	fields, _ := HashOf(h.Value())
	return fields
}

// Put sets a field, which keeps any deadline, and reports whether it is new.
func (h Hash) Put(field, value string) (added bool) {
	if !h.Exists() {
		h.create(new(hashData))
	}
	o := h.writable()
	fields := o.data.(*hashData).table()
	pos, added := fields.Put(field)
	stored := fields.Mutable(pos)
	if added {
		fields.ReplaceKey(pos, Own(field))
		o.payload += textSize(field)
		h.rememberIn(o, revertAddField).index = pos
	} else {
		c := h.rememberIn(o, revertSetField)
		c.index, c.text = pos, *stored
	}
	o.payload += textSize(value) - textSize(*stored)
	*stored = Own(value)
	if w := h.log(effectSetField); w != nil {
		w.Text(field)
		w.Text(value)
	}
	return added
}

func revertAddField(c *change) {
	fields := c.object.data.(*hashData).table()
	entry := fields.At(c.index)
	c.object.payload -= textSize(entry.Key) + textSize(entry.Value)
	fields.DeleteAt(c.index)
}

func revertSetField(c *change) {
	stored := c.object.data.(*hashData).table().Mutable(c.index)
	c.object.payload += textSize(c.text) - textSize(*stored)
	*stored = c.text
}

func (d *hashData) remove(s *Slot, o *object, field string) bool {
	entry, pos := d.table().Lookup(field)
	if entry == nil {
		return false
	}
	c := s.rememberIn(o, revertRemoveField)
	c.index, c.member, c.text = pos, entry.Key, entry.Value
	o.payload -= textSize(c.member) + textSize(c.text)
	d.table().DeleteAt(pos)
	return true
}

func revertRemoveField(c *change) {
	c.object.data.(*hashData).table().InsertAt(c.index, c.member, c.text)
	c.object.payload += textSize(c.member) + textSize(c.text)
}

func (d *hashData) replay(s *Slot, effect effect, r *codec.Reader) {
	if effect != effectSetField {
		s.failEffect(effect, r)
		return
	}
	Hash{Members{s}}.Put(r.Text(), r.Text())
}
