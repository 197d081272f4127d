package engine

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/table"
	"github.com/kermes/kermes/set"
)

const effectAddMember = firstOwnEffect // member

// Strings is the container of a set.
type Strings = set.Set[string]

type (
	setTable = table.Table[string, table.Member]
	setData  setTable
)

var (
	noStrings setData
	setEvents = memberEvents{ClassSet, "sexpire", "spersist", "sexpired", "srem"}
)

func (d *setData) table() *setTable       { return (*setTable)(d) }
func (d *setData) valueType() Type        { return TypeSet }
func (d *setData) form() form             { return formSet }
func (d *setData) events() *memberEvents  { return &setEvents }
func (d *setData) vanishes() bool         { return d.table().Len() == 0 }
func (d *setData) footprint() int         { return d.table().Footprint() }
func (d *setData) clone() container       { return (*setData)(d.table().Clone()) }
func (d *setData) encode(w *codec.Writer) { d.table().Encode(w, codec.Strings, table.Members) }
func (d *setData) decode(r *codec.Reader) { d.table().Decode(r, codec.Strings, table.Members) }

func (d *setData) find(member string) (stored string, ok bool) {
	if entry, _ := d.table().Lookup(member); entry != nil {
		return entry.Key, true
	}
	return "", false
}

func (d *setData) weigh() (payload int64) {
	for member := range d.table().All() {
		payload += textSize(member)
	}
	return payload
}

// SetOf returns the value's members, for reading.
func SetOf(v *Value) (*Strings, error) {
	d, err := dataOf(v, &noStrings)
	return (*Strings)(d), err
}

// ContainsMany sets found for each of the candidates that members has.
func ContainsMany(members *Strings, candidates []string, found []bool) {
	(*setTable)(members).LookupEach(candidates, func(i int, _ *table.Entry[string, table.Member]) { found[i] = true })
}

// StoreSet makes the key hold members, which must own their strings and not be
// used again.
func StoreSet(s *Slot, members *Strings) { s.create((*setData)(members)) }

// Set edits a set.
type Set struct{ Members }

// EditSet returns the editor for a key that is a set or missing.
func EditSet(s *Slot) (Set, error) { return Set{Members{s}}, expect[*setData](s) }

// Data returns the members, for reading until the next effect.
func (s Set) Data() *Strings {
	members, _ := SetOf(s.Value())
	return members
}

// Add adds a member, and reports whether it is new.
func (s Set) Add(member string) (added bool) { return s.add(member, false) }

// Adopt is Add for a string that Take returned, which needs no copy.
func (s Set) Adopt(member string) (added bool) { return s.add(member, true) }

func (s Set) add(member string, owned bool) (added bool) {
	if !s.Exists() {
		s.create(new(setData))
	}
	o := s.writable()
	members := o.data.(*setData).table()
	pos, added := members.Put(member)
	if !added {
		return false
	}
	if !owned {
		members.ReplaceKey(pos, Own(member))
	}
	o.payload += textSize(member)
	s.rememberIn(o, revertAddMember).index = pos
	if w := s.log(effectAddMember); w != nil {
		w.Text(member)
	}
	return true
}

func revertAddMember(c *change) {
	members := c.object.data.(*setData).table()
	c.object.payload -= textSize(members.At(c.index).Key)
	members.DeleteAt(c.index)
}

func (d *setData) remove(s *Slot, o *object, member string) (stored string, ok bool) {
	entry, pos, ok := d.table().Delete(member)
	if ok {
		c := s.rememberIn(o, revertRemoveMember)
		c.index, c.member = pos, entry.Key
		o.payload -= textSize(member)
	}
	return entry.Key, ok
}

func revertRemoveMember(c *change) {
	c.object.data.(*setData).table().InsertAt(c.index, c.member, table.Member{})
	c.object.payload += textSize(c.member)
}

func (d *setData) replay(s *Slot, effect effect, r *codec.Reader) {
	if effect != effectAddMember || !(Set{Members{s}}).Add(r.Text()) {
		s.failEffect(effect, r)
	}
}
