package number

import (
	"bytes"
	"errors"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

const (
	longMaxText  = 5*1024 - 1
	longDecimals = 1e17 // a Long is printed in these parts of 1
)

// ParseLong is ParseFloat for a Long.
func ParseLong(s string) (Long, bool) {
	if x, ok := parsePlain(s); ok {
		return x, true
	}
	if len(s) > longMaxText {
		return Long{}, false
	}
	s, ok := goSyntax(s)
	switch unsigned := strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(s, "+"), "-")); {
	case !ok || strings.HasPrefix(s, "+-"):
		return Long{}, false
	case unsigned == "inf" || unsigned == "infinity":
		return infinite(s[0] == '-'), true
	case !isHex(s) && strings.ContainsAny(unsigned, "bop"): // Go's other bases
		return Long{}, false
	}
	f := new(big.Float).SetPrec(longPrecision)
	_, _, err := f.Parse(s, 0)
	if spellsZero(s) && (err == nil || errors.Is(err, strconv.ErrRange)) { // its exponent may pass 64 bits
		return Long{exponent: zeroExponent}, true
	}
	if err != nil || f.IsInf() || f.Sign() == 0 {
		return Long{}, false
	}
	// Parse is quick for any exponent, but may round a long number near a tie the wrong
	// way. So it only keeps out what would be costly to work out exactly.
	if exponent := f.MantExp(nil); max(exponent, -exponent) > 2*longMaxExponent {
		return Long{}, false
	}
	exact, ok := new(big.Rat).SetString(s)
	if !ok {
		return Long{}, false
	}
	return nearestToFraction(exact)
}

// nearestToFraction rounds a number that is not 0, and reports whether that leaves it
// neither infinite nor 0 in 80 bits.
func nearestToFraction(exact *big.Rat) (Long, bool) {
	f := new(big.Float).SetPrec(longPrecision).SetRat(new(big.Rat).Abs(exact))
	roundedDown := f.Acc() == big.Below
	x := Long{exponent: f.MantExp(f) - longPrecision, negative: exact.Sign() < 0}
	x.mantissa, _ = f.SetMantExp(f, longPrecision).Uint64()
	order := x.cmpMagnitude(Long{mantissa: 1 << 63, exponent: longMinExponent - 1}) // half the least denormal
	return x, (order > 0 || order == 0 && roundedDown) && x.exponent <= longMaxExponent
}

// parsePlain reads the usual form, such as -12.5, if that takes only machine words.
func parsePlain(s string) (x Long, ok bool) {
	const maxDigits, maxDecimals = 38, 27 // 10^38 has 127 bits, and 5^27 has 63
	s, negative := strings.CutPrefix(s, "-")
	if len(s) == 0 || len(s) > maxDigits || s == "." {
		return x, false
	}
	// The number is n / 10^decimals, which is n / fives / 2^decimals.
	var n wide
	fives, decimals, pointed := uint64(1), 0, false
	for i := range len(s) {
		digit := uint64(s[i] - '0')
		if digit > 9 {
			if pointed || s[i] != '.' {
				return x, false
			}
			pointed, decimals = true, len(s)-i-1
			continue
		}
		hi, lo := bits.Mul64(n.lo, 10)
		lo, carry := bits.Add64(lo, digit, 0)
		if n = (wide{n.hi*10 + hi + carry, lo}); pointed {
			fives *= 5
		}
	}
	if decimals == 0 {
		return nearest(n, 0, negative), true
	}
	if decimals > maxDecimals {
		return x, false
	}
	// Shifted so, they have a quotient that fills a word, or all but its top bit.
	up, down := n.leadingZeros()-1, bits.LeadingZeros64(fives)
	n, fives = n.left(up), fives<<down
	hi, rest := bits.Div64(n.hi, n.lo, fives)
	lo, rest := bits.Div64(rest, 0, fives)
	return nearest(wide{hi, lo | min(rest, 1)}, down-up-decimals-64, negative), true
}

// String prints a finite x with up to 17 decimals, and never an exponent.
func (x Long) String() string {
	var buffer [40]byte
	text := buffer[:0]
	if x.negative {
		text = append(text, '-')
	}
	if x.exponent > 0 {
		whole := new(big.Int).SetUint64(x.mantissa)
		return string(text) + whole.Lsh(whole, uint(x.exponent)).String()
	}
	point := -x.exponent // how many bits follow it
	var scaled wide
	scaled.hi, scaled.lo = bits.Mul64(x.mantissa<<max(64-point, 0), longDecimals)
	parts, _ := scaled.right(max(point-64, 0)).round()
	whole, parts := x.mantissa>>point+parts/longDecimals, parts%longDecimals
	if whole == 0 && parts == 0 {
		return "0"
	}
	if text = strconv.AppendUint(text, whole, 10); parts > 0 {
		// The added 1 keeps the leading zeros, and gives its place to the point.
		at := len(text)
		text = bytes.TrimRight(strconv.AppendUint(text, longDecimals+parts, 10), "0")
		text[at] = '.'
	}
	return string(text)
}
