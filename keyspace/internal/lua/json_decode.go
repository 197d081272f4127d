package lua

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// jsonDecoder is as lenient as cjson's, and has its errors. Go's own has neither.
type jsonDecoder struct {
	machine *machine
	*jsonSettings
	source string
	next   int
	depth  int
}

type jsonToken struct {
	kind  string // cjson's name for it, or what is wrong with it
	start int
	value value // of a scalar
}

var jsonPunctuation = [...]string{
	0: "T_END", '{': "T_OBJ_BEGIN", '}': "T_OBJ_END", '[': "T_ARR_BEGIN", ']': "T_ARR_END", ':': "T_COLON", ',': "T_COMMA", 0xff: "",
}

func (d *jsonDecoder) document() value {
	if len(d.source) >= 2 && (d.source[0] == 0 || d.source[1] == 0) {
		d.machine.fail("JSON parser does not support UTF-16 or UTF-32")
	}
	v := d.value(d.token())
	d.expect(d.token(), "T_END", "the end")
	return v
}

func (d *jsonDecoder) expect(t jsonToken, kind, description string) {
	if t.kind != kind {
		d.machine.fail("Expected %s but found %s at character %d", description, t.kind, t.start+1)
	}
}

func (d *jsonDecoder) value(t jsonToken) value {
	if t.value != nil {
		return t.value
	}
	if t.kind != "T_OBJ_BEGIN" {
		d.expect(t, "T_ARR_BEGIN", "value")
	}
	if d.depth++; d.depth > min(d.decodeDepth, maxDataDepth) {
		d.machine.fail("Found too many nested data structures (%d) at character %d", d.depth, d.next)
	}
	result := new(table)
	if t.kind == "T_OBJ_BEGIN" {
		d.elements("T_OBJ_END", "comma or object end", func(key jsonToken) {
			d.expect(key, "T_STRING", "object key string")
			d.expect(d.token(), "T_COLON", "colon")
			result.set(key.value, d.value(d.token()))
		})
	} else {
		if d.markArrays == switchOn {
			result.meta = newLibrary(member{arrayMark, boolean(true)})
		}
		n := 0
		d.elements("T_ARR_END", "comma or array end", func(first jsonToken) {
			n++
			result.setAt(n, d.value(first))
		})
	}
	d.depth--
	return result
}

// elements calls read with the first token of each element, up to the end of their container.
func (d *jsonDecoder) elements(end, description string, read func(jsonToken)) {
	t := d.token()
	if t.kind == end {
		return
	}
	for {
		read(t)
		if t = d.token(); t.kind == end {
			return
		}
		d.expect(t, "T_COMMA", description)
		t = d.token()
	}
}

func (d *jsonDecoder) token() jsonToken {
	from := d.next
	d.next = skip(d.source, from, func(b byte) bool { return b == ' ' || b == '\t' || b == '\n' || b == '\r' })
	t := jsonToken{start: d.next}
	rest := d.source[d.next:]
	switch first := byteAt(rest, 0); {
	case jsonPunctuation[first] != "":
		t.kind, d.next = jsonPunctuation[first], min(d.next+1, len(d.source))
	case first == '"':
		if t.value, t.kind = d.text(); t.value == nil {
			t.start = d.next
		}
	case strings.HasPrefix(rest, "true"):
		t.kind, t.value, d.next = "T_BOOLEAN", boolean(true), d.next+len("true")
	case strings.HasPrefix(rest, "false"):
		t.kind, t.value, d.next = "T_BOOLEAN", boolean(false), d.next+len("false")
	case strings.HasPrefix(rest, "null"):
		t.kind, t.value, d.next = "T_NULL", null{}, d.next+len("null")
	case first == '-' || isDigit(first) || d.decodeInvalid == switchOn && isLooseNumber(rest):
		t.kind = "invalid number"
		if f, length := scanNumber(rest); length > 0 && (d.decodeInvalid == switchOn || !isLooseNumber(rest)) {
			t.kind, t.value, d.next = "T_NUMBER", number(f), d.next+length
		}
	default:
		t.kind = "invalid token"
	}
	d.machine.spend(d.next - from + bytesPerStep)
	return t
}

// isLooseNumber reports whether s starts like a number of C's that JSON does not have.
func isLooseNumber(s string) bool {
	unsigned := strings.TrimPrefix(s, "-")
	return s[0] == '+' || hasPrefixFold(unsigned, "0x") || hasPrefixFold(unsigned, "inf") || hasPrefixFold(unsigned, "nan") ||
		byteAt(unsigned, 0) == '0' && isDigit(byteAt(unsigned, 1))
}

// text reads a string. If it is wrong, the value is nil.
func (d *jsonDecoder) text() (v value, kind string) {
	var out []byte
	for d.next++; ; {
		start := d.next
		d.next = skip(d.source, start, func(b byte) bool { return b != '"' && b != '\\' && b != 0 })
		plain := d.source[start:d.next]
		switch byteAt(d.source, d.next) {
		case 0:
			return nil, "unexpected end of string"
		case '"':
			if d.next++; out != nil {
				plain = string(append(out, plain...))
			}
			return text(plain), "T_STRING"
		}
		out = append(out, plain...)
		letter := byteAt(d.source, d.next+1)
		if b, ok := translate(letter, jsonEscapes, jsonEscaped); ok {
			out, d.next = append(out, b), d.next+2
			continue
		}
		if letter != 'u' {
			return nil, "invalid escape code"
		}
		r, length := unicodeEscape(d.source[d.next:])
		if length == 0 {
			return nil, "invalid unicode escape code"
		}
		out, d.next = utf8.AppendRune(out, r), d.next+length
	}
}

// unicodeEscape reads one \u escape, or a pair of surrogates. The length is 0 if it is wrong.
func unicodeEscape(s string) (r rune, length int) {
	const one = len(`\u0000`)
	unit := func(s string) rune {
		if len(s) >= one && strings.HasPrefix(s, `\u`) {
			if n, err := strconv.ParseUint(s[2:one], 16, 16); err == nil {
				return rune(n)
			}
		}
		return -1
	}
	if r = unit(s); r < 0 {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, one
	}
	if r = utf16.DecodeRune(r, unit(s[one:])); r == utf8.RuneError {
		return 0, 0
	}
	return r, 2 * one
}
