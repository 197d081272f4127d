package sessiontest

import (
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/conformance/loopback"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/internal/transcript"
	"github.com/kermes/kermes/keyspace"
)

func startRedis(t *testing.T) (addr string) { return redisproc.StartForTest(t, redisproc.Redis()).Addr }

func startKermes(t *testing.T) (addr string) { return loopback.Serve(t, keyspace.New(nil)) }

func both(t *testing.T) (redis, kermes *resptest.Client) {
	return resptest.Dial(t, startRedis(t)), resptest.Dial(t, startKermes(t))
}

// The server's own tests play these in memory.
func TestSessions(t *testing.T) {
	for name, start := range map[string]func(*testing.T) string{"redis": startRedis, "kermes": startKermes} {
		t.Run(name, func(t *testing.T) {
			transcript.Replay(t, "../../../keyspace/server/testdata/sessions/*.txt", func(t *testing.T) func() net.Conn {
				return resptest.Dialer(t, start(t))
			})
		})
	}
}

func names(c *resptest.Client) (all []string) {
	for _, name := range c.Do("COMMAND", "LIST").Items {
		all = append(all, name.Text)
	}
	return all
}

func field(fields resp.Reply, name string) resp.Reply {
	for pair := range slices.Chunk(fields.Items, 2) {
		if pair[0].Text == name {
			return pair[1]
		}
	}
	return resp.Reply{}
}

func groupOf(c *resptest.Client, name string) string {
	return field(field(c.Do("COMMAND", "DOCS", name), name), "group").Text
}

// TestRows compares each command's group, name, arity, flags, key positions and categories.
func TestRows(t *testing.T) {
	redis, kermes := both(t)
	for _, name := range names(kermes) {
		row := func(c *resptest.Client) string {
			info := c.Do("COMMAND", "INFO", name).Items[0]
			require.False(t, info.Null, name)
			info.Items = info.Items[:7]
			return groupOf(c, name) + " " + info.String()
		}
		if want, got := row(redis), row(kermes); want != got {
			t.Errorf("\nredis  %s\nkermes %s", want, got)
		}
	}
}

func TestMovableKeys(t *testing.T) {
	redis, kermes := both(t)
	for _, line := range []string{
		"blmpop 0 2 a b left", "bzmpop 0 2 a b min", "lmpop 2 a b left count 1", "zmpop 1 a max", "sintercard 2 a b limit 1",
		"msetex 2 a 1 b 2 nx", "zdiff 2 a b", "zinter 2 a b weights 1 2", "zunion 1 a", "zintercard 2 a b", "zunion 3 a b",
		"zdiffstore d 2 a b", "zinterstore d 1 a", "zunionstore d 2 a b aggregate min",
		"sort a", "sort a by x store d", "sort a store d store e", "sort a get store limit 0 1", "sort_ro a by x",
		"georadius a 0 0 1 m", "georadius a 0 0 1 m store d", "georadiusbymember a m 1 m storedist d",
		"xread count 1 streams a b 0 0", "xreadgroup group streams c streams a >",
	} {
		words := append([]string{"COMMAND", "GETKEYS"}, strings.Fields(line)...)
		assert.Equal(t, redis.Do(words...).String(), kermes.Do(words...).String(), line)
	}
}

func TestNoCommandIsMissing(t *testing.T) {
	groups := strings.Fields("string bitmap list hash set sorted-set hyperloglog geo stream generic transactions pubsub connection")
	leftOut := []string{"migrate", "pfdebug", "pfselftest"}
	redis, kermes := both(t)
	ours := names(kermes)
	assert.Empty(t, slices.DeleteFunc(names(redis), func(name string) bool {
		return slices.Contains(ours, name) || slices.Contains(leftOut, name) || !slices.Contains(groups, groupOf(redis, name))
	}))
}

// TestSettings compares each setting's default, and what it makes of some values.
func TestSettings(t *testing.T) {
	redis, kermes := both(t)
	for pair := range slices.Chunk(kermes.Do("CONFIG", "GET", "*").Items, 2) {
		name := pair[0].Text
		if name == "dir" || name == "dbfilename" {
			continue
		}
		initial := field(redis.Do("CONFIG", "GET", name), name).Text
		assert.Equal(t, initial, pair[1].Text, name)
		for _, value := range []string{"x", "-1", "0", "7", "+7", "07", "2kb", "1.5", "YES", "", "4294967296", initial} {
			got := kermes.Do("CONFIG", "SET", name, value)
			if strings.Contains(got.Text, "this server can't change it") {
				continue
			}
			want := redis.Do("CONFIG", "SET", name, value)
			if want.String() != got.String() {
				t.Errorf("%s %q:\nredis  %s\nkermes %s", name, value, want, got)
			}
			if want, got = redis.Do("CONFIG", "GET", name), kermes.Do("CONFIG", "GET", name); want.String() != got.String() {
				t.Errorf("after %q:\nredis  %s\nkermes %s", value, want, got)
			}
		}
	}
}
