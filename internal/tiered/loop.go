package tiered

import (
	"iter"
	"slices"

	"github.com/kermes/kermes/internal/span"
)

// shape lets a loop learn what its body did, though reads never write. An
// insertion shows in len, unless a deletion hides it, and that shows too.
type shape struct {
	len       int
	deletions uint64 // their number, plus the sum of their indexes times 2^32
}

func (s *shape) noteDeleted(i, n int) {
	s.len -= n
	s.deletions += uint64(n) + uint64(i)<<32
}

// mustHaveLost panics unless s is what deleting element i makes of before.
func (s *shape) mustHaveLost(before shape, i int) {
	if before.noteDeleted(i, 1); *s != before {
		panic("list: changed during a loop, other than by deleting the current element")
	}
}

// Forward yields the elements of an inclusive range of Redis's kind, each with
// the index that it has at the time.
func (v *Vector[T]) Forward(start, stop int) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		i, end := span.Resolve(start, stop, v.len)
		for before := v.shape; i < end && yield(i, *v.slot(i)); i++ {
			if v.shape != before {
				v.mustHaveLost(before, i)
				before, i, end = v.shape, i-1, end-1
			}
		}
	}
}

// Backward is Forward from the back, from where start and stop also count.
func (v *Vector[T]) Backward(start, stop int) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		lo, hi := span.Resolve(start, stop, v.len)
		i, end := v.len-1-lo, v.len-hi
		for before := v.shape; i >= end && yield(i, *v.slot(i)); i-- {
			if v.shape != before {
				v.mustHaveLost(before, i)
				before = v.shape
			}
		}
	}
}

// Search calls yield with each index that holds value, among the first within
// elements or, backward, the last. It keeps the rules of a loop.
func Search[T comparable](v *Vector[T], value T, backward bool, within int, yield func(int) bool) {
	lo, hi := 0, min(within, v.len)
	if backward {
		lo, hi = v.len-hi, v.len
	}
	for {
		var i int
		if backward {
			i = findLast(v, value, lo, hi)
			hi = i
		} else {
			i = find(v, value, lo, hi)
			lo = i + 1
		}
		before := v.shape
		if i < 0 || !yield(i) {
			return
		}
		if v.shape != before {
			v.mustHaveLost(before, i)
			if !backward {
				lo, hi = lo-1, hi-1
			}
		}
	}
}

// AppendMatches appends, in ascending order, the indexes that LREM deletes:
// the first count that hold value, the last -count, or for zero all of them.
func AppendMatches[T comparable](indexes []int, v *Vector[T], value T, count int) []int {
	start := len(indexes)
	Search(v, value, count < 0, v.len, func(i int) bool {
		indexes = append(indexes, i)
		found := len(indexes) - start
		return found != count && -found != count
	})
	if count < 0 {
		slices.Reverse(indexes[start:])
	}
	return indexes
}
