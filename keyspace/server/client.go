package server

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/command"
)

// flushAt is how many bytes of a long pipeline's replies gather before they are sent.
const flushAt = 64 << 10

const errProtected resp.Error = "DENIED This server has no password, so it serves only clients on loopback. Set a password to serve others."

// client turns one connection's bytes into commands, whatever carries them.
//
// One goroutine at a time serves it. Other clients can find its session, and so call
// the transport's Close, before admit has returned: Close must not use session.
type client struct {
	server  *Server
	link    transport
	session *command.Session
	remote  bool // served only while there is a password
	parser  resp.Parser
	next    request // parsed, but left for a goroutine that may wait

	// closing is set, and closed is closed, once it is to run no more commands.
	closing atomic.Bool
	closed  chan struct{}

	lag     atomic.Int64 // the bytes that it has yet to read, if they are many
	stalled bool         // it has stopped reading, so waiting for it is of no use
}

// shut lets no further command start. Any goroutine may call it.
func (c *client) shut() {
	if !c.closing.Swap(true) {
		close(c.closed)
	}
}

// serve runs the commands that have come whole, and sends their replies. Unless
// mayWait, it stops at one that might wait, and reports so.
func (c *client) serve(mayWait bool) (mustWait bool) {
	defer func() {
		if cause := recover(); cause != nil {
			c.refuse(resp.Error(fmt.Sprint("ERR internal error: ", cause)))
		}
		c.session.Flush()
	}()
	for r := &c.next; c.parse(r); {
		if !mayWait && (r.fault.Delay > 0 || c.lag.Load() > 0 || c.session.MayWait(r.words)) {
			return true
		}
		c.execute(r)
		*r = request{}
	}
	return false
}

// parse reports whether there is a command to run, which it leaves in r.
func (c *client) parse(r *request) bool {
	switch {
	case c.closing.Load():
		return false
	case c.remote && !c.server.host.HasPassword():
		c.refuse(errProtected)
		return false
	case r.words != nil:
		return true
	}
	var err error
	c.parser.Guest = !c.session.Authenticated()
	if r.words, err = c.parser.Next(); err != nil {
		if reply, ok := errors.AsType[resp.Error](err); ok {
			c.refuse(reply)
		}
		c.shut()
	}
	if r.words != nil && c.server.intercept != nil {
		c.intercept(r)
	}
	return r.words != nil
}

func (c *client) refuse(reply resp.Error) {
	c.session.Refuse(reply)
	c.shut()
}

func (c *client) execute(r *request) {
	if c.lag.Load() == 0 {
		c.stalled = false
	} else if !c.stalled && !c.keepPace() {
		return
	}
	if r.faulty {
		c.executeFaulty(r)
	} else {
		c.session.Execute(r.words)
	}
	if c.session.Quitting() {
		c.shut()
	}
	if c.session.Unflushed() >= flushAt {
		c.session.Flush()
	}
}

// noteUnread is how a transport says how many bytes wait for the client.
func (c *client) noteUnread(n int) {
	if n <= c.server.outputLimit/2 {
		n = 0
	}
	if c.lag.Load() != int64(n) {
		c.lag.Store(int64(n))
	}
}

const (
	pacePoll = time.Millisecond
	// stallLimit is how long a client that is far behind may read nothing.
	stallLimit = time.Second
)

// keepPace waits for a client that is far behind with its replies, as long as it goes
// on reading. So only one that does not read meets the output limit.
func (c *client) keepPace() (open bool) {
	c.session.Flush()
	defer c.link.readAhead()()
	for lag, readAt := c.lag.Load(), time.Now(); lag > 0 && !c.stalled; {
		if !c.sleep(pacePoll) {
			return false
		}
		before := lag
		if lag = c.lag.Load(); lag < before {
			readAt = time.Now()
		}
		c.stalled = time.Since(readAt) >= stallLimit
	}
	return true
}

// sleep ends early if the server ends the connection.
func (c *client) sleep(d time.Duration) (open bool) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-c.closed:
		return false
	}
}

// Listen is the session's word that a command has begun to wait.
func (c *client) Listen() (stop func()) {
	c.server.noteWait()
	return c.link.readAhead()
}
