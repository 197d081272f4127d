// Package registers holds the registers of a HyperLogLog. It is the inside of
// hll.Sketch.
//
// An element's hash picks one of 16,384 registers and a value for it, and each
// register keeps the highest value that it has seen. A Bank is sparse or dense,
// at the same moments as in Redis. While sparse, it is a sorted list of the
// registers that are not zero, and knows how long Redis's run-length form of
// them is, because that decides when it turns dense. Once dense, it has a byte
// for each register, so that an add is one comparison and a merge is one vector
// loop.
//
// The estimate depends only on a sum over the registers, the tally, which each
// write keeps up to date. A dense merge leaves it stale instead, since merges
// come in runs. Count then sums for itself and stores nothing, and the next
// register to change renews the tally.
//
// Clones share the list or the bytes, as one chunk, by the rules of package cow.
package registers

import (
	"slices"
	"unsafe"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/inline"
	"github.com/kermes/kermes/internal/vector"
)

const (
	indexBits = 14

	// Count is the number of registers.
	Count = 1 << indexBits

	// MaxValue is the highest value that a register can hold.
	MaxValue = 63
)

// Bank is the registers. The zero value is sparse and all zeros.
type Bank struct {
	contents
	owner cow.Owner
}

// contents is the part of a Bank that may be copied.
type contents struct {
	dense  *[Count]byte // nil while sparse
	sparse []entry
	mark   cow.Mark
	tally  vector.Tally
	grown  int32 // while sparse, the bytes that Redis's form has gained since it was empty
	stale  bool  // the tally is out of date
}

// Change is what an add or Set did to a register. If Old equals New, it did
// nothing.
type Change struct {
	Index    uint16
	Old, New byte
	Promoted bool // it turned the bank dense
}

// Changed reports whether the register changed.
func (c Change) Changed() bool { return c.Old != c.New }

// Add raises the register of element, if it is lower than element's value.
// Set(c.Index, c.New) replays the change, and Undo reverts it.
func (b *Bank) Add(element string) Change {
	index, value := locate(hash(vector.View(element)))
	at, old := b.find(index)
	return b.change(at, index, old, max(old, value))
}

// Observe is Add for callers that need no Change.
func (b *Bank) Observe(element []byte) (changed bool) {
	// This is Call2 only so that the Call in hash inlines too.
	changed, _ = inline.Call2(func() (bool, struct{}) {
		h := hash(element)
		// Most elements end here, with too few zeros to raise their register.
		if b.dense != nil && h>>indexBits&(1<<(b.dense[h%Count]%64)-1) != 0 {
			return false, struct{}{}
		}
		return b.observe(h), struct{}{}
	})
	return changed
}

func (b *Bank) observe(hash uint64) (changed bool) {
	index, value := locate(hash)
	if b.dense == nil {
		at, old := b.search(index)
		if old < value {
			b.setSparse(at, index, old, value)
		}
		return old < value
	}
	old := b.dense[index%Count]
	switch {
	case old >= value:
		return false
	case b.stale || b.mark != b.owner.Mark():
		b.setDense(index, old, value)
	default: // the same, without the call
		b.dense[index%Count] = value
		b.tally.Replace(old, value)
	}
	return true
}

// find returns the value of a register, and while sparse its place.
func (b *Bank) find(index uint16) (at int, value byte) {
	if b.dense != nil {
		return 0, b.dense[index%Count]
	}
	return b.search(index)
}

// Set gives the register at index, which is below Count, any value up to
// MaxValue. Raising it turns the bank dense just when an add would; lowering it
// never changes the form.
func (b *Bank) Set(index uint16, value byte) Change {
	at, old := b.find(index)
	return b.change(at, index, old, value)
}

func (b *Bank) change(at int, index uint16, old, value byte) Change {
	wasDense := b.dense != nil
	switch {
	case old == value:
	case wasDense:
		b.setDense(index, old, value)
	default:
		b.setSparse(at, index, old, value)
	}
	return Change{index, old, value, !wasDense && b.dense != nil}
}

// Undo reverts the latest change that has not been undone.
func (b *Bank) Undo(c Change) {
	b.Set(c.Index, c.Old)
	if c.Promoted {
		b.SetDense(false)
	}
}

func (b *Bank) setDense(index uint16, old, value byte) {
	b.own()
	if b.stale {
		b.tally, b.stale = vector.TallyOf(b.dense[:]), false
	}
	b.dense[index] = value
	b.tally.Replace(old, value)
}

// own copies the registers if a clone shares them.
func (b *Bank) own() {
	if mark := b.owner.Mark(); b.mark != mark {
		b.mark, b.sparse = mark, slices.Clone(b.sparse)
		if b.dense != nil {
			b.dense = (*[Count]byte)(slices.Clone(b.dense[:]))
		}
	}
}

// Dense reports whether the bank is dense.
func (b *Bank) Dense() bool { return b.dense != nil }

// SetDense changes the form and keeps the registers. A bank with a register too
// high for Redis's sparse form stays dense.
func (b *Bank) SetDense(dense bool) {
	switch {
	case dense && b.dense == nil:
		registers := new([Count]byte)
		b.raise(registers)
		b.contents = contents{dense: registers, tally: b.tally, mark: b.owner.Mark()}
	case !dense && b.dense != nil && slices.Max(b.dense[:]) <= maxSparseValue:
		var entries []entry
		for index, value := range b.dense {
			if value > 0 {
				entries = append(entries, newEntry(index, value))
			}
		}
		b.setEntries(entries)
	}
}

// Clone returns a copy that shares the registers of b.
func (b *Bank) Clone() *Bank {
	clone := &Bank{contents: b.contents}
	b.owner.Share(&clone.owner)
	return clone
}

// Clear makes b the zero value.
func (b *Bank) Clear() { b.contents = contents{} }

// Footprint returns the heap bytes of b.
func (b *Bank) Footprint() int {
	size := int(unsafe.Sizeof(*b)) + cap(b.sparse)*int(unsafe.Sizeof(entry(0)))
	if b.dense != nil {
		size += Count
	}
	return size
}
