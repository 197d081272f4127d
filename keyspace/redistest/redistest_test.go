package redistest_test

import (
	"fmt"
	"io"
	"net"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/keyspace/redistest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type client struct {
	*resptest.Client
	t *testing.T
}

func connect(t *testing.T, srv *redistest.Server) client {
	conn, err := srv.Dial(t.Context(), "tcp", redistest.DialAddr)
	require.NoError(t, err)
	return client{resptest.New(t, conn), t}
}

func (c client) expect(command, reply string) {
	c.t.Helper()
	assert.Equal(c.t, reply, c.Do(strings.Fields(command)...).String(), command)
}

func (c client) expectClosed() {
	c.t.Helper()
	_, err := c.TryReceive()
	assert.ErrorIs(c.t, err, io.EOF)
}

func TestSeveralBubbles(t *testing.T) {
	for range 8 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				srv, began := redistest.New(t), time.Now()
				a, b := connect(t, srv), connect(t, srv)
				a.expect("set k v ex 20", "+OK")
				a.expect("blpop jobs 19", "*nil")
				a.expect("ttl k", ":1")
				a.Send("blpop", "jobs", "0")
				srv.WaitBlocked(1)
				b.expect("rpush jobs a", ":1")
				assert.Equal(t, `*["jobs" "a"]`, a.Receive().String())
				time.Sleep(2 * time.Second)
				a.expect("dbsize", ":0")
				assert.Equal(t, 21*time.Second, time.Since(began))
				a.Send("blpop", "jobs", "0") // left for the clean-up
			})
		})
	}
}

func TestOneClockMovesEverything(t *testing.T) {
	srv := redistest.New(t)
	srv.Freeze()
	srv.SetTime(time.Unix(1000, 0))
	c, waiter := connect(t, srv), connect(t, srv)
	c.expect("set session v ex 60", "+OK")
	c.expect("set idle v", "+OK")
	c.expect("xadd events * f v", `"1000000-0"`)
	waiter.Send("blpop", "jobs", "60")
	srv.WaitBlocked(1)

	srv.Advance(59 * time.Second)
	c.expect("pttl session", ":1000")
	assert.Contains(t, srv.Do("info", "clients").Text, "blocked_clients:1\r")

	srv.Advance(2 * time.Second)
	assert.True(t, waiter.Receive().Null)
	c.expect("exists session", ":0")
	c.expect("time", `*["1061" "0"]`)
	c.expect("object idletime idle", ":61")
	c.expect("xadd events * f v", `"1061000-0"`)
	assert.Equal(t, int64(1061), srv.Now().Unix())
}

func TestClockRunsUnlessFrozen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := redistest.New(t)
		srv.Do("set", "k", "v", "ex", "100")
		ttlAfter := func(seconds time.Duration) int64 {
			time.Sleep(seconds * time.Second)
			return srv.Do("ttl", "k").Int()
		}
		assert.EqualValues(t, 90, ttlAfter(10))
		srv.Freeze()
		assert.EqualValues(t, 90, ttlAfter(1000))
		srv.Resume()
		srv.Advance(20 * time.Second)
		assert.EqualValues(t, 60, ttlAfter(10))
	})
}

func TestSeedFixesRandomPicksAndScans(t *testing.T) {
	picks := func(seed uint64) (all []string) {
		srv := redistest.NewWith(t, redistest.Options{Seed: seed})
		for i := range 300 {
			name := fmt.Sprint("n", i)
			srv.Do("set", name, "v")
			srv.Do("sadd", "set", name)
			srv.Do("hset", "hash", name, "v")
			srv.Do("zadd", "zset", "1", name)
		}
		for _, command := range []string{
			"randomkey", "spop set 5", "srandmember set -5", "hrandfield hash 5", "zrandmember zset 5",
			"scan 0", "sscan set 0", "hscan hash 0", "zscan zset 0",
		} {
			all = append(all, fmt.Sprint(srv.Do(strings.Fields(command)...)))
		}
		return all
	}
	assert.Equal(t, picks(0), picks(0))
	assert.Equal(t, picks(7), picks(7))
	assert.NotEqual(t, picks(7), picks(8))
}

