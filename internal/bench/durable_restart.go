package main

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"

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
	db := must(keyspace.Open(dir, options))
	for n, name := range durableNames(durableSize) {
		check(d.kermes(&db.Scope, name, n))
	}
	return db
}

func (d durableData) fillRedis(r durableRedis) {
	pipe := r.Pipeline()
	for n, name := range durableNames(durableSize) {
		if check(d.redis(pipe, name, n)); n%1000 == 999 {
			must(pipe.Exec(context.Background()))
		}
	}
}

// fillBunt writes each key once and in order, as a Shrink would leave them.
func (d durableData) fillBunt(path string) {
	bunt := must(buntdb.Open(path))
	check(bunt.SetConfig(buntdb.Config{SyncPolicy: buntdb.Never, AutoShrinkDisabled: true}))
	for n, name := range slices.Sorted(slices.Values(durableNames(durableSize))) {
		check(bunt.Update(func(tx *buntdb.Tx) error {
			_, _, err := tx.Set(name, d.bunt(n), nil)
			return err
		}))
	}
	check(bunt.Close())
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
	check(r.Save(context.Background()).Err())
	r.stop()
	redisStart := func(dir string, args ...string) float64 {
		return bestOf(min(b.Rounds, 2), func() func() { return startDurableRedis(dir, args...).stop })
	}
	data.fillBunt(buntPath)
	process := redisStart(b.dir())
	withLog := measure.Result{Name: "Redis", Cost: redisStart(redisDir, "--appendonly", "yes") - process}
	peers := []measure.Result{
		{Name: "Redis", Cost: redisStart(redisDir) - process},
		{Name: "buntdb", Cost: bestOf(1, func() func() {
			bunt := must(buntdb.Open(buntPath))
			if data.ranked {
				check(bunt.CreateIndex("score", "*", buntdb.IndexInt))
			}
			return func() { check(bunt.Close()) }
		})},
	}
	ours := func() float64 {
		return bestOf(b.Rounds, func() func() {
			db := must(keyspace.Open(dir, &keyspace.Options{SnapshotLogSize: -1})) // so that each round finds the same
			return func() { check(db.Close()) }
		})
	}
	check(data.fillKermes(dir, nil).Close())
	cost := ours()
	b.Compare(asLeft, "ms", cost, withLog, peers[1])
	b.Compare(mixed, "ms", cost, peers...)

	db := must(keyspace.Open(dir, nil))
	check(db.Snapshot(context.Background()))
	check(db.Close())
	b.Compare(fresh, "ms", ours(), peers...)
}
