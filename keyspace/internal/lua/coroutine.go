package lua

import (
	"iter"

	glua "github.com/yuin/gopher-lua"

	"github.com/kermes/kermes/internal/resp"
)

// coroutine runs on a goroutine and a state of its own, since gopher-lua's lose their
// stack when a yield meets pcall. It ends with the script that started it.
type coroutine struct {
	body    *function
	status  string
	passed  []value // by resume, yield or return
	thrown  value
	nesting int // the machine's, where the body may yield

	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
	state *glua.LState
}

func (c *coroutine) Type() glua.LValueType { return glua.LTThread }
func (c *coroutine) String() string        { return address(c) }

func coroutineLibrary() *table {
	return newLibrary(
		def("create", func(m *machine) int { return m.result(m.newCoroutine()) }),
		def("resume", resume),
		def("running", func(m *machine) int {
			if m.running == nil {
				return m.result(none)
			}
			return m.result(m.running)
		}),
		def("status", func(m *machine) int { return m.result(text(m.coroutineArg().status)) }),
		def("wrap", wrap),
		def("yield", yield),
	)
}

func (m *machine) newCoroutine() *coroutine {
	body, ok := m.arg(1).(*function)
	m.require(ok && !body.IsG, 1, "Lua function expected")
	return &coroutine{body: body, status: "suspended"}
}

func (m *machine) coroutineArg() *coroutine {
	c, ok := m.arg(1).(*coroutine)
	m.require(ok, 1, "coroutine expected")
	return c
}

// argsFrom copies the arguments from one on.
func (m *machine) argsFrom(first int) (values []value) {
	for i := first; i <= m.args(); i++ {
		values = append(values, m.arg(i))
	}
	return values
}

func resume(m *machine) int {
	c := m.coroutineArg()
	if thrown := c.resume(m, m.argsFrom(2)); thrown != nil {
		return m.results(boolean(false), thrown)
	}
	return m.result(boolean(true)) + m.results(c.passed...)
}

func wrap(m *machine) int {
	c := m.newCoroutine()
	return m.result(newFunction(func(m *machine) int {
		if thrown := c.resume(m, m.argsFrom(1)); thrown != nil {
			if message, ok := toText(thrown); ok {
				m.fail("%s", message)
			}
			m.raise(thrown)
		}
		return m.results(c.passed...)
	}))
}

const errScriptEnded resp.Error = "ERR the script has ended"

func yield(m *machine) int {
	c := m.running
	if c == nil || m.nesting != c.nesting {
		m.raise(text("attempt to yield across metamethod/C-call boundary"))
	}
	if c.passed = m.argsFrom(1); !c.yield(struct{}{}) {
		m.abort(errScriptEnded)
	}
	return m.results(c.passed...)
}

func (c *coroutine) resume(m *machine, args []value) (thrown value) {
	switch {
	case c.status != "suspended":
		return text("cannot resume " + c.status + " coroutine")
	case m.nesting+1 >= maxNesting:
		return text("C stack overflow")
	case c.state == nil:
		c.start(m)
	}
	state, resumer, nesting := m.state, m.running, m.nesting
	if resumer != nil {
		resumer.status = "normal"
		defer func() { resumer.status = "running" }()
	}
	m.nesting++
	m.state, m.running = c.state, c
	c.status, c.passed, c.nesting = "running", args, m.nesting
	_, yielded := c.next()
	m.state, m.running, m.nesting = state, resumer, nesting
	if c.status = "suspended"; !yielded {
		c.end(m)
	}
	if m.fatal != nil {
		m.raise(none)
	}
	return c.thrown
}

// coroutineBytes is about what a state takes.
const coroutineBytes = 64 << 10

func (c *coroutine) start(m *machine) {
	if len(m.coroutines) >= maxCoroutines {
		m.fail("too many coroutines")
	}
	m.spend(coroutineBytes)
	m.state.Options = stateOptions(maxCoroutineCalls, maxCoroutineStack) // for the new one to copy
	state, cancel := m.state.NewThread()
	cancel()
	state.SetContext(m)
	c.state = state
	c.next, c.stop = iter.Pull(func(yield func(struct{}) bool) {
		c.yield = yield
		m.nesting-- // resume has counted this call
		m.result(c.body)
		m.results(c.passed...)
		c.thrown = m.try(1)
		c.passed = m.argsFrom(1)
	})
	if m.coroutines == nil {
		m.coroutines = map[*coroutine]struct{}{}
	}
	m.coroutines[c] = struct{}{}
}

// end unwinds the coroutine if it is suspended, and frees its goroutine.
func (c *coroutine) end(m *machine) {
	state, fatal, nesting := m.state, m.fatal, m.nesting
	m.state = c.state
	c.stop()
	m.state, m.fatal, m.nesting = state, fatal, nesting
	*c = coroutine{status: "dead", passed: c.passed, thrown: c.thrown}
	delete(m.coroutines, c)
}
