package clienttest

import (
	"context"
	"crypto/tls"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	redigo "github.com/gomodule/redigo/redis"
	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace/redistest"
)

// rig is a fake, and how clients reach it.
type rig struct {
	*redistest.Server
	t   *testing.T
	tcp bool
}

// everyWay runs test over TCP, over Dial, and over Dial in two bubbles in turn.
func everyWay(t *testing.T, test func(*testing.T, rig)) {
	inMemory := func(t *testing.T) { test(t, rig{redistest.New(t), t, false}) }
	t.Run("tcp", func(t *testing.T) { test(t, rig{redistest.New(t), t, true}) })
	t.Run("dial", inMemory)
	for range 2 {
		t.Run("synctest", func(t *testing.T) { synctest.Test(t, inMemory) })
	}
}

func (r rig) goRedis() *redis.Client {
	options := &redis.Options{Addr: redistest.DialAddr, Dialer: r.Dial}
	if r.tcp {
		options = &redis.Options{Addr: r.Addr()}
	}
	client := redis.NewClient(options)
	r.t.Cleanup(func() { assert.NoError(r.t, client.Close()) })
	return client
}

func (r rig) rueidis() rueidis.Client {
	options := rueidis.ClientOption{InitAddress: []string{redistest.DialAddr}}
	if r.tcp {
		options.InitAddress[0] = r.Addr()
	} else {
		options.DialCtxFn = func(ctx context.Context, addr string, _ *net.Dialer, _ *tls.Config) (net.Conn, error) {
			return r.Dial(ctx, "tcp", addr)
		}
	}
	client, err := rueidis.NewClient(options)
	require.NoError(r.t, err)
	r.t.Cleanup(client.Close)
	return client
}

