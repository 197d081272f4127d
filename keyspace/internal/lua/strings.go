package lua

import (
	"slices"
	"strings"
)

func stringLibrary() *table {
	return newLibrary(
		def("byte", stringByte),
		def("char", stringChar),
		def("dump", stringDump),
		def("find", func(m *machine) int { return m.search(true) }),
		def("format", stringFormat),
		def("gfind", gmatch),
		def("gmatch", gmatch),
		def("gsub", gsub),
		def("len", func(m *machine) int { return m.result(number(len(m.textArg(1)))) }),
		def("lower", editBytes(func(b []byte) { flipCase(b, isUpper) })),
		def("match", func(m *machine) int { return m.search(false) }),
		def("rep", stringRep),
		def("reverse", editBytes(slices.Reverse)),
		def("sub", stringSub),
		def("upper", editBytes(func(b []byte) { flipCase(b, isLower) })),
	)
}

func editBytes(edit func([]byte)) builtin {
	return func(m *machine) int {
		b := m.write(nil, m.textArg(1))
		edit(b)
		return m.result(text(b))
	}
}

func flipCase(letters []byte, needsIt func(byte) bool) {
	for i, b := range letters {
		if needsIt(b) {
			letters[i] ^= 0x20
		}
	}
}

// between returns the bytes of s from one position to another, counted from 1.
func between(s string, first, last int) string {
	if first, last = max(first, 1), min(last, len(s)); first <= last {
		return s[first-1 : last]
	}
	return ""
}

func stringSub(m *machine) int {
	s := m.textArg(1)
	m.numberArg(2)
	return m.result(text(between(s, m.positionOr(2, 1, len(s)), m.positionOr(3, -1, len(s)))))
}

func stringByte(m *machine) int {
	s := m.textArg(1)
	first := m.positionOr(2, 1, len(s))
	s = between(s, first, m.positionOr(3, first, len(s)))
	if !m.hasRoom(int64(len(s))) {
		m.fail("stack overflow (string slice too long)")
	}
	m.work(len(s))
	for i := range len(s) {
		m.state.Push(number(s[i]))
	}
	return len(s)
}

func stringChar(m *machine) int {
	b := make([]byte, m.args())
	for i := range b {
		code := m.intArg(i + 1)
		m.require(code == int(byte(code)), i+1, "invalid value")
		b[i] = byte(code)
	}
	return m.result(text(b))
}

// stringDump returns only the mark of compiled code, which Redis refuses to load anyway.
func stringDump(m *machine) int {
	if m.functionArg(1).IsG {
		m.fail("unable to dump given function")
	}
	return m.result(text("\x1bLuaQ"))
}

func stringRep(m *machine) int {
	s, n := m.textArg(1), max(m.intArg(2), 0)
	m.reserve(int64(len(s))*int64(n), len(s)*n)
	return m.result(text(strings.Repeat(s, n)))
}

// search is string.find, which gives positions, or string.match.
func (m *machine) search(positions bool) int {
	subject, pattern := m.textArg(1), m.textArg(2)
	start := min(max(m.positionOr(3, 1, len(subject))-1, 0), len(subject))
	if m.spend(len(pattern)); positions && (isTrue(m.arg(4)) || !strings.ContainsAny(beforeZero(pattern), "^$*+?.([%-")) {
		i := strings.Index(subject[start:], pattern)
		if i < 0 {
			m.spend(len(subject) - start)
			return m.result(none)
		}
		m.spend(i)
		return m.results(number(start+i+1), number(start+i+len(pattern)))
	}
	pattern, anchored := strings.CutPrefix(pattern, "^")
	match := m.newMatcher(subject, pattern)
	start, end := match.find(start, anchored)
	switch {
	case end < 0:
		return m.result(none)
	case positions:
		return m.results(number(start+1), number(end)) + match.pushCaptures(match.captured, start, end)
	}
	return match.pushCaptures(max(match.captured, 1), start, end)
}

func gmatch(m *machine) int {
	subject, pattern, from := m.textArg(1), m.textArg(2), 0
	return m.result(newFunction(func(m *machine) int {
		match := m.newMatcher(subject, pattern)
		start, end := match.find(from, false)
		if end < 0 {
			return 0
		}
		from = max(end, start+1)
		return match.pushCaptures(max(match.captured, 1), start, end)
	}))
}

func gsub(m *machine) int {
	subject := m.textArg(1)
	pattern, anchored := strings.CutPrefix(m.textArg(2), "^")
	most := m.intOr(4, len(subject)+1)
	replacement := m.arg(3)
	switch replacement.(type) {
	case number:
		replacement = text(describe(replacement))
	case text, *table, *function:
	default:
		m.badArgument(3, "string/function/table expected")
	}
	match := m.newMatcher(subject, pattern)
	var out []byte
	copied, from, n := 0, 0, 0
	for n < most {
		start, end := match.find(from, anchored)
		if end < 0 {
			break
		}
		out = match.replace(m.write(out, subject[copied:start]), replacement, start, end)
		if copied, from, n = end, max(end, start+1), n+1; anchored {
			break
		}
	}
	return m.results(text(m.write(out, subject[copied:])), number(n))
}

// replace appends what gsub puts in place of a match.
func (p *matcher) replace(out []byte, replacement value, start, end int) []byte {
	m := p.machine
	var v value
	switch replacement := replacement.(type) {
	case text:
		return p.expand(out, string(replacement), start, end)
	case *table:
		v = m.index(replacement, p.capture(0, start, end))
	default:
		m.state.Push(replacement)
		m.callStacked(p.pushCaptures(max(p.captured, 1), start, end), 1)
		v = m.state.Get(-1)
		m.state.Pop(1)
	}
	if !isTrue(v) {
		return m.write(out, p.subject[start:end])
	}
	s, ok := toText(v)
	if !ok {
		m.fail("invalid replacement value (a %s)", typeName(v))
	}
	return m.write(out, s)
}

// expand appends a template, with captures in place of %1 and the like.
func (p *matcher) expand(out []byte, template string, start, end int) []byte {
	for {
		plain, rest, escaped := strings.Cut(template, "%")
		if out = p.machine.write(out, plain); !escaped {
			return out
		}
		if rest == "" {
			rest = "\x00" // C reads the terminator
		}
		part := rest[:1]
		if part == "0" {
			part = p.subject[start:end]
		} else if isDigit(part[0]) {
			part = describe(p.capture(int(part[0]-'1'), start, end))
		}
		out, template = p.machine.write(out, part), rest[1:]
	}
}
