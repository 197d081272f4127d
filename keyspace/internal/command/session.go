package command

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Peer is a session's connection. Any goroutine may call Send and Close.
type Peer interface {
	// Send queues bytes for the client. It neither waits nor keeps data.
	Send(data []byte)
	// Close ends the connection, after what has been sent. The session has been
	// interrupted.
	Close()
	// Listen is called as a command starts to wait. Until stop, a client that
	// hangs up must lead to Session.Interrupt.
	Listen() (stop func())
	LocalAddr() net.Addr
	RemoteAddr() net.Addr
}

// Session is one client's state. One goroutine at a time calls Execute, Flush and
// Close; any may call Interrupt.
type Session struct {
	host      *Host
	peer      Peer
	id        int64
	startedAt int64 // in Unix milliseconds
	// ctx ends when the client is gone.
	ctx       context.Context
	interrupt context.CancelFunc

	scope         keyspace.Scope // the selected database, inside EXEC's transaction if one runs
	out           resp.Writer    // replies that have yet to be flushed
	call          Call           // reused by each command
	authenticated bool
	quitting      bool
	inScript      bool
	multi         *multi // nil outside MULTI
	abandoned     error  // undoes every transaction, once closing has stopped a script
	watch         engine.Watch
	subscriptions subscriptions
	caller        engine.Caller
	last          *Command // what the client last sent, if it is known
	replies       replyMode
	caching       bool // CLIENT CACHING applies to this command or the next

	tally    tally
	commands int64         // how many have been settled
	lap      time.Duration // when the last command ended, or this run of them began
	nowAt    time.Duration // the lap at which caller.Now was read
	waited   time.Duration // how long the present command has been blocked

	// Between Execute and Flush, pushes are held, so that each follows the replies
	// that were made before it. An invalidation must not overtake the value it is about.
	executing bool // read without mu by the session's own goroutine
	holding   atomic.Bool

	mu      sync.Mutex
	held    resp.Writer
	profile profile                 // the session's own goroutine may read it without mu
	unblock context.CancelCauseFunc // ends the present wait, if there is one
	served  bool                    // the wait is over, though its reply is yet to be written
}

// maxReplyLen bounds one reply, since a short command can ask for a long value any
// number of times.
const maxReplyLen = 1 << 30

const errReplyTooLong resp.Error = "ERR the reply is larger than 1 GB"

// NewSession starts a session for a client. Close it when the client is gone.
func (h *Host) NewSession(peer Peer) *Session {
	s := &Session{host: h, peer: peer, startedAt: h.now(), authenticated: !h.HasPassword()}
	s.scope, s.caller.Now = keyspace.Scope(core(&h.db.Scope).For(&s.caller)), s.startedAt
	s.ctx, s.interrupt = context.WithCancel(context.Background())
	s.out.Limit = maxReplyLen
	s.selectDB(0)
	s.show()
	h.stats.connections.Add(1)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastID++
	s.id, h.sessions[h.lastID] = h.lastID, s
	return s
}

// Interrupt ends any wait, now and later, because the client is gone.
func (s *Session) Interrupt() { s.interrupt() }

// Close releases all that the session holds.
func (s *Session) Close() {
	s.retire()
	s.release()
}

// retire makes the session gone as far as others can tell. Any goroutine may call it.
func (s *Session) retire() {
	s.interrupt()
	s.host.forget(s)
}

// gone reports whether the client has hung up or been killed.
func (s *Session) gone() bool { return s.ctx.Err() != nil }

// release gives up all that the session has asked of the keyspace.
func (s *Session) release() {
	s.discard()
	s.unsubscribeAll()
	_ = s.setTracker(nil) // a closed keyspace tells nobody anything
}

// Authenticated reports whether the client may run commands.
func (s *Session) Authenticated() bool { return s.authenticated || !s.host.HasPassword() }

// Quitting reports whether the connection must end once the replies are flushed.
func (s *Session) Quitting() bool { return s.quitting }

// Unflushed returns how many bytes of replies wait for Flush.
func (s *Session) Unflushed() int { return len(s.out.Buf) }

// Refuse replies with an error that ends the connection.
func (s *Session) Refuse(reply resp.Error) {
	s.out.Error(reply)
	s.host.stats.countError(reply)
	s.quitting = true
}

func (s *Session) selectDB(db int) { s.scope = keyspace.Scope(core(&s.scope).Select(db)) }

// setProtocol switches between RESP2 and RESP3.
func (c *Call) setProtocol(resp3 bool) {
	s := c.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if c == &s.call { // what is held is in the old protocol
		s.moveHeld()
		c.replyAt = len(s.out.Buf)
	}
	s.out.RESP3, s.held.RESP3 = resp3, resp3
}

// push sends what write does, between two replies. Any goroutine may call it.
func (s *Session) push(write func(*resp.Writer)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.held.Buf) > s.host.heldLimit {
		s.interrupt()
		s.peer.Close()
		return
	}
	if write(&s.held); s.executing || s.served {
		s.holding.Store(true)
	} else {
		s.send(&s.held)
	}
}

// holdPushes starts a run of replies, which Flush ends.
func (s *Session) holdPushes() {
	if !s.executing {
		s.mu.Lock()
		s.executing = true
		s.mu.Unlock()
		s.readClocks()
	}
}

// readClocks starts a lap. The system's clock can have moved no more than the lap's,
// which mostly saves reading it.
func (s *Session) readClocks() {
	s.lap = s.host.elapsed()
	if (s.lap-s.nowAt).Abs() >= time.Millisecond || !s.host.engine().OnSystemClock() {
		s.nowAt, s.caller.Now = s.lap, s.host.now()
	}
}

// releasePushes puts the pushes that were held after the replies so far.
func (s *Session) releasePushes() {
	if s.holding.Load() {
		s.mu.Lock()
		s.moveHeld()
		s.mu.Unlock()
	}
}

// pushesFirst puts the pushes that are held before what the handler writes next,
// unless that is a part of EXEC's reply or a script's.
func (c *Call) pushesFirst() {
	if s := c.session; c == &s.call {
		s.releasePushes()
		c.replyAt = len(s.out.Buf)
	}
}

func (s *Session) moveHeld() {
	s.out.Buf = append(s.out.Buf, s.held.Buf...)
	recycle(&s.held)
	s.holding.Store(false)
}

// Flush sends the replies so far. Call it before waiting for the client.
func (s *Session) Flush() {
	s.settle()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.held.Buf) > 0 && !s.served {
		s.moveHeld()
	}
	s.show()
	s.send(&s.out)
	s.executing = false
}

func (s *Session) send(w *resp.Writer) {
	if len(w.Buf) > 0 {
		s.profile.sent += int64(len(w.Buf))
		s.peer.Send(w.Buf)
		recycle(w)
	}
}

func recycle(w *resp.Writer) { w.Buf = resp.Recycle(w.Buf) }
