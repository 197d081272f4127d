package main

import (
	"context"
	"math"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/tidwall/buntdb"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/keyspace"
)

const durableSize = 1_000_000

// durableData is a kind of data set, and how each store writes one element of it.
type durableData struct {
	name   string
	kermes func(db *keyspace.Scope, name string, n int) error
	redis  func(r redis.Cmdable, name string, n int) error
	bunt   func(n int) string
	ranked bool // buntdb needs an index
}

func durableScore(n int) float64 { return float64(uint32(n) * 2654435761 >> 8) }

var durableStrings = durableData{
	name:   "strings",
	kermes: func(db *keyspace.Scope, name string, _ int) error { return db.Str(name).Set(durableValue) },
	redis: func(r redis.Cmdable, name string, _ int) error {
		return r.Set(context.Background(), name, durableValue, 0).Err()
	},
	bunt: func(int) string { return durableValue },
}

var durableBoard = durableData{
	name: "sorted set",
	kermes: func(db *keyspace.Scope, name string, n int) error {
		_, err := db.ZSet("board").Add(name, durableScore(n))
		return err
	},
	redis: func(r redis.Cmdable, name string, n int) error {
		return r.ZAdd(context.Background(), "board", redis.Z{Member: name, Score: durableScore(n)}).Err()
	},
	bunt:   func(n int) string { return strconv.Itoa(int(durableScore(n))) },
	ranked: true,
}

func (d durableData) fillKermes(dir string, options *keyspace.Options) *keyspace.DB {
	db := durableMust(keyspace.Open(dir, options))
	for n, name := range durableNames(durableSize) {
		durableCheck(d.kermes(&db.Scope, name, n))
	}
	return db
}

func (d durableData) fillRedis(r durableRedis) {
	pipe := r.Pipeline()
	for n, name := range durableNames(durableSize) {
		if durableCheck(d.redis(pipe, name, n)); n%1000 == 999 {
			durableMust(pipe.Exec(context.Background()))
		}
	}
}

// fillBunt writes each key once and in order, as a Shrink would leave them.
func (d durableData) fillBunt(path string) {
	bunt := durableMust(buntdb.Open(path))
	durableCheck(bunt.SetConfig(buntdb.Config{SyncPolicy: buntdb.Never, AutoShrinkDisabled: true}))
	for n, name := range slices.Sorted(slices.Values(durableNames(durableSize))) {
		durableCheck(bunt.Update(func(tx *buntdb.Tx) error {
			_, _, err := tx.Set(name, d.bunt(n), nil)
			return err
		}))
	}
	durableCheck(bunt.Close())
}

// bestStart times start from a small heap, as in a new process, in milliseconds.
func bestStart(rounds int, start func() (stop func())) float64 {
	best := math.Inf(1)
	for range rounds {
		debug.FreeOSMemory()
		began := time.Now()
		stop := start()
		best = min(best, time.Since(began).Seconds()*1000)
		stop()
	}
	return best
}

// restart loads each store from a fresh dump, and from the files as the writes left them.
func (b durableBench) restart(data durableData) {
	fresh := measure.Row{Operation: "restart from a snapshot, " + data.name, Size: durableSize, Target: 2}
	asLeft := measure.Row{Operation: "restart from a snapshot and log, " + data.name, Size: durableSize, Target: 2}
	mixed := measure.Row{Operation: "restart from a snapshot and log, beside a fresh dump, " + data.name, Size: durableSize}
	if !b.Wants(fresh) && !b.Wants(asLeft) && !b.Wants(mixed) {
		return
	}
	redisDir, buntPath, dir := b.dir(), filepath.Join(b.dir(), "db"), b.dir()
	r := startDurableRedis(redisDir, "--appendonly", "yes")
	data.fillRedis(r)
	r.awaitRewrite()
	durableCheck(r.Save(context.Background()).Err())
	r.stop()
	redisStart := func(dir string, args ...string) float64 {
		return bestStart(min(b.Rounds, 2), func() func() { return startDurableRedis(dir, args...).stop })
	}
	data.fillBunt(buntPath)
	process := redisStart(b.dir())
	withLog := measure.Result{Name: "Redis", Cost: redisStart(redisDir, "--appendonly", "yes") - process}
	peers := []measure.Result{
		{Name: "Redis", Cost: redisStart(redisDir) - process},
		{Name: "buntdb", Cost: bestStart(1, func() func() {
			bunt := durableMust(buntdb.Open(buntPath))
			if data.ranked {
				durableCheck(bunt.CreateIndex("score", "*", buntdb.IndexInt))
			}
			return func() { durableCheck(bunt.Close()) }
		})},
	}
	ours := func() float64 {
		return bestStart(b.Rounds, func() func() {
			db := durableMust(keyspace.Open(dir, &keyspace.Options{SnapshotLogSize: -1})) // so that each round finds the same
			return func() { durableCheck(db.Close()) }
		})
	}
	durableCheck(data.fillKermes(dir, nil).Close())
	cost := ours()
	b.Compare(asLeft, "ms", cost, withLog, peers[1])
	b.Compare(mixed, "ms", cost, peers...)

	db := durableMust(keyspace.Open(dir, nil))
	durableCheck(db.Snapshot(context.Background()))
	durableCheck(db.Close())
	b.Compare(fresh, "ms", ours(), peers...)
}
