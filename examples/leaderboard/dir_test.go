package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func requireOutput(t *testing.T, want, input string, args ...string) {
	t.Helper()
	got, err := output(input, args...)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestDirKeepsTheBoard(t *testing.T) {
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "points.txt")
	requireOutput(t, "", "", "-dir", dir)
	requireOutput(t, "1\tzoe\t0.3\n2\tann\t0.1\n", "zoe\t0.3\nann\t0.1\n", "-dir", dir, "-")
	const tied = "1\tzoe\t0.3\n1\tann\t0.3\n"
	requireOutput(t, tied, "ann\t0.2\n", "-dir", dir, "-")

	for _, bad := range []string{"bo\tten", "ann\t9e9", "ann\t-1e10"} {
		require.NoError(t, os.WriteFile(file, []byte("bo\n"+bad), 0o600))
		_, err := output("", "-dir", dir, file)
		require.ErrorContains(t, err, "line 2")
		requireOutput(t, tied, "", "-dir", dir, "-around", "ann")
	}
	_, err := output("", "-dir", dir, "-around", "bo")
	require.ErrorContains(t, err, "no player")
}

// copyOnRead ends the input, and copies the directory as a kill would leave it.
type copyOnRead struct{ from, to string }

func (c copyOnRead) Read([]byte) (int, error) {
	names, _ := filepath.Glob(filepath.Join(c.from, "*.log"))
	for _, name := range append(names, filepath.Join(c.from, "kermes.manifest")) {
		content, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(c.to, filepath.Base(name)), content, 0o600)
		}
		if err != nil {
			return 0, err
		}
	}
	return 0, io.EOF
}

func TestEachLineIsKeptBeforeTheNextIsRead(t *testing.T) {
	killed := copyOnRead{t.TempDir(), t.TempDir()}
	stdin := io.MultiReader(strings.NewReader("ann\t2\nbo\n"), killed)
	require.NoError(t, run([]string{"-dir", killed.from, "-"}, stdin, io.Discard, 0))
	requireOutput(t, "1\tann\t2\n2\tbo\t1\n", "", "-dir", killed.to)
}
