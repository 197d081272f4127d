// Package server serves a keyspace by Redis's protocol, RESP2 and RESP3, to
// unchanged Redis clients: over any listener, and in memory.
//
//	srv := server.New(db, nil)
//	defer srv.Close()
//	err := srv.Serve(listener)
//
// It presents itself as a standalone Redis 8.8. With no password, it serves only
// clients on loopback, on a Unix socket and in memory.
package server

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/command"
)

// ErrClosed is what Serve, Dial, Do and WaitBlocked return after Close.
var ErrClosed = errors.New("server: closed")

// Options configure a Server. The zero value of each field is a good default.
type Options struct {
	// Password is what clients must give to AUTH or HELLO. With one, clients from
	// any address are served.
	Password string
	// OutputLimit is how many bytes may wait for a client that does not read. Past
	// that, the next reply or message cuts it off. A client that is slow, but reads,
	// has its commands held back instead. The default is 256 MB.
	OutputLimit int
	// SavesInMemory is for a fake, whose data outlives its server without any files. SAVE,
	// BGSAVE and BGREWRITEAOF then succeed on a keyspace in memory, and write nothing.
	SavesInMemory bool
	// Intercept, unless nil, sees each command of a client before it runs, and may
	// give it a fault. It is called from many goroutines, under no lock, and must not
	// close the server.
	Intercept func(Command) Fault
}

const defaultOutputLimit = 256 << 20

// Server serves one keyspace. It is safe for concurrent use.
type Server struct {
	host        *command.Host
	outputLimit int
	intercept   func(Command) Fault
	done        chan struct{} // closed by Close
	dialed      atomic.Uint32

	mu        sync.Mutex
	closed    bool
	listeners map[*func() error]struct{} // how to close each
	conns     map[transport]struct{}
	running   sync.WaitGroup // counts conns
	nextWait  chan struct{}  // closed when a command next waits, if anyone asks
}

// transport is a connection of either kind.
type transport interface {
	command.Peer
	// abort ends it at once, from any goroutine.
	abort()
	// readAhead takes in what the client writes until stop, and interrupts the
	// session if the client hangs up.
	readAhead() (stop func())
}

// New returns a server for db. The options may be nil. It starts no goroutine.
func New(db *keyspace.DB, options *Options) *Server {
	var o Options
	if options != nil {
		o = *options
	}
	if o.OutputLimit <= 0 {
		o.OutputLimit = defaultOutputLimit
	}
	return &Server{
		host:        command.NewHost(db, command.Options{Password: o.Password, OutputLimit: o.OutputLimit, SavesInMemory: o.SavesInMemory}),
		outputLimit: o.OutputLimit,
		intercept:   o.Intercept,
		done:        make(chan struct{}),
		listeners:   map[*func() error]struct{}{},
		conns:       map[transport]struct{}{},
	}
}

// Serve serves the listener's clients until it fails or the server is closed, and
// then closes it. It may be called for several listeners at once.
func (s *Server) Serve(listener net.Listener) error {
	stop := sync.OnceValue(listener.Close)
	defer func() { _ = stop() }() // why it failed matters more
	if !s.whileOpen(func() { s.listeners[&stop] = struct{}{} }) {
		return ErrClosed
	}
	defer s.whileOpen(func() { delete(s.listeners, &stop) })
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			s.accept(conn)
		case s.isClosed():
			return ErrClosed
		case isTemporary(err):
			time.Sleep(acceptRetry)
		default:
			return err
		}
	}
}

// acceptRetry is the pause when the process is out of file descriptors.
const acceptRetry = 10 * time.Millisecond

func isTemporary(err error) bool {
	var temporary interface{ Temporary() bool }
	return errors.As(err, &temporary) && temporary.Temporary()
}

// whileOpen runs fn under the lock, unless the server is closed.
func (s *Server) whileOpen(fn func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := !s.closed
	if open {
		fn()
	}
	return open
}

func (s *Server) isClosed() bool { return !s.whileOpen(func() {}) }

// admit starts to serve a connection, unless the server is closed.
func (s *Server) admit(t transport, c *client) bool {
	return s.whileOpen(func() {
		c.server, c.link, c.closed = s, t, make(chan struct{})
		c.session = s.host.NewSession(t)
		s.conns[t] = struct{}{}
		s.running.Add(1)
	})
}

func (s *Server) release(t transport) {
	s.whileOpen(func() { delete(s.conns, t) })
	s.running.Done()
}

// WaitBlocked returns once at least n clients wait in blocking commands.
func (s *Server) WaitBlocked(ctx context.Context, n int) error {
	for {
		var next chan struct{}
		s.whileOpen(func() {
			if s.nextWait == nil {
				s.nextWait = make(chan struct{})
			}
			next = s.nextWait
		})
		if s.host.Blocked() >= n {
			return nil
		}
		select {
		case <-next:
		case <-s.done:
			return ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (s *Server) noteWait() {
	s.whileOpen(func() {
		if s.nextWait != nil {
			close(s.nextWait)
			s.nextWait = nil
		}
	})
}

// Close stops the listeners, drops every client, and waits for their commands to
// end. A script that runs on is stopped and undone. It leaves the keyspace open.
func (s *Server) Close() error {
	var listeners map[*func() error]struct{}
	var conns map[transport]struct{}
	s.whileOpen(func() {
		listeners, conns, s.closed = s.listeners, s.conns, true
		close(s.done)
	})
	var errs []error
	for stop := range listeners {
		if err := (*stop)(); !errors.Is(err, net.ErrClosed) {
			errs = append(errs, err)
		}
	}
	s.host.StopScripts()
	for conn := range conns {
		conn.abort()
	}
	s.running.Wait()
	s.host.Close()
	return errors.Join(errs...)
}
