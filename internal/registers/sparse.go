package registers

import (
	"slices"

	"github.com/kermes/kermes/internal/vector"
)

// entry is a register that is not zero. Entries sort by index, then by value.
type entry uint32

func newEntry(index int, value byte) entry { return entry(index)<<8 | entry(value) }

func (e entry) index() int  { return int(e >> 8) }
func (e entry) value() byte { return byte(e) }

// precedes reports whether next is the following register, with the same value.
func (e entry) precedes(next entry) bool { return next == e+1<<8 }

// search returns the value of a register, and where its entry is or belongs.
func (c *contents) search(index uint16) (at int, value byte) {
	entries, key := c.sparse, int32(newEntry(int(index), 0))
	// The indexes are random, so a branch here would be a coin toss.
	for n := len(entries); n > 0; n /= 2 {
		below := int((int32(entries[at+n/2]) - key) >> 31)
		at += (n + 1) / 2 & below
	}
	if at < len(entries) && entries[at].index() == int(index) {
		return at, entries[at].value()
	}
	return at, 0
}

// gap returns the zero registers [lo, hi) that lie between the entries before
// first and those from last onward.
func (c *contents) gap(first, last int) (lo, hi int) {
	lo, hi = 0, Count
	if first > 0 {
		lo = c.sparse[first-1].index() + 1
	}
	if last < len(c.sparse) {
		hi = c.sparse[last].index()
	}
	return lo, hi
}

// setSparse changes a register, whose entry search placed at at, from old to a
// different value.
func (b *Bank) setSparse(at int, index uint16, old, value byte) {
	split, touches := b.splitCost(at, int(index), old)
	if value > maxSparseValue || value > old && split > 0 && b.sparseSize()+split > maxSparseSize {
		b.SetDense(true)
		b.setDense(index, old, value)
		return
	}
	b.own()
	b.tally.Replace(old, value)
	e := newEntry(int(index), value)
	if !touches {
		b.insert(at, e)
		b.grown += int32(split)
		return
	}

	// Runs may split or join, so measure the neighbourhood before and after.
	first, last := max(at-1, 0), min(at+2, len(b.sparse))
	for first > 0 && b.sparse[first-1].precedes(b.sparse[first]) {
		first--
	}
	for last < len(b.sparse) && b.sparse[last-1].precedes(b.sparse[last]) {
		last++
	}
	lo, hi := b.gap(first, last)
	before := runsSize(b.sparse[first:last], lo, hi)
	switch {
	case old == 0:
		b.insert(at, e)
		last++
	case value == 0:
		b.sparse = slices.Delete(b.sparse, at, at+1)
		last--
	default:
		b.sparse[at] = e
	}
	b.grown += int32(runsSize(b.sparse[first:last], lo, hi) - before)
}

func (b *Bank) insert(at int, e entry) {
	if b.sparse == nil {
		b.sparse = make([]entry, 0, 8)
	}
	b.sparse = append(b.sparse, 0)
	copy(b.sparse[at+1:], b.sparse[at:])
	b.sparse[at] = e
}

// splitCost returns how many bytes it takes to give a register an opcode of its
// own. Redis turns dense on that figure, before it joins equal neighbours. If
// the register touches no entry, it is also the true growth.
func (c *contents) splitCost(at, index int, old byte) (cost int, touches bool) {
	if old == 0 {
		lo, hi := c.gap(at, at)
		return zerosSize(index-lo) + 1 + zerosSize(hi-index-1) - zerosSize(hi-lo), index == lo || index == hi-1
	}
	first := at
	for first > 0 && c.sparse[first-1].precedes(c.sparse[first]) {
		first--
	}
	place := (at - first) % maxValueRun
	if place > 0 {
		cost++
	}
	if place < maxValueRun-1 && at+1 < len(c.sparse) && c.sparse[at].precedes(c.sparse[at+1]) {
		cost++
	}
	return cost, true
}

// sparseSize returns the length of Redis's sparse form, with its header.
func (c *contents) sparseSize() int { return headerSize + zerosSize(Count) + int(c.grown) }

// setEntries makes b sparse, with entries, which it keeps.
func (b *Bank) setEntries(entries []entry) {
	var weight uint64
	for _, e := range entries {
		weight += 1 << ((vector.MaxWeighed - e.value()) % 64)
	}
	b.contents = contents{
		sparse: entries,
		mark:   b.owner.Mark(),
		tally:  vector.Tally{Weight: weight, Filled: uint16(len(entries))},
		grown:  int32(runsSize(entries, 0, Count) - zerosSize(Count)),
	}
}
