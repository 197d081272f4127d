package number

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
)

// The 80-bit floats in which Redis does INCRBYFLOAT.
const (
	longPrecision   = 64
	longMaxExponent = 16384
	longMinExponent = -16444 // of the least denormal
	longMaxText     = 5*1024 - 1
	longDecimals    = 17
)

// Long is an 80-bit float. It is never NaN, and never changed once made.
type Long struct{ f *big.Float }

// MaxLong is the greatest finite Long.
var MaxLong = Long{new(big.Float).SetMantExp(new(big.Float).SetUint64(1<<longPrecision-1), longMaxExponent-longPrecision)}

// ParseLong is ParseFloat for a Long.
func ParseLong(s string) (Long, bool) {
	if len(s) > longMaxText {
		return Long{}, false
	}
	f := new(big.Float).SetPrec(longPrecision)
	if n, ok := ParseInt(s); ok {
		return Long{f.SetInt64(n)}, true
	}
	s, ok := goSyntax(s)
	switch unsigned := strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(s, "+"), "-")); {
	case !ok || strings.HasPrefix(s, "+-"):
		return Long{}, false
	case unsigned == "inf" || unsigned == "infinity":
		return Long{f.SetInf(s[0] == '-')}, true
	case !isHex(s) && strings.ContainsAny(unsigned, "bop"): // Go's other bases
		return Long{}, false
	}
	_, _, err := f.Parse(s, 0)
	if errors.Is(err, strconv.ErrRange) && spellsZero(s) { // with an exponent past 64 bits
		return Long{f}, true
	}
	if err != nil || f.IsInf() || f.Sign() == 0 && !spellsZero(s) {
		return Long{}, false
	}
	exponent := f.MantExp(nil)
	return Long{f}, longMinExponent <= exponent && exponent <= longMaxExponent
}

// IsInf reports whether x is infinite.
func (x Long) IsInf() bool { return x.f.IsInf() }

// Float64 returns the nearest float64, which may be infinite.
func (x Long) Float64() float64 {
	f, _ := x.f.Float64()
	return f
}

// Cmp compares x with y.
func (x Long) Cmp(y Long) int { return x.f.Cmp(y.f) }

// Neg returns -x.
func (x Long) Neg() Long { return Long{new(big.Float).Neg(x.f)} }

// Add returns x + y, and whether that is finite. The sum of finite numbers is still
// there to compare if it is not.
func (x Long) Add(y Long) (sum Long, ok bool) {
	if x.IsInf() || y.IsInf() {
		return Long{}, false
	}
	f := new(big.Float).SetPrec(longPrecision).Add(x.f, y.f)
	if f.MantExp(nil) > longMaxExponent {
		return Long{f.SetInf(f.Signbit())}, false
	}
	return Long{f}, true
}

// String prints a finite x with up to 17 decimals, and never an exponent.
func (x Long) String() string {
	text := strings.TrimSuffix(strings.TrimRight(x.f.Text('f', longDecimals), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}
