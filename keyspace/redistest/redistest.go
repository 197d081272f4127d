// Package redistest is a Redis for unit tests: unchanged clients run against a
// keyspace in the test's own process.
//
//	srv := redistest.New(t)
//	client := redis.NewClient(&redis.Options{Addr: srv.Addr()})
//
// Or in memory, which needs no port and works inside [testing/synctest]:
//
//	client := redis.NewClient(&redis.Options{Addr: redistest.DialAddr, Dialer: srv.Dial})
//
// Servers share nothing, so tests that have one each can run in parallel. All
// methods are safe for concurrent use.
package redistest

import (
	"cmp"
	"context"
	"net"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
	"github.com/kermes/kermes/keyspace/server"
)

// DialAddr is the address to give a client that connects by [Server.Dial]. Nothing
// listens on it. It is an IP literal because clients resolve a name, which crashes a
// synctest bubble.
const DialAddr = "127.0.0.1:0"

// patience is how long Do and WaitBlocked wait before they fail the test.
const patience = 10 * time.Second

// Options configure a Server.
type Options struct {
	// Password is what clients must give to AUTH or HELLO.
	Password string
	// Seed chooses the random picks of SPOP, RANDOMKEY and the like. They are the same
	// in every run, with or without one.
	Seed uint64
	// OutputLimit is how many bytes may wait for a client that does not read, before
	// it is cut off. The default is 256 MB.
	OutputLimit int
}

// Server is a fake Redis.
type Server struct {
	tb      testing.TB
	options server.Options
	clock   fakeclock.Clock
	db      *keyspace.DB
	faults  faults
	log     commandLog

	mu      sync.Mutex
	running *server.Server // nil while stopped
	addr    string         // empty until Addr is called
	release func()         // frees the port, if it is held for Start
	serving sync.WaitGroup
}

// New starts a server, which stops when the test ends.
func New(tb testing.TB) *Server { return NewWith(tb, Options{}) }

// NewWith is New with options.
func NewWith(tb testing.TB, options Options) *Server {
	s := &Server{tb: tb, release: func() {}}
	s.options = server.Options{Password: options.Password, OutputLimit: options.OutputLimit, SavesInMemory: true, Intercept: s.intercept}
	s.db = keyspace.New(&keyspace.Options{Clock: &s.clock, Seed: cmp.Or(options.Seed, 1)})
	s.Start()
	tb.Cleanup(s.close)
	return s
}

func (s *Server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.halt()
	s.release()
	_ = s.db.Close() // it has no files
}

func (s *Server) intercept(c Command) Fault {
	s.log.add(c)
	return s.faults.match(c)
}

// DB returns the server's data, to set up or check natively.
func (s *Server) DB() *keyspace.DB { return s.db }

// Addr returns the server's address on loopback, which it opens on first use.
func (s *Server) Addr() string {
	s.tb.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.addr == "" {
		s.listen("127.0.0.1:0")
	}
	return s.addr
}

func (s *Server) listen(addr string) {
	s.tb.Helper()
	s.release()
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		s.tb.Fatalf("redistest: %v", err)
	}
	s.addr = listener.Addr().String()
	if running := s.running; running != nil {
		s.serving.Go(func() { _ = running.Serve(listener) }) // it ends with Stop
	} else {
		_ = listener.Close()
		s.release = holdPort(s.addr)
	}
}

// Dial connects a client in memory, whatever the network and address.
func (s *Server) Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	running := s.current()
	if running == nil {
		return nil, &net.OpError{Op: "dial", Net: network, Err: syscall.ECONNREFUSED}
	}
	return running.Dial(ctx, network, addr)
}

func (s *Server) current() *server.Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running
}

// Stop drops every client and refuses new ones, until Start. The data stays. As in a
// restart of Redis, cached scripts, statistics and CONFIG's settings go, but for
// those of memory.
func (s *Server) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.halt() && s.addr != "" {
		s.release = holdPort(s.addr)
	}
}

func (s *Server) halt() (wasRunning bool) {
	if s.running == nil {
		return false
	}
	_ = s.running.Close() // a listener that can't be closed is of no concern to the test
	s.serving.Wait()
	s.running = nil
	return true
}

// Start serves again, on the same address.
func (s *Server) Start() {
	s.tb.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		return
	}
	s.running = server.New(s.db, &s.options)
	if s.addr != "" {
		s.listen(s.addr)
	}
}

// Do runs one command in database 0, with no client, and fails the test if the reply
// is an error. It meets no faults, and is not among the Commands.
func (s *Server) Do(words ...string) server.Reply {
	s.tb.Helper()
	var reply server.Reply
	s.must(func(ctx context.Context, running *server.Server) (err error) {
		reply, err = running.Do(ctx, 0, words...)
		return err
	}, "%q", words)
	return reply
}

// WaitBlocked returns once at least n clients wait in blocking commands. It fails
// the test after ten seconds.
func (s *Server) WaitBlocked(n int) {
	s.tb.Helper()
	s.must(func(ctx context.Context, running *server.Server) error { return running.WaitBlocked(ctx, n) }, "waiting for %d blocked clients", n)
}

func (s *Server) must(fn func(context.Context, *server.Server) error, format string, args ...any) {
	s.tb.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err := server.ErrClosed
	if running := s.current(); running != nil {
		err = fn(ctx, running)
	}
	if err != nil {
		s.tb.Fatalf("redistest: "+format+": %v", append(args, err)...)
	}
}
