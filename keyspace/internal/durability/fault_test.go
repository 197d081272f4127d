package durability

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/workload"
)

var policies = map[string]keyspace.SyncPolicy{
	"each second": keyspace.SyncEverySecond, "always": keyspace.SyncAlways,
	"never": keyspace.SyncNever, "snapshots only": keyspace.SnapshotsOnly,
}

// life is a DB's from Open to Close, and what it has promised along the way.
type life struct {
	options *keyspace.Options
	states  history
	// Indexes into states: the oldest that a kill, and a power failure, may leave.
	afterKill, afterCrash int
}

// eachPolicy starts from a directory that crashed with a snapshot, a log and a torn tail.
func eachPolicy(t *testing.T, test func(t *testing.T, disk func() *memfs.Disk, newLife func() *life)) {
	disk := memfs.New()
	db, g := open(t, disk, frozen(keyspace.SyncAlways)), workload.New(5)
	g.Fill(db, 10)
	require.NoError(t, db.Snapshot(t.Context()))
	g.Fill(db, 10)
	files, first := disk.Files(), dump(db)
	log := fileNamed(files, ".log")
	files[log] = append(files[log], 9, 0, 0, 0, 1)
	for name, policy := range policies {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, func() *memfs.Disk { return memfs.From(files) }, func() *life {
				return &life{options: frozen(policy), states: history{first}}
			})
		})
	}
}

// run makes every kind of call that touches the disk, whichever fail. It calls
// settled after each, once the new state is known and before it is promised.
func (l *life) run(t *testing.T, disk *memfs.Disk, seed uint64, settled func()) {
	db, err := keyspace.Open(disk.Mount(t), l.options)
	if settled(); err != nil {
		require.ErrorIs(t, err, memfs.ErrInjected)
		return
	}
	requireSame(t, l.states.last(), dump(db))
	policy := l.options.Sync
	step := func(err error, synced bool) {
		before, after := l.states.last(), dump(db)
		if errors.Is(err, memfs.ErrInjected) && !errors.Is(err, keyspace.ErrSyncFailed) {
			requireSame(t, before, after, "a call that failed changed something: %v", err)
		}
		l.states = append(l.states, after)
		if settled(); errors.Is(err, memfs.ErrInjected) {
			return
		}
		if synced || policy != keyspace.SnapshotsOnly {
			l.afterKill = len(l.states) - 1
		}
		if synced || policy == keyspace.SyncAlways && !slices.Equal(before, after) {
			l.afterCrash = len(l.states) - 1
		}
	}
	g := workload.New(seed)
	write := func(n int) {
		for range n {
			step(g.Next().Apply(db), false)
		}
	}
	write(6)
	backup, backedUp := backupOf(t, db), dump(db)
	write(3)
	step(db.Snapshot(t.Context()), true)
	write(4)
	if policy != keyspace.SnapshotsOnly {
		step(db.Sync(), true)
	}
	write(2)
	err = db.Restore(t.Context(), bytes.NewReader(backup))
	if errors.Is(err, keyspace.ErrSyncFailed) {
		requireSame(t, l.states.last(), dump(db))
		l.states = append(l.states, backedUp) // the next Open may find either
		require.Error(t, db.Close())
		return
	}
	step(err, true)
	write(3)
	err = db.Close()
	if settled(); err == nil {
		l.afterKill, l.afterCrash = len(l.states)-1, len(l.states)-1
	}
}

func (l *life) check(t *testing.T, disk *memfs.Disk, oldest int, about string) {
	t.Helper()
	state := reopened(t, disk, l.options)
	require.True(t, l.states[oldest:].has(state), "%s:\n%s", about, workload.Diff(l.states.last(), state))
}

func TestFailEveryCall(t *testing.T) {
	eachPolicy(t, func(t *testing.T, newDisk func() *memfs.Disk, newLife func() *life) {
		for _, fail := range []func(*memfs.Disk, int){(*memfs.Disk).FailCall, (*memfs.Disk).FailFrom} {
			for n, more := 1, true; more; n++ {
				disk, l := newDisk(), newLife()
				fail(disk, n)
				l.run(t, disk, 1, func() {})
				more = disk.Calls() >= n
				l.check(t, disk.Kill(), l.afterKill, fmt.Sprint("killed, after call ", n, " failed"))
				l.check(t, disk.Crash(seeded(uint64(n))), l.afterCrash, fmt.Sprint("crashed, after call ", n, " failed"))
			}
		}
	})
}

