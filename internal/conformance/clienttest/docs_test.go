package clienttest

import (
	"context"
	"crypto/tls"
	"net"
	"os"
	"regexp"
	"strings"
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

func TestEverySnippetOfTheDocsIsInThisFile(t *testing.T) {
	page, err := os.ReadFile("../../../docs/testing.md")
	require.NoError(t, err)
	source, err := os.ReadFile("docs_test.go")
	require.NoError(t, err)
	squeeze := func(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }
	snippets := regexp.MustCompile("(?s)```go(.*?)```").FindAllSubmatch(page, -1)
	require.NotEmpty(t, snippets)
	for _, snippet := range snippets {
		assert.True(t, strings.Contains(squeeze(source), squeeze(snippet[1])), "%s", snippet[1])
	}
}

func start(t *testing.T) (context.Context, *redistest.Server, *redis.Client) {
	r := rig{Server: redistest.New(t), t: t}
	return t.Context(), r.Server, r.goRedis()
}

func TestDocsOverTCP(t *testing.T) {
	srv := redistest.New(t)
	client := redis.NewClient(&redis.Options{Addr: srv.Addr()})
	defer client.Close()
	assert.NoError(t, client.Ping(t.Context()).Err())
}

func TestDocsGoRedis(t *testing.T) {
	srv := redistest.New(t)
	client := redis.NewClient(&redis.Options{Addr: redistest.DialAddr, Dialer: srv.Dial})
	defer client.Close()
	assert.NoError(t, client.Ping(t.Context()).Err())
}

func TestDocsRueidis(t *testing.T) {
	srv := redistest.New(t)
	client, err := rueidis.NewClient(rueidis.ClientOption{
		InitAddress: []string{redistest.DialAddr},
		DialCtxFn: func(ctx context.Context, addr string, _ *net.Dialer, _ *tls.Config) (net.Conn, error) {
			return srv.Dial(ctx, "tcp", addr)
		},
	})
	require.NoError(t, err)
	defer client.Close()
	assert.NoError(t, client.Do(t.Context(), client.B().Ping().Build()).Error())
}

func TestDocsRedigo(t *testing.T) {
	srv := redistest.New(t)
	conn, err := redigo.Dial("tcp", redistest.DialAddr, redigo.DialContextFunc(srv.Dial))
	require.NoError(t, err)
	defer conn.Close()
	_, err = conn.Do("PING")
	assert.NoError(t, err)
}

func TestDocsBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := redistest.New(t)
		client := redis.NewClient(&redis.Options{Addr: redistest.DialAddr, Dialer: srv.Dial})
		defer client.Close()

		client.Set(t.Context(), "session", "kim", time.Hour)
		time.Sleep(2 * time.Hour)
		assert.ErrorIs(t, client.Get(t.Context(), "session").Err(), redis.Nil)
	})
}

func TestDocsData(t *testing.T) {
	srv := redistest.New(t)
	srv.Do("HSET", "user:1", "name", "kim")       // any command, with no client; an error fails the test
	name := srv.Do("HGET", "user:1", "name").Text // also Int(), Strings(), Null and Items
	fields, err := srv.DB().Hash("user:1").Len()  // the same data, natively
	dump := srv.Dump()                            // "user:1 (hash)\n  name: kim\n"
	require.NoError(t, err)
	assert.Equal(t, []any{"kim", 1, "user:1 (hash)\n  name: kim\n"}, []any{name, fields, dump})
}

func TestDocsTime(t *testing.T) {
	srv := redistest.New(t)
	srv.Freeze()
	srv.SetTime(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	srv.Do("SET", "code", "1234", "EX", "60")
	srv.Advance(59 * time.Second)
	left := srv.Do("TTL", "code").Int() // 1
	srv.Resume()
	assert.EqualValues(t, 1, left)
}

func TestDocsWaitBlocked(t *testing.T) {
	ctx, srv, client := start(t)
	result := make(chan error)
	go func() { result <- client.BLPop(ctx, time.Minute, "jobs").Err() }()
	srv.WaitBlocked(1)
	srv.Advance(time.Minute)
	assert.ErrorIs(t, <-result, redis.Nil)
}

func TestDocsInject(t *testing.T) {
	ctx, srv, client := start(t)
	remove := srv.Inject(
		redistest.Target{Command: "SET", Key: "user:*", Times: 2},
		redistest.Fault{Error: "OOM command not allowed"},
	)
	defer remove()
	assert.EqualError(t, client.Set(ctx, "user:1", "kim", 0).Err(), "OOM command not allowed")
}

func TestDocsLostReply(t *testing.T) {
	ctx, srv, client := start(t)
	srv.Inject(redistest.Target{Command: "INCR", Times: 1}, redistest.Fault{LoseReply: true})
	visits := client.Incr(ctx, "visits").Val() // 2
	assert.EqualValues(t, 2, visits)
}

func TestDocsRestart(t *testing.T) {
	ctx, srv, client := start(t)
	srv.Stop()
	assert.Error(t, client.Ping(ctx).Err())
	srv.Start()
	assert.NoError(t, client.Ping(ctx).Err())
}

func TestDocsCommands(t *testing.T) {
	ctx, srv, client := start(t)
	srv.ClearCommands()
	client.Set(ctx, "greeting", "hello", 0)
	sent := srv.Commands("SET", "DEL") // with no names, all of them
	assert.Equal(t, "SET greeting hello", sent[0].String())
}
