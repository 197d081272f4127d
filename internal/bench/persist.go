package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/buntdb"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/persist"
)

func init() { suites["persist"] = benchPersist }

// The rows time the files alone: buntdb also updates its index, as the keyspace
// does in its own suite.
func benchPersist(t *measure.Table) {
	root := must(os.MkdirTemp("", "kermes-bench"))
	defer os.RemoveAll(root)
	dir := func() string { return must(os.MkdirTemp(root, "")) }

	for _, keys := range []int{10_000, 300_000} {
		persistWrites(t, measure.Row{Operation: "append, keys", Size: keys, Target: 2}, dir, persist.SyncEverySecond, 1, keys, 64)
	}
	persistWrites(t, measure.Row{Operation: "append, bytes", Size: 4096}, dir, persist.SyncEverySecond, 1, 2000, 4096)
	persistWrites(t, measure.Row{Operation: "append, writers", Size: 32}, dir, persist.SyncEverySecond, 32, 320, 64)
	persistWrites(t, measure.Row{Operation: "sync always, writers", Size: 1}, dir, persist.SyncAlways, 1, 200, 64)
	persistWrites(t, measure.Row{Operation: "sync always, writers", Size: 32, Target: 10}, dir, persist.SyncAlways, 32, 30, 64)
	persistFloor(t, dir)
	persistReplay(t, dir)
	persistStall(t, dir)
}

func persistKeys(n int) []string {
	return generate(n, func(i int) string { return "key:" + strconv.Itoa(i*7919%n) })
}

func persistWrites(t *measure.Table, row measure.Row, dir func() string, policy persist.SyncPolicy, writers, each, size int) {
	if !t.Wants(row) {
		return
	}
	store := must(persist.Open(dir(), &persist.Options{Sync: policy}, persist.Loader{}))
	defer store.Close()
	bunt := must(buntdb.Open(filepath.Join(dir(), "db")))
	defer bunt.Close()
	config := buntdb.Config{SyncPolicy: buntdb.EverySecond, AutoShrinkDisabled: true}
	if policy == persist.SyncAlways {
		config.SyncPolicy = buntdb.Always
	}
	check(bunt.SetConfig(config))

	keys, value := persistKeys(writers*each), strings.Repeat("v", size)
	spread := func(write func(keys []string)) func() int {
		return func() int {
			var wg sync.WaitGroup
			for w := range writers {
				wg.Go(func() { write(keys[w*each:][:each]) })
			}
			wg.Wait()
			return len(keys)
		}
	}
	t.Time(row,
		measure.Contender{Name: "kermes", Run: spread(func(keys []string) {
			var record []byte
			for _, key := range keys {
				record = append(append(record[:0], key...), value...)
				check(store.Await(must(store.Append(record))))
			}
		})},
		measure.Contender{Name: "buntdb", Run: spread(func(keys []string) {
			for _, key := range keys {
				check(bunt.Update(func(tx *buntdb.Tx) error {
					_, _, err := tx.Set(key, value, nil)
					return err
				}))
			}
		})})
}

// persistFloor shows what Append adds to the system call that it must make.
func persistFloor(t *measure.Table, dir func() string) {
	row := measure.Row{Operation: "append, beside a bare write", Size: 64}
	if !t.Wants(row) {
		return
	}
	store := must(persist.Open(dir(), nil, persist.Loader{}))
	defer store.Close()
	file := must(os.Create(filepath.Join(dir(), "log")))
	defer file.Close()
	const n = 20_000
	record := make([]byte, row.Size)
	t.Time(row,
		measure.Contender{Name: "kermes", Run: func() int {
			for range n {
				must(store.Append(record))
			}
			return n
		}},
		measure.Contender{Name: "os.File.Write", Run: func() int {
			for range n {
				must(file.Write(record))
			}
			return n
		}})
}

// persistReplay times Open with a loader that only counts.
func persistReplay(t *measure.Table, dir func() string) {
	row := measure.Row{Operation: "replay, beside a bare read", Size: 1_000_000}
	if !t.Wants(row) {
		return
	}
	path := dir()
	store := must(persist.Open(path, nil, persist.Loader{}))
	record := make([]byte, 80)
	for range row.Size {
		must(store.Append(record))
	}
	check(store.Close())
	t.Time(row,
		measure.Contender{Name: "kermes", Run: func() (records int) {
			count := func([]byte, persist.Place) error { records++; return nil }
			check(must(persist.Open(path, nil, persist.Loader{Record: count})).Close())
			return records
		}},
		measure.Contender{Name: "os.ReadFile", Run: func() int {
			sink += len(must(os.ReadFile(filepath.Join(path, "kermes-000001.log"))))
			return row.Size
		}})
}

// persistStall finds the longest Append, at 15,000 a second, while a snapshot of
// Size MiB replaces another, and then for as long with no snapshot.
func persistStall(t *measure.Table, dir func() string) {
	row := measure.Row{Operation: "longest append during a snapshot, MiB", Size: 512}
	if !t.Wants(row) {
		return
	}
	store := must(persist.Open(dir(), nil, persist.Loader{}))
	defer store.Close()
	chunk := make([]byte, 256<<10)
	snapshot := func() {
		snap := must(store.PrepareSnapshot())
		err := snap.Cut()
		for range row.Size * 4 {
			err = errors.Join(err, snap.WriteChunk(chunk))
		}
		check(errors.Join(err, snap.Commit()))
	}
	longestDuring := func(work func()) float64 {
		done := make(chan struct{})
		go func() { work(); close(done) }()
		var longest time.Duration
		for next := time.Now(); ; next = next.Add(time.Second / 15_000) {
			select {
			case <-done:
				return float64(longest) / float64(time.Microsecond)
			default:
			}
			time.Sleep(time.Until(next))
			start := time.Now()
			must(store.Append(chunk[:80]))
			longest = max(longest, time.Since(start))
		}
	}
	snapshot()
	start := time.Now()
	during := longestDuring(snapshot)
	took := time.Since(start)
	t.Compare(row, "µs", during, measure.Result{
		Name: "no snapshot, for the same " + took.Round(10*time.Millisecond).String(),
		Cost: longestDuring(func() { time.Sleep(took) }),
	})
}
