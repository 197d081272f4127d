package main

import (
	"context"
	"strconv"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/kermes/kermes/internal/bench/measure"
)

func init() { suites["script"] = benchScript }

// scriptLimiters take a key, the time in milliseconds, and a limit. Each returns an integer.
var scriptLimiters = []struct{ name, source string }{
	{"fixed window", `
		local count = redis.call('INCR', KEYS[1])
		if count == 1 then redis.call('PEXPIRE', KEYS[1], 60000) end
		return count <= tonumber(ARGV[2]) and 1 or 0`},
	{"token bucket", `
		local now, capacity = tonumber(ARGV[1]), tonumber(ARGV[2])
		local bucket = redis.call('HMGET', KEYS[1], 'tokens', 'at')
		local tokens, at = tonumber(bucket[1]) or capacity, tonumber(bucket[2]) or now
		tokens = math.min(capacity, tokens + math.max(0, now - at) * capacity / 60000)
		local allowed = tokens >= 1
		if allowed then tokens = tokens - 1 end
		redis.call('HSET', KEYS[1], 'tokens', tokens, 'at', now)
		redis.call('PEXPIRE', KEYS[1], 60000)
		return allowed and 1 or 0`},
	{"sliding log", `
		local now = tonumber(ARGV[1])
		redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - 1000)
		if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
		redis.call('ZADD', KEYS[1], now, 'request:' .. now)
		redis.call('PEXPIRE', KEYS[1], 60000)
		return 1`},
}

const scriptUsers = 100

func benchScript(t *measure.Table) {
	srv, addr, stop := startKermes()
	defer stop()
	peer := must(miniredis.Run())
	defer peer.Close()

	theirs := redis.NewClient(&redis.Options{Addr: peer.Addr()})
	defer theirs.Close()
	for _, transport := range []struct {
		name    string
		options *redis.Options
	}{
		{"TCP", &redis.Options{Addr: addr}},
		{"in memory", &redis.Options{Addr: addr, Dialer: srv.Dial}},
	} {
		ours := redis.NewClient(transport.options)
		for _, limiter := range scriptLimiters {
			t.Time(measure.Row{Operation: limiter.name + ", " + transport.name, Size: scriptUsers, Target: 5},
				scriptContender("kermes", ours, limiter.source, 1000), scriptContender("miniredis", theirs, limiter.source, 200))
		}
		_ = ours.Close()
	}
}

func scriptContender(name string, client *redis.Client, source string, calls int) measure.Contender {
	ctx, script, now := context.Background(), redis.NewScript(source), int64(1_700_000_000_000)
	return measure.Contender{
		Name: name,
		Setup: func() {
			must(script.Load(ctx, client).Result())
			must(client.FlushAll(ctx).Result())
		},
		Run: func() int {
			for i := range calls {
				now++
				sink += must(script.Run(ctx, client, []string{"limit:" + strconv.Itoa(i%scriptUsers)}, now, 100).Int())
			}
			return calls
		},
	}
}
