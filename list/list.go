package list

import (
	"iter"

	"github.com/kermes/kermes/internal/span"
	"github.com/kermes/kermes/internal/tiered"
)

// List is a sequence of elements. The zero value is an empty list. Use
// [List.Clone] to copy one.
//
// A List has String and MarshalJSON methods, which show it as a slice.
type List[T any] tiered.Vector[T]

var _ List[int] // for inlining: see the instance in package tiered

func (l *List[T]) vector() *tiered.Vector[T] { return (*tiered.Vector[T])(l) }

// Of returns a list of values.
func Of[T any](values ...T) *List[T] {
	l := new(List[T])
	l.Insert(0, values...)
	return l
}

// Collect returns a list of the values of seq.
func Collect[T any](seq iter.Seq[T]) *List[T] {
	l := new(List[T])
	l.PushBackAll(seq)
	return l
}

// Len returns the number of elements, in O(1). Redis: LLEN.
func (l *List[T]) Len() int { return l.vector().Len() }

// The calls that take a nanosecond or two convert l in place: going through
// vector would make them too costly for the compiler to inline.

// PushFront adds a first element, in O(1). Redis: LPUSH.
func (l *List[T]) PushFront(value T) { (*tiered.Vector[T])(l).PushFront(value) }

// PushBack adds a last element, in O(1). Redis: RPUSH.
func (l *List[T]) PushBack(value T) { (*tiered.Vector[T])(l).PushBack(value) }

// PopFront removes and returns the first element, in O(1). Redis: LPOP.
func (l *List[T]) PopFront() (T, bool) { return (*tiered.Vector[T])(l).PopFront() }

// PopBack removes and returns the last element, in O(1). Redis: RPOP.
func (l *List[T]) PopBack() (T, bool) { return (*tiered.Vector[T])(l).PopBack() }

// At returns element i, in O(1). Redis: LINDEX.
func (l *List[T]) At(i int) (T, bool) { return (*tiered.Vector[T])(l).At(i) }

// Front returns the first element, in O(1).
func (l *List[T]) Front() (T, bool) { return l.At(0) }

// Back returns the last element, in O(1).
func (l *List[T]) Back() (T, bool) { return l.At(-1) }

// PushFrontAll pushes each value of seq to the front in turn, so the last of them
// ends up first. Redis: LPUSH with several elements.
func (l *List[T]) PushFrontAll(seq iter.Seq[T]) {
	if seq == nil {
		return
	}
	for value := range seq {
		l.PushFront(value)
	}
}

// PushBackAll pushes each value of seq to the back in turn. To append l to itself,
// pass the values of its [List.Clone]. Redis: RPUSH with several elements.
func (l *List[T]) PushBackAll(seq iter.Seq[T]) {
	if seq == nil {
		return
	}
	for value := range seq {
		l.PushBack(value)
	}
}

// PushFrontCapped adds a first element, and drops elements from the back until at
// most limit are left. The error is [ErrLimit]. Redis: LPUSH and LTRIM.
func (l *List[T]) PushFrontCapped(value T, limit int) (dropped int, err error) {
	if limit < 1 {
		return 0, ErrLimit
	}
	dropped = l.DeleteRange(limit-1, -1)
	l.PushFront(value)
	return dropped, nil
}

// PushBackCapped adds a last element, and drops elements from the front until at
// most limit are left. The error is [ErrLimit]. Redis: RPUSH and LTRIM.
func (l *List[T]) PushBackCapped(value T, limit int) (dropped int, err error) {
	if limit < 1 {
		return 0, ErrLimit
	}
	dropped = l.DeleteRange(0, -limit)
	l.PushBack(value)
	return dropped, nil
}

// resolve returns an index as counted from the front, and whether it is from
// zero to last.
func (l *List[T]) resolve(i, last int) (int, bool) {
	if i < 0 {
		i += l.Len()
	}
	return i, 0 <= i && i <= last
}

// Set replaces element i, in O(1), and reports whether there is one. Redis: LSET.
func (l *List[T]) Set(i int, value T) bool {
	i, ok := l.resolve(i, l.Len()-1)
	if ok {
		l.vector().Set(i, value)
	}
	return ok
}

// Insert puts values before element i, or at the back if i is Len. For any
// other i it reports false. At worst it moves the elements between i and the
// nearer end; for a few values it costs far less.
func (l *List[T]) Insert(i int, values ...T) bool {
	i, ok := l.resolve(i, l.Len())
	if ok {
		l.vector().InsertSlice(i, values)
	}
	return ok
}

// DeleteAt removes and returns element i, at the cost of inserting one.
func (l *List[T]) DeleteAt(i int) (value T, ok bool) {
	if i, ok = l.resolve(i, l.Len()-1); ok {
		value = l.vector().DeleteAt(i)
	}
	return value, ok
}

// DeleteRange removes the elements from start to stop, at the cost of inserting
// them, and returns their number.
func (l *List[T]) DeleteRange(start, stop int) int {
	lo, hi := span.Resolve(start, stop, l.Len())
	l.vector().DeleteRange(lo, hi)
	return hi - lo
}

// Trim keeps only the elements from start to stop. It returns the number k that it
// removed, and takes O(k). Redis: LTRIM.
func (l *List[T]) Trim(start, stop int) int {
	lo, hi := span.Resolve(start, stop, l.Len())
	removed := l.Len() - (hi - lo)
	l.vector().DeleteRange(hi, l.Len())
	l.vector().DeleteRange(0, lo)
	return removed
}

// DeleteFunc removes the elements for which del returns true, in O(n), and
// returns their number. It asks about every element before it removes any, and
// del must not insert or delete.
func (l *List[T]) DeleteFunc(del func(T) bool) int {
	indexes, length := make([]int, 0, 16), l.Len()
	for i, value := range l.All() {
		if del(value) {
			indexes = append(indexes, i)
		}
		if l.Len() != length {
			panic("list: changed during DeleteFunc")
		}
	}
	l.vector().DeleteIndexes(indexes)
	return len(indexes)
}

// Clear removes every element and frees the list's memory, in O(1).
func (l *List[T]) Clear() { l.vector().Clear() }

// Clone returns a copy. A long list shares its elements with the copy, in
// chunks of 2,048, until one of the two writes to a chunk.
func (l *List[T]) Clone() *List[T] { return (*List[T])(l.vector().Clone()) }

// Footprint returns the bytes that the list takes, in O(1). That includes what
// it shares with clones, but not what its elements point to.
func (l *List[T]) Footprint() int { return l.vector().Footprint() }

// All yields each index and element, from front to back.
func (l *List[T]) All() iter.Seq2[int, T] { return (*tiered.Vector[T])(l).Forward(0, -1) }

// Backward yields each index and element, from back to front.
func (l *List[T]) Backward() iter.Seq2[int, T] { return (*tiered.Vector[T])(l).Backward(0, -1) }

// Values yields each element, from front to back.
func (l *List[T]) Values() iter.Seq[T] { return l.Range(0, -1) }

// Range yields the elements from start to stop, in O(1) each. Redis: LRANGE.
func (l *List[T]) Range(start, stop int) iter.Seq[T] {
	return func(yield func(T) bool) {
		l.vector().Forward(start, stop)(func(_ int, value T) bool { return yield(value) })
	}
}

// RevRange is [List.Range] over the list in reverse: RevRange(0, 9) yields the
// last ten elements, the very last first.
func (l *List[T]) RevRange(start, stop int) iter.Seq[T] {
	return func(yield func(T) bool) {
		l.vector().Backward(start, stop)(func(_ int, value T) bool { return yield(value) })
	}
}
