package persist_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/persist"
)

func TestRecordsAndChunksOfEverySize(t *testing.T) {
	var items []string
	for i, size := range []int{0, 1, 64<<10 - 1, 64 << 10, 64<<10 + 1, 1<<20 - frameOverhead, 5, 1 << 20, 5<<20 + 3, 0, 7} {
		items = append(items, strings.Repeat(string(rune('a'+i)), size))
	}
	path := t.TempDir()
	store := open(t, path, persist.SyncNever)
	require.NoError(t, cut(t, store, items...).Commit())
	write(t, store, items...)
	require.NoError(t, store.Close())

	state, recovery := load(t, path)
	require.True(t, slices.Equal(slices.Concat(items, items), state))
	require.Equal(t, persist.Recovery{Chunks: 11, Records: 11}, recovery)
}

func TestLoaderIsCalledInOrder(t *testing.T) {
	for want, files := range map[string]map[string][]byte{"CR": nil, "cccCrrrrrR": sample(t, true)} {
		got := ""
		store, err := persist.Open(memfs.From(files).Mount(t), nil, persist.Loader{
			Chunk:       func([]byte, persist.Place) error { got += "c"; return nil },
			ChunksDone:  func() error { got += "C"; return nil },
			Record:      func([]byte, persist.Place) error { got += "r"; return nil },
			RecordsDone: func() error { got += "R"; return nil },
		})
		require.NoError(t, err)
		require.NoError(t, store.Close())
		require.Equal(t, want, got)
	}
}

func TestNoAllocationPerRecord(t *testing.T) {
	path, record := t.TempDir(), make([]byte, 100)
	store := open(t, path, persist.SyncEverySecond)
	require.Zero(t, testing.AllocsPerRun(20_000, func() { _, _ = store.Append(record) }))
	require.NoError(t, store.Close())
	require.Less(t, testing.AllocsPerRun(1, func() {
		store, err := persist.Open(path, nil, persist.Loader{Record: func([]byte, persist.Place) error { return nil }})
		require.NoError(t, err)
		require.EqualValues(t, 20_001, store.Recovery().Records)
		require.NoError(t, store.Close())
	}), 500.0)
}

func TestCostInCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := memfs.New()
		store := open(t, disk.Mount(t), persist.SyncEverySecond)
		snapshot, err := store.PrepareSnapshot()
		require.NoError(t, err)
		calls := func(f func()) int {
			disk.SetHook(nil)
			f()
			synctest.Wait()
			return disk.Calls()
		}
		require.Zero(t, calls(func() { time.Sleep(time.Hour) }), "idle")
		require.Equal(t, 3, calls(func() { write(t, store, "ant", "bee", "fly") }))
		require.Equal(t, 2, calls(func() { time.Sleep(time.Second) }), "a sync and its mark")
		require.Zero(t, calls(func() { time.Sleep(time.Hour) }), "idle again")
		require.Zero(t, calls(func() { require.NoError(t, snapshot.Cut()) }))
	})
}

func TestSteadyWritesLoseAtMostASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := memfs.New()
		store := open(t, disk.Mount(t), persist.SyncEverySecond)
		for written := 1; written <= 50; written++ {
			write(t, store, "tick")
			time.Sleep(100 * time.Millisecond)
			state, _ := load(t, disk.Crash(nil).Mount(t))
			require.Greater(t, len(state), written-10)
		}
	})
}

func TestWritersShareASyncAndDoNotWaitToAppend(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := memfs.New()
		store := open(t, disk.Mount(t), persist.SyncAlways)
		var syncs, finished atomic.Int32
		gate := make(chan struct{})
		disk.SetHook(func(c memfs.Call) error {
			if c.Op == "sync" {
				syncs.Add(1)
				<-gate
			}
			return nil
		})
		for range 32 {
			go func() {
				write(t, store, "ant")
				finished.Add(1)
			}()
			synctest.Wait()
		}
		require.EqualValues(t, 32*(frameOverhead+3), store.LogSize())
		require.Zero(t, finished.Load())

		gate <- struct{}{}
		synctest.Wait()
		require.EqualValues(t, 1, finished.Load(), "the others came after that sync began")
		close(gate)
		synctest.Wait()
		require.EqualValues(t, 32, finished.Load())
		require.EqualValues(t, 2, syncs.Load())
	})
}

func TestAppendsGoOnDuringEveryCallOfASnapshot(t *testing.T) {
	disk := memfs.New()
	store := open(t, disk.Mount(t), persist.SyncNever)
	var appending bool
	var history []string
	disk.SetHook(func(c memfs.Call) error {
		if !appending {
			appending = true
			history = append(history, c.Op)
			write(t, store, c.Op) // which would deadlock if it had to wait
			appending = false
		}
		return nil
	})
	snapshot := cut(t, store)
	for _, item := range slices.Clone(history) {
		require.NoError(t, snapshot.WriteChunk([]byte(item)))
	}
	require.NoError(t, snapshot.Commit())
	require.Contains(t, history, "remove")
	requireState(t, disk.Kill(), history...)
	disk.SetHook(nil)
}

func TestSnapshotKeepsLittleUnsynced(t *testing.T) {
	disk := memfs.New()
	snapshot := cut(t, open(t, disk.Mount(t), persist.SyncNever))
	require.NoError(t, disk.Sync())
	require.NoError(t, snapshot.WriteChunk(make([]byte, 9<<20)))
	require.Len(t, disk.Crash(nil).Files()[snap2+".tmp"], 8<<20)
}

