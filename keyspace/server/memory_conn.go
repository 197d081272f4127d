package server

import (
	"bytes"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// pipeEnd is the client's end of a pipe.
type pipeEnd struct{ p *pipe }

func (e pipeEnd) LocalAddr() net.Addr  { return e.p.RemoteAddr() }
func (e pipeEnd) RemoteAddr() net.Addr { return e.p.LocalAddr() }

func opError(op string, err error) error {
	return &net.OpError{Op: op, Net: "tcp", Addr: memoryAddr(0), Err: err}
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
	case p.reset:
		err = syscall.EPIPE
	case p.ended:
		p.reset = true // as on TCP, the first write finds out only for the next
	case len(p.inbox) > resp.MaxCommandLen:
		p.cutOff()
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
			if p.noteUnread(p.outbox.Len()); p.outbox.Len() == 0 && p.outbox.Cap() > 2*flushAt {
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

// Close ends any wait, but as on TCP, what has been written before one still runs.
func (e pipeEnd) Close() error {
	p, idle := e.p, false
	p.session.Interrupt()
	p.change(func() {
		idle, p.serving = !p.serving, true
		p.clientClosed, p.outbox = true, bytes.Buffer{}
		p.noteUnread(0)
	})
	if idle {
		p.finish()
	}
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
