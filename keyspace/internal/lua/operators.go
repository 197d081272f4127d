package lua

import (
	"math"
	"strings"
	"sync"

	glua "github.com/yuin/gopher-lua"
)

// operators returns the hidden metatable of every type. The virtual machine comes here
// for whatever is not arithmetic on numbers, or a comparison or call of plain values.
var operators = sync.OnceValue(func() *glua.LTable {
	meta := new(glua.LTable)
	for event, fn := range map[string]builtin{
		"__index":    func(m *machine) int { return m.result(m.index(m.arg(1), m.arg(2))) },
		"__newindex": assign,
		"__call":     callObject,
		"__len":      length,
		"__eq":       func(m *machine) int { is, _ := m.compare(m.arg(1), m.arg(2), "__eq"); return m.result(boolean(is)) },
		"__lt":       func(m *machine) int { return m.result(boolean(m.less(m.arg(1), m.arg(2)))) },
		"__le":       lessOrEqual,
		"__unm":      negate,
	} {
		meta.RawSetString(event, newOperator(fn))
	}
	for _, op := range arithmetic {
		meta.RawSetString(op.event, newOperator(op.run))
	}
	return meta
})

// metatable returns the one that scripts see, or nil.
func metatable(v value) *table {
	switch v := v.(type) {
	case *table:
		return v.meta
	case text:
		return shared().strings
	}
	return nil
}

// handler returns the metamethod of the first operand that has it.
func handler(a, b value, event string) value {
	if h := metatable(a).field(event); h != none {
		return h
	}
	return metatable(b).field(event)
}

// misuse raises the error for an operand of the wrong type.
func (m *machine) misuse(action string, v value, name variableName) {
	if name.kind == "" {
		m.fail("attempt to %s a %s value", action, typeName(v))
	}
	m.fail("attempt to %s %s '%s' (a %s value)", action, name.kind, name.name, typeName(v))
}

// maxHandlers bounds a chain of __index or __newindex tables.
const maxHandlers = 100

// indexHandler returns the metamethod for a key that object lacks. A table needs none.
func (m *machine) indexHandler(object value, event string, direct bool) value {
	h := metatable(object).field(event)
	if _, isTable := object.(*table); h == none && !isTable {
		var name variableName
		if direct {
			name = m.caller(1).operand(0)
		}
		m.misuse("index", object, name)
	}
	return h
}

func (m *machine) index(object, key value) value {
	for i := range maxHandlers {
		if t, ok := object.(*table); ok {
			if v := t.get(key); v != none || t.meta == nil {
				return v
			}
		}
		h := m.indexHandler(object, "__index", i == 0)
		if h == none {
			return none
		}
		if _, ok := h.(*function); ok {
			return m.call(h, object, key)
		}
		object = h
	}
	m.fail("loop in gettable")
	return none
}

const readOnlyMessage = "Attempt to modify a readonly table"

func assign(m *machine) int {
	object, key, v := m.arg(1), m.arg(2), m.arg(3)
	for i := range maxHandlers {
		h := m.indexHandler(object, "__newindex", i == 0)
		if t, ok := object.(*table); ok {
			if t.readOnly {
				m.fail(readOnlyMessage)
			}
			if complaint := badKey(key); complaint != "" {
				m.fail("%s", complaint)
			}
			if h == none || t.get(key) != none {
				t.set(key, v)
				return 0
			}
		}
		if _, ok := h.(*function); ok {
			m.call(h, object, key, v)
			return 0
		}
		object = h
	}
	m.fail("loop in settable")
	return 0
}

func badKey(key value) (complaint string) {
	if n, ok := key.(number); ok && math.IsNaN(float64(n)) {
		return "table index is NaN"
	}
	if key == none {
		return "table index is nil"
	}
	return ""
}

// writable returns t, for a builtin that is about to change it.
func (m *machine) writable(t *table) *table {
	if t.readOnly {
		m.raise(text(readOnlyMessage))
	}
	return t
}

// rawSet is t.set for a key that a script chose.
func (m *machine) rawSet(t *table, key, v value) {
	if complaint := badKey(key); complaint != "" {
		m.raise(text(complaint))
	}
	m.writable(t).set(key, v)
}

