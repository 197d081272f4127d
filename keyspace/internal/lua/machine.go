package lua

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	glua "github.com/yuin/gopher-lua"

	"github.com/kermes/kermes/internal/resp"
)

// machine runs one script at a time. It is also its states' context, which is how a
// builtin finds it.
type machine struct {
	context.Context
	state         *glua.LState // the running coroutine's, or the main one
	scriptGlobals *table       // for EVAL, with this machine's KEYS and ARGV
	onError       func(*glua.LState)
	words         []string    // reused by each command
	replies       resp.Writer // likewise; it has the protocol that the script chose
	run
}

// run is what one script may change.
type run struct {
	poller  Poller
	host    Host // nil while a library loads, when nothing leads to it
	globals *table
	meter
	nesting int // calls from Go into Lua

	thrown   value // what raise is raising
	failedAt place // where the last error was raised
	fatal    error // once set, no pcall catches anything

	running    *coroutine
	coroutines map[*coroutine]struct{} // those that have a goroutine
	json       jsonSettings
	random     generator
	loading    *Library
	reply      replyWriter
}

// spare is the first idle machine. The pool is for the others, since collections empty it,
// and a new machine costs as much as a hundred short scripts.
var spare atomic.Pointer[machine]

var machines = sync.Pool{New: func() any {
	m := &machine{Context: context.Background(), scriptGlobals: newScriptGlobals()}
	m.onError = m.unwind
	m.state = glua.NewState(stateOptions(maxCalls, maxStack))
	m.state.SetContext(m)
	for _, sample := range []value{none, glua.LTrue, number(0), text(""), null{}, new(function), new(table), new(coroutine)} {
		m.state.SetMetatable(sample, operators())
	}
	return m
}}

func stateOptions(calls, stack int) glua.Options {
	return glua.Options{
		SkipOpenLibs: true, CallStackSize: calls,
		RegistrySize: 128, RegistryGrowStep: stack / 32, RegistryMaxSize: stack,
	}
}

func newMachine(poller Poller) *machine {
	m := spare.Swap(nil)
	if m == nil {
		m = machines.Get().(*machine)
	}
	m.run = run{poller: poller, meter: newMeter(), json: defaultJSON}
	m.replies.RESP3 = false
	return m
}

// keptBuffer is the most bytes of replies that an idle machine has room for.
const keptBuffer = 64 << 10

func (m *machine) release() {
	for c := range m.coroutines {
		c.end(m)
	}
	if cap(m.replies.Buf) > keptBuffer {
		m.replies.Buf = nil
	}
	sound := m.fatal == nil
	if m.run = (run{}); sound && !spare.CompareAndSwap(nil, m) {
		machines.Put(m)
	}
}

// builtin is a function written in Go. It returns how many results it pushed.
type builtin func(*machine) int

func newFunction(fn builtin) *function {
	return &function{IsG: true, GFunction: func(state *glua.LState) int { return fn(state.Context().(*machine)) }}
}

// unseen marks, as their environment, the functions that Lua 5.1 has no frame for.
var unseen = new(glua.LTable)

func newOperator(fn builtin) *function {
	f := newFunction(fn)
	f.Env = unseen
	return f
}

// result pushes a builtin's one result.
func (m *machine) result(v value) int {
	m.state.Push(v)
	return 1
}

func (m *machine) results(values ...value) int {
	for _, v := range values {
		m.state.Push(v)
	}
	return len(values)
}

// callStacked calls the function that is on the stack below its arguments.
func (m *machine) callStacked(args, results int) {
	if m.nesting++; m.nesting >= maxNesting {
		m.failHere("C stack overflow")
	}
	m.state.Call(args, results)
	m.nesting--
}

// call returns the first result of a function.
func (m *machine) call(fn value, args ...value) value {
	m.state.Push(fn)
	m.callStacked(m.results(args...), 1)
	v := m.state.Get(-1)
	m.state.Pop(1)
	return v
}