func (r rig) redigo() redigo.Conn {
	addr, options := redistest.DialAddr, []redigo.DialOption{redigo.DialContextFunc(r.Dial)}
	if r.tcp {
		addr, options = r.Addr(), nil
	}
	conn, err := redigo.Dial("tcp", addr, options...)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// pushWhenBlocked serves one client's blocking pop of "jobs".
func (r rig) pushWhenBlocked() (wait func()) {
	var pusher sync.WaitGroup
	pusher.Go(func() {
		r.WaitBlocked(1)
		r.Do("RPUSH", "jobs", "a")
	})
	return pusher.Wait
}

// A pipeline of this many echoes fills any socket's buffers both ways.
const pipelineLen = 4000

var echoed = strings.Repeat("x", 2500)

func TestGoRedis(t *testing.T) {
	everyWay(t, func(t *testing.T, r rig) {
		ctx, c := t.Context(), r.goRedis()
		require.NoError(t, c.Set(ctx, "k", "v", time.Minute).Err())
		assert.Equal(t, "v", c.Get(ctx, "k").Val())
		r.Advance(2 * time.Minute)
		assert.ErrorIs(t, c.Get(ctx, "k").Err(), redis.Nil)

		c.HSet(ctx, "hash", "f", "v")
		assert.Equal(t, map[string]string{"f": "v"}, c.HGetAll(ctx, "hash").Val())
		c.ZAdd(ctx, "board", redis.Z{Member: "kim", Score: 1.5})
		assert.Equal(t, []redis.Z{{Member: "kim", Score: 1.5}}, c.ZRangeWithScores(ctx, "board", 0, -1).Val())
		assert.True(t, redis.HasErrorPrefix(c.Incr(ctx, "hash").Err(), "WRONGTYPE"))
		assert.EqualValues(t, 2, c.Command(ctx).Val()["get"].Arity)

		assert.ErrorIs(t, c.Watch(ctx, func(tx *redis.Tx) error {
			r.Do("SET", "watched", "1")
			_, err := tx.TxPipelined(ctx, func(p redis.Pipeliner) error { return p.Incr(ctx, "watched").Err() })
			return err
		}, "watched"), redis.TxFailedErr)

		defer r.pushWhenBlocked()()
		assert.Equal(t, []string{"jobs", "a"}, c.BLPop(ctx, 0, "jobs").Val())

		sub := c.Subscribe(ctx, "news")
		defer sub.Close()
		_, err := sub.Receive(ctx)
		require.NoError(t, err)
		assert.EqualValues(t, 1, c.Publish(ctx, "news", "hello").Val())
		assert.Equal(t, "hello", (<-sub.Channel()).Payload)

		p := c.Pipeline()
		for i := range pipelineLen {
			p.Echo(ctx, echoed+strconv.Itoa(i))
		}
		replies, err := p.Exec(ctx)
		require.NoError(t, err)
		assert.Equal(t, echoed+strconv.Itoa(pipelineLen-1), replies[pipelineLen-1].(*redis.StringCmd).Val())
	})
}

func TestGoRedisRetriesALostReply(t *testing.T) {
	everyWay(t, func(t *testing.T, r rig) {
		r.Inject(redistest.Target{Command: "INCR", Times: 1}, redistest.Fault{LoseReply: true})
		assert.EqualValues(t, 2, r.goRedis().Incr(t.Context(), "n").Val())
	})
}

// The pool has more stale connections than a command has retries.
func TestGoRedisPoolOutlivesARestart(t *testing.T) {
	everyWay(t, func(t *testing.T, r rig) {
		c := r.goRedis()
		var poppers sync.WaitGroup
		for range 6 {
			poppers.Go(func() { assert.NoError(t, c.BLPop(t.Context(), 0, "jobs").Err()) })
		}
		r.WaitBlocked(6)
		r.Do(strings.Fields("RPUSH jobs a b c d e f")...)
		poppers.Wait()
		r.Stop()
		r.Start()
		assert.NoError(t, c.Ping(t.Context()).Err())
	})
}

func TestGoRedisKeepsAConnectionThatWasPushedTo(t *testing.T) {
	everyWay(t, func(t *testing.T, r rig) {
		ctx, c := t.Context(), r.goRedis()
		id := c.ClientID(ctx).Val()
		require.NoError(t, c.Do(ctx, "client", "tracking", "on").Err())
		c.Get(ctx, "k")
		r.Do("SET", "k", "v")
		assert.Equal(t, id, c.ClientID(ctx).Val())
	})
}

func TestRueidis(t *testing.T) {
	everyWay(t, func(t *testing.T, r rig) {
		ctx, c := t.Context(), r.rueidis()
		assert.Equal(t, rueidis.ClientModeStandalone, c.Mode())
		require.NoError(t, c.Do(ctx, c.B().Set().Key("k").Value("old").Build()).Error())
		cached := func() (value string, hit bool) {
			result := c.DoCache(ctx, c.B().Get().Key("k").Cache(), time.Hour)
			value, err := result.ToString()
			require.NoError(t, err)
			return value, result.IsCacheHit()
		}
		cached()
		value, hit := cached()
		assert.Equal(t, "old", value)
		assert.True(t, hit)
		assert.Len(t, r.Commands("GET"), 1)
		require.NoError(t, r.DB().Str("k").Set("new"))
		for deadline := time.Now().Add(time.Minute); value != "new"; value, _ = cached() {
			require.True(t, time.Now().Before(deadline), "the cache stays stale")
			time.Sleep(time.Millisecond)
		}

		defer r.pushWhenBlocked()()
		popped, err := c.Do(ctx, c.B().Blpop().Key("jobs").Timeout(0).Build()).AsStrSlice()
		require.NoError(t, err)
		assert.Equal(t, []string{"jobs", "a"}, popped)

		dedicated, release := c.Dedicate()
		defer release()
		heard := make(chan string, 1)
		dedicated.SetPubSubHooks(rueidis.PubSubHooks{OnMessage: func(m rueidis.PubSubMessage) { heard <- m.Message }})
		require.NoError(t, dedicated.Do(ctx, dedicated.B().Subscribe().Channel("news").Build()).Error())
		r.Do("PUBLISH", "news", "hello")
		assert.Equal(t, "hello", <-heard)

		commands := make(rueidis.Commands, pipelineLen)
		for i := range commands {
			commands[i] = c.B().Echo().Message(echoed + strconv.Itoa(i)).Build()
		}
		last, err := c.DoMulti(ctx, commands...)[pipelineLen-1].ToString()
		require.NoError(t, err)
		assert.Equal(t, echoed+strconv.Itoa(pipelineLen-1), last)
	})
}

func TestRedigo(t *testing.T) {
	everyWay(t, func(t *testing.T, r rig) {
		c := r.redigo()
		for _, name := range []string{"MULTI", "PING", "DBSIZE"} {
			require.NoError(t, c.Send(name))
		}
		replies, err := redigo.Values(c.Do("EXEC"))
		require.NoError(t, err)
		assert.Equal(t, []any{"PONG", int64(0)}, replies)

		defer r.pushWhenBlocked()()
		popped, err := redigo.Strings(c.Do("BLPOP", "jobs", 0))
		require.NoError(t, err)
		assert.Equal(t, []string{"jobs", "a"}, popped)

		for i := range pipelineLen {
			require.NoError(t, c.Send("ECHO", echoed+strconv.Itoa(i)))
		}
		echoes, err := redigo.Strings(c.Do(""))
		require.NoError(t, err)
		assert.Equal(t, echoed+strconv.Itoa(pipelineLen-1), echoes[pipelineLen-1])

		sub := redigo.PubSubConn{Conn: c}
		require.NoError(t, sub.Subscribe("news"))
		assert.Equal(t, redigo.Subscription{Kind: "subscribe", Channel: "news", Count: 1}, sub.Receive())
		r.Do("PUBLISH", "news", "hello")
		assert.Equal(t, redigo.Message{Channel: "news", Data: []byte("hello")}, sub.Receive())
	})
}
