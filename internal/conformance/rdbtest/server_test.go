package rdbtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/conformance/loopback"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/internal/transcript"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
)

// level is how much a server, or a format, can hold.
type level int

const (
	portable       level = iota
	fieldDeadlines       // and consumers' active times
	everything
)

// product is a real server.
type product struct {
	name, program string
	target        rdb.Target
	level         level
}

var (
	redis70  = product{"redis-7.0", os.Getenv("KERMES_REDIS7"), rdb.Redis70, portable}
	redis74  = product{"redis-7.4", os.Getenv("KERMES_REDIS74"), rdb.Redis74, fieldDeadlines}
	redis88  = product{"redis-8.8", redisproc.Redis(), rdb.Redis88, everything}
	valkey91 = product{"valkey-9.1", redisproc.Valkey(), rdb.Valkey91, fieldDeadlines}
	products = []product{redis70, redis74, redis88, valkey91}
)

var databases = []string{"0", "1", "15"}

// node is a running server, real or ours.
type node struct {
	*resptest.Client
	t   *testing.T
	dir string
}

// start runs the server, on a dump unless that is nil. It checks all that it loads.
func (p product) start(t *testing.T, dump []byte) node {
	if p.program == "" {
		t.Skip(p.name, "is not installed")
	}
	dir := t.TempDir()
	if dump != nil {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "dump.rdb"), dump, 0o644))
	}
	process := redisproc.StartForTest(t, p.program, "--dir", dir, "--sanitize-dump-payload", "yes", "--enable-debug-command", "yes")
	return node{resptest.Dial(t, process.Addr), t, dir}
}

func serve(t *testing.T) (*keyspace.DB, node) {
	db := keyspace.New(nil)
	return db, node{Client: resptest.Dial(t, loopback.Serve(t, db)), t: t}
}

func (n node) save() []byte {
	n.Must("SAVE")
	dump, err := os.ReadFile(filepath.Join(n.dir, "dump.rdb"))
	require.NoError(n.t, err)
	return dump
}

// keys selects each database in turn, and yields its number and keys.
func (n node) keys(yield func(db, key string) bool) {
	for _, db := range databases {
		n.Must("SELECT", db)
		for _, key := range n.Must("KEYS", "*").Items {
			if !yield(db, key.Text) {
				return
			}
		}
	}
}

// describe returns all that the server shows of each key, as far as a level holds it.
func (n node) describe(upTo level) map[string]string {
	all := map[string]string{}
	for db, key := range n.keys {
		all[db+" "+key] = n.Must("PEXPIRETIME", key).String() + " " + n.value(key, upTo)
	}
	return all
}

func (n node) value(key string, upTo level) string {
	switch kind := n.Must("TYPE", key).Text; kind {
	case "string":
		return n.Must("GET", key).String()
	case "list":
		return kind + n.Must("LRANGE", key, "0", "-1").String()
	case "set":
		return kind + transcript.Sort(n.Must("SMEMBERS", key), 1).String()
	case "zset":
		ranked := n.Must("ZRANGE", key, "0", "-1", "WITHSCORES")
		for i := 1; i < len(ranked.Items); i += 2 { // versions spell them differently
			score, err := strconv.ParseFloat(ranked.Items[i].Text, 64)
			require.NoError(n.t, err)
			ranked.Items[i].Text = fmt.Sprint(score)
		}
		return kind + ranked.String()
	case "hash":
		pairs := transcript.Sort(n.Must("HGETALL", key), 2)
		if upTo < fieldDeadlines {
			return kind + pairs.String()
		}
		words := []string{"HPEXPIRETIME", key, "FIELDS", strconv.Itoa(len(pairs.Items) / 2)}
		for pair := range slices.Chunk(pairs.Items, 2) {
			words = append(words, pair[0].Text)
		}
		return kind + pairs.String() + n.Must(words...).String()
	}
	return streamInfo(n.Must("XINFO", "STREAM", key, "FULL", "COUNT", "0"), upTo)
}

// streamInfo spells the fields of a stream, group or consumer.
func streamInfo(info resp.Reply, upTo level) (text string) {
	for pair := range slices.Chunk(info.Items, 2) {
		switch name, value := pair[0].Text, pair[1]; {
		case name == "groups", name == "consumers":
			for _, part := range value.Items {
				text += "(" + streamInfo(part, upTo) + ")"
			}
		case strings.HasPrefix(name, "radix-tree"):
		case name == "lag": // versions work it out differently
		case name == "active-time" && upTo < fieldDeadlines:
		case (strings.Contains(name, "id") && strings.Contains("idmp pids iids", name[:4]) || name == "nacked-count") && upTo < everything:
		default:
			text += name + "=" + value.String() + " "
		}
	}
	return text
}

func requireSame(t *testing.T, want, got map[string]string) {
	t.Helper()
	require.NotEmpty(t, want)
	for key, value := range want {
		if other := got[key]; other != value {
			at := 0
			for at < min(len(value), len(other)) && value[at] == other[at] {
				at++
			}
			at = max(at-100, 0)
			t.Fatalf("%q, from byte %d:\nwant %.300s\n got %.300s", key, at, value[at:], other[at:])
		}
	}
	require.Equal(t, len(want), len(got), "keys")
}
