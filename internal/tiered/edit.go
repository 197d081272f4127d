package tiered

import "slices"

// few is the most elements that are inserted or deleted one at a time, by
// turning chunks. For more, moving the shorter side once is the safer bet.
const few = 8

// Insert makes value element i, where i is at most Len.
func (v *Vector[T]) Insert(i int, value T) {
	if i < v.len-i {
		v.PushFront(value)
		v.carryDown(0, i+1, value)
	} else {
		v.PushBack(value)
		v.carryUp(i, v.len, value)
	}
}

// InsertSlice makes values the elements from i on, where i is at most Len.
func (v *Vector[T]) InsertSlice(i int, values []T) {
	n, length := len(values), v.len
	switch {
	case n <= few:
		for k, value := range values {
			v.Insert(i+k, value)
		}
		return
	case i < length-i:
		v.extend(n, 0)
		v.move(n, n+i, -n)
	default:
		v.extend(0, n)
		v.move(i, length, n)
	}
	v.write(i, values)
}

// DeleteAt removes element i and returns it.
func (v *Vector[T]) DeleteAt(i int) T {
	value, indexSum := *v.slot(i), v.indexSum
	if i < v.len-i {
		v.carryUp(0, i+1, value)
		v.PopFront()
	} else {
		v.carryDown(i, v.len, value)
		v.PopBack()
	}
	v.indexSum = indexSum + uint32(i) // whichever end was popped
	return value
}

// DeleteRange removes the elements from lo up to hi.
func (v *Vector[T]) DeleteRange(lo, hi int) {
	n := hi - lo
	switch {
	case n == 0:
	case n <= few && lo > 0 && hi < v.len:
		for range n {
			v.DeleteAt(lo)
		}
	case lo < v.len-hi:
		v.move(0, lo, n)
		v.dropFront(lo, n)
	default:
		v.move(hi, v.len, -n)
		v.dropBack(lo, n)
	}
}

// dropFront gives up the first n slots, to end a deletion at index i.
func (v *Vector[T]) dropFront(i, n int) {
	v.vacate(0, n)
	v.head += uint(n)
	v.noteDeleted(i, n)
	v.release(n)
}

// dropBack gives up the last n slots, to end a deletion at index i.
func (v *Vector[T]) dropBack(i, n int) {
	v.vacate(v.len-n, v.len)
	v.noteDeleted(i, n)
	v.release(n)
}

// DeleteIndexes removes the elements at indexes in one pass. It reports false,
// and changes nothing, unless they ascend and are in range.
func (v *Vector[T]) DeleteIndexes(indexes []int) bool {
	n := len(indexes)
	switch {
	case !ascendBelow(indexes, v.len):
		return false
	case n <= few:
		for _, i := range slices.Backward(indexes) {
			v.DeleteAt(i)
		}
	case indexes[n-1] < v.len-indexes[0]:
		for k := n - 1; k >= 0; k-- {
			lo, hi := gap(indexes, k, v.len)
			v.move(lo, hi, n-k)
		}
		v.dropFront(indexes[0], n)
	default:
		for k := 1; k <= n; k++ {
			lo, hi := gap(indexes, k, v.len)
			v.move(lo, hi, -k)
		}
		v.dropBack(indexes[0], n)
	}
	return true
}

// InsertIndexes undoes DeleteIndexes in one pass: afterwards, element
// indexes[k] is value(k). It reports false, and changes nothing, unless the
// indexes ascend and fit the new length.
func (v *Vector[T]) InsertIndexes(indexes []int, value func(k int) T) bool {
	n, length := len(indexes), v.len+len(indexes)
	switch {
	case !ascendBelow(indexes, length):
		return false
	case n <= few:
		for k, i := range indexes {
			v.Insert(i, value(k))
		}
		return true
	case indexes[n-1] < length-indexes[0]:
		v.extend(n, 0)
		for k := range n {
			lo, hi := gap(indexes, k, length)
			v.move(lo+n-k, hi+n-k, k-n)
		}
	default:
		v.extend(0, n)
		for k := n; k > 0; k-- {
			lo, hi := gap(indexes, k, length)
			v.move(lo-k, hi-k, k)
		}
	}
	for k, i := range indexes {
		v.Set(i, value(k))
	}
	return true
}

// gap returns the stretch of 0..length that has k of the indexes before it.
func gap(indexes []int, k, length int) (lo, hi int) {
	if k > 0 {
		lo = indexes[k-1] + 1
	}
	if k < len(indexes) {
		return lo, indexes[k]
	}
	return lo, length
}

func ascendBelow(indexes []int, limit int) bool {
	last := -1
	for _, i := range indexes {
		if i <= last {
			return false
		}
		last = i
	}
	return last < limit
}
