package memfs_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs"
	"github.com/kermes/kermes/internal/vfs/memfs"
)

func start(t *testing.T, content string) (*memfs.Disk, vfs.File) {
	disk := memfs.From(map[string][]byte{"f": []byte(content)})
	file, err := disk.Open("f")
	require.NoError(t, err)
	return disk, file
}

func put(t *testing.T, file vfs.File, offset int64, data string) {
	_, err := file.WriteAt([]byte(data), offset)
	require.NoError(t, err)
}

// outcomes returns what describe says of many crashes, without repeats.
func outcomes(disk *memfs.Disk, describe func(files map[string][]byte) string) (all []string) {
	rng, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 500 {
		if outcome := describe(disk.Crash(rng).Files()); !seen[outcome] {
			seen[outcome], all = true, append(all, outcome)
		}
	}
	return all
}

func TestCrashTearsAnAppend(t *testing.T) {
	disk, file := start(t, "old")
	put(t, file, 3, "new")
	content := func(files map[string][]byte) string { return string(files["f"]) }
	all := outcomes(disk, content)
	require.Subset(t, all, []string{"old", "oldn", "old\x00\x00\x00", "oldnew"})
	for _, outcome := range all {
		require.True(t, strings.HasPrefix(outcome, "old"))
	}
	require.Equal(t, "oldnew", content(disk.Kill().Files()))
	require.Equal(t, "old", content(disk.Kill().Crash(nil).Files()))
	require.NoError(t, file.Sync())
	require.Equal(t, []string{"oldnew"}, outcomes(disk, content))
}

func TestCrashKeepsAnySectorsOfAnOverwrite(t *testing.T) {
	disk, file := start(t, strings.Repeat("o", 1024))
	put(t, file, 510, "nnnn")
	require.ElementsMatch(t, []string{"oooo", "nnoo", "oonn", "nnnn"},
		outcomes(disk, func(files map[string][]byte) string { return string(files["f"][510:514]) }))
}

func TestCrashKeepsAnyChangesOfEntries(t *testing.T) {
	disk := memfs.From(map[string][]byte{"a": {1}, "b": {2}})
	require.NoError(t, disk.Rename("a", "c"))
	require.NoError(t, disk.Remove("b"))
	describe := func(files map[string][]byte) string { return fmt.Sprint(files) }
	require.ElementsMatch(t, []string{"map[a:[1] b:[2]]", "map[a:[1]]", "map[b:[2] c:[1]]", "map[c:[1]]"}, outcomes(disk, describe))
	require.NoError(t, disk.Sync())
	require.Equal(t, []string{"map[c:[1]]"}, outcomes(disk, describe))
}

func TestFailedSyncLosesDataForGood(t *testing.T) {
	disk, file := start(t, "")
	put(t, file, 0, "a")
	disk.FailCall(1)
	require.ErrorIs(t, file.Sync(), memfs.ErrInjected)
	put(t, file, 1, "b")
	require.NoError(t, file.Sync())
	require.Equal(t, "ab", string(disk.Files()["f"]))
	require.Equal(t, "\x00b", string(disk.Crash(nil).Files()["f"]))
}

func TestShortWrites(t *testing.T) {
	disk, file := start(t, "")
	disk.FailFrom(1)
	n, err := file.WriteAt([]byte("abcd"), 0)
	require.Equal(t, 2, n)
	require.ErrorIs(t, err, memfs.ErrInjected)
	require.ErrorIs(t, file.Truncate(0), memfs.ErrInjected)

	disk.SetHook(nil)
	disk.SetSpace(1)
	n, err = file.WriteAt([]byte("cd"), 2)
	require.Equal(t, 1, n)
	require.ErrorIs(t, err, memfs.ErrFull)
	require.Equal(t, "abc", string(disk.Files()["f"]))
}
