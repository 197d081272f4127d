package main

import (
	"math/rand/v2"
	"sync"

	"github.com/gammazero/deque"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/list"
)

func init() { suites["list"] = benchList }

const (
	listPeer  = "gammazero/deque"
	listOps   = 2_000_000
	listLevel = 0.9 // level with the peer, within the noise
)

// listPair is the two contenders, with the same elements.
type listPair struct {
	ours list.List[int]
	peer deque.Deque[int]
}

func newListPair(size int) *listPair {
	p := new(listPair)
	for i := range size {
		p.ours.PushBack(i)
		p.peer.PushBack(i)
	}
	return p
}

func benchList(t *measure.Table) {
	for _, size := range []int{8, 1000, 30_000, 1_000_000} {
		pair := sync.OnceValue(func() *listPair { return newListPair(size) })
		// row times two functions that leave the length as they found it.
		row := func(operation string, target float64, ours func(*list.List[int]) int, peer func(*deque.Deque[int]) int) {
			t.Time(measure.Row{Operation: operation, Size: size, Target: target},
				measure.Contender{Setup: func() { pair() }, Run: func() int { return ours(&pair().ours) }},
				measure.Contender{Name: listPeer, Run: func() int { return peer(&pair().peer) }})
		}
		listEnds(size, row)
		listReads(size, row)
		listMiddle(size, row)

		if memory := (measure.Row{Operation: "bytes per element", Size: size}); size > 1000 && t.Wants(memory) {
			ours := measure.Heap(func() *listPair { p := newListPair(size); p.peer = deque.Deque[int]{}; return p })
			peer := measure.Heap(func() *listPair { p := newListPair(size); p.ours.Clear(); return p })
			t.Compare(memory, "B", ours/float64(size), measure.Result{Name: listPeer, Cost: peer / float64(size)})
		}
	}
}

type listRow func(operation string, target float64, ours func(*list.List[int]) int, peer func(*deque.Deque[int]) int)

func listEnds(size int, row listRow) {
	rounds := max(listOps/4/size, 1)
	row("fill and drain", listLevel, func(*list.List[int]) int {
		for range rounds {
			var l list.List[int]
			for i := range size {
				l.PushBack(i)
			}
			for range size {
				l.PopFront()
			}
		}
		return rounds * size
	}, func(*deque.Deque[int]) int {
		for range rounds {
			var d deque.Deque[int]
			for i := range size {
				d.PushBack(i)
			}
			for range size {
				d.PopFront()
			}
		}
		return rounds * size
	})
	row("push back, pop front", listLevel, func(l *list.List[int]) int {
		for range listOps {
			v, _ := l.PopFront()
			l.PushBack(v)
		}
		return listOps
	}, func(d *deque.Deque[int]) int {
		for range listOps {
			d.PushBack(d.PopFront())
		}
		return listOps
	})
	row("push front, pop back", listLevel, func(l *list.List[int]) int {
		for range listOps {
			v, _ := l.PopBack()
			l.PushFront(v)
		}
		return listOps
	}, func(d *deque.Deque[int]) int {
		for range listOps {
			d.PushFront(d.PopBack())
		}
		return listOps
	})
}

func listReads(size int, row listRow) {
	indexes := sync.OnceValue(func() []int32 {
		rng, indexes := rand.New(rand.NewPCG(1, 2)), make([]int32, listOps)
		for i := range indexes {
			indexes[i] = rng.Int32N(int32(size))
		}
		return indexes
	})
	row("index at random", listLevel, func(l *list.List[int]) int {
		sum := 0
		for _, i := range indexes() {
			v, _ := l.At(int(i))
			sum += v
		}
		sink += sum
		return listOps
	}, func(d *deque.Deque[int]) int {
		sum := 0
		for _, i := range indexes() {
			sum += d.At(int(i))
		}
		sink += sum
		return listOps
	})
	rounds := listOps / size
	row("iterate", 0, func(l *list.List[int]) int {
		for range rounds {
			sink += listSum(l)
		}
		return rounds * size
	}, func(d *deque.Deque[int]) int {
		for range rounds {
			sink += listPeerSum(d)
		}
		return rounds * size
	})
	row("search, per element", 0, func(l *list.List[int]) int {
		for range rounds {
			i, _ := list.Index(l, -1)
			sink += i
		}
		return rounds * size
	}, func(d *deque.Deque[int]) int {
		for range rounds {
			sink += d.Index(func(v int) bool { return v == -1 })
		}
		return rounds * size
	})
}

func listSum(l *list.List[int]) (sum int) {
	for v := range l.Values() {
		sum += v
	}
	return sum
}

func listPeerSum(d *deque.Deque[int]) (sum int) {
	for v := range d.Iter() {
		sum += v
	}
	return sum
}

func listMiddle(size int, row listRow) {
	ops, target := min(100_000_000/size, 100_000), 0.0
	if size == 1_000_000 {
		target = 20
	}
	row("insert in the middle, pop", target, func(l *list.List[int]) int {
		for i := range ops {
			l.Insert(size/2, i)
			l.PopBack()
		}
		return ops
	}, func(d *deque.Deque[int]) int {
		for i := range ops {
			d.Insert(size/2, i)
			d.PopBack()
		}
		return ops
	})
	row("insert and delete at random", 0, func(l *list.List[int]) int {
		rng := rand.New(rand.NewPCG(3, 4))
		for i := range ops {
			l.Insert(rng.IntN(size), i)
			l.DeleteAt(rng.IntN(size))
		}
		return ops
	}, func(d *deque.Deque[int]) int {
		rng := rand.New(rand.NewPCG(3, 4))
		for i := range ops {
			d.Insert(rng.IntN(size), i)
			d.Remove(rng.IntN(size))
		}
		return ops
	})
}
