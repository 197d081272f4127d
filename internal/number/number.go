// Package number parses and prints numbers as Redis does.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// ParseInt parses a 64-bit integer in its one canonical form: no plus sign,
// spaces, leading zeros or negative zero.
func ParseInt(s string) (n int64, ok bool) {
	digits, negative := strings.CutPrefix(s, "-")
	const maxDigits = 19
	if len(digits) == 0 || len(digits) > maxDigits || digits[0] == '0' {
		return 0, s == "0"
	}
	var magnitude uint64
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		magnitude = magnitude*10 + uint64(digit)
	}
	if negative {
		return -int64(magnitude), magnitude <= 1<<63
	}
	return int64(magnitude), magnitude <= math.MaxInt64
}

// ParseFloat parses a score: C's strtod syntax, without spaces or NaN, and without
// a value that overflows to infinity or underflows to zero.
func ParseFloat(s string) (f float64, ok bool) {
	s, ok = goSyntax(s)
	f, err := strconv.ParseFloat(s, 64)
	if !ok || err != nil || math.IsNaN(f) || f == 0 && !spellsZero(s) {
		return 0, false
	}
	return f, true
}

// ParseBound parses an end of a range of scores, where Redis is laxer: spaces may lead,
// no text is 0, and a value may overflow or underflow.
func ParseBound(s string) (f float64, ok bool) {
	if s, _, _ = strings.Cut(s, "\x00"); s == "" {
		return 0, true
	}
	s, ok = goSyntax(strings.TrimLeft(s, Spaces))
	f, err := strconv.ParseFloat(s, 64)
	return f, ok && !errors.Is(err, strconv.ErrSyntax) && !math.IsNaN(f)
}

// Spaces are the bytes that C skips before a number.
const Spaces = " \t\n\v\f\r"

// goSyntax bridges the differences between C's floats and Go's, which allow
// underscores and need an exponent after hexadecimal digits.
func goSyntax(s string) (converted string, ok bool) {
	if isHex(s) && !strings.ContainsAny(s, "pP") {
		s += "p0"
	}
	return s, strings.IndexByte(s, '_') < 0
}

func isHex(s string) bool { return strings.IndexByte(s, 'x') >= 0 || strings.IndexByte(s, 'X') >= 0 }

// spellsZero reports whether every digit before the exponent is 0.
func spellsZero(s string) bool {
	rest := strings.TrimLeft(s, "+-0.xX")
	return rest == "" || rest[0]|0x20 == 'p' || rest[0]|0x20 == 'e' && !isHex(s)
}

// AppendFloat appends a score: few digits that read back as f, with an
// exponent only where it is very large or small.
func AppendFloat(dst []byte, f float64) []byte {
	switch {
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case f != 0 && math.Abs(f) <= 1<<62 && f == math.Trunc(f):
		return strconv.AppendInt(dst, int64(f), 10)
	}
	if math.Signbit(f) {
		dst = append(dst, '-')
	}
	if f == 0 {
		return append(dst, '0')
	}
	n, zeros := grisu(math.Abs(f)) // zeros follow the digits; negative for decimal places
	var buffer [20]byte
	digits := strconv.AppendUint(buffer[:0], n, 10)
	point := len(digits) + zeros // how many digits come before it
	const padding = "0000000"
	switch power := point - 1; {
	case 0 <= zeros && zeros <= len(padding):
		return append(append(dst, digits...), padding[:zeros]...)
	case zeros > 0 || zeros <= -7 && max(power, -power) >= 4:
		if dst = append(dst, digits[0]); len(digits) > 1 {
			dst = append(append(dst, '.'), digits[1:]...)
		}
		if dst = append(dst, 'e'); power >= 0 {
			dst = append(dst, '+')
		}
		return strconv.AppendInt(dst, int64(power), 10)
	case point <= 0:
		return append(append(append(dst, "0."...), padding[:-point]...), digits...)
	}
	return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
}
