package server

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// Dial connects a client in memory, whatever the network and address. It has the
// signature of go-redis's Dialer, needs no port, and works inside [testing/synctest].
func (s *Server) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p := new(pipe)
	p.changed.L = &p.mu
	if !s.admit(p, &p.client) {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Addr: memoryAddr, Err: ErrClosed}
	}
	return pipeEnd{p}, nil
}

// memoryAddr is both ends' address, since clients expect one of TCP's.
var memoryAddr = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}

// pipe is the server's end of a connection in memory. Commands run inside the
// client's Write, so a round trip wakes no goroutine. Only a command that might wait
// gets one, which also serves whatever is written meanwhile.
type pipe struct {
	client

	mu sync.Mutex
	// Waiting on a Cond lets a synctest bubble's clock run.
	changed      sync.Cond
	serving      bool   // a goroutine has the parser and the session
	inbox        []byte // written while one had
	outbox       bytes.Buffer
	ended        bool // the session is closed, and nothing more will be sent
	clientClosed bool
	readBy       time.Time
	writeBy      time.Time
}

func (p *pipe) LocalAddr() net.Addr  { return memoryAddr }
func (p *pipe) RemoteAddr() net.Addr { return memoryAddr }

// Listen need not read: the client's Close interrupts the session itself.
func (p *pipe) Listen() (stop func()) {
	p.server.noteWait()
	return func() {}
}

func (p *pipe) Send(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.ended || p.clientClosed:
	case p.outbox.Len() > p.server.outputLimit:
		p.outbox, p.ended = bytes.Buffer{}, true
		go p.Close() // the sender may hold locks that ending the session needs
	default:
		p.outbox.Write(data)
	}
	p.changed.Broadcast()
}

func (p *pipe) abort() { p.Close() }

func (p *pipe) Close() {
	p.closing.Store(true)
	p.session.Interrupt()
	p.mu.Lock()
	idle := !p.serving
	p.serving = true
	p.mu.Unlock()
	if idle {
		go p.finish() // the caller may be inside a transaction
	}
}

// work serves what has been written, for a goroutine that has set serving.
func (p *pipe) work(mayWait bool) {
	for {
		if waiting := p.serve(mayWait); waiting.words != nil {
			go func(r request) {
				p.execute(&r)
				p.work(true)
			}(waiting)
			return
		}
		p.mu.Lock()
		inbox, closing := p.inbox, p.closing.Load()
		p.inbox, p.serving = nil, closing || len(inbox) > 0
		p.mu.Unlock()
		if closing {
			p.finish()
		}
		if closing || len(inbox) == 0 {
			return
		}
		p.parser.Feed(inbox)
	}
}

// finish runs once, since serving stays set from then on.
func (p *pipe) finish() {
	p.session.Close()
	p.mu.Lock()
	p.ended = true
	p.changed.Broadcast()
	p.mu.Unlock()
	p.server.release(p)
}

// pipeEnd is the client's end.
type pipeEnd struct{ p *pipe }

func (e pipeEnd) LocalAddr() net.Addr  { return memoryAddr }
func (e pipeEnd) RemoteAddr() net.Addr { return memoryAddr }

func opError(op string, err error) error {
	return &net.OpError{Op: op, Net: "tcp", Source: memoryAddr, Addr: memoryAddr, Err: err}
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Until(deadline) <= 0 }

func (e pipeEnd) Write(data []byte) (int, error) {
	p := e.p
	p.mu.Lock()
	var err error
	switch {
	case p.clientClosed:
		err = net.ErrClosed
	case passed(p.writeBy):
		err = os.ErrDeadlineExceeded
	case p.ended:
		// As on TCP, it is the next read that tells.
	case len(p.inbox) > resp.MaxCommandLen:
		err = io.ErrShortWrite
	case p.serving:
		p.inbox = append(p.inbox, data...)
	default:
		p.serving = true
		p.mu.Unlock()
		p.parser.Feed(data)
		p.work(false)
		return len(data), nil
	}
	p.mu.Unlock()
	if err != nil {
		return 0, opError("write", err)
	}
	return len(data), nil
}

func (e pipeEnd) Read(data []byte) (int, error) {
	p := e.p
	p.mu.Lock()
	defer p.mu.Unlock()
	for {
		switch {
		case p.clientClosed:
			return 0, opError("read", net.ErrClosed)
		case p.outbox.Len() > 0 || len(data) == 0:
			n, _ := p.outbox.Read(data)
			if p.outbox.Len() == 0 && p.outbox.Cap() > 2*flushAt {
				p.outbox = bytes.Buffer{}
			}
			return n, nil
		case p.ended:
			return 0, io.EOF
		case passed(p.readBy):
			return 0, opError("read", os.ErrDeadlineExceeded)
		}
		p.wait()
	}
}

// wait returns once something has changed, or the read deadline has come.
func (p *pipe) wait() {
	if !p.readBy.IsZero() {
		defer time.AfterFunc(time.Until(p.readBy), func() { p.change(func() {}) }).Stop()
	}
	p.changed.Wait()
}

func (p *pipe) change(fn func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fn()
	p.changed.Broadcast()
}

func (e pipeEnd) Close() error {
	e.p.change(func() { e.p.clientClosed, e.p.outbox = true, bytes.Buffer{} })
	e.p.Close()
	return nil
}

func (e pipeEnd) SetDeadline(t time.Time) error {
	e.p.change(func() { e.p.readBy, e.p.writeBy = t, t })
	return nil
}

func (e pipeEnd) SetReadDeadline(t time.Time) error {
	e.p.change(func() { e.p.readBy = t })
	return nil
}

func (e pipeEnd) SetWriteDeadline(t time.Time) error {
	e.p.change(func() { e.p.writeBy = t })
	return nil
}
