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

// socket is a connection from a listener. One goroutine reads and runs its commands.
// Replies go straight to the OS; only what that has no room for starts a second
// goroutine. So a client may write a pipeline of any length before it reads.
type socket struct {
	client
	net.Conn
	direct direct

	mu       sync.Mutex
	backlog  []byte
	inFlight []byte // what the writing goroutine has taken, and has yet to write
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
	// Some listeners' connections have to read before they know the address.
	c.remote = !isLocal(c.RemoteAddr())
	c.serve(true)
	for err := error(nil); err == nil && !c.closing.Load(); c.serve(true) {
		err = c.fill()
	}
}

func (c *socket) fill() error {
	n, err := c.direct.read(c.parser.Space())
	c.parser.Filled(n)
	return err
}

func (c *socket) finish() {
	c.session.Close()
	c.mu.Lock()
	c.sealed = true
	c.mu.Unlock()
	_ = c.SetDeadline(time.Now().Add(lingerLimit)) // a write may start a TLS handshake, which reads
	c.writer.Wait()
	_ = c.Conn.Close()
	c.server.release(c)
}

// longAgo is a deadline that ends a read at once.
var longAgo = time.Unix(1, 0)

// readAhead needs a goroutine, since only a read shows a hang-up.
func (c *socket) readAhead() (stop func()) {
	var reader sync.WaitGroup
	reader.Go(func() {
		var err error
		for err == nil && !c.parser.Overfull() {
			err = c.fill()
		}
		switch {
		case err == nil:
			c.abort()
		case !errors.Is(err, os.ErrDeadlineExceeded):
			c.session.Interrupt() // it may have closed only its own half, and still read
		}
	})
	return func() {
		_ = c.SetReadDeadline(longAgo)
		reader.Wait()
		_ = c.SetReadDeadline(time.Time{})
	}
}

func (c *socket) Close() {
	c.shut()
	_ = c.SetReadDeadline(longAgo)
}

func (c *socket) abort() {
	c.shut()
	c.session.Interrupt()
	conn := c.Conn
	// TLS would wait to write a farewell, and the caller may hold the keyspace's locks.
	if secured, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = secured.NetConn()
	}
	_ = conn.Close()
}

func (c *socket) Send(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.writing && !c.sealed {
		data = data[c.direct.write(data):]
	}
	switch {
	case len(data) == 0 || c.sealed:
	case len(c.backlog)+len(c.inFlight) > c.server.outputLimit:
		c.cutOff()
	default:
		if c.backlog = append(resp.Grow(c.backlog, len(data)), data...); !c.writing {
			c.writing = true
			c.writer.Go(c.drain)
		}
		c.noteUnread(len(c.backlog) + len(c.inFlight))
	}
}

// cutOff needs mu.
func (c *socket) cutOff() {
	c.sealed, c.backlog, c.inFlight = true, nil, nil
	c.abort()
}

// drain writes in pieces, so that it shows whether the client reads.
func (c *socket) drain() {
	c.mu.Lock()
	defer c.mu.Unlock()
	var taken []byte // all of the buffer that inFlight is the rest of
	for len(c.inFlight)+len(c.backlog) > 0 {
		if len(c.inFlight) == 0 {
			taken, c.backlog = c.backlog, resp.Recycle(taken)
			c.inFlight = taken
		}
		piece := c.inFlight[:min(len(c.inFlight), flushAt)]
		c.inFlight = c.inFlight[len(piece):]
		c.noteUnread(len(c.backlog) + len(c.inFlight))
		c.mu.Unlock()
		_, err := c.Write(piece)
		if c.mu.Lock(); err != nil {
			c.cutOff()
		}
	}
	resp.Recycle(taken)
	c.backlog, c.inFlight, c.writing = nil, nil, false
}
