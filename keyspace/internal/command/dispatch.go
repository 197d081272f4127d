package command

import (
	"cmp"
	"errors"
	"strings"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
)

// MayWait reports whether executing words might wait for long, so that they must not
// run on a goroutine that the client is waiting for.
func (s *Session) MayWait(words []string) bool {
	command := lookUp(words[0])
	switch {
	case s.host.pause.Load() != nil || s.host.scripting.slow.Load() != nil:
		return true
	case command == nil:
		return false
	case s.multi != nil:
		return s.multi.runsScript && command.Name == "exec"
	}
	return command.Flags&Blocking != 0 || command.runsScript()
}

// Execute runs or queues a client's command, and buffers its reply. It keeps none of
// the slice.
func (s *Session) Execute(words []string) {
	s.holdPushes()
	command, err := Find(words)
	if s.last = command; err == nil {
		err = s.admit(command)
	}
	if err == nil && s.host.scripting.slow.Load() != nil {
		err = s.sitOutScript(command)
	}
	if err == nil && s.host.pause.Load() != nil && !s.sitOutPause(command) {
		s.quitting = true
		return
	}
	s.call.replyAt = len(s.out.Buf)
	failed := err != nil
	switch {
	case failed:
		s.reject(command, asReply(err))
	case s.multi != nil && command.Flags&Immediate == 0:
		s.queue(command, words)
	default:
		failed = s.run(&s.call, command, words, &s.out)
	}
	if s.replies != repliesOn {
		s.dropReply(command, failed)
	}
	if s.caching && s.multi == nil {
		s.caching = command != nil && strings.HasPrefix(command.Name, "client|")
	}
	s.releasePushes()
}

// admit says why the session may not run a command now.
func (s *Session) admit(command *Command) error {
	switch {
	case command.Flags&NoAuth == 0 && !s.Authenticated():
		return resp.Error("NOAUTH Authentication required.")
	case s.multi != nil && command.Flags&NoMulti != 0:
		return resp.Error("ERR Command not allowed inside a transaction")
	case command.Flags&Write != 0 && s.host.engine().Following():
		return keyspace.ErrReadOnly
	case s.needsMemory(command) && s.host.engine().Full():
		return keyspace.ErrOutOfMemory
	case s.onlyListens() && command.Flags&WhileSubscribed == 0:
		return errorf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context", command.Name)
	}
	return nil
}

func (s *Session) needsMemory(command *Command) bool {
	return command.Flags&DenyOOM != 0 || s.multi != nil && s.multi.needsMemory && command.Name == "exec"
}

// reject refuses a command, which may be nil, before it runs or is queued.
func (s *Session) reject(command *Command, reply resp.Error) {
	if command != nil && command.Name == "exec" {
		s.discard()
		reply = "EXECABORT Transaction discarded because of: " + withoutERR(reply)
	}
	if s.multi != nil {
		s.multi.spoiled = true
	}
	s.writeRefusal(command, reply, &s.out)
}

// writeRefusal counts and writes the error for a command that does not run.
func (s *Session) writeRefusal(command *Command, reply resp.Error, out *resp.Writer) {
	if command != nil {
		s.host.stats.of(command).rejected.Add(1)
	}
	s.host.stats.countError(reply)
	out.Error(reply)
}

func withoutERR(reply resp.Error) resp.Error {
	if len(reply) > 4 && reply[:4] == "ERR " {
		return reply[4:]
	}
	return reply
}

// run calls a command's handler, which writes its reply to out. It reports whether that
// is an error. Commands of clients, of EXEC and of scripts all come here.
func (s *Session) run(c *Call, command *Command, words []string, out *resp.Writer) (failed bool) {
	*c = Call{session: s, db: &s.scope, out: out, command: command, words: words, args: words[command.depth:]}
	c.replyAt, out.Limit = len(out.Buf), s.out.Limit
	// One reading of the clock ends a client's command and starts its next.
	began := s.lap
	if s.waited = 0; c != &s.call {
		began = s.host.elapsed()
	}
	var err error
	defer func() {
		// The keyspace has undone whatever was in progress.
		if cause := recover(); cause != nil {
			err = errorf("ERR internal error in '%s': %v", command.Name, cause)
		}
		if out.Overflowed {
			out.Overflowed, err = false, cmp.Or[error](err, errReplyTooLong)
		}
		if failed = err != nil; failed {
			failure := asReply(err)
			out.Buf = out.Buf[:c.replyAt]
			out.Error(failure)
			s.host.stats.of(command).failed.Add(1)
			if !c.errorCounted {
				s.host.stats.countError(failure)
			}
		}
		s.count(command, began)
		c.words, c.args = nil, nil
	}()
	if s.profile.tracker != nil {
		c.track()
	}
	if err = command.run(c); err != nil && errors.Is(err, errHungUp) {
		out.Buf, s.quitting, err = out.Buf[:c.replyAt], true, nil
	}
	return err != nil
}
