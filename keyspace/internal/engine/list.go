package engine

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/inline"
	"github.com/kermes/kermes/internal/tiered"
	"github.com/kermes/kermes/list"
)

const (
	effectInsert        = firstOwnEffect + iota // index, element
	effectSetElement                            // index, element
	effectDeleteRange                           // first index, count
	effectDeleteIndexes                         // count, then each index less the one before
)

// Elements is the container of a list.
type Elements = list.List[string]

type listData tiered.Vector[string]

var noElements listData

func (d *listData) vector() *tiered.Vector[string] { return (*tiered.Vector[string])(d) }
func (d *listData) valueType() Type                { return TypeList }
func (d *listData) form() form                     { return formList }
func (d *listData) vanishes() bool                 { return d.vector().Len() == 0 }
func (d *listData) footprint() int                 { return d.vector().Footprint() }
func (d *listData) clone() container               { return (*listData)(d.vector().Clone()) }
func (d *listData) encode(w *codec.Writer)         { d.vector().Encode(w, codec.Strings) }
func (d *listData) decode(r *codec.Reader)         { d.vector().Decode(r, codec.Strings) }

func (d *listData) weigh() (payload int64) {
	for element := range (*Elements)(d).Values() {
		payload += textSize(element)
	}
	return payload
}

func vectorOf(o *object) *tiered.Vector[string] { return o.data.(*listData).vector() }

// ListOf returns the value's elements, for reading.
func ListOf(v *Value) (*Elements, error) {
	d, err := dataOf(v, &noElements)
	return (*Elements)(d), err
}

// StoreList makes the key hold elements, which must own its strings and not be
// used again.
func StoreList(s *Slot, elements *Elements) { s.create((*listData)(elements)) }

// List edits a list. Indexes count from the front, and must be in range.
type List struct{ *Slot }

// EditList returns the editor for a key that is a list or missing.
func EditList(s *Slot) (List, error) { return List{s}, expect[*listData](s) }

// Data returns the elements, for reading until the next effect.
func (l List) Data() *Elements {
	return inline.Call(func() *Elements {
		elements, _ := ListOf(l.Value())
		return elements
	})
}

// Insert makes value element i, where i is at most the length. The value must be the
// engine's to keep: see Own.
func (l List) Insert(i int, value string) { l.insertInto(l.startRun(i), i, value) }

// Push adds a copy of each value, of which there is at least one, to an end in turn.
func (l List) Push(back bool, values []string) {
	i, step := 0, 0
	if back {
		i, step = l.Data().Len(), 1
	}
	run := l.startRun(i)
	for _, value := range values {
		l.insertInto(run, i, Own(value))
		i += step
	}
}

// startRun returns the one undo record for new elements that will lie side by side from index lo.
func (l List) startRun(lo int) *change {
	if !l.Exists() {
		l.create(new(listData))
	}
	run := l.rememberIn(l.writable(), func(c *change) {
		v, hi := vectorOf(c.object), c.index+int(c.number)
		for _, value := range v.Forward(c.index, hi-1) {
			c.object.payload -= textSize(value)
		}
		v.DeleteRange(c.index, hi)
	})
	run.index = lo
	return run
}

func (l List) insertInto(run *change, i int, value string) {
	insertElement(run.object, i, value)
	run.number++
	if w := l.log(effectInsert); w != nil {
		w.Count(i)
		w.Text(value)
	}
}

func insertElement(o *object, i int, value string) {
	switch v := vectorOf(o); i {
	case v.Len():
		v.PushBack(value)
	case 0:
		v.PushFront(value)
	default:
		v.Insert(i, value)
	}
	o.payload += textSize(value)
}

func deleteElement(o *object, i int) (value string) {
	switch v := vectorOf(o); i {
	case 0:
		value, _ = v.PopFront()
	case v.Len() - 1:
		value, _ = v.PopBack()
	default:
		value = v.DeleteAt(i)
	}
	o.payload -= textSize(value)
	return value
}

