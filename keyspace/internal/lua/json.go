package lua

import (
	"fmt"
	"math"
	"strconv"
)

// jsonSettings are cjson's. A switch is a position in its options.
type jsonSettings struct {
	encodeDepth, decodeDepth, digits       int
	sparseConvert, sparseRatio, sparseSafe int
	encodeInvalid, decodeInvalid           int
	keepBuffer, markArrays                 int
}

const (
	switchOff = iota
	switchOn
	switchNull
)

var defaultJSON = jsonSettings{
	encodeDepth: 1000, decodeDepth: 1000, digits: luaDigits, sparseRatio: 2, sparseSafe: 10,
	decodeInvalid: switchOn, keepBuffer: switchOn,
}

// arrayMark is the field of a metatable that makes even an empty table an array.
const arrayMark = "__is_cjson_array"

func jsonLibrary(settings func(*machine) *jsonSettings) *table {
	option := func(name string, args int, configure func(*machine, *jsonSettings) int) member {
		return def(name, func(m *machine) int {
			m.require(m.args() <= args, args+1, "found too many arguments")
			m.state.SetTop(args)
			return configure(m, settings(m))
		})
	}
	return newLibrary(
		member{"_NAME", text("cjson")}, member{"_VERSION", text("2.1.0")}, member{"null", null{}},
		def("encode", func(m *machine) int {
			m.require(m.args() == 1, 1, "expected 1 argument")
			e := jsonEncoder{machine: m, jsonSettings: settings(m)}
			e.value(m.arg(1), 0)
			return m.result(text(e.out))
		}),
		def("decode", func(m *machine) int {
			m.require(m.args() == 1, 1, "expected 1 argument")
			d := jsonDecoder{machine: m, jsonSettings: settings(m), source: m.textArg(1)}
			return m.result(d.document())
		}),
		def("new", func(m *machine) int {
			own := defaultJSON
			m.work(pollEvery / 8)
			library := jsonLibrary(func(*machine) *jsonSettings { return &own })
			library.readOnly = false
			return m.result(library)
		}),
		option("encode_max_depth", 1, func(m *machine, s *jsonSettings) int { return m.intOption(1, &s.encodeDepth, 1, math.MaxInt32) }),
		option("decode_max_depth", 1, func(m *machine, s *jsonSettings) int { return m.intOption(1, &s.decodeDepth, 1, math.MaxInt32) }),
		option("encode_number_precision", 1, func(m *machine, s *jsonSettings) int { return m.intOption(1, &s.digits, 1, luaDigits) }),
		option("encode_keep_buffer", 1, func(m *machine, s *jsonSettings) int { return m.switchOption(&s.keepBuffer, switchOn) }),
		option("encode_invalid_numbers", 1, func(m *machine, s *jsonSettings) int { return m.switchOption(&s.encodeInvalid, switchNull) }),
		option("decode_invalid_numbers", 1, func(m *machine, s *jsonSettings) int { return m.switchOption(&s.decodeInvalid, switchOn) }),
		option("decode_array_with_array_mt", 1, func(m *machine, s *jsonSettings) int { return m.switchOption(&s.markArrays, switchOn) }),
		option("encode_sparse_array", 3, func(m *machine, s *jsonSettings) int {
			return m.switchOption(&s.sparseConvert, switchOn) +
				m.intOption(2, &s.sparseRatio, 0, math.MaxInt32) + m.intOption(3, &s.sparseSafe, 0, math.MaxInt32)
		}),
	)
}

// intOption sets a setting if the argument is given, and pushes it.
func (m *machine) intOption(arg int, setting *int, least, most int) int {
	n := m.intOr(arg, *setting)
	m.require(least <= n && n <= most, 1, fmt.Sprintf("expected integer between %d and %d", least, most))
	*setting = n
	return m.result(number(n))
}

func (m *machine) switchOption(setting *int, most int) int {
	switch v := m.arg(1); {
	case v == none:
	case v == boolean(false) || v == text("off"):
		*setting = switchOff
	case v == boolean(true) || v == text("on"):
		*setting = switchOn
	case v == text("null") && most == switchNull:
		*setting = switchNull
	default:
		m.badArgument(1, "invalid option '"+m.textArg(1)+"'")
	}
	if *setting == switchNull {
		return m.result(text("null"))
	}
	return m.result(boolean(*setting == switchOn))
}

