package main

import (
	"context"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/keyspace/redistest"
)

func init() { suites["fake"] = benchFake }

// fakeTest is the least of a test that a fake needs.
type fakeTest struct {
	testing.TB
	cleanup func()
}

func (t *fakeTest) Helper()           {}
func (t *fakeTest) Cleanup(fn func()) { t.cleanup = fn }

// fakeStart starts a fake, and returns go-redis's options for it.
type fakeStart func() (options *redis.Options, stop func())

func fakeInMemory() (*redis.Options, func()) {
	var t fakeTest
	srv := redistest.New(&t)
	return &redis.Options{Addr: redistest.DialAddr, Dialer: srv.Dial}, t.cleanup
}

func fakeOnTCP() (*redis.Options, func()) {
	var t fakeTest
	srv := redistest.New(&t)
	return &redis.Options{Addr: srv.Addr()}, t.cleanup
}

func fakeMiniredis() (*redis.Options, func()) {
	srv, err := miniredis.Run()
	check(err)
	return &redis.Options{Addr: srv.Addr()}, srv.Close
}

// connect starts the fake and a client, and sets one key.
func (start fakeStart) connect() (client *redis.Client, stop func()) {
	options, stopFake := start()
	client = redis.NewClient(options)
	check(client.Set(context.Background(), "key", "value", 0).Err())
	return client, func() {
		check(client.Close())
		stopFake()
	}
}

func benchFake(t *measure.Table) {
	ctx := context.Background()
	get := func(c *redis.Client) { check(c.Get(ctx, "key").Err()) }
	set := func(c *redis.Client) { check(c.Set(ctx, "key", "value", 0).Err()) }
	pipeline := func(c *redis.Client) {
		p := c.Pipeline()
		for range 100 {
			p.Get(ctx, "key")
		}
		_, err := p.Exec(ctx)
		check(err)
	}
	fakeCalls(t, measure.Row{Operation: "GET round trip, Dial", Size: 1, Target: 10}, fakeInMemory, get)
	fakeCalls(t, measure.Row{Operation: "SET round trip, Dial", Size: 1, Target: 10}, fakeInMemory, set)
	fakeCalls(t, measure.Row{Operation: "pipeline of GETs, Dial", Size: 100}, fakeInMemory, pipeline)
	fakeLife(t, measure.Row{Operation: "start, connect, SET, close, Dial", Size: 1, Target: 5}, fakeInMemory)
	fakeCalls(t, measure.Row{Operation: "GET round trip, TCP", Size: 1}, fakeOnTCP, get)
	fakeCalls(t, measure.Row{Operation: "pipeline of GETs, TCP", Size: 100}, fakeOnTCP, pipeline)
	fakeLife(t, measure.Row{Operation: "start, connect, SET, close, TCP", Size: 1}, fakeOnTCP)
}

func fakeCalls(t *measure.Table, row measure.Row, ours fakeStart, call func(*redis.Client)) {
	if !t.Wants(row) {
		return
	}
	client, stop := ours.connect()
	defer stop()
	peer, stopPeer := fakeStart(fakeMiniredis).connect()
	defer stopPeer()
	t.Time(row,
		repeat("kermes", 5000/row.Size, func() { call(client) }),
		repeat("miniredis over TCP", 5000/row.Size, func() { call(peer) }))
}

func fakeLife(t *measure.Table, row measure.Row, ours fakeStart) {
	life := func(start fakeStart) func() {
		return func() {
			_, stop := start.connect()
			stop()
		}
	}
	t.Time(row, repeat("kermes", 200, life(ours)), repeat("miniredis over TCP", 200, life(fakeMiniredis)))
}
