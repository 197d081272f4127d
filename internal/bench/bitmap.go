package main

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/internal/bench/measure"
)

func init() { suites["bitmap"] = benchBitmap }

// bitmapWeek is seven days of activity, with 30% of the bits set, in each library.
type bitmapWeek struct {
	ours    []*bitmap.Bitmap
	bitsets []*bitset.BitSet
	roaring []*roaring.Bitmap
}

func newBitmapWeek(size int) (week bitmapWeek) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 7 {
		ours, set := new(bitmap.Bitmap), bitset.New(uint(size))
		for offset := range size {
			if rng.Uint32() < math.MaxUint32/10*3 {
				ours.SetBit(uint32(offset), true)
				set.Set(uint(offset))
			}
		}
		week.ours, week.bitsets = append(week.ours, ours), append(week.bitsets, set)
		week.roaring = append(week.roaring, roaring.FromDense(set.Words(), true))
	}
	return week
}

func bitmapOffsets(n int, limit uint32) []uint32 {
	rng, offsets := rand.New(rand.NewPCG(2, 2)), make([]uint32, n)
	for i := range offsets {
		offsets[i] = rng.Uint32N(limit)
	}
	return offsets
}

func benchBitmap(t *measure.Table) {
	for _, size := range []int{10_000, 10_000_000} {
		benchBitmapBits(t, size)
		benchBitmapWeek(t, size)
	}
	benchBitmapScattered(t)
}

// bitmapRow has a target only at the size for which the targets are stated.
func bitmapRow(operation string, size int, target float64) measure.Row {
	if size != 10_000_000 {
		target = 0
	}
	return measure.Row{Operation: operation, Size: size, Target: target}
}

func benchBitmapBits(t *measure.Table, size int) {
	offsets := sync.OnceValue(func() []uint32 { return bitmapOffsets(size/3, uint32(size)) })
	fills := max(1_000_000/size, 1)
	fill := func(name string, fill func(offsets []uint32)) measure.Contender {
		return measure.Contender{Name: name, Setup: func() { offsets() }, Run: func() int {
			for range fills {
				fill(offsets())
			}
			return fills * len(offsets())
		}}
	}
	ours := fill("", func(offsets []uint32) {
		var b bitmap.Bitmap
		for _, offset := range offsets {
			b.SetBit(offset, true)
		}
	})
	t.Time(bitmapRow("set, from empty", size, 10), ours, fill("roaring", func(offsets []uint32) {
		b := roaring.New()
		for _, offset := range offsets {
			b.Add(offset)
		}
	}))
	t.Time(bitmapRow("set, from empty, beside a flat array", size, 0), ours, fill("bitset", func(offsets []uint32) {
		var b bitset.BitSet
		for _, offset := range offsets {
			b.Set(uint(offset))
		}
	}))
}

func benchBitmapWeek(t *measure.Table, size int) {
	week := sync.OnceValue(func() bitmapWeek { return newBitmapWeek(size) })
	repeat := func(name string, times int, run func(w *bitmapWeek) int) measure.Contender {
		return measure.Contender{Name: name, Setup: func() { week() }, Run: func() int {
			w := week()
			for range times {
				sink += run(&w)
			}
			return times
		}}
	}
	times := min(200_000_000/size, 10_000)
	t.Time(bitmapRow("count", size, 10),
		repeat("", 1_000_000, func(w *bitmapWeek) int { return int(w.ours[0].Count()) }),
		repeat("bitset", 5*times, func(w *bitmapWeek) int { return int(w.bitsets[0].Count()) }))
	t.Time(bitmapRow("count a range", size, 0),
		repeat("", 10_000, func(w *bitmapWeek) int {
			return int(w.ours[0].CountRange(int64(size/7), int64(size-size/7), bitmap.Bit))
		}),
		repeat("bitset", times, func(w *bitmapWeek) int { return int(w.bitsets[0].OnesBetween(uint(size/7), uint(size-size/7+1))) }),
		repeat("roaring", 10_000, func(w *bitmapWeek) int {
			return int(w.roaring[0].CardinalityInRange(uint64(size/7), uint64(size-size/7+1)))
		}))

	scratch := bitset.New(uint(size))
	t.Time(bitmapRow("AND of 7, counted", size, 2),
		repeat("", times, func(w *bitmapWeek) int { return int(bitmap.CountAnd(w.ours...)) }),
		repeat("bitset", times, func(w *bitmapWeek) int {
			w.bitsets[0].Copy(scratch)
			for _, day := range w.bitsets[1:6] {
				scratch.InPlaceIntersection(day)
			}
			return int(scratch.IntersectionCardinality(w.bitsets[6]))
		}))
	t.Time(bitmapRow("AND of 7, built and counted", size, 0),
		repeat("", times, func(w *bitmapWeek) int { return int(bitmap.And(w.ours...).Count()) }),
		repeat("bitset", times, func(w *bitmapWeek) int {
			all := w.bitsets[0].Intersection(w.bitsets[1])
			for _, day := range w.bitsets[2:] {
				all.InPlaceIntersection(day)
			}
			return int(all.Count())
		}),
		repeat("roaring", times, func(w *bitmapWeek) int { return int(roaring.FastAnd(w.roaring...).GetCardinality()) }))

	loops := max(10_000_000/size, 1)
	t.Time(bitmapRow("iterate", size, 0),
		repeat("", loops, func(w *bitmapWeek) (sum int) {
			for offset := range w.ours[0].All() {
				sum += int(offset)
			}
			return sum
		}),
		repeat("bitset", loops, func(w *bitmapWeek) (sum int) {
			for offset := range w.bitsets[0].EachSet() {
				sum += int(offset)
			}
			return sum
		}))
}

// benchBitmapScattered spreads a few bits over all 2^32 offsets.
func benchBitmapScattered(t *measure.Table) {
	for _, offsets := range [][]uint32{{math.MaxUint32}, bitmapOffsets(100_000, math.MaxUint32)} {
		benchBitmapScatteredLoop(t, offsets)
		row := measure.Row{Operation: "memory, scattered bits", Size: len(offsets)}
		if !t.Wants(row) {
			continue
		}
		ours := measure.Heap(func() *bitmap.Bitmap { return bitmap.Of(offsets...) })
		t.Compare(row, "B", ours, measure.Result{Name: "roaring", Cost: measure.Heap(func() *roaring.Bitmap { return roaring.BitmapOf(offsets...) })})
	}
}

func benchBitmapScatteredLoop(t *measure.Table, offsets []uint32) {
	row := measure.Row{Operation: "iterate, scattered bits", Size: len(offsets)}
	if len(offsets) == 1 || !t.Wants(row) {
		return
	}
	ours, theirs := bitmap.Of(offsets...), roaring.BitmapOf(offsets...)
	t.Time(row, measure.Contender{Run: func() int {
		for offset := range ours.All() {
			sink += int(offset)
		}
		return 1
	}}, measure.Contender{Name: "roaring", Run: func() int {
		for offset := range roaring.Values(theirs) {
			sink += int(offset)
		}
		return 1
	}})
}
