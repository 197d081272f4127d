package main

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"

	"github.com/redis/go-redis/v9"
)

func init() { suites["rdb"] = benchRDB }

// rdbData is a data set: a number of elements, and how to write each.
type rdbData struct {
	name  string
	size  int
	write func(db *keyspace.DB, i int) error
}

func rdbName(i int) string { return "user:" + strconv.Itoa(i) }

var rdbSets = []rdbData{
	{"strings", 1_000_000, func(db *keyspace.DB, i int) error {
		return db.Str(rdbName(i)).Set(strconv.FormatUint(rand.Uint64(), 16))
	}},
	{"keys of mixed types", 1_000_000, rdbMixed},
	{"members of a sorted set", 1_000_000, func(db *keyspace.DB, i int) error {
		_, err := db.ZSet("board").Add(rdbName(i), float64(rand.Uint32()))
		return err
	}},
}

// rdbMixed writes strings, of which half expire, and as many collections of five elements.
func rdbMixed(db *keyspace.DB, i int) (err error) {
	name := rdbName(i)
	for j := 0; j < 5 && err == nil; j++ {
		element := rdbName(rand.IntN(1e6))
		switch i % 8 {
		case 0, 1:
			return db.Str(name).Set(element)
		case 2, 3:
			return db.Str(name).Expiring(time.Hour + rand.N(time.Hour)).Set(element)
		case 4:
			_, err = db.Hash(name).Set("field"+strconv.Itoa(j), element)
		case 5:
			_, err = db.List(name).PushBack(element)
		case 6:
			_, err = db.Set(name).Add(element)
		default:
			_, err = db.ZSet(name).Add(element, float64(rand.IntN(1000)))
		}
	}
	return err
}

func rdbMust[T any](v T, err error) T {
	rdbCheck(err)
	return v
}

func rdbCheck(err error) {
	if err != nil {
		panic(err)
	}
}

// benchRDB loads a file that Redis wrote, with its default settings, into both.
func benchRDB(t *measure.Table) {
	ctx := context.Background()
	for _, data := range rdbSets {
		in := measure.Row{Operation: "import " + data.name, Size: data.size, Target: 1}
		out := measure.Row{Operation: "export " + data.name, Size: data.size}
		if !t.Wants(in) && !t.Wants(out) {
			continue
		}
		dir := rdbMust(os.MkdirTemp("", "kermes-rdb"))
		path := filepath.Join(dir, "dump.rdb")
		start := func() (stop func()) { return rdbMust(redisproc.Start(redisproc.Redis(), dir)).Stop }
		process := rdbBest(t.Rounds, start)

		db := keyspace.New(nil)
		for i := range data.size {
			rdbCheck(data.write(db, i))
		}
		exporting := rdbBest(1, func() func() {
			file := rdbMust(os.Create(path))
			rdbCheck(rdb.Export(ctx, db, file, nil))
			rdbCheck(file.Sync())
			return func() { rdbCheck(file.Close()) }
		})
		rdbCheck(db.Close())
		server := rdbMust(redisproc.Start(redisproc.Redis(), dir))
		client := redis.NewClient(&redis.Options{Addr: server.Addr, ReadTimeout: time.Minute})
		saving := rdbBest(1, func() func() {
			rdbCheck(client.Save(ctx).Err())
			return func() { rdbCheck(client.Close()) }
		})
		server.Stop()

		importing := rdbBest(t.Rounds, func() func() {
			db, file := keyspace.New(nil), rdbMust(os.Open(path))
			defer file.Close()
			rdbMust(rdb.Import(ctx, db, file, nil))
			return func() { rdbCheck(db.Close()) }
		})
		t.Compare(in, "ms", importing, measure.Result{Name: "Redis", Cost: rdbBest(t.Rounds, start) - process})
		t.Compare(out, "ms", exporting, measure.Result{Name: "Redis SAVE", Cost: saving})
		rdbCheck(os.RemoveAll(dir))
	}
}

// rdbBest times run from a small heap, as in a new process, in milliseconds.
func rdbBest(rounds int, run func() (cleanUp func())) float64 {
	best := math.Inf(1)
	for range min(rounds, 3) {
		debug.FreeOSMemory()
		began := time.Now()
		cleanUp := run()
		best = min(best, time.Since(began).Seconds()*1000)
		cleanUp()
	}
	return best
}
