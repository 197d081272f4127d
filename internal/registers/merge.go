package registers

import (
	"slices"

	"github.com/kermes/kermes/internal/vector"
)

// Merge raises each register of b to that of other. As in Redis, b turns dense
// if other is, or if it outgrows the sparse form.
func (b *Bank) Merge(other *Bank) {
	switch {
	case b == other || other.dense == nil && len(other.sparse) == 0:
	case b.dense == nil && other.dense != nil:
		registers := (*[Count]byte)(slices.Clone(other.dense[:]))
		b.raise(registers)
		b.contents = contents{dense: registers, mark: b.owner.Mark(), tally: other.tally, stale: other.stale || len(b.sparse) > 0}
	case b.dense != nil:
		b.own()
		other.raise(b.dense)
		b.stale = true
	case len(other.sparse) <= len(b.sparse)/16: // too few to be worth a new list
		for _, e := range other.sparse {
			at, old := b.find(uint16(e.index()))
			b.change(at, uint16(e.index()), old, max(old, e.value()))
		}
	default:
		before := b.sparseSize()
		b.setEntries(union(b.sparse, other.sparse))
		b.SetDense(b.sparseSize() > max(before, maxSparseSize))
	}
}

// Save copies the registers of a dense bank to dst.
func (b *Bank) Save(dst []byte) { copy(dst, b.dense[:]) }

// Restore gives a dense bank the registers that Save copied.
func (b *Bank) Restore(saved []byte) {
	b.own()
	copy(b.dense[:], saved)
	b.stale = true
}

// raise lifts each of registers to that of c.
func (c *contents) raise(registers *[Count]byte) {
	if c.dense != nil {
		vector.Apply(vector.Max, registers[:], registers[:], c.dense[:])
	}
	for _, e := range c.sparse {
		r := &registers[e.index()%Count]
		*r = max(*r, e.value())
	}
}

// union returns a new list with the higher entry of each register.
func union(a, b []entry) []entry {
	merged := make([]entry, len(a)+len(b))
	i, j, n := 0, 0, 0
	for ; i < len(a) && j < len(b); n++ {
		// Arithmetic in place of branches: 1 where that side's index is due.
		x, y := a[i], b[j]
		takeX, takeY := (x>>8-y>>8-1)>>31, (y>>8-x>>8-1)>>31
		merged[n] = max(x&-takeX, y&-takeY)
		i, j = i+int(takeX), j+int(takeY)
	}
	n += copy(merged[n:], a[i:])
	n += copy(merged[n:], b[j:])
	return merged[:n]
}

// Union gathers the registers of several banks, only to count them.
type Union struct{ registers [Count]byte }

// Include adds b to the union.
func (u *Union) Include(b *Bank) { b.raise(&u.registers) }

// Estimate returns the number of distinct elements in the union.
func (u *Union) Estimate() uint64 { return estimate(vector.TallyOf(u.registers[:]), &u.registers) }
