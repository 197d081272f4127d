package command

import (
	"time"

	"github.com/kermes/kermes/internal/number"
)

// pause holds back clients' commands, by CLIENT PAUSE. It is replaced, not changed.
type pause struct {
	all       bool  // or only what may write
	until     int64 // in Unix milliseconds
	stopTimer func() bool
	replaced  chan struct{}
}

// timeoutMilli reads a timeout in whole milliseconds.
func (c *Call) timeoutMilli() time.Duration {
	milli, ok := number.ParseInt(c.next())
	c.failIf(!ok, "ERR timeout is not an integer or out of range")
	return c.timeout(milli)
}

func clientPause(c *Call) error {
	if len(c.args) > 2 {
		return c.wrongSubcommand()
	}
	mode := "all"
	if len(c.args) == 2 {
		mode = lower(c.args[1])
	}
	c.failIf(mode != "all" && mode != "write", "ERR CLIENT PAUSE mode must be WRITE or ALL")
	if timeout := c.timeoutMilli(); c.err == nil {
		c.session.host.pauseFor(timeout, mode == "all")
	}
	return c.replyOK(c.err)
}

func clientUnpause(c *Call) error {
	c.session.host.unpause()
	return c.replyOK(nil)
}

// pauseFor keeps the later end and the stricter mode of any pause in force.
func (h *Host) pauseFor(timeout time.Duration, all bool) {
	now := h.now()
	p := &pause{all: all, until: now + timeout.Milliseconds(), replaced: make(chan struct{})}
	h.mu.Lock()
	defer h.mu.Unlock()
	if old := h.pause.Load(); old != nil {
		p.all, p.until = p.all || old.all, max(p.until, old.until)
	}
	if p.until <= now {
		return
	}
	p.stopTimer = h.engine().Clock().AfterFunc(milliseconds(p.until-now), func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.pause.Load() == p {
			h.replacePause(nil)
		}
	})
	h.replacePause(p)
}

func (h *Host) unpause() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.replacePause(nil)
}

// replacePause needs h.mu.
func (h *Host) replacePause(p *pause) {
	if old := h.pause.Swap(p); old != nil {
		old.stopTimer()
		close(old.replaced)
	}
}

// mayWrite is true of what Redis would send to a replica, messages and scripts too.
func (c *Command) mayWrite() bool {
	return c.Flags&(Write|MayReplicate) != 0 || c.Flags&(NoMandatoryKeys|ReadOnly) == NoMandatoryKeys
}

// heldBy reports whether p, which may be nil, holds a command back.
func (s *Session) heldBy(p *pause, command *Command) bool {
	return p != nil && (p.all || command.mayWrite() || command.Name == "exec" && s.multi != nil && s.multi.mayWrite)
}

// sitOutPause waits while the command is held back, and fails if the client goes.
func (s *Session) sitOutPause(command *Command) (ok bool) {
	p := s.host.pause.Load()
	if !s.heldBy(p, command) {
		return true
	}
	defer s.beginWait(0, nil)()
	for ; s.heldBy(p, command); p = s.host.pause.Load() {
		select {
		case <-p.replaced:
		case <-s.ctx.Done():
			return false
		}
	}
	return true
}
