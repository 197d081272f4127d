package engine

import (
	"errors"
	"sync"
)

// ErrBusy refuses a Caller's operation while a Hold is overdue.
var ErrBusy = errors.New("keyspace: a script is running")

// Hold is an exclusive Op that may never end by itself, such as a script's.
//
// Whoever waits for a mutex can't be told to give up, and stops the clock of a synctest
// bubble. So a Hold unlocks the engine's turn, and whoever then gets it finds the Hold,
// lets go, and waits on its channels.
type Hold struct {
	ended, overdue, closing chan struct{}
	markOverdue, askToEnd   func()
	later                   []func(*Op) // guarded by the turn
}

// Hold makes an exclusive Op one, until it ends.
func (op *Op) Hold() *Hold {
	e := op.engine
	if e.hold == nil {
		h := &Hold{ended: make(chan struct{}), overdue: make(chan struct{}), closing: make(chan struct{})}
		h.markOverdue = sync.OnceFunc(func() { close(h.overdue) })
		h.askToEnd = sync.OnceFunc(func() { close(h.closing) })
		e.hold = h
		e.turn.Unlock()
	}
	return e.hold
}

// MarkOverdue fails the operations of Callers with ErrBusy. Others wait on.
func (h *Hold) MarkOverdue() { h.markOverdue() }

// Closing is closed once the engine waits for the Op to end in order to close.
func (h *Hold) Closing() <-chan struct{} { return h.closing }

// Ended is closed once the Op has.
func (h *Hold) Ended() <-chan struct{} { return h.ended }

// endHold takes the turn back.
func (op *Op) endHold() {
	e, h := op.engine, op.engine.hold
	e.turn.Lock()
	for _, fn := range h.later {
		fn(op)
	}
	e.hold = nil
	close(h.ended)
}

// takeTurn locks the turn once there is no Hold, unless it fails. The caller may be nil.
func (e *Engine) takeTurn(caller *Caller) error {
	for e.turn.Lock(); e.hold != nil; e.turn.Lock() {
		h := e.hold
		e.turn.Unlock()
		if e.closing.Load() {
			h.askToEnd()
		}
		var overdue chan struct{}
		if caller != nil && !caller.Primary {
			overdue = h.overdue
		}
		select {
		case <-h.ended:
		case <-overdue:
			return ErrBusy
		}
	}
	if e.gate.Load() == gateClosed {
		e.turn.Unlock()
		return ErrClosed
	}
	return nil
}

// leaveToHold has fn run as the present Hold ends, and reports whether there is one.
func (s *Scope) leaveToHold(fn func(*Op)) bool {
	e := s.engine
	if s.tx != 0 || e.gate.Load() != gateShut {
		return false
	}
	e.turn.Lock()
	defer e.turn.Unlock()
	if e.hold != nil {
		e.hold.later = append(e.hold.later, fn)
	}
	return e.hold != nil
}
