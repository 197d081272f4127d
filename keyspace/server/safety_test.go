package server_test

import (
	"bufio"
	"net"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/command"
	"github.com/kermes/kermes/keyspace/server"
)

// farListener is on loopback, but says that its clients are not.
type farListener struct{ net.Listener }

type farConn struct{ net.Conn }

func (l farListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return farConn{conn}, err
}

func (farConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 1} }

func TestOnlyLocalClientsAreServedWithoutAPassword(t *testing.T) {
	r := newRig(t, nil)
	local := r.connect()
	r.listen("tcp", "127.0.0.1:0", func(l net.Listener) net.Listener { return farListener{l} })
	denied := func(c talker) {
		t.Helper()
		_, _ = c.Write([]byte("set k v\r\n")) // it may be closed already
		assert.Regexp(t, `^-DENIED [^|]*$`, strings.Join(c.untilClosed(), "|"))
	}
	denied(r.connect())

	local.expect("config set requirepass sesame", "+OK")
	guest, member := r.connect(), r.connect()
	guest.expect("set k v", "-NOAUTH Authentication required.")
	member.expect("auth sesame", "+OK")
	member.expect("ping", "+PONG")

	assert.Equal(t, "OK", local.Do("config", "set", "requirepass", "").Text)
	denied(guest)
	local.expect("dbsize", ":0")
}

func TestGuestsMaySendLittle(t *testing.T) {
	onEachTransport(t, &server.Options{Password: "sesame"}, func(t *testing.T, r *rig) {
		const long = "*11\r\n$3\r\ndel\r\n"
		c := r.connect()
		c.write(long)
		assert.Equal(t, []string{"-ERR Protocol error: unauthenticated multibulk length"}, c.untilClosed())
		c = r.connect()
		c.write("auth sesame\r\n" + long + strings.Repeat("$1\r\nk\r\n", 10) + "quit\r\n")
		assert.Equal(t, []string{"+OK", ":0", "+OK"}, c.untilClosed())
	})
}

func TestHTTPIsDropped(t *testing.T) {
	onEachTransport(t, nil, func(t *testing.T, r *rig) {
		for _, method := range []string{"GET", "POST", "PUT"} {
			c := r.connect()
			c.write(method + " / HTTP/1.1\r\nHost: localhost\r\n\r\nSET k v\r\n")
			assert.Empty(t, c.untilClosed())
		}
		r.connect().expect("dbsize", ":0")
	})
}

func TestLineBreaksForgeNoReply(t *testing.T) {
	const forged = "x\r\n+FORGED\r\n"
	c := newRig(t, nil).connect()
	for _, words := range [][]string{{forged}, {"nosuch", forged}, {"client", forged}, {"hello", "2", forged}, {"config", "set", forged, "1"}} {
		assert.Equal(t, resp.KindError, c.Do(words...).Kind)
		c.expect("ping", "+PONG")
	}
}

func TestNoCommandNamesAPath(t *testing.T) {
	c := newRig(t, nil).connect()
	for _, setting := range []string{"dir", "dbfilename", "appendfilename", "logfile"} {
		assert.Equal(t, resp.KindError, c.Do("config", "set", setting, t.TempDir()).Kind, setting)
	}
}

func TestPanicEndsOnlyItsConnection(t *testing.T) {
	faulty := func(c server.Command) server.Fault {
		if c.Name() == "GET" {
			panic("a bug")
		}
		return server.Fault{}
	}
	onEachTransport(t, &server.Options{Intercept: faulty}, func(t *testing.T, r *rig) {
		c := r.connect()
		c.write("ping\r\nget k\r\n")
		assert.Equal(t, []string{"+PONG", "-ERR internal error: a bug"}, c.untilClosed())
		r.connect().expect("ping", "+PONG")
	})
}

var (
	smallLimit = &server.Options{OutputLimit: 1 << 20}
	bigText    = strings.Repeat("x", 256<<10)
)