func TestCrashAtEveryCall(t *testing.T) {
	eachPolicy(t, func(t *testing.T, newDisk func() *memfs.Disk, newLife func() *life) {
		for seed := range uint64(2) {
			disk, l, rng := newDisk(), newLife(), seeded(seed)
			var mu sync.Mutex // a background sync calls the hook too
			var killed, crashed []*memfs.Disk
			disk.SetHook(func(memfs.Call) error {
				mu.Lock()
				defer mu.Unlock()
				killed, crashed = append(killed, disk.Kill()), append(crashed, disk.Crash(rng), disk.Crash(nil))
				return nil
			})
			l.run(t, disk, seed, func() {
				mu.Lock()
				defer mu.Unlock()
				for _, disk := range killed {
					l.check(t, disk, l.afterKill, "killed")
				}
				for _, disk := range crashed {
					l.check(t, disk, l.afterCrash, "crashed")
				}
				killed, crashed = nil, nil
			})
			l.check(t, disk.Crash(nil), len(l.states)-1, "closed")
		}
	})
}

func TestEveryKindOfWriteIsUndoneOnAFullDisk(t *testing.T) {
	t.Parallel()
	disk, options, g := memfs.New(), frozen(keyspace.SyncNever), workload.New(2)
	db := open(t, disk, options)
	for range 3 {
		g.Fill(db, 200)
		before, refused := dump(db), 0
		disk.SetSpace(5)
		for _, w := range g.Each() {
			if errors.Is(w.Apply(db), memfs.ErrFull) {
				refused++
			}
			requireSame(t, before, dump(db), w)
		}
		require.Greater(t, refused, 30)
		disk.SetSpace(1 << 30)
	}
	g.Fill(db, 100)
	requireSame(t, dump(db), reopened(t, disk.Kill(), options))
}

func failOn(disk *memfs.Disk, op, name string) {
	disk.SetHook(func(call memfs.Call) error {
		if call.Op == op && strings.Contains(call.Name, name) {
			return memfs.ErrInjected
		}
		return nil
	})
}

func TestAfterAFailedSyncOnlyReadsGoOn(t *testing.T) {
	disk, options := memfs.New(), frozen(keyspace.SyncAlways)
	db := open(t, disk, options)
	require.NoError(t, db.Str("brief").Expiring(time.Second).Set("x"))
	failOn(disk, "sync", ".log")
	require.ErrorIs(t, db.Str("k").Set("visible"), keyspace.ErrSyncFailed)
	disk.SetHook(nil)

	err := db.Str("k").Set("refused")
	require.ErrorIs(t, err, keyspace.ErrReadOnly)
	require.NotErrorIs(t, err, keyspace.ErrSyncFailed)
	require.ErrorIs(t, db.Snapshot(t.Context()), keyspace.ErrReadOnly)
	require.ErrorIs(t, db.Persistence().SyncErr, keyspace.ErrSyncFailed)
	clockOf(options).Advance(time.Minute)
	assert.Equal(t, "visible", get(db, "k"))
	assert.Empty(t, get(db, "brief"), "its expiry can't be logged, and it is gone all the same")
	assert.Equal(t, []string{"k"}, must(db.Keys("*")))
	assert.Equal(t, 1, must(db.Len()))
	require.ErrorIs(t, db.Close(), keyspace.ErrSyncFailed)
	require.NoError(t, open(t, disk, options).Str("k").Set("again"))
}

// repeats each change nothing once "set" has the member.
var repeats = map[string]func(*keyspace.DB) error{
	"alone": func(db *keyspace.DB) error { _, err := db.Set("set").Add("a"); return err },
	"in a transaction": func(db *keyspace.DB) error {
		return db.Update(func(tx *keyspace.Tx) error { _, err := tx.Set("set").Add("a"); return err })
	},
}

