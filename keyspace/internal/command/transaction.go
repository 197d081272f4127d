package command

import (
	"cmp"
	"slices"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// multi is the commands that wait for EXEC.
type multi struct {
	queued     []queuedCommand
	bytes      int64
	spoiled    bool // a command was rejected, so EXEC must fail
	runsScript bool
	// What any of them may do.
	mayWrite, needsMemory bool
}

type queuedCommand struct {
	command *Command
	words   []string
}

// queuedOverhead is about what a queued word takes beyond its bytes.
const queuedOverhead = 32

func (s *Session) queue(command *Command, words []string) {
	m := s.multi
	for _, word := range words {
		m.bytes += int64(len(word)) + queuedOverhead
	}
	if m.bytes > resp.MaxCommandLen {
		m.queued = nil
		s.reject(command, "ERR the transaction is larger than 1 GB")
		return
	}
	m.mayWrite, m.needsMemory = m.mayWrite || command.mayWrite(), m.needsMemory || command.has(DenyOOM)
	if !m.spoiled {
		m.queued = append(m.queued, queuedCommand{command, slices.Clone(words)})
		m.runsScript = m.runsScript || command.runsScript()
	}
	s.out.Status("QUEUED")
}

// discard leaves MULTI, and stops watching.
func (s *Session) discard() {
	s.multi = nil
	s.watch.Clear(core(&s.scope))
}

func multiCommand(c *Call) error {
	if c.session.multi != nil {
		return resp.Error("ERR MULTI calls can not be nested")
	}
	c.session.multi = new(multi)
	return c.replyOK(nil)
}

func discard(c *Call) error {
	if c.session.multi == nil {
		return resp.Error("ERR DISCARD without MULTI")
	}
	c.session.discard()
	return c.replyOK(nil)
}

func watch(c *Call) error {
	if c.session.multi != nil {
		return resp.Error("ERR WATCH inside MULTI is not allowed")
	}
	for _, key := range c.rest() {
		if err := c.session.watch.Add(core(c.db), key); err != nil {
			return err
		}
	}
	return c.replyOK(nil)
}

func unwatch(c *Call) error {
	c.session.watch.Clear(core(c.db))
	return c.replyOK(nil)
}

func exec(c *Call) error {
	s, m := c.session, c.session.multi
	if m == nil {
		return resp.Error("ERR EXEC without MULTI")
	}
	defer s.discard()
	if m.spoiled {
		return resp.Error("EXECABORT Transaction discarded because of previous errors.")
	}
	s.multi = nil
	return s.atomically(func() error {
		if changed, err := s.watchedKeyChanged(); changed || err != nil {
			c.out.NullArray()
			return err
		}
		c.out.Array(len(m.queued))
		call := new(Call)
		for _, q := range m.queued {
			_ = s.run(call, q.command, q.words, c.out) // a failure is one of the replies
		}
		return nil
	})
}

func (s *Session) watchedKeyChanged() (changed bool, err error) {
	if s.watch.Len() == 0 {
		return false, nil
	}
	err = core(&s.scope).RunAlone(engine.Reading, func(op *engine.Op) error {
		changed = s.watch.Changed(op)
		return nil
	})
	return changed, err
}

// atomically runs fn with the session inside a transaction, which an error undoes.
// A database that fn selects stays selected.
func (s *Session) atomically(fn func() error) error {
	outer := s.scope
	return outer.Update(func(tx *keyspace.Tx) error {
		s.scope = tx.Scope
		defer func() {
			s.takeBackSubscriptions()
			db := core(&s.scope).DB()
			s.scope = outer
			s.selectDB(db)
		}()
		return cmp.Or(fn(), s.abandoned)
	})
}
