package durability

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/workload"
)

// One DB never closes. The others reopen again and again, from a log alone, from a
// snapshot and a tail, and from a backup, and must go on to do just what it does.
func TestLiveStateReplayAndSnapshotAreEqual(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			options, g, rng := frozen(keyspace.SyncNever), workload.New(seed), seeded(seed)
			logOnly, snapshotted := memfs.New(), memfs.New()
			live, a, b := inMemory(t, options), open(t, logOnly, options), open(t, snapshotted, options)
			for range 6 {
				for range 400 {
					w := g.Next()
					err := w.Apply(live)
					require.Equal(t, err, w.Apply(a), w)
					require.Equal(t, err, w.Apply(b), w)
					if rng.IntN(200) == 0 {
						require.NoError(t, b.Snapshot(t.Context()))
					}
					if rng.IntN(30) == 0 {
						clockOf(options).Advance(time.Duration(rng.IntN(900)) * time.Millisecond)
					}
				}
				want := dump(live)
				requireSame(t, want, reopened(t, logOnly.Kill(), options), "from the log")
				requireSame(t, want, reopened(t, snapshotted.Kill(), options), "from a snapshot and a tail")
				require.NoError(t, b.Restore(t.Context(), bytes.NewReader(backupOf(t, live))))
				requireSame(t, want, dump(b), "from a backup")
			}
		})
	}
}

func TestHistoryContinuesAcrossReopensAndPolicies(t *testing.T) {
	t.Parallel()
	disk, g, options := memfs.New(), workload.New(9), frozen(0)
	var want []string
	for i := range 12 {
		options.Sync = keyspace.SyncPolicy(i * 3 % 4)
		db := open(t, disk, options)
		requireSame(t, want, dump(db), "open %d", i)
		require.False(t, db.Recovery().Crashed)
		clockOf(options).Advance(time.Second)
		g.Fill(db, 200)
		want = dump(db)
		require.NoError(t, db.Close())
		require.NoError(t, db.Close())
		require.False(t, disk.Busy())
	}
}

func TestLargeValuesSpanChunksAndKeysKeepTheirOrder(t *testing.T) {
	t.Parallel()
	disk, options := memfs.New(), frozen(keyspace.SyncNever)
	db := open(t, disk, options)
	fill(t, db, 5000)
	require.NoError(t, db.Str("long").Set(strings.Repeat("x", 1<<20)))
	for i := range 6000 {
		member := fmt.Sprintf("%0100d", i)
		must(db.ZSet("zset").Add(member, float64(i%7)))
		must(db.List("list").PushBack(member))
		must(db.Select(2).Set("set").Add(member))
	}
	requireSame(t, dump(db), reopened(t, disk.Kill(), options))
	require.NoError(t, db.Snapshot(t.Context()))
	loaded := open(t, disk.Kill(), options)
	requireSame(t, dump(db), dump(loaded))
	assert.InEpsilon(t, db.Stats().Memory, loaded.Stats().Memory, 0.1)

	order := func(db *keyspace.DB) (names []string) {
		must((*engine.Scope)(&db.Scope).Scan(0, 1e6, func(name string, _ *engine.Value) { names = append(names, name) }))
		return names
	}
	assert.Equal(t, order(db), order(loaded))
}

func TestSnapshotIsOneInstantWhileWritersGoOn(t *testing.T) {
	t.Parallel()
	disk, options, g := memfs.New(), frozen(keyspace.SyncNever), workload.New(3)
	db := open(t, disk, options)
	for range 4 {
		g.Fill(db, 300)
		atCut := dump(db)
		reached, resume := pauseAt(disk, "write")
		require.True(t, must(db.StartSnapshot()))
		<-reached
		require.False(t, must(db.StartSnapshot()))
		require.True(t, db.Persistence().Snapshotting)
		g.Fill(db, 600)
		resume()
		require.Eventually(t, func() bool { return !db.Persistence().Snapshotting }, 10*time.Second, time.Millisecond)

		files, restored := disk.Files(), inMemory(t, options)
		require.NoError(t, restored.Restore(t.Context(), bytes.NewReader(files[fileNamed(files, ".snapshot")])))
		requireSame(t, atCut, dump(restored))
		requireSame(t, dump(db), reopened(t, disk.Kill(), options))
	}
}

