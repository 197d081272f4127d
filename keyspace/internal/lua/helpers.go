package lua

import (
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// helperSet is the functions that rewritten code calls.
type helperSet struct {
	global, globals      *function
	concatenate          *function
	initial, limit, step *function
	identity, pack       *function
	// The virtual machine's % is exact where Lua's rounds, and its * and / give 0 for -0.
	arithmetic map[string]*function
}

func helpers() *helperSet { return shared().helpers }

func newHelpers() *helperSet {
	return &helperSet{
		global:      newOperator(func(m *machine) int { return m.result(m.index(m.globals, m.arg(1))) }),
		globals:     newOperator(func(m *machine) int { return m.result(m.globals) }),
		concatenate: newOperator(concatenate),
		arithmetic: map[string]*function{
			"%": newOperator(arithmetic["%"].run), "*": newOperator(arithmetic["*"].run), "/": newOperator(arithmetic["/"].run),
		},
		initial:  loopBound("initial value"),
		limit:    loopBound("limit"),
		step:     loopBound("step"),
		identity: newOperator((*machine).args),
		pack: newOperator(func(m *machine) int {
			t := newTable(m.args(), 1)
			for i := range t.array {
				t.array[i] = m.arg(i + 1)
			}
			t.set(text("n"), number(m.args()))
			return m.result(t)
		}),
	}
}

func loopBound(role string) *function {
	return newOperator(func(m *machine) int {
		f, ok := toNumber(m.arg(1))
		if !ok {
			m.fail("'for' %s must be a number", role)
		}
		return m.result(number(f))
	})
}

// A constructor's layout has a byte for each field, but for a last one with any number
// of values.
const (
	listedField = 'v'
	keyedField  = 'k'
)

// newConstructor returns the function that builds a table from its keys and values.
func newConstructor(layout string) *function {
	keyed := strings.Count(layout, string(keyedField))
	listed, operands := len(layout)-keyed, len(layout)+keyed
	fixedArgs := operands
	operand := func(m *machine, i int) value { return m.arg(i + 1) }
	if operands > looseOperands {
		fixedArgs = (operands + packedOperands - 1) / packedOperands
		operand = func(m *machine, i int) value {
			return m.arg(i/packedOperands + 1).(*glua.LTable).RawGetInt(i%packedOperands + 1)
		}
	}
	return newOperator(func(m *machine) int {
		rest := m.args() - fixedArgs
		m.work(rest)
		t := newTable(max(roundSize(listed), listed+rest), roundSize(keyed))
		next, index := 0, 0
		for _, field := range []byte(layout) {
			v := operand(m, next)
			if next++; field == listedField {
				index++
				t.setAt(index, v)
				continue
			}
			if complaint := badKey(v); complaint != "" {
				m.fail("%s", complaint)
			}
			// Lua stores the listed values last, so they win.
			if i := listIndex(v); i == 0 || i > index {
				t.set(v, operand(m, next))
			}
			next++
		}
		for i := 1; i <= rest; i++ {
			t.setAt(listed+i, m.arg(fixedArgs+i))
		}
		return m.result(t)
	})
}

// roundSize rounds up to four significant bits, as Lua's instruction for a new table does.
func roundSize(n int) int {
	shift := 0
	for ; n >= 16; shift++ {
		n = (n + 1) / 2
	}
	return n << shift
}
