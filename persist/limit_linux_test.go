package persist_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/persist"
)

func TestPastTheSizeLimit(t *testing.T) {
	// Address space only: it costs no memory, and reading it would crash.
	huge, err := syscall.Mmap(-1, 0, persist.MaxSize+1, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Skip("no address space:", err)
	}
	defer func() { require.NoError(t, syscall.Munmap(huge)) }()

	store := open(t, t.TempDir(), persist.SyncNever)
	_, err = store.Append(huge)
	require.ErrorIs(t, err, persist.ErrTooLarge)
	write(t, store, "ant")
	snapshot := cut(t, store)
	require.ErrorIs(t, snapshot.WriteChunk(huge), persist.ErrTooLarge)
	require.ErrorIs(t, snapshot.Commit(), persist.ErrTooLarge)
}

// The kernel itself cuts a write short here, as it does on a full disk.
func TestRealShortWrite(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir, persist.SyncNever)
	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	_, err := store.Append(make([]byte, 2<<20))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.ErrorIs(t, err, syscall.EFBIG)

	write(t, store, "ant")
	require.NoError(t, store.Close())
	state, _ := load(t, dir)
	require.Equal(t, []string{"ant"}, state)
}