// guarded calls its first argument with the rest. PCall puts in a handler of its own, so
// ours has to be put in from inside.
var guarded = &function{IsG: true, Env: unseen, GFunction: func(state *glua.LState) int {
	m := state.Context().(*machine)
	state.Panic = m.onError
	m.callStacked(state.GetTop()-1, glua.MultRet)
	return state.GetTop()
}}

// try calls the function at a position of the stack, with all that is above it. It
// leaves the results in their place, or returns what was raised.
func (m *machine) try(position int) (thrown value) {
	state, nesting := m.state, m.nesting
	state.Insert(guarded, position)
	err := state.PCall(state.GetTop()-position, glua.MultRet, nil)
	m.nesting = nesting
	if err == nil {
		return nil
	}
	failure, _ := errors.AsType[*glua.ApiError](err)
	if failure.Type == glua.ApiErrorPanic {
		m.fatal = fmt.Errorf("ERR internal error in Lua: %s", failure.Object)
	}
	return failure.Object
}

// catch is try for pcall and its kind, which do not catch what ends the script.
func (m *machine) catch(position int) (thrown value) {
	if thrown = m.try(position); m.fatal != nil {
		m.raise(none)
	}
	return thrown
}

// raise throws a value as it is.
func (m *machine) raise(v value) {
	m.thrown = v
	m.state.Error(none, 0)
}

// fail throws a message, after the place in the script that called the running builtin.
func (m *machine) fail(format string, args ...any) {
	m.raise(text(m.caller(1).prefix() + fmt.Sprintf(format, args...)))
}

// failHere throws an error of Lua's core, which has a place only if an operator caused it.
func (m *machine) failHere(message string) {
	if fn, _ := m.frame(0); fn.Env == unseen {
		m.fail("%s", message)
	}
	m.raise(text(message))
}

// abort ends the script.
func (m *machine) abort(err error) {
	m.fatal = err
	m.raise(none)
}

// unwind is called for every error, on the stack where it was raised.
func (m *machine) unwind(state *glua.LState) {
	m.failedAt = m.innermost()
	thrown := m.thrown
	if m.thrown = nil; thrown == nil {
		// The virtual machine's own: a comparison of two types, or an overflow.
		_, message, _ := strings.Cut(state.Get(-1).String(), " ")
		thrown = text(m.failedAt.prefix() + strings.Replace(message, "registry", "stack", 1))
	}
	// Without a trace, PCall would make one, in time that grows with the square of the depth.
	panic(&glua.ApiError{Type: glua.ApiErrorRun, Object: thrown, StackTrace: "-"})
}

// place is a site in a chunk. The zero value is in Go.
type place struct {
	chunk *chunk
	site
}

func (p place) prefix() string {
	if p.chunk == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", p.chunk.label, p.line)
}

// frame returns the function that is some levels down the stack, or nil, and its place.
func (m *machine) frame(level int) (*function, place) {
	info, ok := m.state.GetStack(level)
	if !ok {
		return nil, place{}
	}
	v, _ := m.state.GetInfo("fl", info, nil) // these letters are valid
	fn := v.(*function)
	if fn.IsG {
		return fn, place{}
	}
	c := chunkOf(fn.Proto)
	return fn, place{c, c.sites[info.CurrentLine]}
}

// caller returns the place of a caller of the running builtin. The nearest is 1.
func (m *machine) caller(n int) place {
	for level := 1; level <= maxNesting; level++ {
		fn, at := m.frame(level)
		if fn != nil && fn.Env == unseen {
			continue
		}
		if n--; n == 0 || fn == nil {
			return at
		}
	}
	return place{}
}

// innermost returns the place of the latest call of Lua code.
func (m *machine) innermost() place {
	for level := range maxNesting {
		if fn, at := m.frame(level); fn == nil || !fn.IsG {
			return at
		}
	}
	return place{}
}
