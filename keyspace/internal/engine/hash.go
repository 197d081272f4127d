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
func (d *hashData) encode(w *codec.Writer)              { d.table().Encode(w, codec.Strings, codec.Strings) }
func (d *hashData) decode(r *codec.Reader)              { d.table().Decode(r, codec.Strings, codec.Strings) }

func (d *hashData) find(field string) (stored string, ok bool) {
	if entry, _ := d.table().Lookup(field); entry != nil {
		return entry.Key, true
	}
	return "", false
}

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

// GetMany calls found with the value of each of the names that fields has.
func GetMany(fields *Fields, names []string, found func(i int, value string)) {
	(*hashData)(fields).table().LookupEach(names, func(i int, entry *table.Entry[string, string]) { found(i, entry.Value) })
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
	if !added {
		h.overwriteField(o, pos, Own(value))
	} else {
		fields.ReplaceKey(pos, Own(field))
		*fields.Mutable(pos) = Own(value)
		o.payload += textSize(field) + textSize(value)
		h.rememberIn(o, revertAddField).index = pos
	}
	h.logField(field, value)
	return added
}

// Prepare makes Put quicker for some of the first pairs, and returns how many.
func (h Hash) Prepare(pairs []hash.Entry[string, string]) (n int) {
	fields := (*hashData)(h.Data()).table()
	if len(pairs) == 1 || !fields.IsCold() {
		return len(pairs)
	}
	var names [table.Batch]string
	for ; n < min(len(names), len(pairs)); n++ {
		names[n] = pairs[n].Key
	}
	fields.Warm(names[:n], new([table.Batch]uint64))
	return n
}

// Rewrite is Put for a value that fn makes anew from the old one, unless it fails.
func (h Hash) Rewrite(field string, fn func(old string, ok bool) (string, error)) error {
	entry, pos := (*hashData)(h.Data()).table().Lookup(field)
	if entry == nil {
		value, err := fn("", false)
		if err == nil {
			h.Put(field, value)
		}
		return err
	}
	value, err := fn(entry.Value, true)
	if err == nil {
		h.overwriteField(h.writable(), pos, value)
		h.logField(field, value)
	}
	return err
}

func (h Hash) overwriteField(o *object, pos int, owned string) {
	stored := o.data.(*hashData).table().Mutable(pos)
	c := h.rememberIn(o, revertSetField)
	c.index, c.text = pos, *stored
	o.payload += textSize(owned) - textSize(*stored)
	*stored = owned
}

func (h Hash) logField(field, value string) {
	if w := h.log(effectSetField); w != nil {
		w.Text(field)
		w.Text(value)
	}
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

func (d *hashData) remove(s *Slot, o *object, field string) (value string, ok bool) {
	entry, pos, ok := d.table().Delete(field)
	if ok {
		c := s.rememberIn(o, revertRemoveField)
		c.index, c.member, c.text = pos, entry.Key, entry.Value
		o.payload -= textSize(entry.Key) + textSize(entry.Value)
	}
	return entry.Value, ok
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
