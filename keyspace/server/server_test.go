package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace/server"
)

func TestCommandsInAnyPieces(t *testing.T) {
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		c := r.connect()
		for _, b := range "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1\r\nv\r\nget k\r\nquit\r\n" {
			c.write(string(b))
		}
		assert.Equal(t, []string{"+OK", `"v"`, "+OK"}, c.untilClosed())
	})
}

func TestProtocolErrorEndsTheConnection(t *testing.T) {
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		c := r.connect()
		c.write("ping\r\n*1\r\n\n\r\nset k v\r\n")
		assert.Equal(t, []string{"+PONG", "-ERR Protocol error: expected '$', got ' '"}, c.untilClosed())
		r.connect().expect("dbsize", ":0")
	})
}

func TestPipelineIsWrittenWholeBeforeAnyReplyIsRead(t *testing.T) {
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		const n = 2000
		c, text := r.connect(), strings.Repeat("x", 4000)
		c.write(strings.Repeat("incr n\r\n*2\r\n$4\r\necho\r\n$4000\r\n"+text+"\r\n", n))
		for i := range int64(n) {
			require.Equal(t, i+1, c.Receive().Int())
			require.Equal(t, text, c.Receive().Text)
		}
	})
}

func TestCommandsWaitBehindABlockedOne(t *testing.T) {
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		c := r.connect()
		c.write("ping\r\nblpop jobs 0\r\necho before\r\n")
		assert.Equal(t, "PONG", c.Receive().Text)
		r.awaitBlocked(1)
		c.write("echo meanwhile\r\n")
		r.connect().expect("rpush jobs a", ":1")
		for _, want := range []string{`*["jobs" "a"]`, `"before"`, `"meanwhile"`} {
			assert.Equal(t, want, c.Receive().String())
		}
		c.expect("ping", "+PONG")
	})
}

func TestClientThatHangsUpTakesNothing(t *testing.T) {
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		blocked, subscriber, admin := r.connect(), r.connect(), r.connect()
		subscriber.ask("subscribe news")
		blocked.write("blpop jobs 0\r\nset behind 1\r\n")
		r.awaitBlocked(1)
		require.NoError(t, errors.Join(blocked.Close(), subscriber.Close()))
		admin.awaitInfo("connected_clients", "1")
		assert.Equal(t, "0", admin.info("blocked_clients"))
		admin.expect("rpush jobs a", ":1")
		admin.expect("keys *", `*["jobs"]`)
		admin.expect("publish news x", ":0")
	})
}

func TestWhatWasWrittenBeforeAHangUpRuns(t *testing.T) {
	slow := func(c server.Command) (f server.Fault) {
		if c.Name() == "SET" {
			f.Delay = 5 * time.Millisecond
		}
		return f
	}
	onEachTransport(t, &server.Options{Intercept: slow}, func(t *testing.T, r *rig) {
		c := r.connect()
		c.expect("ping", "+PONG")
		c.write("client reply off\r\nset a 1\r\nrpush done 1\r\n")
		require.NoError(t, c.Close())
		r.connect().expect("blpop done 0", `*["done" "1"]`)
	})
}

func TestHalfClosedClientGetsItsReplies(t *testing.T) {
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		c := r.connect()
		half, ok := c.Conn.(interface{ CloseWrite() error })
		if !ok {
			t.Skip("it has no halves")
		}
		require.NoError(t, r.db.Str("big").Set(strings.Repeat("x", 8<<20)))
		c.write("get big\r\nblpop jobs 0\r\n")
		require.NoError(t, half.CloseWrite())
		assert.Equal(t, 8<<20, len(c.Receive().Text))
		assert.Empty(t, c.untilClosed())
	})
}

func TestKillFindsAClientInAnyState(t *testing.T) {
	delayed := make(chan struct{}, 1)
	slow := func(c server.Command) (f server.Fault) {
		if c.Name() == "SET" {
			delayed <- struct{}{}
			f.Delay = time.Hour
		}
		return f
	}
	onEachTransport(t, &server.Options{Intercept: slow}, func(t *testing.T, r *rig) {
		var victims []talker
		for _, last := range []string{"", "*2\r\n$3\r\nget", "blpop jobs 0\r\n", "set k v\r\n"} {
			c := r.connect()
			c.expect("watch k", "+OK")
			c.write(last)
			victims = append(victims, c)
		}
		<-delayed
		r.awaitBlocked(1)
		admin := r.connect()
		admin.expect("client kill type normal", ":4")
		for _, c := range victims {
			assert.Empty(t, c.untilClosed())
		}
		admin.expect("dbsize", ":0")
	})
}

func TestClientsInMemoryHaveTheirOwnAddresses(t *testing.T) {
	r := newRig(t, nil)
	victim, other := r.connect(), r.connect()
	other.expect("client kill "+victim.LocalAddr().String(), "+OK")
	assert.Empty(t, victim.untilClosed())
	other.expect("ping", "+PONG")
}

