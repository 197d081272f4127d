// Package number parses and prints numbers as Redis does.
package number

import (
	"bytes"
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

// AppendFloat appends a score: the shortest digits that read back as f, with an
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
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
	mantissa, exponent, _ := bytes.Cut(dst[start:], []byte("e"))
	power, _ := strconv.Atoi(string(exponent))
	digits := len(bytes.TrimPrefix(mantissa, []byte("-")))
	if digits > 1 {
		digits-- // the point
	}
	zeros := power - digits + 1 // after the last digit; negative for decimal places
	if zeros >= 0 && zeros < 8 || zeros < 0 && (zeros > -7 || max(power, -power) < 4) {
		return strconv.AppendFloat(dst[:start], f, 'f', -1, 64)
	}
	dst = dst[:start+len(mantissa)+len("e+")]
	return strconv.AppendInt(dst, int64(max(power, -power)), 10)
}
