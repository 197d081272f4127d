package persist_test

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/persist"
)

const (
	manifest = "kermes.manifest"
	log1     = "kermes-000001.log"
	log2     = "kermes-000002.log"
	log3     = "kermes-000003.log"
	snap2    = "kermes-000002.snapshot"

	headerSize    = 40
	frameOverhead = 12
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimVariable); dir != "" {
		appendUntilKilled(dir)
	}
	goleak.VerifyTestMain(m)
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// The tests' state is a list of strings. A record adds one, and so does a chunk.
func collect(state *[]string) persist.Loader {
	add := func(data []byte, _ persist.Place) error {
		*state = append(*state, string(data))
		return nil
	}
	return persist.Loader{Chunk: add, Record: add}
}

func tryOpen(path string, policy persist.SyncPolicy) (*persist.Store, []string, error) {
	state := []string{}
	store, err := persist.Open(path, &persist.Options{Sync: policy}, collect(&state))
	return store, state, err
}

func open(t testing.TB, path string, policy persist.SyncPolicy) *persist.Store {
	t.Helper()
	store, _, err := tryOpen(path, policy)
	require.NoError(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// load opens and closes a directory.
func load(t testing.TB, path string) ([]string, persist.Recovery) {
	t.Helper()
	store, state, err := tryOpen(path, persist.SyncNever)
	require.NoError(t, err)
	require.NoError(t, store.Close())
	return state, store.Recovery()
}

func requireState(t testing.TB, disk *memfs.Disk, want ...string) {
	t.Helper()
	state, _ := load(t, disk.Mount(t))
	require.Equal(t, append([]string{}, want...), state)
}

// requireRefusal checks that Open fails, names a place and changes nothing.
func requireRefusal(t testing.TB, files map[string][]byte, kind error) persist.Place {
	t.Helper()
	disk := memfs.From(files)
	_, _, err := tryOpen(disk.Mount(t), persist.SyncNever)
	require.ErrorIs(t, err, kind)
	var bad *persist.DataError
	require.ErrorAs(t, err, &bad)
	require.ErrorContains(t, err, bad.File)
	require.True(t, maps.EqualFunc(files, disk.Files(), bytes.Equal), "files changed")
	require.False(t, disk.Busy())
	return bad.Place
}

func write(t testing.TB, store *persist.Store, records ...string) {
	t.Helper()
	for _, record := range records {
		position, err := store.Append([]byte(record))
		require.NoError(t, err)
		require.NoError(t, store.Await(position))
	}
}

func cut(t testing.TB, store *persist.Store, chunks ...string) *persist.Snapshot {
	t.Helper()
	snapshot, err := store.PrepareSnapshot()
	require.NoError(t, err)
	require.NoError(t, snapshot.Cut())
	for _, chunk := range chunks {
		require.NoError(t, snapshot.WriteChunk([]byte(chunk)))
	}
	return snapshot
}

// sampleParts is what each file of the sample holds, in the order of loading.
var sampleParts = []struct {
	file  string
	items []string
}{
	{snap2, []string{"ant", "", "cricket"}},
	{log2, []string{"dragonfly", "\x00\x00\x00"}},
	{log3, []string{"flea", "", "hornet"}},
}

// writeSample leaves a snapshot and two logs, and the store open.
func writeSample(t testing.TB, path string) *persist.Store {
	store := open(t, path, persist.SyncAlways)
	write(t, store, sampleParts[0].items...)
	require.NoError(t, cut(t, store, sampleParts[0].items...).Commit())
	write(t, store, sampleParts[1].items...)
	cut(t, store).Abort()
	write(t, store, sampleParts[2].items...)
	return store
}

// sample returns the files of writeSample, after Close or else after a kill.
func sample(t testing.TB, closed bool) map[string][]byte {
	disk := memfs.New()
	if store := writeSample(t, disk.Mount(t)); closed {
		require.NoError(t, store.Close())
	}
	return disk.Files()
}

// sampleBefore returns the items that end at or before an offset, and the start
// of the header or frame that holds it. Any other file gives the whole sample.
func sampleBefore(file string, offset int) (items []string, start int64) {
	items = []string{}
	for _, part := range sampleParts {
		if part.file == file && offset < headerSize {
			return items, 0
		}
		next := headerSize
		for _, item := range part.items {
			if part.file == file && offset < next+frameOverhead+len(item) {
				break
			}
			items, next = append(items, item), next+frameOverhead+len(item)
		}
		if part.file == file {
			return items, int64(next)
		}
	}
	return items, 0
}

func wholeSample() []string {
	items, _ := sampleBefore("", 0)
	return items
}

// with returns a copy of files with one replaced, or removed if data is nil.
func with(files map[string][]byte, name string, data []byte) map[string][]byte {
	files = maps.Clone(files)
	if files[name] = data; data == nil {
		delete(files, name)
	}
	return files
}

func flip(data []byte, offset int) []byte {
	data = slices.Clone(data)
	data[offset] ^= 1 << (offset % 8)
	return data
}

// withVersion returns a file whose header validly claims another format.
func withVersion(data []byte, version uint32) []byte {
	data = slices.Clone(data)
	binary.LittleEndian.PutUint32(data[8:], version)
	binary.LittleEndian.PutUint64(data[32:], xxhash.Sum64(data[:32]))
	return data
}

func names(disk *memfs.Disk) []string { return slices.Sorted(maps.Keys(disk.Files())) }

// failOn makes every such call fail, on files whose names end in suffix.
func failOn(disk *memfs.Disk, op, suffix string) {
	disk.SetHook(func(c memfs.Call) error {
		if c.Op == op && strings.HasSuffix(c.Name, suffix) {
			return memfs.ErrInjected
		}
		return nil
	})
}

func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}
