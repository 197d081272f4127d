package replica_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
	"github.com/kermes/kermes/keyspace/replica"
)

// primary is played by the test, inside a synctest bubble.
type primary struct {
	t        *testing.T
	conns    chan *conn
	isValkey bool
}

// conn is the primary's end of a connection.
type conn struct {
	net.Conn
	t        *testing.T
	commands chan string
	offset   int64
	isValkey bool
}

const (
	addr        = "127.0.0.1:6379" // never dialled
	startOffset = 1000
)

func scripted(t *testing.T, test func(*testing.T, *primary)) {
	synctest.Test(t, func(t *testing.T) { test(t, &primary{t: t, conns: make(chan *conn)}) })
}

func (p *primary) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	theirs, ours := net.Pipe()
	c := &conn{ours, p.t, make(chan string, 1000), startOffset, p.isValkey}
	select {
	case p.conns <- c:
		go c.listen()
		return theirs, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *conn) listen() {
	defer close(c.commands)
	in := bufio.NewReader(c)
	for {
		if first, _ := in.Peek(1); string(first) == "\n" {
			_, _ = in.Discard(1)
			continue
		}
		command, err := resp.ReadReply(in)
		if err != nil {
			return
		}
		var words []string
		for _, word := range command.Items {
			words = append(words, word.Text)
		}
		c.commands <- strings.Join(words, " ")
	}
}

// raw sends bytes, which the follower may have hung up on.
func (c *conn) raw(text string) { _, _ = io.WriteString(c, text) }

func (c *conn) answer(command, reply string) {
	c.t.Helper()
	require.Equal(c.t, command, <-c.commands)
	c.raw(reply + "\r\n")
}

func (c *conn) answerInfo(history string, offset int64) {
	info := fmt.Sprintf("# Replication\r\nmaster_replid:%s\r\nmaster_repl_offset:%d\r\n", history, offset)
	c.answer("INFO replication", fmt.Sprintf("$%d\r\n%s", len(info), info))
}

// accept takes the next connection as far as the reply to PSYNC.
func (p *primary) accept(psync, reply string) *conn {
	p.t.Helper()
	c := <-p.conns
	c.greet(psync, reply)
	return c
}

func (c *conn) greet(psync, reply string) {
	c.t.Helper()
	c.answer("REPLCONF capa eof capa psync2", "+OK")
	if c.isValkey {
		c.answer("REPLCONF version 9.1.0", "+OK")
	} else {
		c.answer("REPLCONF version 9.1.0", "-ERR Unrecognized REPLCONF option: version")
	}
	c.answer(psync, reply)
}

func (c *conn) psync() string { return fmt.Sprint("PSYNC first ", c.offset+1) }

func encode(commands ...string) string {
	var w resp.Writer
	for _, command := range commands {
		w.Strings(strings.Fields(command)...)
	}
	return string(w.Buf)
}

// send streams commands, and waits until the follower has dealt with them.
func (c *conn) send(commands ...string) {
	data := encode(commands...)
	c.offset += int64(len(data))
	c.raw(data)
	synctest.Wait()
}

// dump returns a dump of some keys, each of which holds its own name.
func dump(t *testing.T, ttl time.Duration, keys ...string) string {
	db := keyspace.New(nil)
	defer db.Close()
	for _, key := range keys {
		require.NoError(t, db.Str(key).Expiring(ttl).Set(key))
	}
	var file bytes.Buffer
	require.NoError(t, rdb.Export(t.Context(), db, &file, nil))
	return file.String()
}

func sized(dump string) string { return fmt.Sprintf("\n\n$%d\r\n%s", len(dump), dump) }

func marked(dump string) string {
	mark := strings.Repeat("0123456789", 4)
	return "$EOF:" + mark + "\r\n" + dump + mark
}

// begin calls Follow, and returns a function that waits for its result.
func (p *primary) begin(ctx context.Context, db *keyspace.DB, options replica.Options) func() (*replica.Follower, error) {
	var f *replica.Follower
	var err error
	done := make(chan struct{})
	options.Dial = p.dial
	go func() {
		defer close(done)
		f, err = replica.Follow(ctx, db, addr, &options)
	}()
	return func() (*replica.Follower, error) { <-done; return f, err }
}

// follow has db follow a primary with some keys.
func (p *primary) follow(db *keyspace.DB, keys ...string) (*replica.Follower, *conn) {
	result := p.begin(p.t.Context(), db, replica.Options{})
	c := p.accept("PSYNC ? -1", "+FULLRESYNC first 1000")
	c.raw(sized(dump(p.t, time.Hour, keys...)))
	f, err := result()
	require.NoError(p.t, err)
	p.t.Cleanup(func() { _ = f.Stop() })
	return f, c
}

func newDB(t *testing.T, options *keyspace.Options) *keyspace.DB {
	db := keyspace.New(options)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func keysOf(t *testing.T, db *keyspace.DB) string {
	t.Helper()
	names, err := db.Keys("*")
	require.NoError(t, err)
	return strings.Join(names, " ")
}

func textOf(t *testing.T, db *keyspace.DB, key string) string {
	t.Helper()
	text, _, err := db.Str(key).Get()
	require.NoError(t, err)
	return text
}

// in is a deadline as a primary spells it.
func in(d time.Duration) string { return strconv.FormatInt(time.Now().Add(d).UnixMilli(), 10) }
