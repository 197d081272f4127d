package persist_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/persist"
)

// requireRepair checks that Repair durably leaves want, in a directory that
// takes new records, and that every original is still there.
func requireRepair(t testing.TB, files map[string][]byte, want []string) {
	t.Helper()
	disk := memfs.From(files)
	repairs, err := persist.Repair(disk.Mount(t), nil)
	require.NoError(t, err)
	require.NotEmpty(t, repairs.Faults)
	require.False(t, disk.Busy())

	disk = disk.Crash(nil)
	requireOriginals(t, files, disk)
	store := open(t, disk.Mount(t), persist.SyncAlways)
	write(t, store, "new")
	require.NoError(t, store.Close())
	requireState(t, disk, append(want, "new")...)
	require.Subset(t, names(disk), repairs.SetAside)
}

// requireOriginals looks for each file under any name. A header may have been sealed.
func requireOriginals(t testing.TB, files map[string][]byte, disk *memfs.Disk) {
	t.Helper()
	now := disk.Files()
	all := slices.Collect(maps.Values(now))
	for name, data := range files {
		sealed := len(data) >= headerSize && len(now[name]) == len(data) && bytes.HasSuffix(now[name], data[headerSize:])
		require.True(t, sealed || slices.ContainsFunc(all, func(b []byte) bool { return bytes.Equal(b, data) }), name)
	}
}

func TestRepairSaysWhatItDid(t *testing.T) {
	files := sample(t, true)
	files[log2] = flip(files[log2], 66)
	disk := memfs.From(files)
	repairs, err := persist.Repair(disk.Mount(t), nil)
	require.NoError(t, err)
	require.Len(t, repairs.Faults, 1)
	require.EqualError(t, repairs.Faults[0], log2+" at offset 61: the data is damaged: the checksum does not match")
	require.Equal(t, []persist.Loss{
		{Place: persist.Place{File: log2, Offset: 61}, Bytes: 15},
		{Place: persist.Place{File: log3}, Bytes: 86},
	}, repairs.Dropped)
	const first = ".before-repair-1"
	require.Equal(t, []string{manifest + first, log2 + first, log3 + first}, repairs.SetAside)

	// A second repair keeps the first one's originals.
	disk = memfs.From(with(disk.Files(), log2, flip(disk.Files()[log2], 50)))
	_, err = persist.Repair(disk.Mount(t), nil)
	require.NoError(t, err)
	requireState(t, disk, sampleParts[0].items...)
	for _, name := range repairs.SetAside {
		require.Equal(t, files[strings.TrimSuffix(name, first)], disk.Files()[name])
	}
}

func TestRepairLeavesASoundDirectoryAlone(t *testing.T) {
	torn := sample(t, false)
	torn[log3] = append(torn[log3], "torn"...)
	for _, files := range []map[string][]byte{{}, sample(t, true), torn} {
		disk := memfs.From(files)
		repairs, err := persist.Repair(disk.Mount(t), nil)
		require.NoError(t, err)
		require.Zero(t, repairs)
		require.Equal(t, files, disk.Files())
	}
}

func TestRepairDropsWhatTheLoaderRejects(t *testing.T) {
	for _, item := range []string{"ant", "cricket", "dragonfly", "hornet"} {
		disk := memfs.From(sample(t, true))
		repairs, err := persist.Repair(disk.Mount(t), func() persist.Loader { return rejecting(item, errRejected) })
		require.NoError(t, err)
		require.ErrorIs(t, repairs.Faults[0], errRejected)
		requireState(t, disk, wholeSample()[:slices.Index(wholeSample(), item)]...)
	}
}

// Here the empty chunk starts a value that the next chunk completes.
func TestRepairDropsTheStartOfAValueThatIsCutShort(t *testing.T) {
	files := sample(t, true)
	disk := memfs.From(with(files, snap2, flip(files[snap2], 72)))
	repairs, err := persist.Repair(disk.Mount(t), func() persist.Loader {
		var unfinished error
		return persist.Loader{
			Chunk: func(chunk []byte, at persist.Place) error {
				if unfinished = nil; len(chunk) == 0 {
					unfinished = &persist.DataError{Place: at, Err: errRejected}
				}
				return nil
			},
			ChunksDone: func() error { return unfinished },
		}
	})
	require.NoError(t, err)
	require.Len(t, repairs.Faults, 2)
	requireState(t, disk, "ant")
}

func TestRepairGivesUpWhereDroppingCannotHelp(t *testing.T) {
	files := sample(t, true)
	for _, loader := range []persist.Loader{
		rejecting("flea", persist.ErrNewerFormat),
		{ChunksDone: func() error { return errRejected }},
		{RecordsDone: func() error { return errRejected }},
		rejecting("flea", &persist.DataError{Place: persist.Place{File: "unknown"}, Err: errRejected}),
	} {
		disk := memfs.From(files)
		_, err := persist.Repair(disk.Mount(t), func() persist.Loader { return loader })
		require.Error(t, err)
		require.Equal(t, files, disk.Files())
	}
}

func TestInterruptedRepair(t *testing.T) {
	t.Parallel()
	whole := sample(t, true)
	for _, damage := range []struct {
		file   string
		offset int
	}{{snap2, 3}, {snap2, 72}, {log2, 3}, {log2, 66}, {log3, 80}, {manifest, 50}} {
		damaged := with(whole, damage.file, flip(whole[damage.file], damage.offset))
		want, _ := sampleBefore(damage.file, damage.offset)
		for _, files := range []map[string][]byte{damaged, with(damaged, manifest, nil)} {
			resume := func(left *memfs.Disk) {
				if store, state, err := tryOpen(left.Kill().Mount(t), persist.SnapshotsOnly); err == nil {
					require.Equal(t, want, state)
					require.NoError(t, store.Close())
				}
				_, err := persist.Repair(left.Mount(t), nil)
				require.NoError(t, err)
				requireOriginals(t, files, left)
				requireState(t, left, want...)
			}
			for n, reached := 1, true; reached; n++ {
				disk := memfs.From(files)
				disk.SetHook(func(c memfs.Call) error {
					if c.N != n {
						return nil
					}
					resume(disk.Crash(seeded(n)))
					return memfs.ErrInjected
				})
				if _, err := persist.Repair(disk.Mount(t), nil); err != nil {
					require.ErrorIs(t, err, memfs.ErrInjected)
				}
				require.False(t, disk.Busy())
				reached = disk.Calls() >= n
				resume(disk.Kill())
			}
		}
	}
}

func TestRepairNeverPutsALogOnTheWrongState(t *testing.T) {
	disk := memfs.New()
	store := open(t, disk.Mount(t), persist.SnapshotsOnly)
	require.NoError(t, cut(t, store, "ant").Commit())
	require.NoError(t, store.Close())
	write(t, open(t, disk.Mount(t), persist.SyncNever), "bee")
	requireRepair(t, map[string][]byte{log2: disk.Files()[log2]}, []string{})
}
