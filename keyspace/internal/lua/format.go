package lua

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// directive is one conversion of string.format, with the meaning that C gives it.
type directive struct {
	flags     string
	width     int
	precision int // -1 if there is none
	verb      byte
}

func stringFormat(m *machine) int {
	template := m.textArg(1)
	var out []byte
	for arg := 1; ; {
		plain, rest, found := strings.Cut(template, "%")
		if out = m.write(out, plain); !found {
			return m.result(text(out))
		}
		if strings.HasPrefix(rest, "%") {
			out, template = append(out, '%'), rest[1:]
			continue
		}
		arg++
		m.require(arg <= m.args(), arg, "no value")
		var d directive
		d, template = m.parseDirective(rest)
		out = m.write(out, m.convert(d, arg))
	}
}

func (m *machine) parseDirective(s string) (d directive, rest string) {
	const flags = "-+ #0"
	rest = strings.TrimLeft(s, flags)
	if d.flags, d.precision = s[:len(s)-len(rest)], -1; len(d.flags) > len(flags) {
		m.fail("invalid format (repeated flags)")
	}
	digits := func() int {
		end := skip(rest, 0, isDigit)
		if end > 2 {
			m.fail("invalid format (width or precision too long)")
		}
		n, _ := strconv.Atoi("0" + rest[:end]) // they are digits
		rest = rest[end:]
		return n
	}
	if d.width = digits(); strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = digits()
	}
	d.verb = byteAt(rest, 0)
	return d, rest[min(1, len(rest)):]
}

func (m *machine) convert(d directive, arg int) string {
	switch d.verb {
	case 'c':
		return beforeZero(d.pad("", string([]byte{byte(m.intArg(arg))}), false))
	case 'd', 'i':
		n := toInteger(m.numberArg(arg))
		return d.integer(d.sign(n < 0), strings.TrimPrefix(strconv.FormatInt(n, 10), "-"))
	case 'u', 'o', 'x', 'X':
		return d.unsigned(toUnsigned(m.numberArg(arg)))
	case 'e', 'E', 'f', 'g', 'G':
		return d.float(m.numberArg(arg))
	case 'q':
		s := m.textArg(arg)
		m.reserveText(len(s) + 3*strings.Count(s, "\x00"))
		return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`).Replace(s) + `"`
	case 's':
		s := m.textArg(arg)
		if d.precision >= 0 {
			s = s[:min(len(s), d.precision)]
		} else if len(s) >= 100 { // Lua keeps these from C
			return s
		}
		return d.pad("", beforeZero(s), false)
	}
	m.fail("invalid option '%%%s' to 'format'", beforeZero(string([]byte{d.verb})))
	return ""
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

// pad fills the width. Zeros, where they are allowed, go after the prefix.
func (d directive) pad(prefix, body string, zeros bool) string {
	missing := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case zeros && d.has('0'):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (d directive) integer(prefix, digits string) string {
	if d.precision == 0 && digits == "0" {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if d.verb == 'o' && d.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.pad(prefix, digits, d.precision < 0)
}

func (d directive) unsigned(n uint64) string {
	switch d.verb {
	case 'u':
		return d.integer("", strconv.FormatUint(n, 10))
	case 'o':
		return d.integer("", strconv.FormatUint(n, 8))
	}
	prefix := ""
	if d.has('#') && n != 0 {
		prefix = "0x"
	}
	return d.cased(d.integer(prefix, strconv.FormatUint(n, 16)))
}

func (d directive) float(f float64) string {
	sign, precision := d.sign(math.Signbit(f)), d.precision
	if precision < 0 {
		precision = 6
	}
	var body string
	switch f, verb := math.Abs(f), d.verb|0x20; {
	case !isFinite(f):
		body = formatNotFinite(f)
	case d.has('#'):
		body = fmt.Sprintf("%#.*"+string(verb), precision, f)
	default:
		body = strconv.FormatFloat(f, verb, precision, 64)
	}
	return d.cased(d.pad(sign, body, isFinite(f)))
}

func (d directive) cased(s string) string {
	if isUpper(d.verb) {
		return strings.ToUpper(s)
	}
	return s
}