// Replace overwrites element i.
func (l List) Replace(i int, value string) {
	o := l.writable()
	c := l.rememberIn(o, func(c *change) { replaceElement(c.object, c.index, c.text) })
	c.index, c.text = i, replaceElement(o, i, Own(value))
	if w := l.log(effectSetElement); w != nil {
		w.Count(i)
		w.Text(value)
	}
}

func replaceElement(o *object, i int, value string) (old string) {
	old, _ = vectorOf(o).At(i)
	vectorOf(o).Set(i, value)
	o.payload += textSize(value) - textSize(old)
	return old
}

// Take removes element i and returns it.
func (l List) Take(i int) string {
	o := l.writable()
	c := l.rememberIn(o, func(c *change) { insertElement(c.object, c.index, c.text) })
	c.index, c.text = i, deleteElement(o, i)
	l.logDeleteRange(i, 1)
	return c.text
}

// DeleteRange removes the elements [lo, hi).
func (l List) DeleteRange(lo, hi int) {
	if hi-lo == 1 {
		l.Take(lo)
	}
	if hi-lo <= 1 {
		return
	}
	o := l.writable()
	removed := vectorOf(o).Slice(lo, hi)
	vectorOf(o).DeleteRange(lo, hi)
	l.rememberRemoved(o, removed, func(v *tiered.Vector[string]) { v.InsertSlice(lo, removed) })
	l.logDeleteRange(lo, hi-lo)
}

func (l List) logDeleteRange(lo, n int) {
	if w := l.log(effectDeleteRange); w != nil {
		w.Count(lo)
		w.Count(n)
	}
}

// DeleteIndexes removes the elements at indexes, which ascend and which it keeps.
func (l List) DeleteIndexes(indexes []int) {
	if len(indexes) == 1 {
		l.Take(indexes[0])
	}
	if len(indexes) <= 1 {
		return
	}
	o := l.writable()
	removed := make([]string, len(indexes))
	for k, i := range indexes {
		removed[k], _ = vectorOf(o).At(i)
	}
	vectorOf(o).DeleteIndexes(indexes)
	l.rememberRemoved(o, removed, func(v *tiered.Vector[string]) {
		v.InsertIndexes(indexes, func(k int) string { return removed[k] })
	})
	if w := l.log(effectDeleteIndexes); w != nil {
		w.Count(len(indexes))
		previous := -1
		for _, i := range indexes {
			w.Count(i - previous)
			previous = i
		}
	}
}

func (l List) rememberRemoved(o *object, removed []string, putBack func(*tiered.Vector[string])) {
	var payload int64
	for _, element := range removed {
		payload += textSize(element)
	}
	o.payload -= payload
	l.remember(func(*change) {
		putBack(vectorOf(o))
		o.payload += payload
	})
}

func (d *listData) replay(s *Slot, effect effect, r *codec.Reader) {
	l, length := List{s}, d.vector().Len()
	switch n := r.Count(); {
	case effect == effectInsert && n <= length:
		l.Insert(n, Own(r.Text()))
		return
	case effect == effectSetElement && n < length:
		l.Replace(n, r.Text())
		return
	case effect == effectDeleteRange:
		if count := r.Count(); count <= length-n {
			l.DeleteRange(n, n+count)
			return
		}
	case effect == effectDeleteIndexes:
		if indexes := readIndexes(r, n, length); len(indexes) == n {
			l.DeleteIndexes(indexes)
			return
		}
	}
	s.failEffect(effect, r)
}

// readIndexes stops early at an index that does not ascend or is out of range.
func readIndexes(r *codec.Reader, count, length int) (indexes []int) {
	for i := -1; len(indexes) < count; indexes = append(indexes, i) {
		step := r.Count()
		if step == 0 || step >= length-i {
			break
		}
		i += step
	}
	return indexes
}
