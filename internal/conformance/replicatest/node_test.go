package replicatest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/conformance/loopback"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/internal/transcript"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/replica"
)

// patience is how long a wait may take before the test fails instead of hanging.
const patience = 30 * time.Second

func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// redis70 is the program of Redis 7.0, if there is one to test.
var redis70 = os.Getenv("KERMES_REDIS7")

func eachProgram(t *testing.T, test func(t *testing.T, program string)) {
	t.Run("redis", func(t *testing.T) { t.Parallel(); test(t, redisproc.Redis()) })
	t.Run("valkey", func(t *testing.T) { t.Parallel(); test(t, redisproc.Valkey()) })
	if redis70 != "" {
		t.Run("redis-7.0", func(t *testing.T) { t.Parallel(); test(t, redis70) })
	}
}

// node is a connection to a server, real or ours.
type node struct {
	*resptest.Client
	t         *testing.T
	isRedis70 bool // or follows one
}

// primary is a real server.
type primary struct {
	node
	*redisproc.Server
}

// start runs a server whose syncs begin at once, and whose streams have small nodes to trim.
func start(t *testing.T, program string, args ...string) primary {
	args = append([]string{"--repl-diskless-sync-delay", "0", "--stream-node-max-entries", "3", "--hz", "100"}, args...)
	process := redisproc.StartForTest(t, program, args...)
	return primary{node{resptest.Dial(t, process.Addr), t, program == redis70}, process}
}

// follower is a keyspace that follows, and a server over it.
type follower struct {
	node
	*replica.Follower
	db *keyspace.DB
}

func follow(t *testing.T, db *keyspace.DB, addr string, options *replica.Options) follower {
	f, err := replica.Follow(patiently(t), db, addr, options)
	require.NoError(t, err)
	return follower{serve(t, db), f, db}
}

// serve connects to a server over db, and closes both as the test ends.
func serve(t *testing.T, db *keyspace.DB) node {
	return node{resptest.Dial(t, loopback.Serve(t, db)), t, false}
}

// cable dials wherever the primary now is. While it is frayed, each connection ends after a
// random number of bytes.
type cable struct {
	mu     sync.Mutex
	rng    *rand.Rand
	addr   string
	frayed bool
}

func (c *cable) set(addr string, frayed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.addr, c.frayed = addr, frayed
}

func (c *cable) dial(ctx context.Context, network, _ string) (net.Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	conn, err := new(net.Dialer).DialContext(ctx, network, c.addr)
	if err != nil {
		return nil, err
	}
	return &frayedConn{conn, c, 1 + c.rng.IntN(16<<10)}, nil
}

type frayedConn struct {
	net.Conn
	cable *cable
	left  int
}

func (c *frayedConn) Read(p []byte) (int, error) {
	if c.left == 0 {
		return 0, errors.New("the cable is cut")
	}
	n, err := c.Conn.Read(p)
	c.cable.mu.Lock()
	defer c.cable.mu.Unlock()
	if c.cable.frayed {
		n = min(n, c.left)
		c.left -= n
	}
	return n, err
}

// requireEqual waits until short TTLs have run out and the follower has caught up, and compares.
func requireEqual(t *testing.T, p node, f follower) {
	t.Helper()
	var got, want map[string]string
	f.isRedis70 = p.isRedis70
	// The primary may take a few more ticks to delete what has expired. No drift heals so.
	for pause := longestShortTTL; pause < 2*time.Second && (want == nil || !maps.Equal(got, want)); pause *= 2 {
		time.Sleep(pause)
		require.NoError(t, f.CatchUp(patiently(t)))
		got, want = f.describe(), p.describe()
	}
	for key, value := range want {
		require.Equal(t, value, got[key], key)
	}
	for key, value := range got {
		require.Contains(t, want, key, value)
	}
}

// describe returns all that the server shows of its keys and functions.
func (n node) describe() map[string]string {
	all := map[string]string{"functions": n.Must("FUNCTION", "LIST", "WITHCODE").String()}
	for _, db := range []string{"15", "1", "0"} {
		if n.Do("SELECT", db).Kind == resp.KindError { // in a cluster
			continue
		}
		if size := n.Must("DBSIZE"); size.Int() > 0 {
			all[db] = size.String()
		}
		for _, key := range n.Must("KEYS", "*").Items {
			if value := n.value(key.Text); value != "" {
				all[db+" "+key.Text] = n.Must("PEXPIRETIME", key.Text).String() + " " + value
			}
		}
	}
	return all
}

// value is empty for a hash of which only expired fields are left.
func (n node) value(key string) string {
	switch kind := n.Must("TYPE", key).Text; kind {
	case "string":
		if text := n.Must("GET", key); !strings.HasPrefix(text.Text, "HYLL\x00") && !strings.HasPrefix(text.Text, "HYLL\x01") {
			return text.String()
		}
		return "hll" + n.Must("PFCOUNT", key).String() // its bytes hold a cached count
	case "list":
		return kind + n.Must("LRANGE", key, "0", "-1").String()
	case "set":
		return kind + transcript.Sort(n.Must("SMEMBERS", key), 1).String()
	case "zset":
		text := kind
		for pair := range slices.Chunk(n.Must("ZRANGE", key, "0", "-1", "WITHSCORES").Items, 2) {
			score, err := strconv.ParseFloat(pair[1].Text, 64) // the servers spell them differently
			require.NoError(n.t, err)
			text += fmt.Sprint(" ", pair[0], score)
		}
		return text
	case "stream":
		return n.streamInfo(n.Must("XINFO", "STREAM", key, "FULL", "COUNT", "0"))
	}
	text := ""
	for pair := range slices.Chunk(transcript.Sort(n.Must("HGETALL", key), 2).Items, 2) {
		text += fmt.Sprint(pair)
		if reply := n.Do("HPEXPIRETIME", key, "FIELDS", "1", pair[0].Text); len(reply.Items) > 0 && reply.Items[0].Int() != -1 {
			text += reply.String() // Redis 7.0 has no such command
		}
	}
	return text
}

// streamInfo spells what a primary passes on of a stream or group. That leaves out when
// consumers were last seen, and those that have never had an entry.
func (n node) streamInfo(info resp.Reply) (text string) {
	for pair := range slices.Chunk(info.Items, 2) {
		switch name, value := pair[0].Text, pair[1]; name {
		case "groups":
			for _, group := range value.Items {
				text += "\n" + n.streamInfo(group)
			}
		case "length", "last-generated-id", "max-deleted-entry-id", "entries-added", "entries",
			"name", "last-delivered-id", "entries-read", "pending":
			// Redis 7.0 does not pass that count on, and has other rules for it.
			if name != "entries-read" || !n.isRedis70 {
				text += name + "=" + value.String() + "\n"
			}
		}
	}
	return text
}
