package durability

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
	"github.com/kermes/kermes/keyspace/internal/workload"
	"github.com/kermes/kermes/persist"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimDir); dir != "" {
		writeUntilKilled(dir)
	}
	// Fuzzing starts the goroutine that waits for signals.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/signal.NotifyContext.func1"))
}

var start = time.Unix(1_700_000_000, 0)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// frozen returns options under which a workload is reproducible and nothing expires.
func frozen(policy keyspace.SyncPolicy) *keyspace.Options {
	return &keyspace.Options{
		Sync: policy, Clock: fakeclock.Frozen(start), Seed: 1, Databases: workload.Databases, OnError: func(error) {},
	}
}

func clockOf(options *keyspace.Options) *fakeclock.Clock { return options.Clock.(*fakeclock.Clock) }

func open(t testing.TB, disk *memfs.Disk, options *keyspace.Options) *keyspace.DB {
	t.Helper()
	db, err := keyspace.Open(disk.Mount(t), options)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func inMemory(t testing.TB, options *keyspace.Options) *keyspace.DB {
	db := keyspace.New(options)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// reopened returns what a disk opens to.
func reopened(t testing.TB, disk *memfs.Disk, options *keyspace.Options) []string {
	t.Helper()
	db, err := keyspace.Open(disk.Mount(t), options)
	require.NoError(t, err)
	defer db.Close()
	return dump(db)
}

func alone(db *keyspace.Scope, access engine.Access, fn func(*engine.Op)) error {
	return (*engine.Scope)(db).RunAlone(access, func(op *engine.Op) error { fn(op); return nil })
}

func setBlob(db *keyspace.Scope, name, content string) error {
	return alone(db, engine.Writing, func(op *engine.Op) { op.SetBlob(name, content) })
}

// dump is the workload's, and the blobs.
func dump(db *keyspace.DB) []string {
	lines := workload.Dump(db)
	_ = alone(&db.Scope, engine.Reading, func(op *engine.Op) {
		blobs, _ := op.Blobs()
		for _, name := range blobs.Names() {
			lines = append(lines, "blob "+name+" "+strconv.Quote(blobs[name]))
		}
	})
	return lines
}

func requireSame(t testing.TB, want, got []string, about ...any) {
	t.Helper()
	require.Empty(t, workload.Diff(want, got), about...)
}

// history is the states that a DB has been in, oldest first.
type history [][]string

func (h history) last() []string { return h[len(h)-1] }

func (h history) has(state []string) bool {
	return slices.ContainsFunc(h, func(past []string) bool { return slices.Equal(past, state) })
}

func backupOf(t testing.TB, db *keyspace.DB) []byte {
	t.Helper()
	var backup bytes.Buffer
	require.NoError(t, db.Backup(t.Context(), &backup))
	return backup.Bytes()
}

// fileNamed returns the last name with the suffix.
func fileNamed(files map[string][]byte, suffix string) (found string) {
	for name := range files {
		if strings.HasSuffix(name, suffix) {
			found = max(found, name)
		}
	}
	return found
}

// diskWith returns a directory whose checksums are right, whatever it holds.
func diskWith(t testing.TB, chunks, records [][]byte) *memfs.Disk {
	disk := memfs.New()
	store, err := persist.Open(disk.Mount(t), nil, persist.Loader{})
	require.NoError(t, err)
	snap, err := store.PrepareSnapshot()
	require.NoError(t, err)
	require.NoError(t, snap.Cut())
	for _, chunk := range chunks {
		require.NoError(t, snap.WriteChunk(chunk))
	}
	require.NoError(t, snap.Commit())
	for _, record := range records {
		_, err := store.Append(record)
		require.NoError(t, err)
	}
	require.NoError(t, store.Close())
	return disk
}

// contentsOf is the inverse of diskWith.
func contentsOf(t testing.TB, disk *memfs.Disk) (chunks, records [][]byte) {
	into := func(all *[][]byte) func([]byte, persist.Place) error {
		return func(b []byte, _ persist.Place) error { *all = append(*all, slices.Clone(b)); return nil }
	}
	store, err := persist.Open(disk.Kill().Mount(t), nil, persist.Loader{Chunk: into(&chunks), Record: into(&records)})
	require.NoError(t, err)
	require.NoError(t, store.Close())
	return chunks, records
}

// fill writes n strings of 100 bytes.
func fill(t testing.TB, db *keyspace.DB, n int) {
	t.Helper()
	require.NoError(t, db.Update(func(tx *keyspace.Tx) (err error) {
		for i := 0; i < n && err == nil; i++ {
			err = tx.Str("key" + strconv.Itoa(i)).Set(strings.Repeat("v", 100))
		}
		return err
	}))
}

// pauseAt stops the first call of op on a snapshot's file, until resume.
func pauseAt(disk *memfs.Disk, op string) (reached <-chan struct{}, resume func()) {
	arrived, resumed := make(chan struct{}, 1), make(chan struct{})
	disk.SetHook(func(call memfs.Call) error {
		if call.Op == op && strings.Contains(call.Name, ".snapshot") {
			select {
			case arrived <- struct{}{}:
			default:
			}
			<-resumed
		}
		return nil
	})
	return arrived, func() { close(resumed) }
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func found(value string, _ bool, err error) string { return must(value, err) }

func get(db *keyspace.DB, key string) string { return found(db.Str(key).Get()) }
