// Package redisproc starts a real Redis or Valkey on loopback, for the
// conformance tests and the benchmarks.
package redisproc

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// Redis returns the Redis program to run: $KERMES_REDIS, or redis-server.
func Redis() string { return cmp.Or(os.Getenv("KERMES_REDIS"), "redis-server") }

// Valkey returns the Valkey program to run: $KERMES_VALKEY, or valkey-server.
func Valkey() string { return cmp.Or(os.Getenv("KERMES_VALKEY"), "valkey-server") }

// Server is a running server process.
type Server struct {
	Addr string
	cmd  *exec.Cmd
}

// Start runs program in dir on a free port, with args after the defaults, and
// waits until it has loaded its data.
func Start(program, dir string, args ...string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	addr := listener.Addr().(*net.TCPAddr)
	if err := listener.Close(); err != nil {
		return nil, err
	}
	defaults := []string{"--bind", "127.0.0.1", "--port", strconv.Itoa(addr.Port), "--dir", dir, "--save", ""}
	s := &Server{Addr: addr.String(), cmd: exec.Command(program, append(defaults, args...)...)}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(30 * time.Second); !s.ready(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Stop()
			return nil, fmt.Errorf("%s did not answer on %s", program, s.Addr)
		}
	}
	return s, nil
}

// StartForTest starts program for the length of a test. If it is not
// installed, the test is skipped, or fails where $CI is set.
func StartForTest(tb testing.TB, program string, args ...string) *Server {
	tb.Helper()
	s, err := Start(program, tb.TempDir(), args...)
	if errors.Is(err, exec.ErrNotFound) && os.Getenv("CI") == "" {
		tb.Skip(err)
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.Stop)
	return s
}

func (s *Server) ready() bool {
	conn, err := net.Dial("tcp", s.Addr)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(5 * time.Second))
	if _, err := io.WriteString(conn, "PING\r\n"); err != nil {
		return false
	}
	word, err := bufio.NewReader(conn).Peek(5)
	return err == nil && string(word) != "-LOAD"
}

// Stop kills the server and waits for it to exit.
func (s *Server) Stop() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait() // reports the kill
}
