package persist_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/persist"
)

// A workload does random things to a store, bears any error, and tracks what the
// promise allows a recovery to find: a prefix of history, of a least length.
type workload struct {
	t     *testing.T
	label string
	rng   *rand.Rand
	disk  *memfs.Disk
	calls int
	hook  func(call int) error // counts across crashes

	store    *persist.Store
	policy   persist.SyncPolicy
	snapshot *persist.Snapshot
	cutAt    int // the length of history at its cut, or -1
	serial   int

	history      []string
	survivesKill int
	survivesAll  int
}

func newWorkload(t *testing.T, seed int) *workload {
	w := &workload{t: t, label: fmt.Sprint("seed ", seed), rng: seeded(seed), hook: func(int) error { return nil }}
	w.use(memfs.New())
	return w
}

func (w *workload) use(disk *memfs.Disk) {
	w.disk = disk
	disk.SetHook(func(memfs.Call) error {
		w.calls++
		return w.hook(w.calls)
	})
}

func (w *workload) run(steps int) {
	for range steps {
		if w.store == nil {
			w.open()
			continue
		}
		switch n := w.rng.IntN(20); {
		case n < 8:
			w.append()
		case n < 15:
			w.advanceSnapshot()
		case n == 15:
			w.sync()
		case n == 16:
			w.close()
		case n == 17:
			w.abandon(w.disk.Kill())
		case n == 18:
			w.survivesKill = w.survivesAll
			w.abandon(w.disk.Crash(w.rng))
		case w.snapshot != nil:
			w.snapshot.Abort()
			w.snapshot = nil
		}
	}
}

// ok reports whether err is nil, and checks that otherwise it is our doing.
func (w *workload) ok(err error) bool {
	if err != nil && !errors.Is(err, memfs.ErrInjected) {
		w.t.Fatalf("%s: %v", w.label, err)
	}
	return err == nil
}

func (w *workload) synced(n int) {
	w.survivesKill, w.survivesAll = max(w.survivesKill, n), max(w.survivesAll, n)
}

func (w *workload) open() {
	w.policy = persist.SyncPolicy(w.rng.IntN(4))
	store, state, err := tryOpen(w.disk.Mount(w.t), w.policy)
	if !w.ok(err) {
		require.False(w.t, w.disk.Busy(), w.label)
		return
	}
	w.requirePrefix(state, w.survivesKill)
	w.store, w.history = store, state
	w.synced(len(state))
}

func (w *workload) append() {
	w.serial++
	record := fmt.Sprint(w.serial, strings.Repeat("\x00", w.rng.IntN(2)*w.rng.IntN(700)))
	w.history = append(w.history, record)
	position, err := w.store.Append([]byte(record))
	if !w.ok(err) {
		require.NotErrorIs(w.t, err, persist.ErrSyncFailed, w.label)
		w.history = w.history[:len(w.history)-1]
		return
	}
	if w.policy != persist.SnapshotsOnly {
		w.survivesKill = len(w.history)
	}
	if w.ok(w.store.Await(position)) && w.policy == persist.SyncAlways {
		w.synced(len(w.history))
	}
}

func (w *workload) sync() {
	// Err takes the store's lock, so the timer's goroutine sees w as it is now.
	if !w.ok(w.store.Err()) {
		return
	}
	if w.policy == persist.SyncEverySecond {
		time.Sleep(time.Second)
		synctest.Wait()
	} else if !w.ok(w.store.Sync()) {
		return
	}
	if w.ok(w.store.Err()) && w.policy != persist.SnapshotsOnly {
		w.synced(len(w.history))
	}
}

func (w *workload) advanceSnapshot() {
	switch {
	case w.snapshot == nil:
		snapshot, err := w.store.PrepareSnapshot()
		w.ok(err)
		w.snapshot, w.cutAt = snapshot, -1
	case w.cutAt < 0:
		if w.ok(w.snapshot.Cut()) {
			w.cutAt = len(w.history)
		}
	default:
		for _, item := range w.history[:w.cutAt] {
			w.ok(w.snapshot.WriteChunk([]byte(item))) // Commit must remember a failure
		}
		if w.ok(w.snapshot.Commit()) {
			w.synced(w.cutAt)
		}
		w.snapshot = nil
	}
}

