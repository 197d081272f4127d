package command

import "github.com/kermes/kermes/internal/resp"

// What a server needs in order to inject faults, and to run commands of its own.

// ID returns the session's number, as CLIENT ID does.
func (s *Session) ID() int64 { return s.id }

// DB returns the number of the selected database.
func (s *Session) DB() int { return core(&s.scope).DB() }

// Trust lets the session run commands without a password, in database db.
func (s *Session) Trust(db int) {
	s.authenticated = true
	s.selectDB(db)
}

// Fail is Execute for a command that is refused with the given error.
func (s *Session) Fail(words []string, reply resp.Error) {
	s.holdPushes()
	command, _ := Find(words)
	s.reject(command, reply)
}

// DropReplies forgets the replies that wait for Flush.
func (s *Session) DropReplies() { recycle(&s.out) }
