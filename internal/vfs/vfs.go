// Package vfs is the little that package persist asks of a file system, so
// that tests can put one in its place that fails and crashes.
package vfs

import (
	"errors"
	"io"
	"path/filepath"
	"sync"
)

// ErrLocked is what Dir.Lock returns while the lock has another holder.
var ErrLocked = errors.New("the directory is already open, in this process or another")

// Dir is one directory. A change to its entries may be lost in a power failure
// until Sync returns.
type Dir interface {
	// Make creates the directory, durably, unless it exists.
	Make() error
	// Lock takes an exclusive lock on the named file, without waiting.
	Lock(name string) (io.Closer, error)
	// List returns the names of the entries, sorted.
	List() ([]string, error)
	// Create makes an empty file that only its owner can read, or empties one.
	Create(name string) (File, error)
	// Open opens an existing file for reading and writing.
	Open(name string) (File, error)
	// Rename moves a closed file in one step, replacing any other.
	Rename(from, to string) error
	// Remove deletes a closed file.
	Remove(name string) error
	Sync() error
}

// File is an open file, safe for concurrent use but for Close. A change may be
// lost in a power failure until Sync returns, and for good if Sync fails.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Size() (int64, error)
	Truncate(size int64) error
	Sync() error
}

// mounts maps a path to the Dir that stands in for it.
var mounts sync.Map

// Mount makes At(path) return dir, until unmount is called. It lets a test
// reach through any API that takes a path.
func Mount(path string, dir Dir) (unmount func()) {
	mounts.Store(path, dir)
	return func() { mounts.Delete(path) }
}

// At returns the directory at path, which need not exist yet.
func At(path string) (Dir, error) {
	if dir, ok := mounts.Load(path); ok {
		return dir.(Dir), nil
	}
	if path == "" {
		return nil, errors.New("the directory's name is empty")
	}
	// The program may change its working directory later.
	path, err := filepath.Abs(path)
	return osDir(path), err
}