func (w *workload) close() {
	if w.store == nil {
		return
	}
	if w.ok(w.store.Close()) && w.policy != persist.SnapshotsOnly {
		w.synced(len(w.history))
	}
	require.False(w.t, w.disk.Busy(), w.label)
	w.store, w.snapshot = nil, nil
}

// abandon carries on with what is left after the process has died.
func (w *workload) abandon(left *memfs.Disk) {
	w.disk.SetHook(nil)
	_ = w.store.Close()
	w.store, w.snapshot = nil, nil
	w.use(left)
}

func (w *workload) requirePrefix(state []string, least int) {
	if len(state) < least || len(state) > len(w.history) || !slices.Equal(state, w.history[:len(state)]) {
		w.t.Fatalf("%s, call %d: loaded %.4q, not %d or more of %.4q", w.label, w.calls, state, least, w.history)
	}
}

// checkSurvivors recovers from a kill and from a power failure at this moment.
// What a recovery has delivered must then survive a power failure itself.
func (w *workload) checkSurvivors(rng *rand.Rand) {
	for disk, least := range map[*memfs.Disk]int{w.disk.Kill(): w.survivesKill, w.disk.Crash(rng): w.survivesAll} {
		store, state, err := tryOpen(disk.Mount(w.t), persist.SyncNever)
		require.NoError(w.t, err, "%s, call %d", w.label, w.calls)
		w.requirePrefix(state, least)
		again, _ := load(w.t, disk.Crash(nil).Mount(w.t))
		require.True(w.t, slices.Equal(state, again), "%s, call %d", w.label, w.calls)
		require.NoError(w.t, store.Close())
	}
}

var soak = flag.Int("soak", 1, "multiplies the number of seeds in the fault tests")

func seeds(n int) int { return n * *soak }

func TestCrashAtEveryCall(t *testing.T) {
	t.Parallel()
	for seed := range seeds(8) {
		synctest.Test(t, func(t *testing.T) {
			w, rng := newWorkload(t, seed), seeded(-seed)
			w.hook = func(int) error {
				w.checkSurvivors(rng)
				return nil
			}
			w.run(50)
			w.close()
			w.checkSurvivors(rng)
		})
	}
}

func TestFailEveryCall(t *testing.T) {
	t.Parallel()
	for seed := range seeds(3) {
		for _, forGood := range []bool{false, true} {
			for n, reached := 1, true; reached; n++ {
				synctest.Test(t, func(t *testing.T) {
					w := newWorkload(t, seed)
					w.label += fmt.Sprintf(", failing call %d, for good: %t", n, forGood)
					w.hook = func(call int) error {
						if call == n || forGood && call > n {
							return memfs.ErrInjected
						}
						return nil
					}
					w.run(35)
					w.close()
					w.checkSurvivors(seeded(n))
					reached = w.calls >= n
				})
			}
		}
	}
}

func TestFaultsAndCrashesTogether(t *testing.T) {
	t.Parallel()
	for seed := range seeds(40) {
		synctest.Test(t, func(t *testing.T) {
			w, rng := newWorkload(t, seed), seeded(-seed)
			w.hook = func(int) error {
				switch rng.IntN(40) {
				case 0:
					return memfs.ErrInjected
				case 1:
					w.checkSurvivors(rng)
				}
				return nil
			}
			w.run(150)
			w.close()
			w.checkSurvivors(rng)
		})
	}
}

func TestFullDiskLeavesNothingAndPasses(t *testing.T) {
	for _, record := range []string{"small", strings.Repeat("large", 20_000)} {
		for _, space := range []int{0, 3, 4, 7, len(record) + 4, len(record) + frameOverhead - 1} {
			disk := memfs.New()
			store := open(t, disk.Mount(t), persist.SyncAlways)
			write(t, store, "before")
			before := disk.Files()

			disk.SetSpace(space)
			_, err := store.Append([]byte(record))
			require.ErrorIs(t, err, memfs.ErrFull)
			require.Equal(t, before, disk.Files())
			require.NoError(t, store.Err())

			disk.SetSpace(1 << 20)
			write(t, store, "after")
			requireState(t, disk.Crash(nil), "before", "after")
		}
	}
}

