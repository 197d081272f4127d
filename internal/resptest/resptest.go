// Package resptest is a bare Redis client for tests, which shows replies as they
// were sent.
package resptest

import (
	"bufio"
	"net"
	"testing"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// patience is how long a reply may take before the test fails instead of hanging.
const patience = 30 * time.Second

// Client is one connection. Any failure of it ends the test.
type Client struct {
	net.Conn
	tb      testing.TB
	replies *bufio.Reader
}

// New wraps a connection, and closes it when the test ends.
func New(tb testing.TB, conn net.Conn) *Client {
	tb.Cleanup(func() { _ = conn.Close() })
	return &Client{conn, tb, bufio.NewReader(conn)}
}

// Dial connects over TCP.
func Dial(tb testing.TB, addr string) *Client {
	tb.Helper()
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		tb.Fatal(err)
	}
	return New(tb, conn)
}

// Send writes a command, and reads nothing.
func (c *Client) Send(words ...string) {
	c.tb.Helper()
	var w resp.Writer
	w.Strings(words...)
	if _, err := c.Write(w.Buf); err != nil {
		c.tb.Fatalf("sending %.80q: %v", words, err)
	}
}

// TryReceive reads a reply, or says why there is none.
func (c *Client) TryReceive() (resp.Reply, error) {
	_ = c.SetReadDeadline(time.Now().Add(patience)) // if it is closed, the read says so
	return resp.ReadReply(c.replies)
}

// Receive reads a reply.
func (c *Client) Receive() resp.Reply {
	c.tb.Helper()
	reply, err := c.TryReceive()
	if err != nil {
		c.tb.Fatalf("reading a reply: %v", err)
	}
	return reply
}

// Do sends a command, and reads a reply.
func (c *Client) Do(words ...string) resp.Reply {
	c.tb.Helper()
	c.Send(words...)
	return c.Receive()
}
