package server

import (
	"errors"
	"sync/atomic"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/command"
)

// flushAt is how many bytes of a long pipeline's replies gather before they are sent.
const flushAt = 64 << 10

// client turns one connection's bytes into commands, whatever carries them.
type client struct {
	server  *Server
	session *command.Session
	parser  resp.Parser
	// closing is set once the connection is to run no more commands.
	closing atomic.Bool
}

// serve runs the commands that have come whole, and sends their replies. Unless
// mayWait, it stops at one that might wait, and returns it.
func (c *client) serve(mayWait bool) (waiting request) {
	defer c.session.Flush()
	for !c.closing.Load() {
		c.parser.Guest = !c.session.Authenticated()
		words, err := c.parser.Next()
		if err != nil {
			if reply, ok := errors.AsType[resp.Error](err); ok {
				c.session.Refuse(reply)
			}
			c.closing.Store(true)
		}
		if words == nil {
			break
		}
		r := c.intercepted(words)
		if !mayWait && (r.fault.Delay > 0 || c.session.MayWait(words)) {
			return r
		}
		c.execute(&r)
	}
	return request{}
}

func (c *client) execute(r *request) {
	if r.fault == (Fault{}) {
		c.session.Execute(r.words)
	} else {
		c.executeFaulty(r)
	}
	if c.session.Quitting() {
		c.closing.Store(true)
	}
	if c.session.Unflushed() >= flushAt {
		c.session.Flush()
	}
}