func TestARepeatedWriteWaitsForTheSyncOfTheFirst(t *testing.T) {
	for name, write := range repeats {
		synctest.Test(t, func(t *testing.T) {
			disk, options := memfs.New(), frozen(keyspace.SyncAlways)
			db := open(t, disk, options)
			disk.SetHook(func(call memfs.Call) error {
				if call.Op == "sync" {
					time.Sleep(time.Second)
				}
				return nil
			})
			var first sync.WaitGroup
			first.Go(func() { assert.NoError(t, write(db)) })
			synctest.Wait()
			assert.NoError(t, write(db))
			assert.Equal(t, []string{`0 "set" set "a"`}, reopened(t, disk.Crash(nil), options), name)
			first.Wait()
			disk.SetHook(nil)
		})
	}
}

func TestARetryAfterAFailedSyncIsRefused(t *testing.T) {
	for name, write := range repeats {
		for _, policy := range []keyspace.SyncPolicy{keyspace.SyncAlways, keyspace.SyncNever} {
			disk := memfs.New()
			db := open(t, disk, frozen(policy))
			failOn(disk, "sync", ".log")
			require.ErrorIs(t, errors.Join(write(db), db.Sync()), keyspace.ErrSyncFailed)
			assert.ErrorIs(t, write(db), keyspace.ErrReadOnly, name)
			assert.NoError(t, db.Update(func(tx *keyspace.Tx) error { _, err := tx.Set("set").Len(); return err }))
		}
	}
}

// A rename that reports an error may have happened all the same.
func TestARestoreThatFailsAtItsLastStepMixesNothing(t *testing.T) {
	source := inMemory(t, nil)
	require.NoError(t, source.Str("restored").Set("v"))
	for _, happens := range []bool{false, true} {
		disk := memfs.New()
		db := open(t, disk, frozen(0))
		require.NoError(t, db.Str("old").Set("v"))
		disk.SetHook(func(call memfs.Call) error {
			if call.Op != "rename" || !strings.Contains(call.Name, "manifest") || fileNamed(disk.Files(), ".snapshot") == "" {
				return nil
			}
			if disk.SetHook(nil); happens {
				require.NoError(t, disk.Rename("kermes.manifest.tmp", "kermes.manifest"))
			}
			return memfs.ErrInjected
		})
		err := db.Restore(t.Context(), bytes.NewReader(backupOf(t, source)))
		require.ErrorIs(t, err, memfs.ErrInjected)
		if happens {
			require.ErrorIs(t, err, keyspace.ErrSyncFailed)
			require.ErrorIs(t, db.Str("later").Set("v"), keyspace.ErrReadOnly)
			requireSame(t, dump(source), reopened(t, disk.Kill(), frozen(0)))
		} else {
			require.NoError(t, db.Str("later").Set("v"))
			require.Empty(t, fileNamed(disk.Files(), ".snapshot"))
			requireSame(t, dump(db), reopened(t, disk.Kill(), frozen(0)))
		}
	}
}

func TestTheLogIsSyncedEachSecondWhateverTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk, options := memfs.New(), frozen(keyspace.SyncEverySecond)
		failures := make(chan error, 1)
		options.OnError = func(err error) { failures <- err }
		db := open(t, disk, options)
		for i := range 3 {
			require.NoError(t, db.Str("k").Set(strconv.Itoa(i)))
			time.Sleep(time.Second)
			requireSame(t, dump(db), reopened(t, disk.Crash(nil), options))
		}
		failOn(disk, "sync", ".log")
		require.NoError(t, db.Str("k").Set("unsynced"))
		require.ErrorIs(t, <-failures, keyspace.ErrSyncFailed)
	})
}

func TestAServedWaiterIsDurable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk, options := memfs.New(), frozen(keyspace.SyncAlways)
		db := open(t, disk, options)
		var waiter sync.WaitGroup
		waiter.Go(func() { assert.Equal(t, "a", found(db.List("jobs").PopFrontWait(t.Context()))) })
		synctest.Wait()
		must(db.List("jobs").PushBack("a", "b"))
		waiter.Wait()
		assert.Equal(t, []string{`0 "jobs" list "b"`}, reopened(t, disk.Crash(nil), options))
	})
}
