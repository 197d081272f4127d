package tiered

import "slices"

// A run is a stretch of elements that are neighbours in memory. Work in bulk
// goes run by run, and so need not know about rings and chunks.

// run returns the longest run that starts at index lo and ends by hi.
func (v *contents[T]) run(lo, hi int) []T {
	p, ring, n := v.head+uint(lo), v.flat, uint(hi-lo)
	if v.tiers != nil {
		c := v.tiers.chunk(p)
		p, ring, n = p+c.turn, c.items[:], min(n, chunkSize-p%chunkSize)
	}
	run := ring[p&uint(len(ring)-1):]
	return run[:min(n, uint(len(run)))]
}

// lastRun returns the longest run that ends at index hi and starts from lo on.
func (v *contents[T]) lastRun(lo, hi int) []T {
	p, ring, n := v.head+uint(hi-1), v.flat, uint(hi-lo)
	if v.tiers != nil {
		c := v.tiers.chunk(p)
		p, ring, n = p+c.turn, c.items[:], min(n, p%chunkSize+1)
	}
	end := p&uint(len(ring)-1) + 1
	return ring[end-min(n, end) : end]
}

// own makes the run that holds element i writable.
func (v *Vector[T]) own(i int) {
	if t := v.tiers; t != nil {
		if c := t.chunk(v.head + uint(i)); c.mark != t.owner.Mark() {
			t.unshare(c)
			v.copies++
		}
	}
}

// wholeChunk reports whether a chunk starts at index lo and ends by hi.
func (v *Vector[T]) wholeChunk(lo, hi int) bool {
	return hi-lo >= chunkSize && (v.head+uint(lo))%chunkSize == 0 && v.tiers != nil
}

// Slice returns a copy of the elements from lo up to hi.
func (v *Vector[T]) Slice(lo, hi int) []T { return v.appendRange(make([]T, 0, hi-lo), lo, hi) }

func (v *contents[T]) appendTo(values []T) []T { return v.appendRange(values, 0, v.len) }

func (v *contents[T]) appendRange(values []T, lo, hi int) []T {
	for lo < hi {
		run := v.run(lo, hi)
		values = append(values, run...)
		lo += len(run)
	}
	return values
}

// write copies values over the elements from index i on.
func (v *Vector[T]) write(i int, values []T) {
	for len(values) > 0 {
		v.own(i)
		n := copy(v.run(i, i+len(values)), values)
		i, values = i+n, values[n:]
	}
}

// move copies the elements from lo up to hi to by places further on.
func (v *Vector[T]) move(lo, hi, by int) {
	for lo < hi && by < 0 {
		v.own(lo + by)
		lo += copy(v.run(lo+by, hi+by), v.run(lo, hi))
	}
	for lo < hi && by > 0 {
		v.own(hi + by - 1)
		to, from := v.lastRun(lo+by, hi+by), v.lastRun(lo, hi)
		n := min(len(to), len(from))
		hi -= copy(to[len(to)-n:], from[len(from)-n:])
	}
}

// vacate zeroes the slots from lo up to hi, which are about to be given up.
func (v *Vector[T]) vacate(lo, hi int) {
	for lo < hi {
		if v.wholeChunk(lo, hi) && v.tiers.chunk(v.head+uint(lo)).mark != v.tiers.owner.Mark() {
			lo += chunkSize // it goes to the clones as it is
			continue
		}
		v.own(lo)
		run := v.run(lo, hi)
		clear(run)
		lo += len(run)
	}
}

// carryUp puts value at lo and moves each element up a place, over element hi-1.
func (v *Vector[T]) carryUp(lo, hi int, value T) {
	for lo < hi {
		if v.wholeChunk(lo, hi) {
			n := (hi - lo) / chunkSize
			value = v.tiers.turnUp(v.head+uint(lo), n, value)
			lo += n * chunkSize
			continue
		}
		v.own(lo)
		run := v.run(lo, hi)
		last := run[len(run)-1]
		copy(run[1:], run)
		run[0], value = value, last
		lo += len(run)
	}
}

// carryDown puts value at hi-1 and moves each element down a place, over element lo.
func (v *Vector[T]) carryDown(lo, hi int, value T) {
	for lo < hi {
		if hi-lo >= chunkSize && v.wholeChunk(hi-chunkSize, hi) {
			n := (hi - lo) / chunkSize
			value = v.tiers.turnDown(v.head+uint(hi-chunkSize), n, value)
			hi -= n * chunkSize
			continue
		}
		v.own(hi - 1)
		run := v.lastRun(lo, hi)
		first := run[0]
		copy(run, run[1:])
		run[len(run)-1], value = value, first
		hi -= len(run)
	}
}

// turnUp carries value up through n full chunks, the first of which starts at
// p, and returns the element that falls out.
func (t *tiers[T]) turnUp(p uint, n int, value T) T {
	for mark := t.owner.Mark(); n > 0; n, p = n-1, p+chunkSize {
		c := t.chunk(p)
		if c.mark != mark {
			t.unshare(c)
		}
		c.turn--
		slot := c.slot(0)
		value, *slot = *slot, value
	}
	t.noteEnds()
	return value
}

// turnDown is turnUp in the other direction.
func (t *tiers[T]) turnDown(p uint, n int, value T) T {
	for mark := t.owner.Mark(); n > 0; n, p = n-1, p-chunkSize {
		c := t.chunk(p)
		if c.mark != mark {
			t.unshare(c)
		}
		slot := c.slot(0)
		value, *slot = *slot, value
		c.turn++
	}
	t.noteEnds()
	return value
}

// find returns the first index from lo up to hi that holds value, or -1.
func find[T comparable](v *Vector[T], value T, lo, hi int) int {
	for lo < hi {
		run := v.run(lo, hi)
		if i := slices.Index(run, value); i >= 0 {
			return lo + i
		}
		lo += len(run)
	}
	return -1
}

// findLast is find from the other end.
func findLast[T comparable](v *Vector[T], value T, lo, hi int) int {
	for lo < hi {
		run := v.lastRun(lo, hi)
		hi -= len(run)
		for i := len(run) - 1; i >= 0; i-- {
			if run[i] == value {
				return hi + i
			}
		}
	}
	return -1
}
