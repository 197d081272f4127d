package list_test

import (
	"iter"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/tiered"
	"github.com/kermes/kermes/list"
)

// sizes covers a flat ring and chunks.
var sizes = []int{10, 7000}

func upTo(n int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = i
	}
	return values
}

func elements[T any](l *list.List[T]) []T { return slices.Collect(l.Values()) }

func TestZeroValue(t *testing.T) {
	var l list.List[string]
	for _, get := range []func() (string, bool){l.PopFront, l.PopBack, l.Front, l.Back} {
		_, ok := get()
		assert.False(t, ok)
	}
	assert.False(t, l.Set(0, "a"))
	assert.False(t, list.Contains(&l, ""))
	assert.Zero(t, l.Trim(1, 0)+l.DeleteRange(0, -1)+list.Delete(&l, "", 0)+l.Clone().Len())
	assert.Empty(t, elements(&l))
	assert.True(t, l.Insert(0))
	assert.True(t, l.Insert(0, "a"))
	assert.Equal(t, []string{"a"}, elements(&l))
}

func TestExtremeArguments(t *testing.T) {
	l := list.Of(7, 8, 7)
	for _, i := range []int{math.MinInt, -4, 4, math.MaxInt} {
		_, read := l.At(i)
		_, deleted := l.DeleteAt(i)
		assert.False(t, read || deleted || l.Set(i, 0) || l.Insert(i, 0), i)
		assert.Empty(t, slices.Collect(list.Positions(l, 7, list.Search{Rank: i})), i)
		assert.Equal(t, 2, list.Delete(l.Clone(), 7, i), i)
		assert.Equal(t, []int{0, 2}, slices.Collect(list.Positions(l, 7, list.Search{Count: i, MaxLen: i})), i)
	}
	assert.Equal(t, []int{7, 8, 7}, slices.Collect(l.RevRange(math.MinInt, math.MaxInt)))
	assert.Zero(t, l.Trim(math.MinInt, math.MaxInt))
}

func TestCappedPush(t *testing.T) {
	l := list.Of(1, 2, 3, 4)
	for _, step := range []struct {
		push                  func(int, int) (int, error)
		value, limit, dropped int
		want                  []int
	}{
		{l.PushBackCapped, 5, math.MaxInt, 0, []int{1, 2, 3, 4, 5}},
		{l.PushBackCapped, 6, 6, 0, []int{1, 2, 3, 4, 5, 6}},
		{l.PushBackCapped, 7, 4, 3, []int{4, 5, 6, 7}},
		{l.PushFrontCapped, 3, 5, 0, []int{3, 4, 5, 6, 7}},
		{l.PushFrontCapped, 2, 5, 1, []int{2, 3, 4, 5, 6}},
		{l.PushFrontCapped, 1, 1, 5, []int{1}},
		{l.PushBackCapped, 9, 1, 1, []int{9}},
	} {
		_, err := step.push(0, 0)
		require.ErrorIs(t, err, list.ErrLimit)
		dropped, err := step.push(step.value, step.limit)
		require.NoError(t, err)
		assert.Equal(t, step.dropped, dropped)
		assert.Equal(t, step.want, elements(l))
	}
}

func TestBadIndexesChangeNothing(t *testing.T) {
	l := list.Of(1, 2, 3)
	for _, indexes := range [][]int{{-1}, {1, 1}, {2, 0}, {0, 5}} {
		assert.False(t, vector(l).DeleteIndexes(indexes))
		assert.False(t, vector(l).InsertIndexes(indexes, func(int) int { return 9 }))
	}
	assert.Equal(t, []int{1, 2, 3}, elements(l))
}

// loops are the iterators that yield indexes, over a list of ones.
var loops = map[string]func(*list.List[int]) iter.Seq[int]{
	"All":      func(l *list.List[int]) iter.Seq[int] { return indexes(l.All()) },
	"Backward": func(l *list.List[int]) iter.Seq[int] { return indexes(l.Backward()) },
	"Positions": func(l *list.List[int]) iter.Seq[int] {
		return list.Positions(l, 1, list.Search{})
	},
	"Positions backward": func(l *list.List[int]) iter.Seq[int] {
		return list.Positions(l, 1, list.Search{Rank: -1})
	},
}

func indexes(seq iter.Seq2[int, int]) iter.Seq[int] {
	return func(yield func(int) bool) { seq(func(i, _ int) bool { return yield(i) }) }
}

