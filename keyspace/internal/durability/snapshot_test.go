package durability

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// idle returns the status once the background has come to rest.
func idle(db *keyspace.DB) keyspace.Persistence {
	synctest.Wait()
	return db.Persistence()
}

func TestFilesStayInProportionToTheData(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := memfs.New()
		db := open(t, disk, &keyspace.Options{SnapshotLogSize: 10_000})
		used := func() (size int) {
			synctest.Wait()
			for _, content := range disk.Files() {
				size += len(content)
			}
			return size
		}
		for range 100 {
			fill(t, db, 10)
			require.Less(t, used(), 12_000)
		}
		before := idle(db).Snapshots
		for range 40 {
			fill(t, db, 1000)
			require.Less(t, used(), 250_000)
			fill(t, db, 200)
		}
		require.LessOrEqual(t, idle(db).Snapshots-before, uint64(41), "a large snapshot waits for a large log")
		require.NoError(t, db.FlushAll())
		require.Less(t, used(), 1000)
	})
}

// Each read logs when the consumer was last seen, which counts as no change.
func TestPollingAnIdleStreamKeepsTheLogShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := open(t, memfs.New(), &keyspace.Options{SnapshotLogSize: 1000})
		must(db.Stream("s").Add(keyspace.Pair{Key: "f", Value: "v"}))
		group := db.Stream("s").Group("g")
		require.NoError(t, group.Create(keyspace.OnlyNew()))
		for range 200 {
			time.Sleep(time.Millisecond)
			require.Empty(t, must(group.Read("c", 1)))
			require.Less(t, idle(db).LogSize, int64(1000))
		}
		require.NotZero(t, idle(db).Snapshots)
	})
}

func TestOpenSnapshotsALongLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := memfs.New()
		db := open(t, disk, &keyspace.Options{SnapshotLogSize: -1})
		fill(t, db, 100)
		require.Zero(t, idle(db).Snapshots)
		require.NoError(t, db.Close())
		require.Zero(t, idle(open(t, disk, &keyspace.Options{SnapshotLogSize: 1000})).LogSize)
	})
}

func TestRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk, options := memfs.New(), frozen(keyspace.SnapshotsOnly)
		options.SnapshotRules = []keyspace.SnapshotRule{{Changes: 1, After: time.Hour}, {Changes: 10, After: time.Minute}}
		db, clock := open(t, disk, options), clockOf(options)
		expect := func(snapshots, changes uint64) {
			t.Helper()
			status := idle(db)
			require.Equal(t, [2]uint64{snapshots, changes}, [2]uint64{status.Snapshots, status.Changes})
		}
		fill(t, db, 9)
		clock.Advance(2 * time.Minute)
		expect(0, 9)
		fill(t, db, 1)
		expect(1, 0)
		assert.Equal(t, clock.Now(), db.Persistence().LastSnapshot)

		fill(t, db, 20)
		clock.Advance(time.Minute - time.Millisecond)
		expect(1, 20)
		assert.Len(t, reopened(t, disk.Kill(), options), 9)
		clock.Advance(time.Millisecond)
		expect(2, 0)

		fill(t, db, 1)
		clock.Advance(time.Hour)
		expect(3, 0)
		clock.Advance(24 * time.Hour)
		expect(3, 0)
		require.NoError(t, db.Close())
		expect(3, 0)
		assert.Empty(t, fileNamed(disk.Files(), ".log"))
	})
}

func TestSnapshotsOnlyHasRulesByDefault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := open(t, memfs.New(), &keyspace.Options{Sync: keyspace.SnapshotsOnly})
		fill(t, db, 100)
		time.Sleep(5 * time.Minute)
		assert.EqualValues(t, 1, idle(db).Snapshots)
		assert.ErrorIs(t, db.Sync(), keyspace.ErrNotDurable)
	})
}

func TestABackgroundFailureIsVisibleAndRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk, options := memfs.New(), frozen(0)
		failures := make(chan error, 100)
		options.SnapshotLogSize, options.OnError = 1000, func(err error) { failures <- err }
		db := open(t, disk, options)
		failOn(disk, "write", ".snapshot")
		for range 60 {
			fill(t, db, 20)
			time.Sleep(time.Second)
		}
		require.ErrorIs(t, idle(db).SnapshotErr, memfs.ErrInjected)
		require.Len(t, failures, 6, "after 0, 1, 3, 7, 15 and 31 seconds")
		require.ErrorIs(t, <-failures, memfs.ErrInjected)
		requireSame(t, dump(db), reopened(t, disk.Kill(), frozen(0)))

		disk.SetHook(nil)
		time.Sleep(time.Minute)
		require.NoError(t, idle(db).SnapshotErr)
		require.Len(t, disk.Files(), 3)
	})
}

func TestOnErrorMayCloseTheDB(t *testing.T) {
	disk, closed := memfs.New(), make(chan error)
	var db *keyspace.DB
	db = open(t, disk, &keyspace.Options{OnError: func(error) { closed <- db.Close() }})
	failOn(disk, "create", ".snapshot")
	must(db.StartSnapshot())
	require.NoError(t, <-closed)
}

func TestCancelOrCloseEndsASnapshot(t *testing.T) {
	for _, want := range []error{context.Canceled, keyspace.ErrClosed} {
		synctest.Test(t, func(t *testing.T) {
			disk := memfs.New()
			db := open(t, disk, frozen(0))
			fill(t, db, 10)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			reached, resume := pauseAt(disk, "write")
			results := make(chan error)
			for range 2 {
				go func() { results <- db.Snapshot(ctx) }()
			}
			<-reached
			if errors.Is(want, context.Canceled) {
				cancel()
			} else {
				go db.Close()
			}
			require.ErrorIs(t, <-results, want, "the one that waits for its turn")
			synctest.Wait()
			resume()
			require.ErrorIs(t, <-results, want)
			require.NoError(t, idle(db).SnapshotErr)
			require.NoError(t, db.Close())
			assert.Empty(t, fileNamed(disk.Files(), ".tmp"))
			assert.Len(t, reopened(t, disk, frozen(0)), 10)
		})
	}
}

func TestInsideATransaction(t *testing.T) {
	disk := memfs.New()
	db := open(t, disk, frozen(keyspace.SnapshotsOnly))
	backup := backupOf(t, db)
	require.NoError(t, db.Update(func(tx *keyspace.Tx) error {
		for _, call := range []func(context.Context) error{
			db.Snapshot,
			func(ctx context.Context) error { return db.Backup(ctx, io.Discard) },
			func(ctx context.Context) error { return db.Restore(ctx, bytes.NewReader(backup)) },
		} {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
			assert.ErrorIs(t, call(ctx), context.DeadlineExceeded)
			cancel()
		}
		assert.True(t, must(db.StartSnapshot()))
		assert.True(t, db.Persistence().Snapshotting)
		return tx.Str("k").Set("v")
	}))
	require.Eventually(t, func() bool { return db.Persistence().Snapshots == 1 }, 10*time.Second, time.Millisecond)
	assert.Len(t, reopened(t, disk.Kill(), frozen(0)), 1)
}

