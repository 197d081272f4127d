package persist_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/persist"
)

// eachDamage flips a bit in every byte of a file, and cuts it at every offset.
func eachDamage(data []byte, try func(damaged []byte, offset int)) {
	for offset := range data {
		try(flip(data, offset), offset)
		try(data[:offset], offset)
	}
}

func TestDamageToSyncedDataIsRefusedThenRepaired(t *testing.T) {
	t.Parallel()
	for _, closed := range []bool{true, false} {
		files := sample(t, closed)
		require.Len(t, files, 4)
		for name, data := range files {
			eachDamage(data, func(damaged []byte, offset int) {
				files := with(files, name, damaged)
				want, start := sampleBefore(name, offset)
				at := requireRefusal(t, files, persist.ErrCorrupt)
				require.Equal(t, name, at.File)
				if name != manifest {
					require.Equal(t, start, at.Offset)
				}
				requireRepair(t, files, want)
			})
		}
	}
}

// unsyncedLog returns a killed store's files, in which only "safe" is synced.
func unsyncedLog(t *testing.T, records ...string) (files map[string][]byte, synced int) {
	disk := memfs.New()
	store := open(t, disk.Mount(t), persist.SyncNever)
	write(t, store, "safe")
	require.NoError(t, store.Sync())
	write(t, store, records...)
	return disk.Files(), headerSize + frameOverhead + len("safe")
}

func TestDamagePastTheSyncIsATornTail(t *testing.T) {
	records := []string{"ant", "bee", "fly"}
	const frameSize = frameOverhead + 3
	files, synced := unsyncedLog(t, records...)
	eachDamage(files[log1], func(damaged []byte, offset int) {
		files := with(files, log1, damaged)
		if offset < synced {
			requireRefusal(t, files, persist.ErrCorrupt)
			return
		}
		whole := (offset - synced) / frameSize
		want := persist.Recovery{Records: int64(1 + whole), Crashed: true}
		if end := synced + whole*frameSize; end < len(damaged) {
			want.TornTails = []persist.Loss{{Place: persist.Place{File: log1, Offset: int64(end)}, Bytes: int64(len(damaged) - end)}}
		}
		disk := memfs.From(files)
		store := open(t, disk.Mount(t), persist.SyncAlways)
		require.Equal(t, want, store.Recovery())
		write(t, store, "new")
		requireState(t, disk.Crash(nil), slices.Concat([]string{"safe"}, records[:whole], []string{"new"})...)
	})
}

func TestBytesAfterTheEnd(t *testing.T) {
	zeros := make([]byte, 4096)
	files := sample(t, true)
	for name, data := range files {
		files := with(files, name, slices.Concat(data, zeros))
		require.Equal(t, name, requireRefusal(t, files, persist.ErrCorrupt).File)
	}

	files = sample(t, false)
	state, recovery := load(t, memfs.From(with(files, log3, slices.Concat(files[log3], zeros))).Mount(t))
	require.Equal(t, wholeSample(), state)
	require.Equal(t, []persist.Loss{{Place: persist.Place{File: log3, Offset: int64(len(files[log3]))}, Bytes: 4096}}, recovery.TornTails)
}

func TestRecordsAfterTheSealAreRefused(t *testing.T) {
	sealed := sample(t, true)
	disk := memfs.From(sealed)
	write(t, open(t, disk.Mount(t), persist.SyncNever), "late")
	longer := slices.Concat(sealed[log3][:headerSize], disk.Files()[log3][headerSize:])
	requireRefusal(t, with(sealed, log3, longer), persist.ErrCorrupt)
}

func TestMisplacedFramesAreNotLoaded(t *testing.T) {
	const frameSize = frameOverhead + 3
	files, synced := unsyncedLog(t, "ant", "bee")
	head, ant, bee := files[log1][:synced], files[log1][synced:][:frameSize], files[log1][synced+frameSize:]
	logOf := func(frames ...[]byte) *memfs.Disk {
		return memfs.From(with(files, log1, slices.Concat(head, slices.Concat(frames...))))
	}
	requireState(t, logOf(ant, bee), "safe", "ant", "bee")
	requireState(t, logOf(bee, ant), "safe")
	requireState(t, logOf(ant, ant), "safe", "ant")

	other, _ := unsyncedLog(t, "ant", "bee")
	requireState(t, logOf(other[log1][synced:]), "safe")

	// A frame that was cut off comes back at its own offset, behind a new one.
	disk := logOf()
	write(t, open(t, disk.Mount(t), persist.SyncNever), "fly")
	requireState(t, logOf(disk.Files()[log1][synced:], bee), "safe", "fly")
}

