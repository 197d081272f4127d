//go:build !purego

package ranktree

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/kermes/kermes/internal/inline"
)

var vectors = cpu.X86.HasAVX2

// vectorsFit reports whether the kernels can count scores of type S.
func vectorsFit[S Score]() bool { return unsafe.Sizeof(S(0)) == 8 && vectors }

// countBelow returns how many of scores are below limit. It needs vectorsFit.
func countBelow[S Score](scores *[64]S, limit S) int {
	return inline.Call(func() int {
		if isFloat[S]() {
			return countFloatsBelow(unsafe.Pointer(scores), float64(limit))
		}
		var zero S
		return countIntsBelow(unsafe.Pointer(scores), uint64(limit), uint64(bit(zero-1 > 0))<<63)
	})
}

//go:noescape
func countFloatsBelow(scores unsafe.Pointer, limit float64) int

// countIntsBelow compares signed integers, after flipping the bits in flip.
//
//go:noescape
func countIntsBelow(scores unsafe.Pointer, limit, flip uint64) int

// indexByte returns where b is in order, which must hold it. It needs vectors.
// Unlike bytes.IndexByte it has no branch to mispredict.
//
//go:noescape
func indexByte(order *[63]uint8, b uint8) int

// shiftBytes is rankTable.shift. It needs vectors.
//
//go:noescape
func shiftBytes(ranks *[tableCells]uint8, lo, hi, delta int)
