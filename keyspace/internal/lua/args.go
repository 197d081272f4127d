package lua

import "math"

// A builtin's arguments are numbered from 1. Each check raises Lua's own error.

func (m *machine) args() int       { return m.state.GetTop() }
func (m *machine) arg(i int) value { return m.state.Get(i) }

func (m *machine) badArgument(i int, complaint string) {
	callee := m.caller(1).callee
	if callee.kind == "method" {
		if i--; i == 0 {
			m.fail("calling '%s' on bad self (%s)", callee.name, complaint)
		}
	}
	if callee.name == "" {
		callee.name = "?"
	}
	m.fail("bad argument #%d to '%s' (%s)", i, callee.name, complaint)
}

func (m *machine) require(ok bool, i int, complaint string) {
	if !ok {
		m.badArgument(i, complaint)
	}
}

func (m *machine) requireType(ok bool, i int, expected string) {
	if ok {
		return
	}
	got := "no value"
	if i <= m.args() {
		got = typeName(m.arg(i))
	}
	m.badArgument(i, expected+" expected, got "+got)
}

func (m *machine) anyArg(i int) value {
	m.require(i <= m.args(), i, "value expected")
	return m.arg(i)
}

func (m *machine) textArg(i int) string {
	s, ok := toText(m.arg(i))
	m.requireType(ok, i, "string")
	return s
}

func (m *machine) textOr(i int, fallback string) string {
	if m.arg(i) == none {
		return fallback
	}
	return m.textArg(i)
}

func (m *machine) numberArg(i int) float64 {
	m.spendOn(m.arg(i))
	f, ok := toNumber(m.arg(i))
	m.requireType(ok, i, "number")
	return f
}

// intArg wraps around as C's int does.
func (m *machine) intArg(i int) int { return int(int32(toInteger(m.numberArg(i)))) }

func (m *machine) intOr(i, fallback int) int {
	if m.arg(i) == none {
		return fallback
	}
	return m.intArg(i)
}

// positionOr reads a position in a string of some length, where -1 is the last. The
// result is at least 0, and may be past the end.
func (m *machine) positionOr(i, fallback, length int) int {
	position := int64(fallback)
	if m.arg(i) != none {
		position = toInteger(m.numberArg(i))
	}
	if position < 0 {
		position += int64(length) + 1
	}
	return int(min(max(position, 0), math.MaxInt32))
}

func (m *machine) tableArg(i int) *table {
	t, ok := m.arg(i).(*table)
	m.requireType(ok, i, "table")
	return t
}

func (m *machine) functionArg(i int) *function {
	fn, ok := m.arg(i).(*function)
	m.requireType(ok, i, "function")
	return fn
}

// hasRoom reports whether the running builtin may push n more values.
func (m *machine) hasRoom(n int64) bool { return n+int64(m.args()) <= maxResults }

// spendOn counts the reading of v, if it is a string.
func (m *machine) spendOn(v value) {
	if s, ok := v.(text); ok {
		m.spend(len(s))
	}
}
