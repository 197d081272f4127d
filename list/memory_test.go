package list_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/list"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func checkFootprint[T any](t *testing.T) {
	for _, size := range []int{0, 3, 60, 1000, 2049, 100_000} {
		lists := make([]*list.List[T], 1+200_000/(size+10))
		before := liveHeap()
		for i := range lists {
			lists[i] = list.Of(make([]T, size)...)
		}
		assert.InEpsilon(t, (liveHeap()-before)/len(lists), lists[0].Footprint(), 0.1, "%d elements", size)
		runtime.KeepAlive(lists)
	}
}

func TestFootprint(t *testing.T) {
	t.Run("string", checkFootprint[string])
	t.Run("pointer", checkFootprint[*int])
	assert.LessOrEqual(t, list.Of("a", "b", "c").Footprint(), 128)
}

func TestMemoryGoesBack(t *testing.T) {
	for name, keep := range map[string]func(l *list.List[int], n int){
		"pop": func(l *list.List[int], n int) {
			for l.Len() > n {
				l.PopFront()
				l.PopBack()
			}
		},
		"trim":   func(l *list.List[int], n int) { l.Trim(2, n+1) },
		"filter": func(l *list.List[int], n int) { l.DeleteFunc(func(v int) bool { return v >= n }) },
	} {
		l := list.Of(upTo(300_000)...)
		for _, n := range []int{50_000, 400, 2} {
			keep(l, n)
			assert.Equal(t, n, l.Len())
			assert.Less(t, l.Footprint(), 128+4*8*n, "%s to %d", name, n)
		}
	}
}

func TestRemovedElementsAreCollected(t *testing.T) {
	for _, size := range sizes {
		var l list.List[*[4]int]
		var all []weak.Pointer[[4]int]
		for range size {
			p := new([4]int)
			l.PushBack(p)
			all = append(all, weak.Make(p))
		}
		l.PopFront()
		l.PopBack()
		l.DeleteAt(3)
		l.DeleteRange(1, size/3)
		runtime.GC()
		alive := 0
		for _, p := range all {
			if p.Value() != nil {
				alive++
			}
		}
		assert.Equal(t, l.Len(), alive)
		runtime.KeepAlive(&l)
	}
}

func churn(l *list.List[int], burst, total int) {
	for range total / burst {
		for i := range burst {
			l.PushBack(i)
		}
		for range burst {
			l.PopFront()
		}
	}
}

func TestChurnDoesNotAllocate(t *testing.T) {
	for _, queue := range [][2]int{{0, 1}, {0, 100}, {0, 2048}, {5, 30}, {2047, 2}, {3000, 2000}, {100_000, 10_000}} {
		l := list.Of(upTo(queue[0])...)
		assert.Zero(t, testing.AllocsPerRun(5, func() { churn(l, queue[1], 20_000) }), "backlog and burst: %v", queue)
	}
}

func TestQueueThatCalmsDownShrinks(t *testing.T) {
	var l list.List[int]
	churn(&l, 2000, 10_000)
	churn(&l, 1, 3000)
	assert.LessOrEqual(t, l.Footprint(), 128)
}

func TestReadsDoNotAllocate(t *testing.T) {
	l, sum := list.Of(upTo(7000)...), 0
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for i, v := range l.All() {
			sum += i + v
		}
		for i, v := range l.Backward() {
			sum += i + v
		}
		for v := range l.Values() {
			sum += v
		}
		for v := range l.RevRange(5, 50) {
			sum += v
		}
		for i := range list.Positions(l, 9, list.Search{Rank: -1}) {
			sum += i
		}
		list.InsertAfter(l, 3000, -1)
		list.Delete(l, -1, 0)
	}))
	assert.Positive(t, sum)
}
