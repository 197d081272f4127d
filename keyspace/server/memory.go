package server

import (
	"bytes"
	"context"
	"math"
	"net"
	"sync"
	"time"
)

// Dial connects a client in memory, whatever the network and address. It has the
// signature of go-redis's Dialer, needs no port, and works inside [testing/synctest].
func (s *Server) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p := &pipe{port: int(s.dialed.Add(1)%math.MaxUint16) + 1, serving: true}
	p.changed.L = &p.mu
	if !s.admit(p, &p.client) {
		return nil, opError("dial", ErrClosed)
	}
	p.work(false) // it may have been killed already
	return pipeEnd{p}, nil
}

// memoryAddr makes up one of TCP's addresses, since clients expect those.
func memoryAddr(port int) net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port} }

// pipe is the server's end of a connection in memory. Commands run inside the
// client's Write, so a round trip wakes no goroutine. Only a command that might wait
// gets one, which also serves whatever is written meanwhile.
type pipe struct {
	client
	port int // tells it from others, as in CLIENT KILL

	mu sync.Mutex
	// Waiting on a Cond lets a synctest bubble's clock run.
	changed      sync.Cond
	serving      bool   // a goroutine has the parser and the session
	inbox        []byte // written while one had
	outbox       bytes.Buffer
	ended        bool // the session is closed, and nothing more will be sent
	reset        bool // the client has written since
	clientClosed bool
	readBy       time.Time
	writeBy      time.Time
}

func (p *pipe) LocalAddr() net.Addr  { return memoryAddr(0) }
func (p *pipe) RemoteAddr() net.Addr { return memoryAddr(p.port) }

// readAhead has nothing to do: Write fills the inbox, and Close interrupts.
func (p *pipe) readAhead() (stop func()) { return func() {} }

func (p *pipe) Send(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.ended || p.clientClosed:
	case p.outbox.Len() > p.server.outputLimit:
		p.cutOff()
	default:
		p.outbox.Write(data)
		p.noteUnread(p.outbox.Len())
	}
	p.changed.Broadcast()
}

// cutOff needs mu.
func (p *pipe) cutOff() {
	p.inbox, p.outbox, p.ended = nil, bytes.Buffer{}, true
	p.session.Interrupt()
	p.windUp()
}

func (p *pipe) abort() {
	p.session.Interrupt()
	p.Close()
}

func (p *pipe) Close() { p.change(p.windUp) }

// windUp needs mu.
func (p *pipe) windUp() {
	if p.shut(); !p.serving {
		p.serving = true
		go p.finish() // the caller may hold locks that ending the session needs
	}
}

// work serves what has been written, for a goroutine that has set serving.
func (p *pipe) work(mayWait bool) {
	for !p.serve(mayWait) {
		p.mu.Lock()
		inbox := p.inbox
		over := p.closing.Load() || p.clientClosed && len(inbox) == 0
		p.inbox, p.serving = nil, over || len(inbox) > 0
		p.mu.Unlock()
		if over {
			p.finish()
		}
		if over || len(inbox) == 0 {
			return
		}
		p.parser.Feed(inbox)
	}
	go func() {
		growStack(0)
		p.work(true)
	}()
}

// growStack gives a new goroutine the stack that a script needs, while there are no
// frames to move. Growing by steps, deep inside the interpreter, took 40% of a short one.
//
//go:noinline
func growStack(i int) byte {
	var frame [10 << 10]byte
	frame[i] = 1
	return frame[len(frame)-1-i]
}

func (p *pipe) change(fn func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fn()
	p.changed.Broadcast()
}

// finish runs once, since serving stays set from then on.
func (p *pipe) finish() {
	p.session.Close()
	p.change(func() { p.ended = true })
	p.server.release(p)
}
