package server

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// lingerLimit is how long a connection that is closing waits for its client to read.
const lingerLimit = 10 * time.Second

const errProtected resp.Error = "DENIED This server has no password, so it serves only clients on loopback. Set a password to serve others."

// socket is a connection from a listener. One goroutine reads and runs its commands.
// Replies go straight to the OS; only what that has no room for starts a second
// goroutine. So a client may write a pipeline of any length before it reads.
type socket struct {
	client
	net.Conn

	mu       sync.Mutex
	direct   directWriter
	backlog  []byte
	inFlight int // the bytes that the writing goroutine has taken
	writing  bool
	sealed   bool // nothing more may be sent
	writer   sync.WaitGroup
}

func (s *Server) accept(conn net.Conn) {
	c := &socket{Conn: conn}
	c.direct.init(conn)
	if !s.admit(c, &c.client) {
		_ = conn.Close()
		return
	}
	go c.run()
}

func isLocal(addr net.Addr) bool {
	switch addr := addr.(type) {
	case *net.TCPAddr:
		return addr.IP.IsLoopback()
	case *net.UnixAddr:
		return true
	}
	return addr != nil && addr.Network() == "pipe"
}

func (c *socket) run() {
	defer c.finish()
	if !c.server.host.HasPassword() && !isLocal(c.RemoteAddr()) {
		c.session.Refuse(errProtected)
		c.session.Flush()
		return
	}
	for !c.closing.Load() {
		err := c.fill()
		if c.serve(true); err != nil {
			return
		}
	}
}

func (c *socket) fill() error {
	n, err := c.Read(c.parser.Space())
	c.parser.Filled(n)
	return err
}

func (c *socket) finish() {
	c.session.Close()
	c.mu.Lock()
	c.sealed = true
	c.mu.Unlock()
	_ = c.SetWriteDeadline(time.Now().Add(lingerLimit))
	c.writer.Wait()
	_ = c.Conn.Close()
	c.server.release(c)
}

// longAgo is a deadline that ends a read at once.
var longAgo = time.Unix(1, 0)

// Listen reads on while a command waits, since only a read shows a hang-up.
func (c *socket) Listen() (stop func()) {
	c.server.noteWait()
	var reader sync.WaitGroup
	reader.Go(func() {
		var err error
		for err == nil && c.parser.Buffered() <= resp.MaxCommandLen {
			err = c.fill()
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			c.abort()
		}
	})
	return func() {
		_ = c.SetReadDeadline(longAgo)
		reader.Wait()
		_ = c.SetReadDeadline(time.Time{})
	}
}

func (c *socket) Close() {
	c.closing.Store(true)
	c.session.Interrupt()
	_ = c.SetReadDeadline(longAgo)
}

func (c *socket) abort() {
	c.closing.Store(true)
	c.session.Interrupt()
	// Closing a TLS connection writes, which must not wait.
	_ = c.SetDeadline(longAgo)
	_ = c.Conn.Close()
}

func (c *socket) Send(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.writing && !c.sealed {
		data = data[c.direct.write(data):]
	}
	switch {
	case len(data) == 0 || c.sealed:
	case len(c.backlog)+c.inFlight > c.server.outputLimit:
		c.sealed, c.backlog = true, nil
		c.abort()
	default:
		if c.backlog = append(c.backlog, data...); !c.writing {
			c.writing = true
			c.writer.Go(c.drain)
		}
	}
}

func (c *socket) drain() {
	for failed := false; ; {
		c.mu.Lock()
		data := c.backlog
		c.backlog, c.inFlight = nil, len(data)
		c.sealed = c.sealed || failed
		more := len(data) > 0 && !failed
		c.writing = more
		c.mu.Unlock()
		if !more {
			return
		}
		if _, err := c.Write(data); err != nil {
			failed = true
			c.abort()
		}
	}
}
