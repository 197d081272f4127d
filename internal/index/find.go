package index

import (
	"iter"
	"math/bits"

	"github.com/kermes/kermes/internal/inline"
)

// Everything in this file is generic only so that it inlines. A container is
// compiled in the package that instantiates it, which has the bodies of generic
// functions but not those of plain ones from a package that it does not import.
// A range over an iterator that did not inline would allocate.

// finder is the part of an Index that a search reads.
type finder[Ref uint32] struct{ directory []segment }

// Candidates yields every reference stored under hash and, very rarely, one
// stored under another. A range over it compiles to plain loops. The loop must
// end if it changes the index.
func (f *finder[Ref]) Candidates(hash uint64) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		top := uint32(hash >> 32)
		at := scale(top, len(f.directory))
		if uint(at) >= uint(len(f.directory)) {
			return
		}
		s := &f.directory[at]
		for i := scale(top<<(s.depth&31), len(s.groups)); ; {
			g := &s.groups[i]
			for m := match(g.control, hash); m != 0; m &= m - 1 {
				if e := g.slots[first(m)]; e.top == top && !yield(Ref(e.ref)) {
					return
				}
			}
			if g.control&flagOf(top) == 0 {
				return
			}
			if i++; i == len(s.groups) {
				i = 0
			}
		}
	}
}

// What Look returns in place of a reference.
const (
	Absent  = -1 // there is no candidate
	Unknown = -2 // ask Candidates
)

// Look is the start of a search, free of loops, which settles nine in ten. It
// returns Absent, Unknown, or a candidate; if that is wrong, ask Candidates.
func (f *finder[Ref]) Look(hash uint64) int64 {
	return inline.Call(func() int64 {
		top := uint32(hash >> 32)
		at := scale(top, len(f.directory))
		if uint(at) >= uint(len(f.directory)) {
			return Absent
		}
		s := &f.directory[at]
		g := &s.groups[scale(top<<(s.depth&31), len(s.groups))]
		if m := match(g.control, hash); m != 0 {
			if e := &g.slots[first(m)]; e.top == top {
				return int64(e.ref)
			}
		} else if g.control&flagOf(top) == 0 {
			return Absent
		}
		return Unknown
	})
}

// scale maps a fraction of 2^32 to [0, n).
func scale[F uint32](fraction F, n int) int { return int(uint64(fraction) * uint64(n) >> 32) }

func tagOf[W uint64](hash W) W { return hash&0x7f | 0x80 }

// flagOf returns the bit that an entry sets in each group that it goes past.
func flagOf[T uint32](top T) uint64 { return 1 << (56 + top&7) }

// match returns a mask of the slots that have hash's tag. It may add other
// occupied slots.
func match[W uint64](control, hash W) W {
	diff := control ^ tagOf(hash)*lowBits
	return (diff - lowBits) &^ diff & highBits
}

// first returns the lowest slot in a mask of high bits.
func first[W uint64](mask W) int { return bits.TrailingZeros64(uint64(mask)) >> 3 }
