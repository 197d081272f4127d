package server_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/server"
)

// dialer serves db until the test ends, and returns how to connect in memory.
func dialer(t *testing.T, db *keyspace.DB) func() net.Conn {
	srv := server.New(db, nil)
	t.Cleanup(func() {
		assert.NoError(t, srv.Close())
		assert.NoError(t, db.Close())
	})
	return func() net.Conn {
		conn, err := srv.Dial(t.Context(), "", "")
		require.NoError(t, err)
		return conn
	}
}

// talker is a client that checks replies.
type talker struct {
	*resptest.Client
	t *testing.T
}

func twoClients(t *testing.T, db *keyspace.DB) (a, b talker) {
	dial := dialer(t, db)
	return talker{resptest.New(t, dial()), t}, talker{resptest.New(t, dial()), t}
}

func (c talker) ask(command string) resp.Reply { return c.Do(strings.Fields(command)...) }

func (c talker) expect(command, reply string) {
	c.t.Helper()
	require.Equal(c.t, reply, c.ask(command).String(), command)
}

func (c talker) info(field string) string {
	c.t.Helper()
	found := regexp.MustCompile("\n" + field + ":(.*)\r").FindStringSubmatch(c.ask("info all").Text)
	require.NotNil(c.t, found, field)
	return found[1]
}

func TestCachingClientIsNeverLeftStale(t *testing.T) {
	db := keyspace.New(nil)
	c, _ := twoClients(t, db)
	c.ask("hello 3")
	c.expect("client tracking on", "+OK")
	for round := range 2000 {
		var writer sync.WaitGroup
		writer.Go(func() {
			for i := range 3 {
				assert.NoError(t, db.Str("k").Set(fmt.Sprint(round, i)))
			}
		})
		var cached *string
		receive := func() resp.Reply {
			reply := c.Receive()
			for ; reply.Kind == resp.KindPush; reply = c.Receive() {
				cached = nil
			}
			return reply
		}
		for range 1 + round%4 {
			c.Send("get", "k")
			cached = new(receive().Text)
		}
		writer.Wait()
		c.Send("ping")
		if receive(); cached != nil {
			require.Equal(t, fmt.Sprint(round, 2), *cached)
		}
	}
}

func TestTrackingTableIsBounded(t *testing.T) {
	c, admin := twoClients(t, keyspace.New(nil))
	c.ask("hello 3")
	c.expect("client tracking on", "+OK")
	admin.expect("config set tracking-table-max-keys 3", "+OK")
	c.ask("mget a b c d e")
	assert.Equal(t, "3", admin.info("tracking_total_keys"))
	admin.expect("config set tracking-table-max-keys 1", "+OK")
	admin.ask("mset a 1 b 1 c 1 d 1 e 1")
	var invalidated []string
	for range 5 {
		invalidated = append(invalidated, c.Receive().Items[1].Items[0].Text)
	}
	assert.ElementsMatch(t, []string{"a", "b", "c", "d", "e"}, invalidated)
	c.expect("ping", "+PONG")
}

func TestNoMessageFollowsUnsubscribe(t *testing.T) {
	db := keyspace.New(nil)
	c, _ := twoClients(t, db)
	for range 1000 {
		c.expect("subscribe news", `*["subscribe" "news" :1]`)
		var publisher sync.WaitGroup
		publisher.Go(func() {
			for range 10 {
				_, err := db.Publish("news", "x")
				assert.NoError(t, err)
			}
		})
		for reply := c.ask("unsubscribe"); reply.Items[0].Text == "message"; {
			reply = c.Receive()
		}
		publisher.Wait()
		c.expect("ping", "+PONG")
	}
}

func TestExpiryIsAnnounced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, listener := twoClients(t, keyspace.New(nil))
		listener.expect("config set notify-keyspace-events Ex", "+OK")
		listener.ask("subscribe __keyevent@0__:expired")
		cache.ask("hello 3")
		cache.expect("client tracking on noloop", "+OK")
		cache.expect("set k v ex 5", "+OK")
		cache.expect("get k", `"v"`)
		assert.Equal(t, `>["invalidate" *["k"]]`, cache.Receive().String())
		assert.Equal(t, `*["message" "__keyevent@0__:expired" "k"]`, listener.Receive().String())
	})
}

func TestTimesFollowTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := twoClients(t, keyspace.New(nil))
		a.expect("mset read v written v quiet v", "+OK")
		b.expect("client no-touch on", "+OK")
		time.Sleep(10 * time.Second)
		a.ask("get read")
		a.ask("append written x")
		b.ask("get quiet")
		time.Sleep(5 * time.Second)
		a.expect("object idletime read", ":5")
		a.expect("object idletime written", ":5")
		a.expect("object idletime quiet", ":15")
		assert.Contains(t, a.ask("client list id 2").Text, " age=15 idle=5 ")
		assert.Equal(t, "15", a.info("uptime_in_seconds"))
		a.expect("time", fmt.Sprintf(`*["%d" "0"]`, time.Now().Unix()))
		b.ask("touch quiet")
		a.expect("object idletime quiet", ":0")

		began := time.Now()
		a.expect("blpop none 3", "*nil")
		assert.Contains(t, a.info("cmdstat_blpop"), "calls=1,usec=0,", "waiting is no work")
		a.expect("client pause 2000", "+OK")
		a.expect("ping", "+PONG")
		a.expect("client pause 2000 write", "+OK")
		a.expect("client pause 1 write", "+OK")
		b.expect("del read", ":1")
		assert.Equal(t, 7*time.Second, time.Since(began))
	})
}

