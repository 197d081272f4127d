package persist_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/persist"
)

// format1 returns the sample as format 1 wrote it. These files must always open.
func format1(t testing.TB) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range []string{manifest, snap2, log2, log3} {
		data, err := fs.ReadFile(os.DirFS("testdata/format1"), name)
		require.NoError(t, err)
		files[name] = data
	}
	return files
}

func TestFormat1Opens(t *testing.T) {
	requireState(t, memfs.From(format1(t)), wholeSample()...)
}

func requireModestMemory(t *testing.T, input []byte, decode func()) {
	require.Less(t, allocated(decode), 8*len(input)+256<<10)
}

func requireSamplePrefix(t *testing.T, state []string) {
	whole := wholeSample()
	require.True(t, slices.Equal(state, whole[:min(len(state), len(whole))]), "loaded %q", state)
}

func FuzzReadSnapshot(f *testing.F) {
	f.Add(format1(f)[snap2])
	f.Fuzz(func(t *testing.T, data []byte) {
		requireModestMemory(t, data, func() {
			chunks, err := restore(bytes.NewReader(data))
			requireSamplePrefix(t, chunks)
			if _, refused := errors.AsType[*persist.DataError](err); !refused {
				require.NoError(t, err)
				require.Equal(t, sampleParts[0].items, chunks)
			}
		})
	})
}

// fuzzFile replaces one file of the sample. A fuzzer cannot guess checksums, so
// it also runs with the header's made valid.
func fuzzFile(f *testing.F, name string) {
	files := format1(f)
	f.Add(files[name], false)
	f.Add(files[name], true)
	f.Fuzz(func(t *testing.T, data []byte, fixHeader bool) {
		if fixHeader && len(data) >= headerSize {
			data = withVersion(data, 1)
		}
		path := memfs.From(with(files, name, data)).Mount(t)
		var err error
		requireModestMemory(t, data, func() {
			var store *persist.Store
			if store, _, err = tryOpen(path, persist.SyncNever); err == nil {
				require.NoError(t, store.Close())
			}
		})
		if errors.Is(err, persist.ErrNewerFormat) {
			return
		}
		_, err = persist.Repair(path, nil)
		require.NoError(t, err)
		state, _ := load(t, path)
		requireSamplePrefix(t, state)
	})
}

func FuzzManifest(f *testing.F)     { fuzzFile(f, manifest) }
func FuzzSnapshotFile(f *testing.F) { fuzzFile(f, snap2) }
func FuzzOlderLog(f *testing.F)     { fuzzFile(f, log2) }
func FuzzNewestLog(f *testing.F)    { fuzzFile(f, log3) }