type jsonEncoder struct {
	machine *machine
	*jsonSettings
	out []byte
}

func (e *jsonEncoder) write(s string) { e.out = e.machine.write(e.out, s) }

func (e *jsonEncoder) refuse(v value, reason string) {
	e.machine.fail("Cannot serialise %s: %s", typeName(v), reason)
}

func (e *jsonEncoder) value(v value, depth int) {
	switch v := v.(type) {
	case text:
		e.text(string(v))
	case number:
		e.number(v)
	case boolean:
		e.write(strconv.FormatBool(bool(v)))
	case *table:
		if depth++; depth > min(e.encodeDepth, maxDataDepth) {
			e.machine.fail("Cannot serialise, excessive nesting (%d)", depth)
		}
		e.machine.work(len(v.array) + len(v.nodes))
		if n, isArray := e.arrayLength(v); isArray {
			e.array(v, n, depth)
		} else {
			e.object(v, depth)
		}
	default:
		if v != none && v != (null{}) {
			e.refuse(v, "type not supported")
		}
		e.write("null")
	}
}

func (e *jsonEncoder) number(n number) {
	switch f := float64(n); {
	case isFinite(f):
		e.write(formatNumber(f, e.digits))
	case e.encodeInvalid == switchOff:
		e.refuse(n, "must not be NaN or Inf")
	case e.encodeInvalid == switchNull:
		e.write("null")
	case math.IsNaN(f):
		e.write("nan")
	default:
		e.write(formatNotFinite(f))
	}
}

// The bytes that JSON escapes with a letter, and those letters.
const (
	jsonEscaped = "\"\\/\b\t\n\f\r"
	jsonEscapes = `"\/btnfr`
)

func (e *jsonEncoder) text(s string) {
	e.write(`"`)
	for {
		end := skip(s, 0, func(b byte) bool { return b >= ' ' && b != '"' && b != '\\' && b != '/' && b != 0x7f })
		if e.write(s[:end]); end == len(s) {
			break
		}
		if letter, ok := translate(s[end], jsonEscaped, jsonEscapes); ok {
			e.out = append(e.out, '\\', letter)
		} else {
			e.out = fmt.Appendf(e.out, `\u%04x`, s[end])
		}
		s = s[end+1:]
	}
	e.write(`"`)
}

// translate returns the byte of to that is where b is in from.
func translate(b byte, from, to string) (byte, bool) {
	for i := range len(from) {
		if from[i] == b {
			return to[i], true
		}
	}
	return 0, false
}

func (e *jsonEncoder) arrayLength(t *table) (n int, isArray bool) {
	if isTrue(t.meta.field(arrayMark)) {
		return t.length(), true
	}
	last, items := 0.0, 0
	for key := range t.all {
		index, ok := key.(number)
		if !ok || index < 1 || float64(index) != math.Floor(float64(index)) {
			return 0, false
		}
		last, items = max(last, float64(index)), items+1
	}
	if last > math.MaxInt32 {
		return 0, false
	}
	if e.sparseRatio > 0 && last > float64(items)*float64(e.sparseRatio) && last > float64(e.sparseSafe) {
		if e.sparseConvert == switchOff {
			e.refuse(t, "excessively sparse array")
		}
		return 0, false
	}
	return int(last), items > 0
}

func (e *jsonEncoder) array(t *table, n, depth int) {
	e.write("[")
	for i := range n {
		if i > 0 {
			e.write(",")
		}
		e.value(t.at(i+1), depth)
	}
	e.write("]")
}

func (e *jsonEncoder) object(t *table, depth int) {
	e.write("{")
	separator := ""
	for key, v := range t.all {
		e.write(separator)
		switch key := key.(type) {
		case text:
			e.text(string(key))
		case number:
			e.write(`"`)
			e.number(key)
			e.write(`"`)
		default:
			e.refuse(key, "table key must be a number or string")
		}
		e.write(":")
		e.value(v, depth)
		separator = ","
	}
	e.write("}")
}
