package server

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net"
	"strconv"
	"sync"

	"github.com/kermes/kermes/internal/resp"
)

// Reply is a command's reply, as RESP2 has it.
type Reply struct {
	Text  string  // a status, string or integer; in an array, also an error
	Null  bool    // a missing string or array
	Items []Reply // an array's elements
}

// Int returns the reply's text as an integer, or 0 if it is none.
func (r Reply) Int() int64 {
	n, _ := strconv.ParseInt(r.Text, 10, 64)
	return n
}

// Strings returns the text of each of an array's elements.
func (r Reply) Strings() []string {
	texts := make([]string, len(r.Items))
	for i, item := range r.Items {
		texts[i] = item.Text
	}
	return texts
}

func replyOf(parsed resp.Reply) Reply {
	reply := Reply{Text: parsed.Text, Null: parsed.Null}
	for _, item := range parsed.Items {
		reply.Items = append(reply.Items, replyOf(item))
	}
	return reply
}

// Do runs one command in numbered database db, as a new client would, but with no
// password and no Intercept. An error reply is the error. Ending ctx ends a wait.
func (s *Server) Do(ctx context.Context, db int, words ...string) (Reply, error) {
	if len(words) == 0 {
		return Reply{}, errors.New("server: a command needs a name")
	}
	if ctx.Err() != nil {
		return Reply{}, context.Cause(ctx)
	}
	var once oneShot
	if !s.admit(&once, &once.client) {
		return Reply{}, ErrClosed
	}
	stop := context.AfterFunc(ctx, once.abort)
	once.session.Trust(db)
	once.session.Execute(words)
	once.session.Flush()
	once.session.Close()
	s.release(&once)

	once.mu.Lock()
	defer once.mu.Unlock()
	parsed, err := resp.ReadReply(bufio.NewReader(&once.sent))
	switch interrupted := !stop(); {
	case interrupted && (err != nil || parsed.Kind == resp.KindError):
		return Reply{}, context.Cause(ctx)
	case err != nil && s.isClosed():
		return Reply{}, ErrClosed
	case err != nil:
		return Reply{}, errors.New("server: the command sent no reply")
	case parsed.Kind == resp.KindError:
		return Reply{}, errors.New(parsed.Text)
	}
	return replyOf(parsed), nil
}

// oneShot is the connection of a command that has no client.
type oneShot struct {
	client
	mu   sync.Mutex
	sent bytes.Buffer
}

func (o *oneShot) Send(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sent.Write(data)
}

func (o *oneShot) Close()                   {}
func (o *oneShot) abort()                   { o.session.Interrupt() }
func (o *oneShot) readAhead() (stop func()) { return func() {} }
func (o *oneShot) LocalAddr() net.Addr      { return memoryAddr(0) }
func (o *oneShot) RemoteAddr() net.Addr     { return memoryAddr(0) }