func TestScanPages(t *testing.T) {
	srv := redistest.New(t)
	var want, got []string
	for i := range 100 {
		want = append(want, strconv.Itoa(i))
		srv.Do("set", want[i], "v")
	}
	pages := 0
	for cursor := "0"; pages == 0 || cursor != "0"; pages++ {
		page := srv.Do("scan", cursor)
		cursor, got = page.Items[0].Text, append(got, page.Items[1].Strings()...)
	}
	assert.ElementsMatch(t, want, got)
	assert.GreaterOrEqual(t, pages, 5)
}

func TestFaultsFindTheirTargets(t *testing.T) {
	srv := redistest.New(t)
	c := connect(t, srv)
	srv.Inject(redistest.Target{Command: "mset", Key: "user:*", Times: 2}, redistest.Fault{Error: "OOM no\r\nroom"})
	remove := srv.Inject(redistest.Target{Command: "CLIENT ID"}, redistest.Fault{Error: "ERR no"})
	c.expect("mset other user:1", "+OK")
	c.expect("get user:1", "$nil")
	c.expect("MSET a 1 user:1 1", "-OOM no  room")
	c.expect("multi", "+OK")
	c.expect("mset user:1 1", "-OOM no  room")
	c.expect("exec", "-EXECABORT Transaction discarded because of previous errors.")
	c.expect("exists a user:1", ":0")
	c.expect("mset user:1 1", "+OK")

	c.expect("client getname", "$nil")
	c.expect("client id", "-ERR no")
	c.expect("client id", "-ERR no")
	assert.Positive(t, srv.Do("client", "id").Int())
	remove()
	remove()
	c.expect("client id", ":1")
}

func TestDelayHoldsOnlyItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv, began := redistest.New(t), time.Now()
		slow, other := connect(t, srv), connect(t, srv)
		srv.Inject(redistest.Target{Command: "INCR"}, redistest.Fault{Delay: 5 * time.Second})
		slow.Send("incr", "n")
		slow.Send("get", "n")
		other.expect("get n", "$nil")
		assert.Zero(t, time.Since(began))
		assert.Equal(t, ":1", slow.Receive().String())
		assert.Equal(t, `"1"`, slow.Receive().String())
		assert.Equal(t, 5*time.Second, time.Since(began))

		slow.Send("incr", "n")
		require.NoError(t, slow.Close())
		time.Sleep(6 * time.Second)
		other.expect("get n", `"2"`)
	})
}

func TestLostConnections(t *testing.T) {
	for fault, applied := range map[redistest.Fault]int64{{Drop: true}: 0, {LoseReply: true}: 1} {
		srv := redistest.New(t)
		srv.Inject(redistest.Target{Command: "INCR"}, fault)
		c := connect(t, srv)
		_, err := io.WriteString(c, "ping\r\nincr n\r\nset n 9\r\n")
		require.NoError(t, err)
		assert.Equal(t, "PONG", c.Receive().Text)
		c.expectClosed()
		assert.Equal(t, applied, srv.Do("get", "n").Int(), "%+v", fault)
	}
}

func TestStopAndStart(t *testing.T) {
	srv := redistest.NewWith(t, redistest.Options{Password: "sesame"})
	addr := srv.Addr()
	for round := range 3 {
		clients := []client{connect(t, srv), {resptest.Dial(t, addr), t}}
		for i, c := range clients {
			c.expect("ping", "-NOAUTH Authentication required.")
			c.expect("auth sesame", "+OK")
			c.expect("incr n", fmt.Sprint(":", 2*round+i+1))
		}
		srv.Stop()
		srv.Stop()
		for _, c := range clients {
			c.expectClosed()
		}
		_, err := srv.Dial(t.Context(), "tcp", redistest.DialAddr)
		assert.ErrorIs(t, err, syscall.ECONNREFUSED)
		_, err = net.Dial("tcp", addr)
		assert.Error(t, err)
		srv.Start()
		srv.Start()
		assert.Equal(t, addr, srv.Addr())
	}
}

