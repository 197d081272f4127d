package lua_test

import (
	"fmt"
	"net"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/kermes/kermes/internal/transcript"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/lua"
)

// Coroutines that are left suspended must not leave goroutines.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	busy    = "-BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE."
	counter = "#!lua name=counter\nlocal n = 0 redis.register_function('next', function() n = n + 1 return n end)"
)

// awaitBusy sends a command until it is refused.
func (c client) awaitBusy(words ...string) {
	c.t.Helper()
	for c.Do(words...).String() != busy {
		continue
	}
}

// The conformance module plays the same script against Redis.
func TestCommands(t *testing.T) {
	transcript.Replay(t, "testdata/commands.txt", func(t *testing.T) func() net.Conn {
		r := serve(t, keyspace.New(nil))
		return func() net.Conn { return r.connect().Conn }
	})
}

func TestScriptsAreAtomic(t *testing.T) {
	r := serve(t, keyspace.New(nil))
	var clients sync.WaitGroup
	for range 4 {
		c := r.connect()
		clients.Go(func() {
			for i := range 100 {
				// Some run for long enough to make the others wait in another way.
				c.Do("EVAL", "local n = redis.call('get', 'n') or 0 for i = 1, ARGV[1] do end redis.call('set', 'n', n + 1)", "0", fmt.Sprint(i/95*200_000))
				_, err := r.db.Str("n").Incr(1)
				assert.NoError(t, err)
			}
		})
	}
	clients.Wait()
	r.connect().expect(`"800"`, "GET", "n")
}

func TestEveryEndlessScriptCanBeKilled(t *testing.T) {
	r := serve(t, keyspace.New(nil))
	runner, other := r.connect(), r.connect()
	other.expect("+OK", "CONFIG", "SET", "busy-reply-threshold", "1")
	for _, source := range []string{
		"while true do end",
		"local function f() return f() end return f()",
		"while true do xpcall(function() while true do end end, function() while true do end end) end",
		"while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
		"table.insert({}, -2 ^ 31, 1)",
		"while true do pcall(string.find, ('a'):rep(40), ('a*'):rep(40) .. 'b') end",
	} {
		runner.Send("EVAL", source, "0")
		other.awaitBusy("GET", "k")
		other.expect("+OK", "SCRIPT", "KILL")
		other.expect("+PONG", "PING")
		assert.Contains(t, runner.Receive().String(), "-ERR Script killed by user", source)
	}
}

func TestClosingUndoesAnEndlessScript(t *testing.T) {
	for _, closing := range []string{"server", "keyspace"} {
		dir := t.TempDir()
		db, err := keyspace.Open(dir, nil)
		require.NoError(t, err)
		r := serve(t, db)
		runner, other := r.connect(), r.connect()
		other.expect("+OK", "CONFIG", "SET", "busy-reply-threshold", "1")
		other.expect("+OK", "SET", "kept", "1")
		runner.Do("MULTI")
		runner.Do("SET", "before", "1")
		runner.eval("redis.call('del', 'kept') redis.call('set', 'during', 1) while true do end")
		runner.Send("EXEC")
		other.awaitBusy("PING")
		assert.Contains(t, other.Do("SCRIPT", "KILL").String(), "-UNKILLABLE")
		if closing == "server" {
			require.NoError(t, r.Close())
		}
		require.NoError(t, db.Close())
		db, err = keyspace.Open(dir, nil)
		require.NoError(t, err)
		serve(t, db).connect().expect(`*["kept"]`, "KEYS", "*")
	}
}

func TestEndlessScriptInABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := serve(t, keyspace.New(nil))
		runner, other := r.connect(), r.connect()
		other.expect("+OK", "CONFIG", "SET", "busy-reply-threshold", "100")
		other.expect("+OK", "SET", "soon", "1", "PX", "10")
		runner.Send("EVAL", "while true do end", "0")
		synctest.Wait()
		var native sync.WaitGroup
		native.Go(func() { assert.NoError(t, r.db.Str("k").Set("v")) })
		time.Sleep(time.Second)
		other.expect(busy, "GET", "k")
		other.expect("+OK", "SCRIPT", "KILL")
		assert.Contains(t, runner.Receive().String(), "killed")
		native.Wait()
		other.expect(`*["v" $nil]`, "MGET", "k", "soon")
		runner.Send("EVAL", "while true do end", "0") // for Close to end
		synctest.Wait()
	})
}

func TestEffectsAndFunctionsSurviveARestart(t *testing.T) {
	dir := t.TempDir()
	var drawn string
	for round := range 3 {
		db, err := keyspace.Open(dir, nil)
		require.NoError(t, err)
		r := serve(t, db)
		c := r.connect()
		switch round {
		case 0:
			c.expect(`"counter"`, "FUNCTION", "LOAD", counter)
			c.expect(`"gone"`, "FUNCTION", "LOAD", "#!lua name=gone\nredis.register_function('gone', function() end)")
			c.expect("+OK", "FUNCTION", "DELETE", "gone")
			c.eval("redis.call('set', 'drawn', math.random()) error('what was written stays')")
			drawn = c.Do("GET", "drawn").String()
			require.NotEqual(t, "$nil", drawn)
		case 1:
			require.NoError(t, db.Snapshot(t.Context()))
		}
		c.expect(":1", "FCALL", "next", "0")
		c.expect(":2", "FCALL", "next", "0")
		c.expect("-ERR Function not found", "FCALL", "gone", "0")
		c.expect(drawn, "GET", "drawn")
		require.NoError(t, r.Close())
		require.NoError(t, db.Close())
	}
}

func TestOnlyEvalScriptsAreEvicted(t *testing.T) {
	c := connect(t)
	c.Do("SCRIPT", "LOAD", "return 'loaded'")
	for i := range 501 {
		c.eval(fmt.Sprint("return ", i))
		c.expect(":0", "EVALSHA", lua.Digest("return 0"), "0")
	}
	c.expect("*[:1 :1 :0 :1]", "SCRIPT", "EXISTS", lua.Digest("return 'loaded'"), lua.Digest("return 0"), lua.Digest("return 1"), lua.Digest("return 2"))
}