func TestLostTailOfTheOldLogTakesTheNewLog(t *testing.T) {
	disk := memfs.New()
	store := open(t, disk.Mount(t), persist.SyncNever)
	write(t, store, "ant", "bee")
	cut(t, store)
	write(t, store, "fly")
	files := disk.Files()
	requireState(t, memfs.From(files), "ant", "bee", "fly")

	disk = memfs.From(with(files, log1, files[log1][:headerSize+frameOverhead+3]))
	store = open(t, disk.Mount(t), persist.SyncAlways)
	require.Equal(t, []persist.Loss{{Place: persist.Place{File: log2, Offset: headerSize}, Bytes: frameOverhead + 3}}, store.Recovery().TornTails)
	write(t, store, "elk")
	requireState(t, disk.Crash(nil), "ant", "elk")
}

func TestMissingFiles(t *testing.T) {
	for _, closed := range []bool{true, false} {
		files := sample(t, closed)
		all := []string{manifest, snap2, log2, log3}
		for subset := 1; subset < 1<<len(all)-1; subset++ {
			left, first := files, ""
			for i, name := range slices.Backward(all) {
				if subset>>i&1 == 1 {
					left, first = with(left, name, nil), name
				}
			}
			require.Equal(t, first, requireRefusal(t, left, persist.ErrMissingFile).File)

			gone := slices.IndexFunc(all[1:], func(name string) bool { return left[name] == nil })
			want := wholeSample()
			if gone >= 0 {
				want, _ = sampleBefore(all[1+gone], 0)
			}
			requireRepair(t, left, want)
		}
	}
}

func TestFilesOfAnotherDirectoryAreRefused(t *testing.T) {
	files, other := sample(t, true), sample(t, true)
	for name := range files {
		requireRefusal(t, with(files, name, other[name]), persist.ErrCorrupt)
	}
}

func TestOutdatedManifestIsRefused(t *testing.T) {
	disk := memfs.New()
	store := open(t, disk.Mount(t), persist.SyncAlways)
	write(t, store, "ant")
	outdated := disk.Files()[manifest]
	cut(t, store).Abort()
	write(t, store, "bee")
	files := with(disk.Files(), manifest, outdated)
	require.Equal(t, manifest, requireRefusal(t, files, persist.ErrCorrupt).File)
	requireRepair(t, files, []string{"ant", "bee"})
}

func TestNewerFormatIsNeitherOpenedNorRepaired(t *testing.T) {
	files := sample(t, true)
	for name, data := range files {
		files := with(files, name, withVersion(data, 2))
		require.Equal(t, name, requireRefusal(t, files, persist.ErrNewerFormat).File)
		disk := memfs.From(files)
		_, err := persist.Repair(disk.Mount(t), nil)
		require.ErrorIs(t, err, persist.ErrNewerFormat)
		require.Equal(t, files, disk.Files())
	}
}

var errRejected = errors.New("rejected")

func rejecting(item string, err error) persist.Loader {
	check := func(data []byte, _ persist.Place) error {
		if string(data) == item {
			return err
		}
		return nil
	}
	return persist.Loader{Chunk: check, Record: check}
}

func TestRejectionNamesThePlaceAndChangesNothing(t *testing.T) {
	files := sample(t, false)
	files[log3] = append(files[log3], "torn"...)
	files["kermes-000009.snapshot.tmp"] = []byte("left over")
	done := func() error { return errRejected }
	for want, loader := range map[string]persist.Loader{
		snap2 + " at offset 67: rejected": rejecting("cricket", errRejected),
		log2 + " at offset 40: rejected":  rejecting("dragonfly", errRejected),
		snap2 + " at offset 86: rejected": {ChunksDone: done},
		log3 + " at offset 86: rejected":  {RecordsDone: done},
	} {
		disk := memfs.From(files)
		_, err := persist.Open(disk.Mount(t), nil, loader)
		require.ErrorIs(t, err, errRejected)
		require.ErrorContains(t, err, want)
		require.Equal(t, files, disk.Files())
		require.False(t, disk.Busy())
	}
}

func TestPanickingLoaderReleasesTheDirectory(t *testing.T) {
	disk := memfs.From(sample(t, true))
	require.Panics(t, func() {
		_, _ = persist.Open(disk.Mount(t), nil, persist.Loader{Record: func([]byte, persist.Place) error { panic("bug") }})
	})
	require.False(t, disk.Busy())
}