func TestWritersSnapshotsAndCloseTogether(t *testing.T) {
	for _, policy := range []persist.SyncPolicy{persist.SyncEverySecond, persist.SyncAlways, persist.SyncNever} {
		disk := memfs.New()
		store := open(t, disk.Mount(t), policy)
		var (
			mu      sync.Mutex
			history []string
			wg      sync.WaitGroup
		)
		enough := make(chan struct{})
		step := func(record string) error {
			mu.Lock()
			position, err := store.Append([]byte(record))
			if err == nil {
				if history = append(history, record); len(history) == 2000 {
					close(enough)
				}
			}
			mu.Unlock()
			assert.NoError(t, store.Await(position))
			return err
		}
		snapshot := func(string) error {
			snapshot, err := store.PrepareSnapshot()
			if err != nil {
				return err
			}
			mu.Lock()
			state, err := history, snapshot.Cut()
			mu.Unlock()
			for _, item := range state {
				_ = snapshot.WriteChunk([]byte(item))
			}
			return errors.Join(err, snapshot.Commit(), store.Sync())
		}
		for i, act := range []func(string) error{snapshot, step, step, step, step, step} {
			wg.Go(func() {
				var err error
				for n := 0; err == nil; n++ {
					err = act(fmt.Sprint(i, n))
				}
				assert.ErrorIs(t, err, persist.ErrClosed)
			})
		}
		<-enough
		require.NoError(t, store.Close())
		wg.Wait()
		require.False(t, disk.Busy())
		requireState(t, disk.Crash(nil), history...)
	}
}

func TestSizesAndFiles(t *testing.T) {
	disk := memfs.New()
	store := open(t, disk.Mount(t), persist.SyncNever)
	requireSizes := func(log, snapshot int) {
		t.Helper()
		for _, s := range []*persist.Store{store, open(t, disk.Kill().Mount(t), persist.SnapshotsOnly)} {
			require.EqualValues(t, log, s.LogSize())
			require.EqualValues(t, snapshot, s.SnapshotSize())
		}
	}
	requireSizes(0, 0)
	write(t, store, "ant")
	cut(t, store, "ant").Abort()
	require.Equal(t, []string{log1, log2, manifest}, names(disk))
	write(t, store, "bee")
	snapshot := cut(t, store, "ant", "bee")
	write(t, store, "moth")
	requireSizes(46, 0)
	require.NoError(t, snapshot.Commit())
	requireSizes(16, 82)
	require.Equal(t, []string{log3, "kermes-000003.snapshot", manifest}, names(disk))
}

func TestSwitchingToSnapshotsOnlyAndBack(t *testing.T) {
	disk := memfs.From(sample(t, false))
	path := disk.Mount(t)
	store := open(t, path, persist.SnapshotsOnly)
	write(t, store, "not logged")
	requireState(t, disk.Crash(nil), wholeSample()...)
	require.NoError(t, cut(t, store, "ant").Commit())
	require.Equal(t, []string{"kermes-000004.snapshot", manifest}, names(disk))
	require.Zero(t, store.LogSize())
	require.NoError(t, store.Close())
	requireRefusal(t, with(disk.Files(), "kermes-000004.snapshot", nil), persist.ErrMissingFile)

	write(t, open(t, path, persist.SyncAlways), "bee")
	requireState(t, disk.Crash(nil), "ant", "bee")
}

func TestOnlyOurLeftoversAreRemoved(t *testing.T) {
	files := sample(t, true)
	for _, name := range []string{
		"notes.txt", "000001.log", "kermes-1.log", "kermes-000001.log.bak", "kermes-0000001.log",
		"kermes-+00001.log", "kermes-000001.rdb", "kermes-000001", "other.tmp", "kermes.lock.tmp",
	} {
		files[name] = []byte("theirs")
	}
	want := names(memfs.From(files))
	for _, name := range []string{log1, "kermes-000004.log", "kermes-000001.snapshot", "kermes-000004.snapshot.tmp", manifest + ".tmp"} {
		files[name] = []byte("ours")
	}
	disk := memfs.From(files)
	requireState(t, disk, wholeSample()...)
	require.Equal(t, want, names(disk))
}

func TestMisuseIsAnError(t *testing.T) {
	disk := memfs.New()
	path := disk.Mount(t)
	_, _, err := tryOpen(path, persist.SyncPolicy(9))
	require.ErrorContains(t, err, "policy")
	_, _, err = tryOpen("", persist.SyncNever)
	require.ErrorContains(t, err, "empty")

	store := open(t, path, persist.SyncAlways)
	write(t, store, "ant")
	require.NoError(t, store.Await(1<<60))

	first, err := store.PrepareSnapshot()
	require.NoError(t, err)
	_, err = store.PrepareSnapshot()
	require.ErrorIs(t, err, persist.ErrSnapshotRunning)
	require.ErrorContains(t, first.WriteChunk(nil), "not been cut")
	require.ErrorContains(t, first.Commit(), "not been cut")

	second := cut(t, store, "ant")
	require.ErrorContains(t, second.Cut(), "already been cut")
	first.Abort()
	require.ErrorIs(t, first.Cut(), persist.ErrClosed)
	require.NoError(t, second.Commit())
	second.Abort()
	require.ErrorIs(t, second.Commit(), persist.ErrClosed)

	third := cut(t, store, "wrong")
	require.NoError(t, store.Close())
	_, appendErr := store.Append(nil)
	_, prepareErr := store.PrepareSnapshot()
	for _, err := range []error{appendErr, prepareErr, third.WriteChunk(nil), third.Commit(), store.Close()} {
		require.ErrorIs(t, err, persist.ErrClosed)
	}
	require.Equal(t, []string{log2, snap2, log3, manifest}, names(disk))
	requireState(t, disk, "ant")
}