func TestClientThatDoesNotReadIsCutOff(t *testing.T) {
	t.Parallel()
	test := func(t *testing.T, r *rig) {
		require.NoError(t, r.db.Str("big").Set(bigText))
		deaf := r.connect()
		deaf.expect("ping", "+PONG")
		deaf.write(strings.Repeat("get big\r\n", 1000) + "set behind 1\r\n")
		admin := r.connect()
		admin.awaitInfo("connected_clients", "1")
		admin.expect("exists behind", ":0")
	}
	synctest.Test(t, func(t *testing.T) { test(t, newRig(t, smallLimit)) })
	r := newRig(t, smallLimit)
	r.onTCP()
	test(t, r)
}

func TestClientThatReadsIsNotCutOff(t *testing.T) {
	onEachTransport(t, smallLimit, func(t *testing.T, r *rig) {
		require.NoError(t, r.db.Str("big").Set(bigText))
		require.NoError(t, r.db.Str("huge").Set(strings.Repeat(bigText, 8)))
		c := r.connect()
		c.write("get huge\r\n" + strings.Repeat("get big\r\n", 60))
		require.Equal(t, 8*len(bigText), len(c.Receive().Text))
		for range 60 {
			require.Equal(t, len(bigText), len(c.Receive().Text))
		}
		c.expect("ping", "+PONG")
	})
}

// publishUntilUnheard fails if the channel's subscribers take 250 MB.
func (r *rig) publishUntilUnheard(channel string) {
	for range 1000 {
		heard, err := r.db.Publish(channel, bigText)
		if require.NoError(r.t, err); heard == 0 {
			return
		}
	}
	r.t.Fatal("the subscriber was never cut off")
}

func TestSubscriberThatDoesNotReadIsCutOff(t *testing.T) {
	onEachTransport(t, smallLimit, func(_ *testing.T, r *rig) {
		r.connect().ask("subscribe news")
		r.publishUntilUnheard("news")
		r.connect().awaitInfo("connected_clients", "1")
	})
}

func TestMessagesHeldBehindACommandAreLimited(t *testing.T) {
	var r *rig
	r = newRig(t, &server.Options{OutputLimit: 1 << 20, Intercept: func(c server.Command) server.Fault {
		if c.Name() == "PING" { // the reply to SUBSCRIBE has yet to be sent
			r.publishUntilUnheard("news")
		}
		return server.Fault{}
	}})
	c := r.connect()
	c.write("subscribe news\r\nping\r\n")
	assert.Less(t, len(c.untilClosed()), 10)
}

// FuzzDispatch sends any words to any command. None may panic, hang or break a reply.
func FuzzDispatch(f *testing.F) {
	commands, costly := command.All(), regexp.MustCompile(`\d{7}|while|repeat|for|function`)
	for i := range commands {
		f.Add(uint16(i), "k 1 1 a", i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, pick uint16, args string, resp3 bool) {
		words := append(strings.Split(commands[int(pick)%len(commands)].Name, "|"), strings.Split(args, " ")...)
		if costly.MatchString(args) {
			t.Skip("it may rightly take gigabytes, or loop")
		}
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, &server.Options{Intercept: func(c server.Command) server.Fault { c.Keys(); return server.Fault{} }})
			c := r.connect()
			for _, setup := range []string{"set s 1", "rpush l a b", "hset h f 1", "sadd t a b", "zadd z 1 a 2 b", "xadd x 1 f v", "xgroup create x g 0"} {
				require.NotEqual(t, resp.KindError, c.ask(setup).Kind)
			}
			if resp3 {
				c.ask("hello 3")
			}
			c.Send(words...)
			require.NoError(t, c.SetReadDeadline(time.Now().Add(time.Minute)))
			for replies := bufio.NewReader(c.Conn); ; {
				if _, err := replies.Peek(1); err != nil {
					return
				}
				reply, err := resp.ReadReply(replies)
				require.NoError(t, err, "%q", words)
				require.NotContains(t, reply.Text, "ERR internal error", "%q", words)
			}
		})
	})
}
