package stream

import (
	"iter"

	"github.com/kermes/kermes/internal/streamlog"
)

// All yields every entry, oldest first. As in every range, the loop may delete
// the current entry and use groups; adding or removing any other entry panics.
func (s *Stream[T]) All() iter.Seq2[ID, T] { return s.Range(ID{}, MaxID()) }

// Backward yields every entry, newest first.
func (s *Stream[T]) Backward() iter.Seq2[ID, T] { return s.RevRange(MaxID(), ID{}) }

// After yields the entries above id. It starts in O(log n). Redis: XREAD.
func (s *Stream[T]) After(id ID) iter.Seq2[ID, T] {
	return func(yield func(ID, T) bool) {
		if start, ok := id.Next(); ok {
			s.Range(start, MaxID())(yield)
		}
	}
}

// Range yields the entries from start to end inclusive. It starts in O(log n).
// Redis: XRANGE.
func (s *Stream[T]) Range(start, end ID) iter.Seq2[ID, T] {
	return func(yield func(ID, T) bool) {
		l := s.log()
		for from, more := start.raw(), true; more; {
			var run []streamlog.Entry[T]
			run, more = l.Between(from, end.raw())
			shape := l.Shape()
			for i := range run {
				from = run[i].ID
				if !yield(ID(from), run[i].Value) {
					return
				}
				if l.Changed(shape) {
					s.mustOnlyDelete(from, shape)
					more = true
					break
				}
			}
			next, ok := from.Next()
			from, more = next, more && ok
		}
	}
}

// RevRange yields the entries from end down to start inclusive. It starts in
// O(log n). Redis: XREVRANGE.
func (s *Stream[T]) RevRange(end, start ID) iter.Seq2[ID, T] {
	return func(yield func(ID, T) bool) {
		l := s.log()
		for from, more := end.raw(), true; more; from, _ = from.Prev() {
			var run []streamlog.Entry[T]
			run, more = l.BetweenBack(start.raw(), from)
			shape := l.Shape()
			for i := len(run) - 1; i >= 0; i-- {
				from = run[i].ID
				if !yield(ID(from), run[i].Value) {
					return
				}
				if l.Changed(shape) {
					s.mustOnlyDelete(from, shape)
					more = true
					break
				}
			}
		}
	}
}

func (s *Stream[T]) mustOnlyDelete(current streamlog.ID, since streamlog.Shape) {
	if !s.log().OnlyDeleted(current, since) {
		panic("stream: changed during a loop, other than by deleting the current entry")
	}
}