func TestSavesSucceed(t *testing.T) {
	srv := redistest.New(t)
	srv.Freeze()
	c := connect(t, srv)
	for i, save := range [][2]string{
		{"save", "+OK"}, {"bgsave", "+Background saving started"}, {"bgrewriteaof", "+Background append only file rewriting started"},
	} {
		srv.Advance(time.Minute)
		srv.Do("incr", "n")
		assert.Contains(t, srv.Do("info").Text, "rdb_changes_since_last_save:1\r")
		c.expect(save[0], save[1])
		c.expect("lastsave", fmt.Sprint(":", srv.Now().Unix()))
		assert.Contains(t, srv.Do("info").Text, "rdb_changes_since_last_save:0\r")
		assert.Contains(t, srv.Do("info").Text, fmt.Sprintf("rdb_saves:%d\r", i+1))
	}
	c.expect("multi", "+OK")
	c.expect("bgsave", "+QUEUED")
	c.expect("exec", "*[+Background saving scheduled]")
}

func TestAddrWhileStopped(t *testing.T) {
	srv := redistest.New(t)
	srv.Stop()
	addr := srv.Addr()
	_, err := net.Dial("tcp", addr)
	assert.Error(t, err)
	srv.Start()
	assert.Equal(t, "PONG", resptest.Dial(t, addr).Do("ping").Text)
}

func TestCommands(t *testing.T) {
	srv := redistest.New(t)
	c := connect(t, srv)
	srv.Do("set", "unseen", "1")
	c.expect("set a 1", "+OK")
	c.expect("select 2", "+OK")
	c.expect("MGET a b", "*[$nil $nil]")
	assert.Equal(t, "[SET a 1 SELECT 2 MGET a b]", fmt.Sprint(srv.Commands()))
	assert.Equal(t, []redistest.Command{{Client: 1, DB: 2, Words: []string{"MGET", "a", "b"}}}, srv.Commands("mget", "del"))
	assert.Equal(t, []string{"a", "b"}, srv.Commands("mget")[0].Keys())
	srv.ClearCommands()
	assert.Empty(t, srv.Commands())

	big := strings.Repeat("x", 1<<20)
	for i := range 60 {
		c.Do("exists", strconv.Itoa(i), big)
	}
	kept := srv.Commands()
	assert.InDelta(t, 24, len(kept), 9)
	for i, command := range kept {
		assert.Equal(t, strconv.Itoa(60-len(kept)+i), command.Words[1])
	}
}

func TestDump(t *testing.T) {
	srv := redistest.New(t)
	srv.Freeze()
	c := connect(t, srv)
	c.Do("set", "two words", "a\nb", "ex", "90")
	for _, command := range []string{
		"rpush list b a", "hset hash b 2 a 1", "sadd set b a", "zadd zset 2.5 a 1 b",
		"select 3", "xadd stream 1-1 f v g w", "xgroup create stream workers 0",
	} {
		c.Do(strings.Fields(command)...)
	}
	assert.Equal(t, `hash (hash)
  a: 1
  b: 2
list (list)
  b
  a
set (set)
  a
  b
"two words" (string, expires in 1m30s)
  "a\nb"
zset (zset)
  b: 1
  a: 2.5
-- database 3
stream (stream)
  1-1 f: v, g: w
  group workers: read to 0-0, 0 pending
`, srv.Dump())
}

// doomedTest is a test that is meant to fail.
type doomedTest struct {
	testing.TB
	failure chan string
}

func (d doomedTest) Fatalf(format string, args ...any) {
	d.failure <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestHelpersFailTheTest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		doomed := doomedTest{t, make(chan string)}
		srv := redistest.New(doomed)
		go srv.Do("get")
		assert.Equal(t, `redistest: ["get"]: ERR wrong number of arguments for 'get' command`, <-doomed.failure)
		go srv.WaitBlocked(2)
		assert.Equal(t, "redistest: waiting for 2 blocked clients: context deadline exceeded", <-doomed.failure)
		srv.Stop()
		go srv.Do("ping")
		assert.Contains(t, <-doomed.failure, "closed")
	})
}
