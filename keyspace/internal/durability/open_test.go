package durability

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/keyspace"
)

func TestARealDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "db")
	db := must(keyspace.Open(dir, nil))
	_, err := keyspace.Open(dir, nil)
	require.ErrorIs(t, err, keyspace.ErrLocked)
	require.NoError(t, db.Str("k").Set("v"))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.log"), []byte("mine"), 0o600))
	require.NoError(t, db.Snapshot(t.Context()))
	require.NoError(t, db.Close())

	db = must(keyspace.Open(dir, nil))
	defer db.Close()
	assert.Equal(t, "v", get(db, "k"))
	assert.Equal(t, "mine", string(must(os.ReadFile(filepath.Join(dir, "notes.log")))))
	for _, entry := range must(os.ReadDir(dir)) {
		if runtime.GOOS != "windows" {
			assert.Zero(t, must(entry.Info()).Mode().Perm()&0o077, entry.Name())
		}
	}
}

func TestBadOptionsTouchNothing(t *testing.T) {
	for _, options := range []keyspace.Options{
		{Sync: -1}, {Sync: 4},
		{SnapshotRules: []keyspace.SnapshotRule{{}}},
		{SnapshotRules: []keyspace.SnapshotRule{{Changes: 1, After: -1}}},
	} {
		disk := memfs.New()
		_, err := keyspace.Open(disk.Mount(t), &options)
		require.ErrorIs(t, err, keyspace.ErrInvalid)
		require.Empty(t, disk.Files())
	}
}

func TestCallsThatNeedFiles(t *testing.T) {
	errs := func(db *keyspace.DB) []error {
		_, err := db.StartSnapshot()
		return []error{err, db.Snapshot(t.Context()), db.Sync()}
	}
	db := inMemory(t, nil)
	for _, err := range errs(db) {
		assert.ErrorIs(t, err, keyspace.ErrNotDurable)
	}
	assert.Zero(t, db.Persistence())
	assert.Zero(t, db.Recovery())

	db = open(t, memfs.New(), nil)
	require.NoError(t, db.Close())
	for _, err := range append(errs(db), db.Backup(t.Context(), io.Discard), db.Restore(t.Context(), strings.NewReader("")), db.Str("k").Set("")) {
		assert.ErrorIs(t, err, keyspace.ErrClosed)
	}
}

func TestFewerDatabasesLoseNothing(t *testing.T) {
	disk := memfs.New()
	db := open(t, disk, &keyspace.Options{Databases: 40})
	require.NoError(t, db.Select(30).Str("k").Set("v"))
	require.NoError(t, db.Snapshot(t.Context()))
	backup := backupOf(t, db)
	require.NoError(t, db.Close())

	files := disk.Files()
	_, err := keyspace.Open(disk.Mount(t), nil)
	require.ErrorIs(t, err, keyspace.ErrNoDatabase)
	require.ErrorContains(t, err, "database 30")
	require.Zero(t, must(keyspace.Repair(disk.Mount(t))))
	require.Equal(t, files, disk.Files())
	require.ErrorIs(t, inMemory(t, nil).Restore(t.Context(), strings.NewReader(string(backup))), keyspace.ErrNoDatabase)

	// A database that was used, but is empty now, is no obstacle.
	db = open(t, disk, &keyspace.Options{Databases: 31})
	require.NoError(t, db.Swap(30, 0))
	require.NoError(t, db.Close())
	assert.Equal(t, "v", get(open(t, disk, &keyspace.Options{Databases: 1}), "k"))
}

func TestALowerMemoryLimitLosesNothing(t *testing.T) {
	disk, options := memfs.New(), frozen(0)
	db := open(t, disk, options)
	fill(t, db, 100)
	require.NoError(t, db.Snapshot(t.Context()))
	fill(t, db, 200)
	want := dump(db)
	require.NoError(t, db.Close())

	options.MemoryLimit, options.Eviction = 1000, keyspace.EvictLRU
	requireSame(t, want, reopened(t, disk, options))
	options.Eviction = keyspace.NoEviction
	db = open(t, disk, options)
	require.ErrorIs(t, db.Str("more").Set("v"), keyspace.ErrOutOfMemory)
	requireSame(t, want, dump(db))
	require.NoError(t, db.Flush())
	require.NoError(t, db.Str("more").Set("v"))
}

const victimDir = "KERMES_TEST_WRITE_UNTIL_KILLED"

// writeUntilKilled prints each number once its write has returned.
func writeUntilKilled(dir string) {
	db := must(keyspace.Open(dir, &keyspace.Options{SnapshotLogSize: 4096}))
	for {
		var n int64
		must(0, db.Update(func(tx *keyspace.Tx) (err error) {
			n, err = tx.Str("count").Incr(1)
			_, pushErr := tx.List("numbers").PushBack(strconv.FormatInt(n, 10))
			return errors.Join(err, pushErr)
		}))
		must(fmt.Println(n))
	}
}

func TestKill(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, writes := range []int{1, 300, 3000} {
		victim := exec.Command(must(os.Executable()))
		victim.Env, victim.Stderr = append(os.Environ(), victimDir+"="+dir), os.Stderr
		lines := bufio.NewScanner(must(victim.StdoutPipe()))
		require.NoError(t, victim.Start())
		acknowledged := 0
		for i := 1; lines.Scan(); i++ {
			if acknowledged = must(strconv.Atoi(lines.Text())); i == writes {
				_, err := keyspace.Open(dir, nil)
				assert.ErrorIs(t, err, keyspace.ErrLocked)
				require.NoError(t, victim.Process.Kill())
			}
		}
		require.Error(t, victim.Wait())

		db := must(keyspace.Open(dir, nil))
		assert.True(t, db.Recovery().Crashed)
		numbers := must(db.List("numbers").Range(0, -1))
		assert.Contains(t, []int{acknowledged, acknowledged + 1}, len(numbers))
		assert.Equal(t, strconv.Itoa(len(numbers)), get(db, "count"))
		for i, number := range numbers {
			require.Equal(t, strconv.Itoa(i+1), number)
		}
		require.NoError(t, db.Close())
	}
}

func TestKeyspaceLinksNoNetworkOnLinux(t *testing.T) {
	t.Parallel()
	list := exec.Command("go", "list", "-deps", "github.com/kermes/kermes/keyspace")
	list.Env = append(os.Environ(), "GOOS=linux", "GOARCH=amd64")
	packages := strings.Fields(string(must(list.Output())))
	assert.Contains(t, packages, "github.com/kermes/kermes/persist")
	assert.NotContains(t, packages, "net")
}

func TestNilArgumentsAndAZeroDB(t *testing.T) {
	var none context.Context
	db, zero, ctx := open(t, memfs.New(), nil), new(keyspace.DB), t.Context()
	_, startErr := zero.StartSnapshot()
	for _, err := range []error{
		db.Snapshot(none), db.Backup(none, io.Discard), db.Backup(ctx, nil), db.Restore(none, strings.NewReader("")), db.Restore(ctx, nil),
		zero.Snapshot(ctx), zero.Backup(ctx, io.Discard), zero.Restore(ctx, strings.NewReader("")), zero.Sync(), startErr,
	} {
		assert.ErrorIs(t, err, keyspace.ErrInvalid)
	}
	assert.Zero(t, zero.Persistence())
	assert.Zero(t, zero.Recovery())
}