func TestFullDiskStillClosesAndOpens(t *testing.T) {
	disk := memfs.From(sample(t, false))
	disk.SetSpace(0)
	requireState(t, disk, wholeSample()...)
	requireState(t, disk, wholeSample()...)
}

func TestSnapshotThatDoesNotFitGivesItsSpaceBack(t *testing.T) {
	for space, done := 0, false; !done; space += 7 {
		disk := memfs.New()
		store := open(t, disk.Mount(t), persist.SyncNever)
		write(t, store, "ant")
		snapshot := cut(t, store)
		disk.SetSpace(space)
		_ = snapshot.WriteChunk([]byte("ant"))
		err := snapshot.Commit()
		if done = err == nil; !done {
			require.ErrorIs(t, err, memfs.ErrFull)
			require.NotContains(t, strings.Join(names(disk), " "), "snapshot")
		}
		requireState(t, disk.Crash(nil), "ant")
	}
}

func TestFailedSyncIsNeverTrusted(t *testing.T) {
	disk := memfs.New()
	path := disk.Mount(t)
	store := open(t, path, persist.SyncAlways)
	safe, err := store.Append([]byte("safe"))
	require.NoError(t, err)
	require.NoError(t, store.Await(safe))

	failOn(disk, "sync", "")
	doubtful, err := store.Append([]byte("doubtful"))
	require.NoError(t, err)
	require.ErrorIs(t, store.Await(doubtful), persist.ErrSyncFailed)

	disk.SetHook(nil)
	require.NoError(t, store.Await(safe))
	for _, err := range []error{store.Await(doubtful), store.Sync(), store.Err()} {
		require.ErrorIs(t, err, persist.ErrSyncFailed)
		require.ErrorIs(t, err, memfs.ErrInjected)
	}
	_, appendErr := store.Append([]byte("refused"))
	_, snapshotErr := store.PrepareSnapshot()
	for _, err := range []error{appendErr, snapshotErr} {
		require.ErrorIs(t, err, persist.ErrReadOnly)
		require.NotErrorIs(t, err, persist.ErrSyncFailed)
	}
	require.Zero(t, disk.Calls())
	require.ErrorIs(t, store.Close(), persist.ErrSyncFailed)

	// The doubtful record is in the cache only. Building on it must not leave a hole.
	requireState(t, disk.Crash(nil), "safe")
	write(t, open(t, path, persist.SyncAlways), "later")
	requireState(t, disk.Crash(nil), "safe", "doubtful", "later")
}

func TestBackgroundFailuresAreReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk, reported := memfs.New(), make(chan error, 10)
		store, err := persist.Open(disk.Mount(t), &persist.Options{OnError: func(err error) { reported <- err }}, persist.Loader{})
		require.NoError(t, err)

		failOn(disk, "remove", log1)
		require.NoError(t, cut(t, store).Commit())
		require.ErrorContains(t, <-reported, log1)
		require.NoError(t, store.Err())
		disk.SetHook(nil)
		require.NoError(t, cut(t, store).Commit())
		require.NotContains(t, names(disk), log1)

		failOn(disk, "sync", "")
		write(t, store, "ant")
		require.ErrorIs(t, <-reported, persist.ErrSyncFailed)
		require.ErrorIs(t, store.Close(), persist.ErrSyncFailed)
		require.Empty(t, reported)
	})
}

func TestCloseReportsEachFailure(t *testing.T) {
	for _, op := range []string{"truncate", "sync", "write", "close"} {
		disk := memfs.New()
		store := open(t, disk.Mount(t), persist.SyncNever)
		write(t, store, "ant")
		failOn(disk, op, log1)
		require.ErrorIs(t, store.Close(), memfs.ErrInjected, op)
		require.False(t, disk.Busy())
	}
}
