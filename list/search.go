package list

import (
	"iter"

	"github.com/kermes/kermes/internal/tiered"
)

// Search narrows [Positions], as the options of LPOS do. The zero value finds
// every match, from the front.
type Search struct {
	// Rank is the match to start with: 1 is the first and 2 the second. A
	// negative Rank searches from the back, where -1 is the last. Zero is 1.
	Rank int
	// Count, if positive, is the most matches to yield.
	Count int
	// MaxLen, if positive, is the most elements to compare.
	MaxLen int
}

// Positions yields the indexes that hold value, in O(n). They count from the front
// whichever way the search goes. Redis: LPOS.
func Positions[T comparable](l *List[T], value T, search Search) iter.Seq[int] {
	return func(yield func(int) bool) {
		skip, within, found := search.Rank-1, search.MaxLen, 0
		if search.Rank < 0 {
			skip = -(search.Rank + 1)
		}
		if within <= 0 {
			within = l.Len()
		}
		tiered.Search(l.vector(), value, search.Rank < 0, within, func(i int) bool {
			if skip > 0 {
				skip--
				return true
			}
			found++
			return yield(i) && found != search.Count
		})
	}
}

// Index returns the first index that holds value, in O(n). Redis: LPOS.
func Index[T comparable](l *List[T], value T) (int, bool) {
	for i := range Positions(l, value, Search{}) {
		return i, true
	}
	return 0, false
}

// Contains reports whether any element is value, in O(n).
func Contains[T comparable](l *List[T], value T) bool {
	_, ok := Index(l, value)
	return ok
}

// InsertBefore puts value before the first element that is pivot, in O(n), and
// reports whether there is one. Redis: LINSERT BEFORE.
func InsertBefore[T comparable](l *List[T], pivot, value T) bool {
	i, ok := Index(l, pivot)
	return ok && l.Insert(i, value)
}

// InsertAfter puts value after the first element that is pivot, in O(n), and
// reports whether there is one. Redis: LINSERT AFTER.
func InsertAfter[T comparable](l *List[T], pivot, value T) bool {
	i, ok := Index(l, pivot)
	return ok && l.Insert(i+1, value)
}

// Delete removes the first count elements that are value: the last -count if count
// is negative, and all of them if it is zero. It returns how many it removed, and
// takes O(n). Redis: LREM.
func Delete[T comparable](l *List[T], value T, count int) int {
	indexes := tiered.AppendMatches(make([]int, 0, 16), l.vector(), value, count)
	l.vector().DeleteIndexes(indexes)
	return len(indexes)
}
