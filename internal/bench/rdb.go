package main

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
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

// benchRDB loads a file that Redis wrote, with its default settings, into both.
func benchRDB(t *measure.Table) {
	ctx, rounds := context.Background(), min(t.Rounds, 3)
	for _, data := range rdbSets {
		in := measure.Row{Operation: "import " + data.name, Size: data.size, Target: 1}
		out := measure.Row{Operation: "export " + data.name, Size: data.size}
		if !t.Wants(in) && !t.Wants(out) {
			continue
		}
		dir := must(os.MkdirTemp("", "kermes-rdb"))
		path := filepath.Join(dir, "dump.rdb")
		start := func() (stop func()) { return must(redisproc.Start(redisproc.Redis(), dir)).Stop }
		process := bestOf(rounds, start)

		db := keyspace.New(nil)
		for i := range data.size {
			check(data.write(db, i))
		}
		exporting := bestOf(1, func() func() {
			file := must(os.Create(path))
			check(rdb.Export(ctx, db, file, nil))
			check(file.Sync())
			return func() { check(file.Close()) }
		})
		check(db.Close())
		server := must(redisproc.Start(redisproc.Redis(), dir))
		client := redis.NewClient(&redis.Options{Addr: server.Addr, ReadTimeout: time.Minute})
		saving := bestOf(1, func() func() {
			check(client.Save(ctx).Err())
			return func() { check(client.Close()) }
		})
		server.Stop()

		importing := bestOf(rounds, func() func() {
			db, file := keyspace.New(nil), must(os.Open(path))
			defer file.Close()
			must(rdb.Import(ctx, db, file, nil))
			return func() { check(db.Close()) }
		})
		t.Compare(in, "ms", importing, measure.Result{Name: "Redis", Cost: bestOf(rounds, start) - process})
		t.Compare(out, "ms", exporting, measure.Result{Name: "Redis SAVE", Cost: saving})
		check(os.RemoveAll(dir))
	}
}