// The first write to a key after a cut moves it to a copy, under the feet of the
// operation that makes it.
func TestEveryWriteMayBeTheFirstAfterACut(t *testing.T) {
	t.Parallel()
	options, g := frozen(0), workload.New(4)
	db, twin := inMemory(t, options), inMemory(t, options)
	for range 8 {
		for _, w := range g.Each() {
			atCut, backup := dump(twin), new(bytes.Buffer)
			require.NoError(t, db.Backup(t.Context(), writerFunc(func(b []byte) (int, error) {
				if backup.Len() == 0 {
					require.Equal(t, w.Apply(twin), w.Apply(db), w)
				}
				return backup.Write(b)
			})))
			requireSame(t, dump(twin), dump(db), w)
			restored := keyspace.New(options)
			require.NoError(t, restored.Restore(t.Context(), backup))
			requireSame(t, atCut, dump(restored), w)
			require.NoError(t, restored.Close())
		}
		clockOf(options).Advance(300 * time.Millisecond)
	}
}

func TestConcurrentWritersSnapshotsAndBackups(t *testing.T) {
	t.Parallel()
	disk, options := memfs.New(), frozen(keyspace.SyncAlways)
	options.SnapshotLogSize, options.OnError = 1, func(err error) { t.Error(err) }
	db := open(t, disk, options)
	var writers sync.WaitGroup
	for seed := range uint64(4) {
		writers.Go(func() { workload.New(seed).Fill(db, 600) })
	}
	for range 5 {
		assert.NoError(t, db.Snapshot(t.Context()))
		assert.NoError(t, db.Restore(t.Context(), bytes.NewReader(backupOf(t, db))))
		clockOf(options).Advance(time.Second)
	}
	writers.Wait()
	want := dump(db)
	require.NoError(t, db.Close())
	requireSame(t, want, reopened(t, disk, options))
}

func TestTimeWhileClosedCountsAndNothingExpiresDuringReplay(t *testing.T) {
	disk, options := memfs.New(), frozen(0)
	db := open(t, disk, options)
	for _, key := range []string{"gone", "extended", "snapshotted"} {
		must(db.List(key).Expiring(time.Second).PushBack("a"))
	}
	require.NoError(t, db.Snapshot(t.Context()))
	must(db.List("extended").Expiring(2 * time.Second).PushBack("b"))
	must(db.List("extended").Expiring(time.Hour).PushBack("c"))
	require.NoError(t, db.Close())

	clockOf(options).Advance(time.Minute)
	disk.SetHook(func(memfs.Call) error { clockOf(options).Advance(0); return nil }) // runs any timer that is set
	db = open(t, disk, options)
	disk.SetHook(nil)
	assert.Equal(t, []string{"a", "b", "c"}, must(db.List("extended").Range(0, -1)))

	// The sweeper removes the others, untouched, and logs that.
	require.Eventually(t, func() bool { return db.Persistence().Changes == 4 }, 10*time.Second, time.Millisecond)
	require.NoError(t, db.Close())
	clockOf(options).Set(start)
	assert.Equal(t, []string{"extended"}, must(open(t, disk, options).Keys("*")))
}

func TestEvictionIsLogged(t *testing.T) {
	disk, options := memfs.New(), frozen(0)
	options.MemoryLimit, options.Eviction = 10_000, keyspace.EvictLRU
	db := open(t, disk, options)
	for i := range 500 {
		require.NoError(t, db.Str(strconv.Itoa(i)).Set("value"))
	}
	require.NotZero(t, db.Stats().Evicted)
	requireSame(t, dump(db), reopened(t, disk.Kill(), frozen(0)))
}

func TestBlobsAreUndoneLoggedAndSnapshotted(t *testing.T) {
	disk, options := memfs.New(), frozen(0)
	db := open(t, disk, options)
	version := func() (v uint64) {
		require.NoError(t, alone(&db.Scope, engine.Reading, func(op *engine.Op) { _, v = op.Blobs() }))
		return v
	}
	require.NoError(t, setBlob(&db.Scope, "a", "1"))
	require.NoError(t, setBlob(&db.Scope, "b", "2"))
	require.NoError(t, db.Snapshot(t.Context()))
	before := version()
	require.Error(t, db.Update(func(tx *keyspace.Tx) error {
		return errors.Join(setBlob(&tx.Scope, "a", "x"), setBlob(&tx.Scope, "new", "x"), errors.New("undo"))
	}))
	assert.Greater(t, version(), before)
	require.NoError(t, setBlob(&db.Scope, "c", "3"))
	require.NoError(t, alone(&db.Scope, engine.Writing, func(op *engine.Op) {
		assert.True(t, op.DeleteBlob("b"))
		assert.False(t, op.DeleteBlob("b"))
	}))
	require.NoError(t, db.FlushAll())

	want := []string{`blob a "1"`, `blob c "3"`}
	assert.Equal(t, want, dump(db))
	assert.Equal(t, want, reopened(t, disk.Kill(), options))
	assert.EqualValues(t, 2, db.Persistence().Changes)
}

