package ranktree

import (
	"errors"
	"math"
	"unsafe"

	"golang.org/x/exp/constraints"
)

// Member is what a Tree holds.
type Member interface{ ~string | constraints.Integer }

// Score is what orders a Tree.
type Score interface {
	constraints.Integer | constraints.Float
}

// The errors that package zset documents.
var (
	ErrNaN      = errors.New("zset: score is not a number")
	ErrOverflow = errors.New("zset: score overflows its integer type")
	ErrFull     = errors.New("zset: too many members")
)

// IsNaN reports whether score is not a number.
func IsNaN[S Score](score S) bool { return score != score }

// Sum returns a + b, and false if integers overflow.
func Sum[S Score](a, b S) (sum S, ok bool) {
	sum = a + b
	return sum, isFloat[S]() || (sum < a) == (b < 0)
}

// Product returns a × b, and false if integers overflow.
func Product[S Score](a, b S) (product S, ok bool) {
	product = S(a * b) //nolint:unconvert // it forbids fusing with a later sum, which would round differently
	if isFloat[S]() || a == 0 || b == 0 {
		return product, true
	}
	return product, product/b == a && (product < 0) == ((a < 0) != (b < 0))
}

// isFloat compiles to a constant.
func isFloat[S Score]() bool { return S(1)/2 != 0 }

var infinity = math.Inf(1)

// highest returns a score that no other is above.
func highest[S Score]() S {
	var zero S
	switch {
	case S(1)/2 != 0:
		return S(infinity)
	case zero-1 > 0:
		return zero - 1
	}
	return S(uint64(1)<<(8*unsafe.Sizeof(zero)-1) - 1)
}

// normal turns -0 into 0.
func normal[S Score](score S) S {
	if score == 0 {
		return 0
	}
	return score
}

// bit compiles to a flag read, so that searches can count without branching.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