func callObject(m *machine) int {
	h, ok := metatable(m.arg(1)).field("__call").(*function)
	if !ok {
		var at place
		if fn, direct := m.frame(1); fn != guarded {
			at = direct
		}
		if at.chunk == nil {
			m.raise(text("attempt to call a " + typeName(m.arg(1)) + " value"))
		}
		m.misuse("call", m.arg(1), at.callee)
	}
	m.state.Insert(h, 1)
	m.state.Call(m.args()-1, glua.MultRet) // to Lua it is a plain call: it may nest deeply, and yield
	return m.args()
}

func length(m *machine) int {
	t, ok := m.arg(1).(*table)
	if !ok {
		m.misuse("get length of", m.arg(1), m.caller(1).operand(0))
	}
	return m.result(number(t.length()))
}

// compare asks a metamethod, if both operands have the same one.
func (m *machine) compare(a, b value, event string) (is, asked bool) {
	h := metatable(a).field(event)
	if h == none || h != metatable(b).field(event) {
		return false, false
	}
	return isTrue(m.call(h, a, b)), true
}

func (m *machine) less(a, b value) bool {
	switch a := a.(type) {
	case number:
		if b, ok := b.(number); ok {
			return a < b
		}
	case text:
		if b, ok := b.(text); ok {
			return a < b
		}
	}
	is, asked := m.compare(a, b, "__lt")
	if !asked {
		message := "attempt to compare " + typeName(a) + " with " + typeName(b)
		if a.Type() == b.Type() {
			message = "attempt to compare two " + typeName(a) + " values"
		}
		m.failHere(message)
	}
	return is
}

func lessOrEqual(m *machine) int {
	is, asked := m.compare(m.arg(1), m.arg(2), "__le")
	return m.result(boolean(is || !asked && !m.less(m.arg(2), m.arg(1))))
}

// operation is a binary operator of arithmetic.
type operation struct {
	event string
	apply func(a, b float64) float64
}

var arithmetic = map[string]operation{
	"+": {"__add", func(a, b float64) float64 { return a + b }},
	"-": {"__sub", func(a, b float64) float64 { return a - b }},
	"*": {"__mul", func(a, b float64) float64 { return a * b }},
	"/": {"__div", func(a, b float64) float64 { return a / b }},
	// The conversion keeps the compiler from fusing two roundings into one.
	"%": {"__mod", func(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }},
	"^": {"__pow", math.Pow},
}

func (op operation) run(m *machine) int {
	a, b := m.arg(1), m.arg(2)
	x, firstOK := toNumber(a)
	y, secondOK := toNumber(b)
	if firstOK && secondOK {
		return m.result(number(op.apply(x, y)))
	}
	h := handler(a, b, op.event)
	switch {
	case h != none:
	case firstOK:
		m.misuse("perform arithmetic on", b, m.caller(1).operand(1))
	default:
		m.misuse("perform arithmetic on", a, m.caller(1).operand(0))
	}
	return m.result(m.call(h, a, b))
}

func negate(m *machine) int {
	m.state.Push(m.arg(1))
	return operation{"__unm", func(a, _ float64) float64 { return -a }}.run(m)
}

// concatenate joins its arguments from the right, each run of strings and numbers at once.
func concatenate(m *machine) int {
	last := m.args()
	joined := m.arg(last)
	for last > 1 {
		first := last
		for first > 1 && glua.LVCanConvToString(joined) && glua.LVCanConvToString(m.arg(first-1)) {
			first--
		}
		if first < last {
			joined = m.join(first, last)
		} else {
			first--
			joined = m.concatenateObjects(first, joined)
		}
		last = first
		m.state.Replace(last, joined)
	}
	return m.result(joined)
}

func (m *machine) join(first, last int) value {
	parts, size := make([]string, 0, 8), int64(0)
	for i := first; i <= last; i++ {
		part, _ := toText(m.arg(i))
		parts, size = append(parts, part), size+int64(len(part))
	}
	m.reserve(size, int(size))
	return text(strings.Join(parts, ""))
}

func (m *machine) concatenateObjects(i int, right value) value {
	h := handler(m.arg(i), right, "__concat")
	if h == none {
		if glua.LVCanConvToString(m.arg(i)) {
			i++
		}
		m.misuse("concatenate", m.arg(i), m.caller(1).operand(i-1))
	}
	return m.call(h, m.arg(i), right)
}
