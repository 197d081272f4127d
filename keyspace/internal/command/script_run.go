package command

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/lua"
)

// scriptRun is one run of a script or a function. It is the script's [lua.Host].
type scriptRun struct {
	session  *Session
	script   *lua.Script
	words    []string // of the command that runs it
	readOnly bool
	inner    Call // reused by each command that it calls
	timer    scriptTimer
	state    atomic.Int32

	// Set once it is slow.
	hold    *engine.Hold
	decided chan struct{} // closed once it is busy, or has ended
	wake    chan struct{}
	busy    atomic.Bool
}

// The states of a scriptRun. Only the first leads to another.
const (
	scriptOnlyRead = iota
	scriptWrote
	scriptKilled
)

// runsScript is true of EVAL, FCALL and their kind.
func (c *Command) runsScript() bool { return c.Flags&NoMandatoryKeys != 0 }

// runScript runs what find returns, inside a transaction. The arguments are what c has left.
// As in Redis, a script that fails keeps what it has written.
func (c *Call) runScript(find func() (script *lua.Script, keys []string, err error)) error {
	s := c.session
	var failure *lua.Failure
	err := s.atomically(func() error {
		script, keys, err := find()
		if err != nil {
			return err
		}
		r := &scriptRun{session: s, script: script, words: c.words, timer: scriptTimer{began: time.Now()}}
		if err := r.admit(c.command); err != nil {
			return err
		}
		defer r.end(s.DB())
		// Once a script has started to write, it must be able to finish.
		s.inScript, s.caller.Unlimited = true, true
		failure = script.Run(r, keys, c.rest(), c.out)
		return nil
	})
	if err != nil || failure == nil {
		return err
	}
	c.errorCounted = failure.FromCommand
	return failure.Reply
}

// admit says why the script may not start.
func (r *scriptRun) admit(command *Command) error {
	flags := r.script.Flags
	r.readOnly = command.Flags&ReadOnly != 0 || flags&lua.NoWrites != 0
	switch {
	case flags&(lua.Declared|lua.NoWrites) != lua.Declared:
	case command.Flags&ReadOnly != 0:
		return resp.Error("ERR Can not execute a script with write flag using *_ro command.")
	case flags&lua.AllowOOM == 0 && r.session.host.engine().Full():
		return keyspace.ErrOutOfMemory
	}
	return nil
}

// end puts the session back in its database, and lets other clients go on.
func (r *scriptRun) end(db int) {
	s := r.session
	s.selectDB(db)
	if s.inScript, s.caller.Unlimited = false, false; r.hold != nil {
		s.host.scripting.slow.Store(nil)
		if !r.busy.Load() {
			close(r.decided)
		}
	}
}

// Call runs one of the script's commands.
func (r *scriptRun) Call(words []string, out *resp.Writer) {
	s := r.session
	command, err := Find(words)
	switch {
	case command == nil:
		err = resp.Error("ERR Unknown Redis command called from script")
	case err != nil:
		err = resp.Error("ERR Wrong number of args calling Redis command from script")
	default:
		err = r.permit(command)
	}
	if err != nil {
		s.writeRefusal(command, asReply(err), out)
	} else {
		_ = s.run(&r.inner, command, words, out) // the reply has the error
	}
}

// permit says why the script may not call a command.
func (r *scriptRun) permit(command *Command) error {
	mayFail := r.script.Flags&lua.Declared == 0 && r.state.Load() != scriptWrote
	switch {
	case command.Flags&NoScript != 0:
		return resp.Error("ERR This Redis command is not allowed from script")
	case r.readOnly && command.mayWrite():
		return resp.Error("ERR Write commands are not allowed from read-only scripts.")
	case mayFail && command.Flags&DenyOOM != 0 && r.session.host.engine().Full():
		return keyspace.ErrOutOfMemory
	case command.Flags&Write != 0 && !r.state.CompareAndSwap(scriptOnlyRead, scriptWrote) && r.state.Load() == scriptKilled:
		return errKilled
	}
	return nil
}

// Check allows every command that there is, since there is only the default user.
func (r *scriptRun) Check(words []string) error {
	switch command, err := Find(words); {
	case command == nil:
		return resp.Error("ERR Invalid command passed to redis.acl_check_cmd()")
	case err != nil:
		return resp.Error("ERR Wrong number of args for redis.acl_check_cmd()")
	}
	return nil
}

// Clock is how long the server has run.
func (r *scriptRun) Clock() time.Duration { return r.session.host.elapsed() + r.timer.counted }

// Seed follows from the keyspace's.
func (r *scriptRun) Seed() (seed uint32) {
	_ = alone(&r.session.scope, func(op *engine.Op) { seed = op.Rand().Uint32() }) // it is inside a transaction
	return seed
}

// isFunction tells FCALL's from EVAL's.
func (r *scriptRun) isFunction() bool { return lowerByte(r.words[0][0]) == 'f' }

// publish makes a script known to other clients, who wait for it from then on.
func (r *scriptRun) publish() {
	r.words = slices.Clone(r.words) // others may look at them after the command has ended
	r.decided, r.wake = make(chan struct{}), make(chan struct{}, 1)
	_ = alone(&r.session.scope, func(op *engine.Op) { r.hold = op.Hold() }) // it is inside a transaction
	r.session.host.scripting.slow.Store(r)
}
