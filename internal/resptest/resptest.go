// Package resptest is a bare Redis client for tests, which shows replies as they
// were sent.
package resptest

import (
	"bufio"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/kermes/kermes/internal/resp"
)

// Patience is how long a reply may take before the test fails instead of hanging.
const Patience = 30 * time.Second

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

// Dialer returns how to connect to addr over TCP.
func Dialer(tb testing.TB, addr string) func() net.Conn {
	return func() net.Conn { return Dial(tb, addr).Conn }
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
	_ = c.SetReadDeadline(time.Now().Add(Patience)) // if it is closed, the read says so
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

// Must is Do, and ends the test if the reply is an error.
func (c *Client) Must(words ...string) resp.Reply {
	c.tb.Helper()
	reply := c.Do(words...)
	if reply.Kind == resp.KindError {
		c.tb.Fatalf("%.80q: %s", words, reply.Text)
	}
	return reply
}

// Call is Must for a command whose words need spelling. Bytes are one word, a
// []string is several, a bool is 1 or 0, and the rest are as fmt prints them.
func (c *Client) Call(args ...any) resp.Reply {
	c.tb.Helper()
	var words []string
	for _, arg := range args {
		switch arg := arg.(type) {
		case []byte:
			words = append(words, string(arg))
		case []string:
			words = append(words, arg...)
		case bool:
			words = append(words, map[bool]string{false: "0", true: "1"}[arg])
		default:
			words = append(words, fmt.Sprint(arg))
		}
	}
	return c.Must(words...)
}
