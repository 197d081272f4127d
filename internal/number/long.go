package number

import (
	"cmp"
	"math"
	"math/bits"
)

// The 80-bit floats in which Redis does INCRBYFLOAT.
const (
	longPrecision   = 64
	longMaxExponent = 16384 - longPrecision
	longMinExponent = -16444 - longPrecision // of the least denormal

	// Zero and infinity have exponents beyond all others, and so sort by them.
	zeroExponent = math.MinInt32 / 2
	infExponent  = math.MaxInt32 / 2
)

// Long is an 80-bit float, mantissa × 2^exponent. It is never NaN.
type Long struct {
	mantissa uint64 // its top bit is set, unless it is 0
	exponent int
	negative bool // never of 0
}

// MaxLong is the greatest finite Long.
var MaxLong = Long{math.MaxUint64, longMaxExponent, false}

func infinite(negative bool) Long { return Long{1 << 63, infExponent, negative} }

// wide is a number of 128 bits. Where bits below those were dropped, its lowest is
// set, which is all that rounding needs to know of them.
type wide struct{ hi, lo uint64 }

func (w wide) leadingZeros() int {
	if w.hi == 0 {
		return 64 + bits.LeadingZeros64(w.lo)
	}
	return bits.LeadingZeros64(w.hi)
}

func (w wide) left(n int) wide {
	if n >= 64 {
		return wide{w.lo << (n - 64), 0}
	}
	return wide{w.hi<<n | w.lo>>(64-n), w.lo << n}
}

func (w wide) right(n int) wide {
	kept := wide{0, w.hi >> max(n-64, 0)}
	if n < 64 {
		kept = wide{w.hi >> n, w.hi<<(64-n) | w.lo>>n}
	}
	if kept.left(n) != w {
		kept.lo |= 1
	}
	return kept
}

// round returns hi, rounded to the nearest by lo, and to even on a tie.
func (w wide) round() (rounded, carry uint64) {
	_, up := bits.Add64(w.lo, math.MaxInt64, w.hi&1)
	return bits.Add64(w.hi, 0, up)
}

// nearest returns the Long that is nearest to w × 2^exponent.
func nearest(w wide, exponent int, negative bool) Long {
	if w == (wide{}) {
		return Long{exponent: zeroExponent}
	}
	shift := w.leadingZeros()
	mantissa, carry := w.left(shift).round()
	return Long{mantissa | carry<<63, exponent + 64 - shift + int(carry), negative}
}

// IsInf reports whether x is infinite.
func (x Long) IsInf() bool { return x.exponent == infExponent }

func (x Long) sign() int {
	if x.negative {
		return -1
	}
	return 1
}

// Float64 returns the nearest float64, which may be infinite. A denormal one is
// rounded twice.
func (x Long) Float64() float64 { return math.Ldexp(float64(x.sign())*float64(x.mantissa), x.exponent) }

// Cmp compares x with y.
func (x Long) Cmp(y Long) int {
	if x.negative != y.negative {
		return x.sign()
	}
	return x.sign() * x.cmpMagnitude(y)
}

func (x Long) cmpMagnitude(y Long) int {
	return cmp.Or(cmp.Compare(x.exponent, y.exponent), cmp.Compare(x.mantissa, y.mantissa))
}

// Neg returns -x.
func (x Long) Neg() Long { return Long{x.mantissa, x.exponent, !x.negative && x.mantissa != 0} }

// Add returns x + y, and whether that is finite. If finite numbers overflow, the sum is
// the infinity of their sign.
func (x Long) Add(y Long) (sum Long, ok bool) {
	if x.IsInf() || y.IsInf() {
		return Long{}, false
	}
	if x.cmpMagnitude(y) < 0 {
		x, y = y, x
	}
	// The top bit is left for a carry.
	a, b := wide{x.mantissa, 0}.right(1), wide{y.mantissa, 0}.right(1+x.exponent-y.exponent)
	var carry uint64
	if x.negative == y.negative {
		a.lo, carry = bits.Add64(a.lo, b.lo, 0)
		a.hi += b.hi + carry
	} else {
		a.lo, carry = bits.Sub64(a.lo, b.lo, 0)
		a.hi -= b.hi + carry
	}
	if sum = nearest(a, x.exponent-63, x.negative); sum.exponent > longMaxExponent {
		return infinite(x.negative), false
	}
	return sum, true
}
