package keyspace

import (
	"iter"
	"slices"
	"time"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/span"
	"github.com/kermes/kermes/internal/tiered"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/list"
)

// List is a handle for a list of strings. A negative index counts from the back.
type List struct{ Key }

// End is an end of a list.
type End bool

// The ends. Redis calls them LEFT and RIGHT.
const (
	Front End = false
	Back  End = true
)

// In returns the handle bound to tx.
func (l List) In(tx *Tx) List { return List{l.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (l List) Expiring(ttl time.Duration) (with List) {
	with.derive(&l.Key, l.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none.
func (l List) ExpiringOnce(ttl time.Duration) (with List) {
	with.derive(&l.Key, l.rules.withTTL(expiringOnce, ttl))
	return with
}

// Capped returns a handle that keeps the newest n elements: whatever adds one drops
// any excess from the end that is farther from it.
func (l List) Capped(n int) (with List) {
	with.derive(&l.Key, l.rules.withCap(capped, n))
	return with
}

func readList(l *List, fn func(*engine.Elements)) error {
	return l.scope.Read(l.name, func(v *engine.Value) error {
		elements, err := engine.ListOf(v)
		if err == nil {
			fn(elements)
		}
		return err
	})
}

func editList(l *List, fn func(engine.List) error) error {
	return l.write(func(slot *engine.Slot) error {
		e, err := engine.EditList(slot)
		if err != nil {
			return err
		}
		return fn(e)
	})
}

// capList keeps the elements around the newest, which is at index newest.
func capList(l *List, e engine.List, newest int) {
	if !l.rules.has(capped) {
		return
	}
	size, limit := e.Data().Len(), l.rules.limit
	if size <= limit {
		return
	}
	newest, _ = position(e, newest)
	lo := max(newest-limit+1, 0)
	if newest >= size/2 {
		lo = min(newest, size-limit)
	}
	trim(e, lo, lo+limit)
}

func trim(e engine.List, lo, hi int) {
	e.DeleteRange(hi, e.Data().Len())
	e.DeleteRange(0, lo)
	e.Notify(engine.ClassList, "ltrim")
}

// Len returns the number of elements. Redis: LLEN.
func (l List) Len() (n int, err error) {
	err = readList(&l, func(elements *engine.Elements) { n = elements.Len() })
	return n, err
}

// At returns element i, in O(1). Redis: LINDEX.
func (l List) At(i int) (value string, ok bool, err error) {
	err = readList(&l, func(elements *engine.Elements) { value, ok = elements.At(i) })
	return value, ok, err
}

// All returns every element, from front to back.
func (l List) All() ([]string, error) { return l.Range(0, -1) }

// Range returns the elements from start to stop. Redis: LRANGE.
func (l List) Range(start, stop int) (values []string, err error) {
	err = readList(&l, func(elements *engine.Elements) { values = elementsIn(elements, start, stop) })
	return values, err
}

func elementsIn(elements *engine.Elements, start, stop int) []string {
	lo, hi := span.Resolve(start, stop, elements.Len())
	return (*tiered.Vector[string])(elements).Slice(lo, hi)
}

// RevRange is Range over the list in reverse: RevRange(0, 9) is the last ten.
func (l List) RevRange(start, stop int) (values []string, err error) {
	err = readList(&l, func(elements *engine.Elements) {
		lo, hi := span.Resolve(start, stop, elements.Len())
		values = slices.AppendSeq(make([]string, 0, hi-lo), elements.RevRange(start, stop))
	})
	return values, err
}

// Index returns the first index that holds value, in O(n). Redis: LPOS.
func (l List) Index(value string) (i int, ok bool, err error) {
	err = readList(&l, func(elements *engine.Elements) { i, ok = list.Index(elements, value) })
	return i, ok, err
}

// Positions returns the indexes that hold value, in O(n). Redis: LPOS with options.
func (l List) Positions(value string, search list.Search) (indexes []int, err error) {
	err = readList(&l, func(elements *engine.Elements) { indexes = slices.Collect(list.Positions(elements, value, search)) })
	return indexes, err
}

// Match returns the elements that match a glob pattern, from front to back, in O(n).
func (l List) Match(pattern string) (values []string, err error) {
	err = readList(&l, func(elements *engine.Elements) {
		for value := range elements.Values() {
			if glob.Match(pattern, value) {
				values = append(values, value)
			}
		}
	})
	return values, err
}

// PushFront adds each value at the front in turn, and returns the length. Redis: LPUSH.
func (l List) PushFront(values ...string) (length int, err error) {
	return l.push(Front, values, false)
}

// PushBack adds each value at the back in turn, and returns the length. Redis: RPUSH.
func (l List) PushBack(values ...string) (length int, err error) { return l.push(Back, values, false) }

// PushFrontAll is PushFront from an iterator, which it reads to its end first.
func (l List) PushFrontAll(seq iter.Seq[string]) (length int, err error) {
	return l.push(Front, collect(seq), false)
}

// PushBackAll is PushBack from an iterator, which it reads to its end first.
func (l List) PushBackAll(seq iter.Seq[string]) (length int, err error) {
	return l.push(Back, collect(seq), false)
}

// PushIfPresent pushes to a list that exists, or else returns 0. Redis: LPUSHX, RPUSHX.
func (l List) PushIfPresent(end End, values ...string) (length int, err error) {
	return l.push(end, values, true)
}

func (l *List) push(end End, values []string, ifExists bool) (length int, err error) {
	if err := checkLens(values...); err != nil {
		return 0, err
	}
	err = editList(l, func(e engine.List) error {
		if len(values) > 0 && (!ifExists || e.Exists()) {
			e.Push(end == Back, values)
			endPush(l, e, end)
		}
		length = e.Data().Len()
		return nil
	})
	return orZero(length, err)
}

func endPush(l *List, e engine.List, end End) {
	if end == Back {
		e.Notify(engine.ClassList, "rpush")
		capList(l, e, -1)
	} else {
		e.Notify(engine.ClassList, "lpush")
		capList(l, e, 0)
	}
}

// Set replaces element i, in O(1). The error is [ErrNoKey] or [ErrOutOfRange].
// Redis: LSET.
func (l List) Set(i int, value string) error {
	if err := checkLens(value); err != nil {
		return err
	}
	return editList(&l, func(e engine.List) error {
		at, ok := position(e, i)
		switch {
		case !e.Exists():
			return ErrNoKey
		case !ok:
			return ErrOutOfRange
		}
		e.Replace(at, value)
		e.Notify(engine.ClassList, "lset")
		return nil
	})
}

// position counts an index from the front, and reports whether it has an element.
func position(e engine.List, i int) (at int, ok bool) {
	size := e.Data().Len()
	if i < 0 {
		i += size
	}
	return i, 0 <= i && i < size
}

// Insert puts value before element i, or at the back if i is the length, and
// returns the length. Any other i is [ErrOutOfRange].
func (l List) Insert(i int, value string) (length int, err error) {
	length, _, err = insertElement(&l, value, func(e engine.List) (int, error) {
		if at, ok := position(e, i); ok || i == e.Data().Len() {
			return at, nil
		}
		return 0, ErrOutOfRange
	})
	return length, err
}

// InsertBefore puts value before the first element that is pivot, in O(n), and
// reports whether there is one. Either way it returns the length. Redis: LINSERT.
func (l List) InsertBefore(pivot, value string) (length int, ok bool, err error) {
	return insertElement(&l, value, besidePivot(pivot, 0))
}

// InsertAfter is InsertBefore on the other side of pivot. Redis: LINSERT.
func (l List) InsertAfter(pivot, value string) (length int, ok bool, err error) {
	return insertElement(&l, value, besidePivot(pivot, 1))
}

func besidePivot(pivot string, offset int) func(engine.List) (int, error) {
	return func(e engine.List) (int, error) {
		if at, ok := list.Index(e.Data(), pivot); ok {
			return at + offset, nil
		}
		return 0, errUnmet
	}
}

func insertElement(l *List, value string, where func(engine.List) (int, error)) (length int, ok bool, err error) {
	if err := checkLens(value); err != nil {
		return 0, false, err
	}
	err = editList(l, func(e engine.List) error {
		at, err := where(e)
		if ok = err == nil; ok {
			e.Insert(at, engine.Own(value))
			e.Notify(engine.ClassList, "linsert")
			capList(l, e, at)
		}
		length = e.Data().Len()
		return err
	})
	if err != nil {
		return 0, false, err
	}
	return length, ok, nil
}

// Delete removes the first count elements that are value: the last -count if count
// is negative, and all if it is 0. It returns how many, in O(n). Redis: LREM.
func (l List) Delete(value string, count int) (deleted int, err error) {
	return deleteIndexes(&l, func(elements *engine.Elements) []int {
		return tiered.AppendMatches(nil, (*tiered.Vector[string])(elements), value, count)
	})
}

// DeleteMatch removes what Match returns, and returns how many.
func (l List) DeleteMatch(pattern string) (deleted int, err error) {
	return deleteIndexes(&l, func(elements *engine.Elements) (indexes []int) {
		for i, value := range elements.All() {
			if glob.Match(pattern, value) {
				indexes = append(indexes, i)
			}
		}
		return indexes
	})
}

func deleteIndexes(l *List, find func(*engine.Elements) []int) (deleted int, err error) {
	err = editList(l, func(e engine.List) error {
		indexes := find(e.Data())
		if deleted = len(indexes); deleted > 0 {
			e.DeleteIndexes(indexes)
			e.Notify(engine.ClassList, "lrem")
		}
		return nil
	})
	return orZero(deleted, err)
}

// DeleteAt removes and returns element i.
func (l List) DeleteAt(i int) (value string, ok bool, err error) {
	return l.take(i, "lrem")
}

func (l *List) take(i int, event string) (value string, ok bool, err error) {
	err = editList(l, func(e engine.List) error {
		if i, ok = position(e, i); ok {
			value = e.Take(i)
			e.Notify(engine.ClassList, event)
		}
		return nil
	})
	if err != nil {
		return "", false, err
	}
	return value, ok, nil
}

// DeleteRange removes the elements from start to stop, and returns how many.
func (l List) DeleteRange(start, stop int) (deleted int, err error) {
	err = editList(&l, func(e engine.List) error {
		lo, hi := span.Resolve(start, stop, e.Data().Len())
		if deleted = hi - lo; deleted > 0 {
			e.DeleteRange(lo, hi)
			e.Notify(engine.ClassList, "lrem")
		}
		return nil
	})
	return orZero(deleted, err)
}

// Trim keeps only the elements from start to stop, and returns how many went.
// Redis: LTRIM.
func (l List) Trim(start, stop int) (deleted int, err error) {
	err = editList(&l, func(e engine.List) error {
		if size := e.Data().Len(); size > 0 {
			lo, hi := span.Resolve(start, stop, size)
			deleted = size - (hi - lo)
			trim(e, lo, hi)
		}
		return nil
	})
	return orZero(deleted, err)
}