func TestKillAndCloseAtAnyMoment(t *testing.T) {
	scripts := []string{
		"blpop jobs 0\r\n", "subscribe news\r\n", "publish news x\r\nrpush jobs a\r\n", "client kill type normal\r\n",
		"watch jobs\r\nmulti\r\nclient kill type pubsub\r\nexec\r\n", "hello 3\r\nclient tracking on\r\nllen jobs\r\nclient list\r\n",
	}
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		var clients, warm sync.WaitGroup
		for _, script := range scripts {
			warm.Add(1)
			clients.Go(func() {
				for i := 0; ; i++ {
					if i == 20 {
						warm.Done()
					}
					conn, err := r.dial()
					if err != nil || i > 200 {
						return
					}
					_, _ = conn.Write([]byte("ping\r\n" + script))
					_, _ = conn.Read(make([]byte, 1))
					_ = conn.Close()
				}
			})
		}
		warm.Wait()
		require.NoError(t, r.Close())
		clients.Wait()
		heard, err := r.db.Publish("news", "x")
		require.NoError(t, err)
		assert.Zero(t, heard)
	})
}

func TestCloseEndsEverything(t *testing.T) {
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		require.NoError(t, r.db.Str("big").Set(strings.Repeat("x", 8<<20)))
		deaf, blocked := r.connect(), r.connect()
		deaf.write("get big\r\nblpop jobs 0\r\n")
		blocked.write("blpop jobs 0\r\n")
		var calls sync.WaitGroup
		calls.Go(func() {
			_, err := r.Do(t.Context(), 0, "blpop", "jobs", "0")
			assert.ErrorIs(t, err, server.ErrClosed)
		})
		calls.Go(func() { assert.ErrorIs(t, r.WaitBlocked(t.Context(), 4), server.ErrClosed) })
		r.awaitBlocked(3)
		require.NoError(t, r.Close())
		calls.Wait()
		assert.Empty(t, blocked.untilClosed())
		_, err := r.Dial(t.Context(), "", "")
		assert.ErrorIs(t, err, server.ErrClosed)
		assert.NoError(t, r.db.Str("k").Set("the keyspace stays open"))
	})
}

// scriptedListener fails to accept, in given ways. It can't be a map's key.
type scriptedListener struct {
	net.Listener
	errs  chan error
	close func()
}

func (l scriptedListener) Accept() (net.Conn, error) { return nil, <-l.errs }
func (l scriptedListener) Close() error              { l.close(); return nil }

func TestServeRetriesOnlyWhatIsTemporary(t *testing.T) {
	closes := 0
	l := scriptedListener{errs: make(chan error, 2), close: func() { closes++ }}
	l.errs <- os.ErrDeadlineExceeded
	l.errs <- io.ErrUnexpectedEOF
	r := newRig(t, nil)
	assert.ErrorIs(t, r.Serve(l), io.ErrUnexpectedEOF)
	require.NoError(t, r.Close())
	assert.Equal(t, 1, closes)
	assert.ErrorIs(t, r.Serve(l), server.ErrClosed)
	assert.Equal(t, 2, closes)
}

func TestDo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, &server.Options{Password: "sesame"})
		_, err := r.Do(t.Context(), 3, "rpush", "jobs", "a", "b")
		require.NoError(t, err)
		reply, err := r.Do(t.Context(), 3, "lrange", "jobs", "0", "-1")
		require.NoError(t, err)
		assert.Equal(t, []string{"a", "b"}, reply.Strings())
		reply, err = r.Do(t.Context(), 0, "get", "jobs")
		require.NoError(t, err)
		assert.True(t, reply.Null)
		_, err = r.Do(t.Context(), 3, "get", "jobs")
		assert.ErrorContains(t, err, "WRONGTYPE")
		_, err = r.Do(t.Context(), 0)
		assert.Error(t, err)
		_, err = r.Do(t.Context(), -1, "get", "k")
		assert.Error(t, err)

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		for _, words := range [][]string{{"blpop", "none", "0"}, {"set", "late", "1"}} {
			_, err = r.Do(ctx, 0, words...)
			assert.ErrorIs(t, err, context.DeadlineExceeded, words)
		}
	})
}

func TestDeadlinesAndClosingInMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, nil)
		c, began := r.connect(), time.Now()
		read := func() error {
			_, err := c.Read(make([]byte, 1))
			return err
		}
		require.NoError(t, c.SetDeadline(began.Add(time.Second)))
		assert.ErrorIs(t, read(), os.ErrDeadlineExceeded)
		_, err := fmt.Fprintln(c, "ping")
		assert.True(t, os.IsTimeout(err))

		require.NoError(t, c.SetDeadline(time.Time{}))
		time.AfterFunc(time.Second, func() { _ = c.SetReadDeadline(time.Now().Add(time.Second)) })
		assert.ErrorIs(t, read(), os.ErrDeadlineExceeded)
		assert.Equal(t, 3*time.Second, time.Since(began))

		require.NoError(t, c.SetDeadline(time.Time{}))
		time.AfterFunc(time.Second, func() { _ = c.Close() })
		assert.ErrorIs(t, read(), net.ErrClosed)

		c = r.connect()
		c.expect("quit", "+OK")
		c.write("ping\r\n")
		assert.Equal(t, io.EOF, read())
		_, err = fmt.Fprintln(c, "ping")
		assert.Error(t, err, "a client that only writes must find out too")
	})
}
