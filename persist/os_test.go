package persist_test

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/persist"
)

// victimVariable turns the test binary into the process that TestKill kills.
const victimVariable = "KERMES_PERSIST_VICTIM"

// appendUntilKilled counts upward in the log, and prints each number afterwards.
// It ends by itself if its parent does, since printing then fails.
func appendUntilKilled(dir string) {
	store, state, err := tryOpen(dir, persist.SyncEverySecond)
	check(err)
	snapshots := make(chan func())
	go func() {
		for finish := range snapshots {
			finish()
		}
	}()
	for {
		record := strconv.Itoa(len(state))
		_, err := store.Append([]byte(record))
		check(err)
		state = append(state, record)
		_, err = fmt.Println(record)
		check(err)
		if len(state)%500 == 0 {
			snapshots <- func() {} // waits for the last
			snapshot, err := store.PrepareSnapshot()
			check(err)
			check(snapshot.Cut())
			items := state
			snapshots <- func() {
				for _, item := range items {
					check(snapshot.WriteChunk([]byte(item)))
				}
				check(snapshot.Commit())
			}
		}
	}
}

func TestKill(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, lines := range []int{1, 520, 1300} {
		victim := exec.Command(os.Args[0])
		victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"="+dir), os.Stderr
		out, err := victim.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, victim.Start())
		t.Cleanup(func() { _ = victim.Process.Kill() })

		last := ""
		for scanner := bufio.NewScanner(out); scanner.Scan(); {
			last = scanner.Text()
			if lines--; lines == 0 {
				_, _, err := tryOpen(dir, persist.SyncNever)
				require.ErrorIs(t, err, persist.ErrLocked)
				require.NoError(t, victim.Process.Kill())
			}
		}
		require.Error(t, victim.Wait())
		require.LessOrEqual(t, lines, 0)

		state, recovery := load(t, dir)
		require.True(t, recovery.Crashed)
		require.Contains(t, state, last)
		for i, record := range state {
			require.Equal(t, strconv.Itoa(i), record)
		}
	}
}

func TestSecondOpenerIsRefused(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir, persist.SyncNever)
	_, _, err := tryOpen(dir, persist.SyncNever)
	require.ErrorIs(t, err, persist.ErrLocked)
	_, err = persist.Repair(dir, nil)
	require.ErrorIs(t, err, persist.ErrLocked)
	require.NoError(t, store.Close())
	open(t, dir, persist.SyncNever)
}

func TestFilesArePrivateAndFollowNoChdir(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	store := writeSample(t, filepath.Join("new", "data"))
	t.Chdir(t.TempDir())
	require.NoError(t, cut(t, store, "ant").Commit())
	require.NoError(t, store.Close())
	state, _ := load(t, filepath.Join(root, "new", "data"))
	require.Equal(t, []string{"ant"}, state)

	require.NoError(t, filepath.Walk(filepath.Join(root, "new"), func(path string, info fs.FileInfo, err error) error {
		require.NoError(t, err)
		require.True(t, runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0, path)
		return nil
	}))
}

func TestRepairOnARealDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	_, err := persist.Repair(dir, nil)
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, writeSample(t, dir).Close())
	require.NoError(t, os.Truncate(filepath.Join(dir, log2), 70))
	_, _, err = tryOpen(dir, persist.SyncNever)
	require.EqualError(t, err, "open "+dir+": "+log2+" at offset 61: the data is damaged: the data ends too soon")
	_, err = persist.Repair(dir, nil)
	require.NoError(t, err)
	state, _ := load(t, dir)
	require.Equal(t, wholeSample()[:4], state)
}

func TestLinksNoNet(t *testing.T) {
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=linux")
	out, err := list.Output()
	require.NoError(t, err)
	require.Contains(t, strings.Fields(string(out)), "github.com/gofrs/flock")
	require.NotContains(t, strings.Fields(string(out)), "net")
}
