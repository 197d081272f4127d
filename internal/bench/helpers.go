package main

import (
	"fmt"
	"math"
	"net"
	"os"
	"runtime/debug"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/server"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// must returns the result of a call that must succeed.
func must[T any](result T, err error) T {
	check(err)
	return result
}

// generate returns f of each number below n.
func generate[T any](n int, f func(int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

// repeat returns a contender that calls fn n times.
func repeat(name string, n int, fn func()) measure.Contender {
	return measure.Contender{Name: name, Run: func() int {
		for range n {
			fn()
		}
		return n
	}}
}

// bestOf times run from a small heap, as in a new process, in milliseconds.
func bestOf(rounds int, run func() (cleanUp func())) float64 {
	best := math.Inf(1)
	for range rounds {
		debug.FreeOSMemory()
		began := time.Now()
		cleanUp := run()
		best = min(best, time.Since(began).Seconds()*1000)
		cleanUp()
	}
	return best
}

// realRedis is a running Redis, and a client of it.
type realRedis struct {
	*redis.Client
	addr string
	stop func()
}

// startRedis starts a Redis that has no data. If it can't, it says so and returns nil.
func startRedis(t *measure.Table, args ...string) *realRedis {
	dir := must(os.MkdirTemp("", "kermes-bench"))
	process, err := redisproc.Start(redisproc.Redis(), dir, args...)
	if err != nil {
		fmt.Fprintf(os.Stderr, "bench: skipping the rows of %s that need Redis: %v\n", t.Suite, err)
		check(os.RemoveAll(dir))
		return nil
	}
	client := redis.NewClient(&redis.Options{Addr: process.Addr})
	return &realRedis{client, process.Addr, func() {
		_ = client.Close()
		process.Stop()
		check(os.RemoveAll(dir))
	}}
}

// startKermes serves an empty keyspace on loopback.
func startKermes() (srv *server.Server, addr string, stop func()) {
	db, listener := keyspace.New(nil), must(net.Listen("tcp", "127.0.0.1:0"))
	srv = server.New(db, nil)
	go func() { _ = srv.Serve(listener) }() // it ends with Close
	return srv, listener.Addr().String(), func() {
		check(srv.Close())
		check(db.Close())
	}
}
