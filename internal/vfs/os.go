package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/gofrs/flock"
)

// osDir is the absolute path of a real directory.
type osDir string

func (d osDir) path(name string) string { return filepath.Join(string(d), name) }

func (d osDir) Make() error {
	parent := osDir(filepath.Dir(string(d)))
	if _, err := os.Stat(string(parent)); errors.Is(err, fs.ErrNotExist) && parent != d {
		if err := parent.Make(); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	// Whoever made the directory may not have synced its entry.
	if err := parent.Sync(); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

func (d osDir) Lock(name string) (io.Closer, error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(d.path(name), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	switch taken, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !taken:
		return nil, ErrLocked
	}
	return lock, nil
}

func (d osDir) List() ([]string, error) {
	entries, err := os.ReadDir(string(d))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

func (d osDir) Create(name string) (File, error) { return d.open(name, os.O_CREATE|os.O_TRUNC) }

func (d osDir) Open(name string) (File, error) { return d.open(name, 0) }

func (d osDir) open(name string, flags int) (File, error) {
	file, err := os.OpenFile(d.path(name), os.O_RDWR|flags, 0o600)
	if err != nil {
		return nil, err
	}
	return osFile{file}, nil
}

func (d osDir) Rename(from, to string) error { return os.Rename(d.path(from), d.path(to)) }

func (d osDir) Remove(name string) error { return os.Remove(d.path(name)) }

func (d osDir) Sync() error {
	if runtime.GOOS == "windows" {
		return nil // a directory that os.Open returns cannot be flushed there
	}
	dir, err := os.Open(string(d))
	if err != nil {
		return err
	}
	defer dir.Close()
	err = dir.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // this file system has no such call for directories
	}
	return err
}

type osFile struct{ *os.File }

func (f osFile) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