func TestLoweringMaxMemoryEvicts(t *testing.T) {
	db := keyspace.New(nil)
	c, _ := twoClients(t, db)
	for i := range 200 {
		require.NoError(t, db.Str(strconv.Itoa(i)).Set(strings.Repeat("x", 1000)))
	}
	c.expect("config set maxmemory-policy allkeys-lru maxmemory 50kb", "+OK")
	stats := db.Stats()
	assert.InDelta(t, 49<<10, stats.Memory, 1<<10)
	assert.Equal(t, fmt.Sprint(stats.Memory), c.info("used_memory"))
	assert.Equal(t, fmt.Sprint(200-stats.Keys), c.info("evicted_keys"))
	assert.Equal(t, "50.00K", c.info("maxmemory_human"))
	c.expect("config resetstat", "+OK")
	assert.Equal(t, "0", c.info("evicted_keys"))
}

func TestSaving(t *testing.T) {
	db, err := keyspace.Open(t.TempDir(), nil)
	require.NoError(t, err)
	c, _ := twoClients(t, db)
	c.expect("config get appendonly", `*["appendonly" "yes"]`)
	c.expect("set k v", "+OK")
	c.expect("waitaof 1 0 0", "*[:1 :0]")
	assert.Equal(t, "1", c.info("rdb_changes_since_last_save"))
	c.expect("save", "+OK")
	assert.Equal(t, "0", c.info("rdb_changes_since_last_save"))
	c.expect("lastsave", fmt.Sprint(":", db.Persistence().LastSnapshot.Unix()))

	idle := func() bool { return !db.Persistence().Snapshotting }
	c.expect("bgsave", "+Background saving started")
	require.Eventually(t, idle, time.Minute, time.Millisecond)
	c.ask("multi")
	c.ask("bgrewriteaof")
	c.ask("bgsave")
	c.expect("exec", "*[+Background append only file rewriting scheduled -ERR Background save already in progress]")
	require.Eventually(t, idle, time.Minute, time.Millisecond)
	assert.Equal(t, "3", c.info("rdb_saves"))
}

func TestWhatIsNotSupportedIsAnError(t *testing.T) {
	c, _ := twoClients(t, keyspace.New(nil))
	for _, command := range []string{
		"save", "bgsave", "bgrewriteaof", "config set appendonly yes", "config set timeout 5",
		"config set maxmemory-policy allkeys-lrm",
	} {
		assert.Equal(t, resp.KindError, c.ask(command).Kind, command)
	}
}

func TestHelpNamesEverySubcommand(t *testing.T) {
	c, _ := twoClients(t, keyspace.New(nil))
	for _, name := range c.ask("command list filterby pattern *|*").Items {
		parent, sub, _ := strings.Cut(name.Text, "|")
		assert.Contains(t, c.Do(parent, "help").String(), "+"+strings.ToUpper(sub), name.Text)
	}
}

// Each client's bytes must stay a run of whole replies, whatever the others do to it.
func TestSessionsActOnEachOther(t *testing.T) {
	commands := strings.Split("hello 3,hello 2,reset,get k,set k v px 1,mset k 1 j 2,hset h f 1,flushall,watch k,multi,exec,exec,"+
		"subscribe c,psubscribe *,unsubscribe,punsubscribe,publish c m,blpop l 0.001,rpush l x,wait 1 1,client unblock 2,"+
		"client tracking on noloop,client tracking on bcast,client tracking on redirect 1,client tracking off,client setname n,"+
		"client list,client no-touch on,client pause 1 write,client unpause,info all,config resetstat,object idletime k,"+
		"config set notify-keyspace-events KEAS,config set notify-keyspace-events g,config set tracking-table-max-keys 1", ",")
	dial := dialer(t, keyspace.New(nil))
	var clients sync.WaitGroup
	for seed := range uint64(4) {
		c, rng := resptest.New(t, dial()), rand.New(rand.NewPCG(seed, 0))
		var script strings.Builder
		for range 2000 {
			script.WriteString(commands[rng.IntN(len(commands))] + "\r\n")
		}
		clients.Go(func() {
			_, err := c.Write([]byte(script.String() + "reset\r\necho end\r\n"))
			for reply := (resp.Reply{}); err == nil && reply.Text != "end"; {
				reply, err = c.TryReceive()
				assert.NotContains(t, reply.String(), "internal error")
			}
			assert.NoError(t, err)
		})
	}
	clients.Wait()
}
