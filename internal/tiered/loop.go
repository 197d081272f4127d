package tiered

import (
	"iter"
	"slices"

	"github.com/kermes/kermes/internal/span"
)

// history lets a loop learn what its body did, though reads never write. An
// insertion shows in the length, unless a deletion hides it, and that shows here.
type history struct {
	deletions uint32 // elements deleted
	copies    uint32 // chunks unshared, which leaves a loop's run out of date
	indexSum  uint32 // of the deletions
}

func (v *Vector[T]) noteDeleted(i, n int) {
	v.len -= n
	v.deletions += uint32(n)
	v.indexSum += uint32(i)
}

// since returns how many elements went since v had the length and history
// given. It panics unless that is none, or element i alone.
func (v *Vector[T]) since(length int, before history, i int) (deleted int) {
	deleted = length - v.len
	if uint(deleted) > 1 || v.deletions != before.deletions+uint32(deleted) || v.indexSum != before.indexSum+uint32(deleted*i) {
		panic("list: changed during a loop, other than by deleting the current element")
	}
	return deleted
}

// Forward yields the elements of an inclusive range of Redis's kind, each with
// the index that it has at the time.
func (v *Vector[T]) Forward(start, stop int) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for lo, hi := span.Resolve(start, stop, v.len); lo < hi; {
			length, before := v.len, v.history
			for _, value := range v.run(lo, hi) {
				if !yield(lo, value) {
					return
				}
				lo++
				if v.len != length || v.deletions != before.deletions || v.copies != before.copies {
					break
				}
			}
			deleted := v.since(length, before, lo-1)
			lo, hi = lo-deleted, hi-deleted
		}
	}
}

// Backward is Forward from the back, from where start and stop also count.
func (v *Vector[T]) Backward(start, stop int) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		lo, hi := span.Resolve(start, stop, v.len)
		for lo, hi = v.len-hi, v.len-lo; lo < hi; {
			length, before, run := v.len, v.history, v.lastRun(lo, hi)
			for k := len(run) - 1; k >= 0; k-- {
				if hi--; !yield(hi, run[k]) {
					return
				}
				if v.len != length || v.deletions != before.deletions || v.copies != before.copies {
					break
				}
			}
			v.since(length, before, hi)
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
		length, before := v.len, v.history
		if i < 0 || !yield(i) {
			return
		}
		if deleted := v.since(length, before, i); !backward {
			lo, hi = lo-deleted, hi-deleted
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