func TestLoopMayDeleteTheCurrentElement(t *testing.T) {
	for name, loop := range loops {
		for _, size := range sizes {
			l, visits := list.Of(slices.Repeat([]int{1}, size)...), 0
			for i := range loop(l) {
				switch visits++; visits % 5 {
				case 0:
					l.Set(i, 2)
				case 1:
					l.DeleteRange(i, i)
				default:
					l.DeleteAt(i)
				}
			}
			assert.Equal(t, size, visits, name)
			assert.Equal(t, slices.Repeat([]int{2}, size/5), elements(l), name)
		}
	}
}

func TestLoopMayPopTheCurrentElement(t *testing.T) {
	l := list.Of(upTo(7000)...)
	for value := range l.Range(0, 2999) {
		popped, _ := l.PopFront()
		require.Equal(t, value, popped)
	}
	for value := range l.RevRange(0, -2) {
		popped, _ := l.PopBack()
		require.Equal(t, value, popped)
	}
	assert.Equal(t, []int{3000}, elements(l))
}

func TestLoopThatEndsMayChangeAnything(t *testing.T) {
	for name, loop := range loops {
		l := list.Of(1, 1, 1)
		for range loop(l) {
			l.PushBack(1)
			break
		}
		assert.Equal(t, 4, l.Len(), name)
	}
}

func TestLoopSeesSetAfterClone(t *testing.T) {
	l := list.Of(make([]int, 7000)...)
	l.Clone()
	for i, value := range l.All() {
		require.Equal(t, i, value)
		l.Set(i+1, i+1)
	}
}

func TestLoopPanicsOnOtherChanges(t *testing.T) {
	changes := map[string]func(l *list.List[int], i int){
		"push":             func(l *list.List[int], _ int) { l.PushBack(1) },
		"insert":           func(l *list.List[int], i int) { l.Insert(i, 1) },
		"delete another":   func(l *list.List[int], _ int) { l.DeleteAt(5) },
		"delete two":       func(l *list.List[int], i int) { l.DeleteAt(i); l.PopFront() },
		"delete and push":  func(l *list.List[int], i int) { l.DeleteAt(i); l.PushBack(1) },
		"delete two, push": func(l *list.List[int], _ int) { l.DeleteRange(0, 1); l.PushBack(1) },
		"clear":            func(l *list.List[int], _ int) { l.Clear() },
		"load":             func(l *list.List[int], _ int) { _ = l.UnmarshalJSON([]byte("[1,1,1,1,1,1,1,1,1,1]")) },
	}
	for name, loop := range loops {
		for changeName, change := range changes {
			for _, size := range sizes {
				l, visits := list.Of(slices.Repeat([]int{1}, size)...), 0
				assert.PanicsWithValue(t, "list: changed during a loop, other than by deleting the current element", func() {
					for i := range loop(l) {
						visits++
						change(l, i)
					}
				}, "%s: %s", name, changeName)
				assert.Equal(t, 1, visits)
				assert.NoError(t, tiered.Check(vector(l)))
			}
		}
	}
}

func TestDeleteFuncThatPanicsRemovesNothing(t *testing.T) {
	l := list.Of(1, 2, 0)
	assert.Panics(t, func() { l.DeleteFunc(func(v int) bool { return 2/v > 0 }) })
	assert.Equal(t, []int{1, 2, 0}, elements(l))
	assert.PanicsWithValue(t, "list: changed during DeleteFunc", func() {
		l.DeleteFunc(func(int) bool { l.PopFront(); return true })
	})
}

func TestClonesAreReadWhileTheOriginalIsWritten(t *testing.T) {
	for _, size := range sizes {
		l := list.Of(upTo(size)...)
		var readers sync.WaitGroup
		for round := range 10 {
			var cloners sync.WaitGroup
			want := elements(l)
			for range 2 {
				cloners.Go(func() {
					clone := l.Clone()
					readers.Go(func() {
						assert.True(t, slices.Equal(want, elements(clone)))
						clone.DeleteAt(size / 3)
					})
				})
			}
			cloners.Wait()
			l.Insert(size/2, -round)
			l.DeleteRange(0, size/3)
			l.PushBackAll(slices.Values(upTo(size / 3)))
			l.PopBack()
		}
		readers.Wait()
	}
}
