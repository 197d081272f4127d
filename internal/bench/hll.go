package main

import (
	"strconv"
	"sync"

	"github.com/axiomhq/hyperloglog"

	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/internal/bench/measure"
)

func init() { suites["hll"] = benchHLL }

const hllPeer = "axiomhq"

// hllPair is two sketches that share half their elements, in each library.
type hllPair struct {
	elements [][]byte // of the first
	ours     [2]hll.Sketch
	theirs   [2]*hyperloglog.Sketch
}

func newHLLPair(size int) *hllPair {
	pair := new(hllPair)
	for side := range 2 {
		pair.theirs[side] = hyperloglog.New14()
		for i := range size {
			element := []byte("user:" + strconv.Itoa(side*size/2+i))
			pair.ours[side].AddBytes(element)
			pair.theirs[side].Insert(element)
			if side == 0 {
				pair.elements = append(pair.elements, element)
			}
		}
	}
	return pair
}

func benchHLL(t *measure.Table) {
	for _, size := range []int{10, 1000, 100_000, 1_000_000} {
		benchHLLSize(t, size)
	}
}

func benchHLLSize(t *measure.Table, size int) {
	pair := sync.OnceValue(func() *hllPair { return newHLLPair(size) })
	row := func(operation string, target float64) measure.Row {
		if size < 100_000 {
			target = 0 // the targets are for dense sketches
		}
		return measure.Row{Operation: operation, Size: size, Target: target}
	}
	repeat := func(name string, times, opsEach int, run func(p *hllPair)) measure.Contender {
		return measure.Contender{Name: name, Setup: func() { pair() }, Run: func() int {
			p := pair()
			for range times {
				run(p)
			}
			return times * opsEach
		}}
	}
	fills := max(200_000/size, 1)
	insertAll := func(fresh func() *hyperloglog.Sketch) func(*hllPair) {
		return func(p *hllPair) {
			s := fresh()
			for _, element := range p.elements {
				s.Insert(element)
			}
		}
	}
	peers := []measure.Contender{repeat(hllPeer, fills, size, insertAll(hyperloglog.New14))}
	if size >= 100_000 { // one who expects many elements skips the sparse form
		peers = append(peers, repeat(hllPeer+" without sparse", fills, size, insertAll(hyperloglog.NewNoSparse)))
	}
	t.Time(row("add", 2), repeat("", fills, size, func(p *hllPair) {
		var s hll.Sketch
		for _, element := range p.elements {
			s.AddBytes(element)
		}
	}), peers...)

	few := max(50, 100_000/size)
	t.Time(row("count", 50),
		repeat("", 100_000, 1, func(p *hllPair) { sink += int(p.ours[0].Count()) }),
		repeat(hllPeer, few, 1, func(p *hllPair) { sink += int(p.theirs[0].Estimate()) }))

	mergeTheirs := func(p *hllPair) *hyperloglog.Sketch {
		s := p.theirs[0].Clone()
		_ = s.Merge(p.theirs[1]) // fails only for unequal precisions
		return s
	}
	t.Time(row("clone and merge", 0),
		repeat("", 10*few, 1, func(p *hllPair) { p.ours[0].Clone().Merge(&p.ours[1]) }),
		repeat(hllPeer, 10*few, 1, func(p *hllPair) { mergeTheirs(p) }))
	t.Time(row("count a union", 0),
		repeat("", 10*few, 1, func(p *hllPair) { sink += int(hll.CountUnion(&p.ours[0], &p.ours[1])) }),
		repeat(hllPeer, few, 1, func(p *hllPair) { sink += int(mergeTheirs(p).Estimate()) }))

	var ours hll.Sketch
	theirs := hyperloglog.New14()
	t.Time(row("merge", 5),
		repeat("", 10*few, 2, func(p *hllPair) { ours.Merge(&p.ours[0], &p.ours[1]) }),
		repeat(hllPeer, 10*few, 2, func(p *hllPair) { _, _ = theirs.Merge(p.theirs[0]), theirs.Merge(p.theirs[1]) }))
	t.Time(row("merge and count", 0),
		repeat("", 10*few, 1, func(p *hllPair) { ours.Merge(&p.ours[1]); sink += int(ours.Count()) }),
		repeat(hllPeer, few, 1, func(p *hllPair) { _ = theirs.Merge(p.theirs[1]); sink += int(theirs.Estimate()) }))
}
