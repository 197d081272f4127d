package scripttest

import (
	"flag"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/internal/transcript"
	"github.com/kermes/kermes/keyspace/redistest"
)

var update = flag.Bool("update", false, "record Redis's replies in the Lua package's testdata")

func both(t *testing.T) (redis, kermes *resptest.Client) {
	return resptest.Dial(t, redisproc.StartForTest(t, redisproc.Redis()).Addr), resptest.Dial(t, redistest.New(t).Addr())
}

func caseFiles(t *testing.T) []string {
	paths, err := filepath.Glob("../../../keyspace/internal/lua/testdata/*.lua")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// The Lua package's own tests hold kermes to these replies.
func TestRecordedRepliesAreRedis(t *testing.T) {
	redis, _ := both(t)
	for _, path := range caseFiles(t) {
		var recorded strings.Builder
		for _, want := range resptest.ReadLuaCases(t, path) {
			got := redis.RunLua(want)
			if recorded.WriteString(got.String()); !*update {
				assert.Equal(t, want, got, path)
			}
		}
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(recorded.String()), 0o644))
		}
	}
}

// A function finds its globals as it runs, where a script's are compiled in.
func TestCasesAsFunctions(t *testing.T) {
	redis, kermes := both(t)
	for _, path := range caseFiles(t) {
		for _, c := range resptest.ReadLuaCases(t, path) {
			if strings.HasPrefix(c.Source, "#!") || strings.Contains(c.RESP2, "Error compiling") {
				continue
			}
			run := func(client *resptest.Client) string {
				client.Do("FLUSHALL")
				loaded := client.Do("FUNCTION", "LOAD", "REPLACE", "#!lua name=l\nredis.register_function('f', function(KEYS, ARGV) "+c.Source+"\nend)")
				return loaded.String() + client.Do("FCALL", "f", "2", "k1", "k2", "10", "x").String()
			}
			if want, got := run(redis), run(kermes); want != got {
				t.Errorf("%s\nredis  %s\nkermes %s", c.Source, want, got)
			}
		}
	}
}

// The Lua package's own tests play this against kermes.
func TestCommandsAreRedis(t *testing.T) {
	transcript.Replay(t, "../../../keyspace/internal/lua/testdata/commands.txt", func(t *testing.T) func() net.Conn {
		return resptest.Dialer(t, redisproc.StartForTest(t, redisproc.Redis()).Addr)
	})
}