// A large sorted set hands its index to the writer, whose rollbacks must keep it.
func TestALargeSortedSetIsWrittenAndRolledBackDuringBackups(t *testing.T) {
	t.Parallel()
	db, twin, rng := inMemory(t, frozen(0)), inMemory(t, frozen(0)), seeded(1)
	both := func(write func(*keyspace.DB) error) { require.Equal(t, write(twin), write(db)) }
	churn := func(tx *keyspace.Tx, name string, seed uint64) {
		rng := seeded(seed)
		for range 300 {
			must(tx.ZSet(name).Incr(strconv.Itoa(rng.IntN(6000)), float64(rng.IntN(100))))
			must(tx.ZSet(name).Delete(strconv.Itoa(rng.IntN(60_000))))
		}
	}
	for i := range 5000 {
		both(func(db *keyspace.DB) error {
			_, err := db.ZSet("z").DensePlaces().Add(strconv.Itoa(i), float64(i%100))
			return err
		})
	}
	var backUp func(depth int)
	backUp = func(depth int) {
		atCut, backup := dump(db), new(bytes.Buffer)
		require.NoError(t, db.Backup(t.Context(), writerFunc(func(b []byte) (int, error) {
			if backup.Len() > 0 {
				return backup.Write(b)
			}
			for _, outcome := range []error{workload.ErrAborted, nil} {
				seed := rng.Uint64()
				both(func(db *keyspace.DB) error {
					return db.Update(func(tx *keyspace.Tx) error {
						if depth == 1 {
							must(tx.Key("z").Copy("copy", keyspace.CopyOptions{Replace: true}))
						}
						must(tx.Key("z").Expire(time.Hour))
						must(0, tx.Key("z").Rename("moved"))
						churn(tx, "moved", seed)
						churn(tx, "copy", seed+1)
						must(0, tx.Key("moved").Rename("z"))
						return outcome
					})
				})
			}
			if depth < 2 {
				backUp(depth + 1)
			}
			return backup.Write(b)
		})))
		restored := inMemory(t, frozen(0))
		require.NoError(t, restored.Restore(t.Context(), backup))
		requireSame(t, atCut, dump(restored))
	}
	backUp(0)
	requireSame(t, dump(twin), dump(db))
}

func TestAWriteThatRepeatsWhatIsThereIsLoggedUnderItsOwnKey(t *testing.T) {
	later := keyspace.After(time.Hour)
	for name, write := range map[string]func(*keyspace.Scope){
		"field":  func(s *keyspace.Scope) { must(s.Hash("hash").ExpireFields(later, keyspace.Always, "m")) },
		"get":    func(s *keyspace.Scope) { must(s.Hash("hash").GetAndExpire(later, "m")) },
		"member": func(s *keyspace.Scope) { must(s.Set("set").ExpireMembers(later, keyspace.Always, "m")) },
		"scored": func(s *keyspace.Scope) { must(s.ZSet("zset").ExpireMembers(later, keyspace.Always, "m")) },
		"key":    func(s *keyspace.Scope) { must(s.Key("hash").Expire(time.Hour)) },
	} {
		t.Run(name, func(t *testing.T) {
			disk, options := memfs.New(), frozen(keyspace.SyncNever)
			db := open(t, disk, options)
			must(db.Hash("hash").Set("m", "v"))
			must(db.Set("set").Add("m"))
			must(db.ZSet("zset").Add("m", 1))
			write(&db.Scope)

			var watch engine.Watch
			for _, key := range []string{"hash", "set", "zset"} {
				require.NoError(t, watch.Add((*engine.Scope)(&db.Scope), key))
			}
			write(&db.Scope)
			assert.True(t, watch.Tripped())

			require.NoError(t, db.Update(func(tx *keyspace.Tx) error {
				write(&tx.Scope)
				return tx.Str("next").Set("v")
			}))
			requireSame(t, dump(db), reopened(t, disk.Kill(), options))
		})
	}
}

// Random writes seldom find all that they would change already in place.
func TestEveryWriteIsReplayedWhenItIsRepeatedInATransaction(t *testing.T) {
	disk, options, g := memfs.New(), frozen(keyspace.SyncNever), workload.New(1)
	db := open(t, disk, options)
	for range 6 {
		for i := range 250 {
			w := g.Next()
			require.NoError(t, db.Update(func(tx *keyspace.Tx) error {
				_, _ = w.ApplyIn(tx), w.ApplyIn(tx) // a failure leaves the transaction usable
				return tx.Str("next").Set(strconv.Itoa(i))
			}))
		}
		requireSame(t, dump(db), reopened(t, disk.Kill(), options))
	}
}
