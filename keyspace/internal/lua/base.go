package lua

import (
	"math"
	"strconv"
	"strings"
	"time"
)

func baseLibrary() *table {
	next, nextIndex := newFunction(baseNext), newFunction(nextInList)
	return newLibrary(
		member{"_VERSION", text("Lua 5.1")},
		def("assert", baseAssert),
		def("collectgarbage", collectGarbage),
		def("error", baseError),
		def("gcinfo", func(m *machine) int { return m.result(number(heapSize() >> 10)) }),
		def("getmetatable", getMetatable),
		def("ipairs", func(m *machine) int { return m.results(nextIndex, m.tableArg(1), number(0)) }),
		def("load", load),
		def("loadstring", func(m *machine) int { source := m.textArg(1); return m.loadText(source, m.textOr(2, source)) }),
		member{"next", next},
		def("pairs", func(m *machine) int { return m.results(next, m.tableArg(1), none) }),
		def("pcall", pcall),
		def("rawequal", func(m *machine) int { return m.result(boolean(m.anyArg(1) == m.anyArg(2))) }),
		def("rawget", func(m *machine) int { return m.result(m.tableArg(1).get(m.anyArg(2))) }),
		def("rawset", func(m *machine) int { m.rawSet(m.tableArg(1), m.anyArg(2), m.anyArg(3)); return m.result(m.arg(1)) }),
		def("select", baseSelect),
		def("setmetatable", setMetatable),
		def("tonumber", baseToNumber),
		def("tostring", baseToString),
		def("type", func(m *machine) int { return m.result(text(typeName(m.anyArg(1)))) }),
		def("unpack", unpack),
		def("xpcall", xpcall),
	)
}

func osLibrary() *table {
	return newLibrary(def("clock", func(m *machine) int {
		return m.result(number(m.host.Clock().Truncate(time.Microsecond).Seconds()))
	}))
}

func baseAssert(m *machine) int {
	if !isTrue(m.anyArg(1)) {
		m.fail("%s", beforeZero(m.textOr(2, "assertion failed!")))
	}
	return m.args()
}

func baseError(m *machine) int {
	thrown, level := m.arg(1), m.intOr(2, 1)
	if message, ok := toText(thrown); ok && level > 0 {
		m.reserveText(len(message))
		thrown = text(m.caller(level).prefix() + message)
	}
	m.raise(thrown)
	return 0
}

func pcall(m *machine) int {
	m.anyArg(1)
	thrown := m.catch(1)
	if thrown == nil {
		m.state.Insert(boolean(true), 1)
		return m.args()
	}
	// Scripts from before errors were tables expect a string.
	if t, ok := thrown.(*table); ok {
		if message, ok := toText(t.field("err")); ok {
			thrown = text(message)
		}
	}
	return m.results(boolean(false), thrown)
}

// xpcall calls the handler after the stack has unwound, which only a debug library could tell.
func xpcall(m *machine) int {
	handler := m.anyArg(2)
	m.state.SetTop(1)
	thrown := m.catch(1)
	if thrown == nil {
		m.state.Insert(boolean(true), 1)
		return m.args()
	}
	if m.results(handler, thrown); m.catch(1) != nil {
		return m.results(boolean(false), text("error in error handling"))
	}
	return m.results(boolean(false), m.arg(1))
}

// collectGarbage leaves the collecting to Go.
func collectGarbage(m *machine) int {
	switch option := m.textOr(1, "collect"); option {
	case "count":
		return m.result(number(heapSize()) / 1024)
	case "step":
		return m.result(boolean(true))
	case "setpause", "setstepmul":
		return m.result(number(200))
	case "collect", "stop", "restart":
	default:
		m.badArgument(1, "invalid option '"+option+"'")
	}
	return m.result(number(0))
}

func getMetatable(m *machine) int {
	meta := metatable(m.anyArg(1))
	if mask := meta.field("__metatable"); mask != none || meta == nil {
		return m.result(mask)
	}
	return m.result(meta)
}

func setMetatable(m *machine) int {
	t := m.tableArg(1)
	meta, ok := m.arg(2).(*table)
	m.require(ok || m.args() >= 2 && m.arg(2) == none, 2, "nil or table expected")
	if t.meta.field("__metatable") != none {
		m.fail("cannot change a protected metatable")
	}
	m.writable(t).meta = meta
	return m.result(t)
}

func baseNext(m *machine) int {
	t := m.tableArg(1)
	position := t.after(m.arg(2))
	if position < 0 {
		m.raise(text("invalid key to 'next'"))
	}
	key, v, next := t.entry(position)
	if m.work(next - position); key == nil {
		return m.result(none)
	}
	return m.results(key, v)
}

func nextInList(m *machine) int {
	i := m.intArg(2) + 1
	if v := m.tableArg(1).at(i); v != none {
		return m.results(number(i), v)
	}
	return 0
}

func load(m *machine) int {
	reader, name := m.functionArg(1), m.textOr(2, "=(load)")
	var source []byte
	for len(source) <= maxSource {
		m.state.SetTop(0)
		m.state.Push(reader)
		if thrown := m.catch(1); thrown != nil {
			return m.results(none, thrown)
		}
		part, ok := toText(m.arg(1))
		if !ok && m.arg(1) != none {
			return m.results(none, text(m.caller(1).prefix()+"reader function must return a string"))
		}
		if part == "" {
			break
		}
		source = m.write(source, part)
	}
	return m.loadText(string(source), name)
}

// compileSteps is about what compiling costs for each byte of source.
const compileSteps = 32

func (m *machine) loadText(source, name string) int {
	m.work(pollEvery + min(len(source), maxSource)*compileSteps)
	fn, err := compile(source, beforeZero(name), nil)
	if err != nil {
		return m.results(none, text(err.Error()))
	}
	return m.result(fn)
}

func baseSelect(m *machine) int {
	n := m.args()
	if s, ok := m.arg(1).(text); ok && strings.HasPrefix(string(s), "#") {
		return m.result(number(n - 1))
	}
	i := min(m.intArg(1), n)
	if i < 0 {
		i += n
	}
	m.require(i >= 1, 1, "index out of range")
	return n - i
}

func baseToNumber(m *machine) int {
	m.spendOn(m.arg(1))
	base := m.intOr(2, 10)
	if base == 10 {
		if f, ok := toNumber(m.anyArg(1)); ok {
			return m.result(number(f))
		}
		return m.result(none)
	}
	digits := strings.Trim(beforeZero(m.textArg(1)), spaces)
	m.require(2 <= base && base <= 36, 2, "base out of range")
	// The rest is C's strtoul.
	digits, negative := strings.CutPrefix(digits, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 && hasPrefixFold(digits, "0x") {
		digits = digits[2:]
	}
	n, err := strconv.ParseUint(digits, base, 64)
	switch {
	case err != nil && n != math.MaxUint64:
		return m.result(none)
	case negative && err == nil:
		n = -n
	}
	return m.result(number(n))
}

func baseToString(m *machine) int {
	v := m.anyArg(1)
	if h := metatable(v).field("__tostring"); h != none {
		return m.result(m.call(h, v))
	}
	return m.result(text(describe(v)))
}

func unpack(m *machine) int {
	t := m.tableArg(1)
	first, last := m.intOr(2, 1), m.intOr(3, t.length())
	n := max(int64(last)-int64(first)+1, 0)
	if !m.hasRoom(n) {
		m.fail("too many results to unpack")
	}
	m.work(int(n))
	for i := range int(n) {
		m.state.Push(t.at(first + i))
	}
	return int(n)
}
