package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/tidwall/buntdb"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/keyspace"
)

func init() { suites["durable"] = benchDurable }

// durableBench hands out directories. Every store has its default settings but
// for the sync policy, so each compacts its log as it goes.
type durableBench struct {
	*measure.Table
	root string
}

func benchDurable(t *measure.Table) {
	b := durableBench{t, must(os.MkdirTemp("", "kermes-bench"))}
	defer os.RemoveAll(b.root)

	b.writes(measure.Row{Operation: "set, keys", Size: 1000, Target: 2}, durableLoad{keys: 1000, writes: 200_000})
	b.writes(measure.Row{Operation: "set, keys", Size: 200_000, Target: 2}, durableLoad{keys: 200_000, writes: 200_000})
	b.writes(measure.Row{Operation: "set, 1000 in one Update, keys", Size: 1000, Target: 5}, durableLoad{keys: 1000, writes: 200_000, batch: 1000})
	b.writes(measure.Row{Operation: "set, 1000 in one Update, keys", Size: 200_000, Target: 5}, durableLoad{keys: 200_000, writes: 200_000, batch: 1000})
	b.writes(measure.Row{Operation: "set, sync always, writers", Size: 1}, durableLoad{keys: 200, writes: 200, always: true})
	b.writes(measure.Row{Operation: "set, sync always, writers", Size: 32, Target: 10}, durableLoad{keys: 1600, writes: 1600, always: true, writers: 32})
	b.writes(measure.Row{Operation: "set beside Redis, sync always, writers", Size: 32}, durableLoad{keys: 1600, writes: 1600, always: true, writers: 32, redis: true})
	for _, data := range []durableData{durableStrings, durableBoard} {
		b.restart(data)
		b.stall(data)
	}
}

func (b durableBench) dir() string { return must(os.MkdirTemp(b.root, "")) }

// durableNames returns n names in random order.
func durableNames(n int) []string {
	names := make([]string, n)
	for i, number := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		names[i] = "player:" + strconv.Itoa(number)
	}
	return names
}

// durableValue is 64 bytes.
var durableValue = fmt.Sprintf("%x", "a value of thirty-two characters")

// durableRedis is a server and a client of it.
type durableRedis struct {
	*redis.Client
	server *redisproc.Server
}

func startDurableRedis(dir string, args ...string) durableRedis {
	server := must(redisproc.Start(redisproc.Redis(), dir, append(args, "--rdbcompression", "no")...))
	return durableRedis{redis.NewClient(&redis.Options{Addr: server.Addr, PoolSize: 32}), server}
}

func (r durableRedis) stop() {
	check(r.Close())
	r.server.Stop()
}

func (r durableRedis) info(section, field string) float64 {
	return must(strconv.ParseFloat(r.InfoMap(context.Background(), section).Item(section, field), 64))
}

func (r durableRedis) awaitRewrite() {
	for r.info("Persistence", "aof_rewrite_in_progress") > 0 {
		time.Sleep(10 * time.Millisecond)
	}
}

type durableLoad struct {
	keys, writes, batch, writers int
	always, redis                bool
}

func (b durableBench) writes(row measure.Row, load durableLoad) {
	if !b.Wants(row) {
		return
	}
	keys, writers, batch := durableNames(load.keys), max(load.writers, 1), max(load.batch, 1)
	contender := func(name string, write func(keys []string) error) measure.Contender {
		return measure.Contender{Name: name, Run: func() int {
			var wg sync.WaitGroup
			for w := range writers {
				wg.Go(func() {
					for i := w * batch; i < load.writes; i += writers * batch {
						check(write(keys[i%len(keys):][:batch]))
					}
				})
			}
			wg.Wait()
			return load.writes
		}}
	}
	var options keyspace.Options
	if load.always {
		options.Sync = keyspace.SyncAlways
	}
	db := must(keyspace.Open(b.dir(), &options))
	defer db.Close()
	ours := contender("kermes", func(keys []string) error {
		if batch == 1 {
			return db.Str(keys[0]).Set(durableValue)
		}
		return db.Update(func(tx *keyspace.Tx) (err error) {
			for i := 0; i < len(keys) && err == nil; i++ {
				err = tx.Str(keys[i]).Set(durableValue)
			}
			return err
		})
	})
	if load.redis {
		r := startDurableRedis(b.dir(), "--appendonly", "yes", "--appendfsync", "always")
		defer r.stop()
		b.Time(row, ours, contender("Redis over TCP", func(keys []string) error {
			return r.Set(context.Background(), keys[0], durableValue, 0).Err()
		}))
		return
	}
	bunt := must(buntdb.Open(filepath.Join(b.dir(), "db")))
	defer bunt.Close()
	if load.always {
		var config buntdb.Config
		check(bunt.ReadConfig(&config))
		config.SyncPolicy = buntdb.Always
		check(bunt.SetConfig(config))
	}
	b.Time(row, ours, contender("buntdb", func(keys []string) error {
		return bunt.Update(func(tx *buntdb.Tx) (err error) {
			for i := 0; i < len(keys) && err == nil; i++ {
				_, _, err = tx.Set(keys[i], durableValue, nil)
			}
			return err
		})
	}))
}
