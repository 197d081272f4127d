package lua

import (
	"fmt"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// Poller decides how long Lua code may run.
type Poller interface {
	// Poll is called every few microseconds, with about how many instructions have run.
	// An error ends the script, and no pcall catches it.
	Poll(steps int64) error
}

// Host is what a running script reaches. Its methods are called one at a time, though not
// always from one goroutine.
type Host interface {
	Poller
	// Call runs a command, and writes its one reply. It must not keep the slice.
	Call(words []string, out *resp.Writer)
	// Check returns the error of redis.acl_check_cmd for a command, if it has one.
	Check(words []string) error
	// Clock is for os.clock.
	Clock() time.Duration
	// Seed is for math.random, unless the script has its own.
	Seed() uint32
}

// Failure is the error reply of a script.
type Failure struct {
	Reply resp.Error
	// FromCommand is set if the script only passed on the error of a command.
	FromCommand bool
}

// Script is a compiled script for EVAL, or a function of a [Library].
type Script struct {
	// Name is a function's name, or a script's digest.
	Name string
	// Flags are those that it declares.
	Flags Flags
	// Description is nil unless it is a function that has one.
	Description *string

	body      *function
	inLibrary bool
}

// Compile compiles a script for EVAL. Any number of goroutines may run it at once.
func Compile(source string) (*Script, error) {
	flags, body, err := cutScriptHeader(source)
	if err != nil {
		return nil, err
	}
	fn, err := compile(body, "@user_script", shared().scripts)
	if err != nil {
		return nil, errorf("ERR Error compiling script (new function): %v", err)
	}
	return &Script{Name: Digest(source), Flags: flags, body: fn}, nil
}

func errorf(format string, args ...any) resp.Error { return resp.Error(fmt.Sprintf(format, args...)) }

// Run runs the script and writes its reply, unless that is an error.
func (s *Script) Run(host Host, keys, args []string, out *resp.Writer) *Failure {
	m := newMachine(host)
	defer m.release()
	m.host = host
	m.results(replier, s.body)
	if s.inLibrary {
		m.globals = shared().functions
		m.results(m.listOf(keys), m.listOf(args))
	} else {
		m.globals = m.scriptGlobals
		m.setArguments(m.listOf(keys), m.listOf(args))
		defer m.setArguments(none, none)
	}
	m.reply = replyWriter{m, out, len(out.Buf)}
	thrown := m.try(1)
	if thrown == nil {
		defer m.state.SetTop(0)
		return failureOf(m.arg(1))
	}
	out.Buf = out.Buf[:m.reply.start]
	failure := m.failure(thrown)
	if at := m.failedAt; at.chunk != nil {
		failure.Reply += errorf(" script: %s, on %s:%d.", s.Name, at.chunk.name, at.line)
	}
	return failure
}

func (m *machine) listOf(words []string) *table {
	t := &table{array: make([]value, len(words))}
	for i, word := range words {
		m.expectText(int64(len(word)))
		t.array[i] = text(word)
	}
	return t
}

func (m *machine) setArguments(keys, args value) {
	m.scriptGlobals.set(text("KEYS"), keys)
	m.scriptGlobals.set(text("ARGV"), args)
}

// replier calls a script and writes its reply, which can be stopped too. It returns what
// the script did.
var replier = newOperator(func(m *machine) int {
	m.state.Call(m.args()-1, 1)
	if v := m.arg(1); failureOf(v) == nil {
		m.reply.value(v, 0)
	}
	return 1
})

// failureOf returns the error that a value stands for, or nil.
func failureOf(v value) *Failure {
	t, _ := v.(*table)
	if message, ok := t.field("err").(text); ok {
		return &Failure{errorReply(string(message)), isTrue(t.field(countedMark))}
	}
	return nil
}

// failure returns the error for what was raised and not caught.
func (m *machine) failure(thrown value) *Failure {
	if m.fatal != nil {
		return &Failure{Reply: resp.Error(m.fatal.Error())}
	}
	if failure := failureOf(thrown); failure != nil {
		return failure
	}
	if _, ok := thrown.(*table); ok {
		return &Failure{Reply: "ERR unknown error"}
	}
	return &Failure{Reply: resp.Error("ERR " + beforeZero(describe(thrown)))}
}
