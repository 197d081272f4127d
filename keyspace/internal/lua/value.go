package lua

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	scores "github.com/kermes/kermes/internal/number"
)

type (
	value    = glua.LValue
	number   = glua.LNumber
	text     = glua.LString
	boolean  = glua.LBool
	function = glua.LFunction
)

var none = glua.LNil

func isTrue(v value) bool { return glua.LVAsBool(v) }

func typeName(v value) string { return v.Type().String() }

// null is cjson.null.
type null struct{}

func (null) Type() glua.LValueType { return glua.LTUserData }
func (null) String() string        { return "userdata: (nil)" }

// toText converts a string or a number.
func toText(v value) (string, bool) {
	switch v := v.(type) {
	case text:
		return string(v), true
	case number:
		return formatNumber(float64(v), luaDigits), true
	}
	return "", false
}

// toNumber converts a number, or a string that spells one.
func toNumber(v value) (float64, bool) {
	switch v := v.(type) {
	case number:
		return float64(v), true
	case text:
		if n, ok := scores.ParseInt(string(v)); ok { // as most are
			return float64(n), true
		}
		s := strings.Trim(beforeZero(string(v)), spaces)
		f, n := scanNumber(s)
		return f, n > 0 && n == len(s)
	}
	return 0, false
}

// toInteger truncates as C does on amd64, where what does not fit is the least integer.
func toInteger(f float64) int64 {
	if f >= -(1<<63) && f < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// toUnsigned is toInteger for a C type without a sign.
func toUnsigned(f float64) uint64 {
	if f >= 1<<63 {
		return uint64(toInteger(f-1<<63)) ^ 1<<63
	}
	return uint64(toInteger(f))
}

const spaces = " \t\n\v\f\r"

// beforeZero is as much of s as C sees.
func beforeZero(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	return s
}

// luaDigits is how many digits of a number Lua prints.
const luaDigits = 14

// formatNumber is C's %.*g.
func formatNumber(f float64, digits int) string {
	switch n := toInteger(f); {
	case digits == luaDigits && float64(n) == f && n != 0 && -1e14 < n && n < 1e14:
		return strconv.FormatInt(n, 10)
	case !isFinite(f):
		return formatNotFinite(f)
	}
	return strconv.FormatFloat(f, 'g', digits, 64)
}

func isFinite(f float64) bool { return f-f == 0 }

func formatNotFinite(f float64) string {
	name := "inf"
	if math.IsNaN(f) {
		name = "nan"
	}
	if math.Signbit(f) {
		return "-" + name
	}
	return name
}

// scanNumber is C's strtod: it reads the longest number at the start of s.
func scanNumber(s string) (f float64, length int) {
	start, sign := 0, 1.0
	if s != "" && (s[0] == '-' || s[0] == '+') {
		if start = 1; s[0] == '-' {
			sign = -1
		}
	}
	rest, exponent := s[start:], ""
	switch {
	case hasPrefixFold(rest, "infinity"):
		return math.Inf(int(sign)), start + len("infinity")
	case hasPrefixFold(rest, "inf"):
		return math.Inf(int(sign)), start + len("inf")
	case hasPrefixFold(rest, "nan"):
		return math.Copysign(math.NaN(), sign), start + len("nan")
	case hasPrefixFold(rest, "0x") && scanDigits(rest[2:], isHexDigit, 'p') > 0:
		length = 2 + scanDigits(rest[2:], isHexDigit, 'p')
		if !strings.ContainsAny(rest[:length], "pP") {
			exponent = "p0" // Go insists on one
		}
	default:
		if length = scanDigits(rest, isDigit, 'e'); length == 0 {
			return 0, 0
		}
	}
	f, _ = strconv.ParseFloat(rest[:length]+exponent, 64) // out of range is infinite, as in C
	return sign * f, start + length
}

// scanDigits measures digits with an optional point and exponent.
func scanDigits(s string, isPart func(byte) bool, exponent byte) int {
	end := skip(s, 0, isPart)
	if end < len(s) && s[end] == '.' {
		if end = skip(s, end+1, isPart); end == 1 {
			return 0
		}
	}
	if end == 0 || end+1 >= len(s) || s[end]|0x20 != exponent {
		return end
	}
	digits := end + 1
	if s[digits] == '-' || s[digits] == '+' {
		digits++
	}
	if after := skip(s, digits, isDigit); after > digits {
		return after
	}
	return end
}

// skip returns the first position from i on whose byte is not of a kind.
func skip(s string, i int, isKind func(byte) bool) int {
	for i < len(s) && isKind(s[i]) {
		i++
	}
	return i
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && s[0]|0x20 == prefix[0]|0x20 && strings.EqualFold(s[:len(prefix)], prefix)
}

func isDigit(b byte) bool    { return '0' <= b && b <= '9' }
func isHexDigit(b byte) bool { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'f' }
func isLower(b byte) bool    { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool    { return 'A' <= b && b <= 'Z' }
func isLetter(b byte) bool   { return isLower(b | 0x20) }
func isSpace(b byte) bool    { return b == ' ' || '\t' <= b && b <= '\r' }

// describe is tostring without metamethods.
func describe(v value) string {
	if s, ok := toText(v); ok {
		return s
	}
	return v.String()
}

func address(v value) string { return fmt.Sprintf("%s: %p", typeName(v), v) }