func TestRestoreTellsWatchersAndWaiters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, disk := inMemory(t, nil), memfs.New()
		must(source.List("jobs").PushBack("a", "b"))
		require.NoError(t, source.Str("brief").Expiring(time.Minute).Set("v"))
		db := open(t, disk, &keyspace.Options{Sync: keyspace.SyncAlways})
		require.NoError(t, db.Select(5).Str("old").Set("v"))
		require.NoError(t, setBlob(&db.Scope, "old", "v"))

		var removed, added, untouched engine.Watch
		require.NoError(t, removed.Add((*engine.Scope)(&db.Select(5).Scope), "old"))
		require.NoError(t, added.Add((*engine.Scope)(&db.Scope), "brief"))
		require.NoError(t, untouched.Add((*engine.Scope)(&db.Scope), "neither"))
		popped := make(chan string)
		go func() { popped <- found(db.List("jobs").PopFrontWait(t.Context())) }()
		synctest.Wait()

		require.NoError(t, db.Restore(t.Context(), bytes.NewReader(backupOf(t, source))))
		assert.Equal(t, "a", <-popped)
		assert.Equal(t, []bool{true, true, false}, []bool{removed.Tripped(), added.Tripped(), untouched.Tripped()})
		assert.EqualValues(t, 1, idle(db).Changes)
		time.Sleep(2 * time.Minute)
		assert.EqualValues(t, 2, idle(db).Changes, "the sweeper knows the new keys")
		assert.Equal(t, []string{`0 "jobs" list "b"`}, dump(db))
		requireSame(t, dump(db), reopened(t, disk.Crash(nil), nil))
	})
}

func TestRestoreAndTheMemoryLimit(t *testing.T) {
	source := inMemory(t, nil)
	fill(t, source, 100)
	backup := backupOf(t, source)

	db := open(t, memfs.New(), &keyspace.Options{MemoryLimit: 5000})
	require.NoError(t, db.Str("k").Set("v"))
	require.ErrorIs(t, db.Restore(t.Context(), bytes.NewReader(backup)), keyspace.ErrOutOfMemory)
	assert.Equal(t, []string{"k"}, must(db.Keys("*")))
	assert.NoError(t, db.Persistence().SnapshotErr)

	db = inMemory(t, &keyspace.Options{MemoryLimit: 5000, Eviction: keyspace.EvictRandom})
	require.NoError(t, db.Restore(t.Context(), bytes.NewReader(backup)))
	assert.InDelta(t, 4800, db.Stats().Memory, 200)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(b []byte) (int, error) { return f(b) }

func TestBackupAndRestorePassOnErrors(t *testing.T) {
	db, broken := inMemory(t, nil), errors.New("broken pipe")
	fill(t, db, 3000)
	backup := backupOf(t, db)
	require.ErrorIs(t, db.Backup(t.Context(), writerFunc(func([]byte) (int, error) { return 0, broken })), broken)
	require.NoError(t, db.FlushAll())
	require.ErrorIs(t, db.Restore(t.Context(), io.MultiReader(bytes.NewReader(backup[:200_000]), iotest.ErrReader(broken))), broken)
	assert.Empty(t, dump(db))
}

func TestABackupHoldsNoLockWhileItWrites(t *testing.T) {
	db := inMemory(t, nil)
	fill(t, db, 3000)
	must(db.Select(1).List("list").PushBack("a"))
	want := dump(db)
	var backup bytes.Buffer
	require.NoError(t, db.Backup(t.Context(), writerFunc(func(b []byte) (int, error) {
		must(db.Select(1).List("list").PushBack(strconv.Itoa(backup.Len())))
		must(0, db.Flush())
		return backup.Write(b)
	})))
	require.NoError(t, db.Restore(t.Context(), strings.NewReader(backup.String())))
	requireSame(t, want, dump(db))
}

// An importer or replica fills a stage with ordinary writes.
func TestReplaceByAStage(t *testing.T) {
	disk, options := memfs.New(), frozen(0)
	db := open(t, disk, options)
	fill(t, db, 10)
	e := (*engine.Scope)(&db.Scope).Engine()
	stage := e.Stage()
	staged := keyspace.Scope(stage.Scope())
	must(staged.List("list").PushBack("a"))
	require.NoError(t, setBlob(&staged, "lib", "code"))
	require.NoError(t, e.Replace(t.Context(), stage))
	want := []string{`0 "list" list "a"`, `blob lib "code"`}
	assert.Equal(t, want, dump(db))
	assert.Equal(t, want, reopened(t, disk.Crash(nil), options))
}
