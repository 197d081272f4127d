// Package memfs is a directory in memory, for tests, that can fail and crash.
//
//	disk := memfs.New()
//	disk.FailCall(7)
//	db, err := keyspace.Open(disk.Mount(t), nil)
//	...
//	db, err = keyspace.Open(disk.Crash(rng).Mount(t), nil)
//
// It takes the worst of each real system. As on Linux, what a failed Sync
// should have written stays readable but never reaches the disk. As on Windows,
// an open file cannot be renamed or removed.
package memfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kermes/kermes/internal/vfs"
)

var (
	// ErrInjected is the error of the calls that FailCall and FailFrom choose.
	ErrInjected = errors.New("memfs: injected fault")
	// ErrFull is the error of a write past the limit given to SetSpace.
	ErrFull = errors.New("memfs: no space left")

	errOpen = errors.New("memfs: the file is open")
)

// Call describes a call of a method of vfs.Dir or vfs.File.
type Call struct {
	N    int    // 1 for the first call after SetHook
	Op   string // make, lock, list, create, open, rename, remove, syncdir, read, write, size, truncate, sync or close
	Name string // the file, if there is one
}

// Disk is a vfs.Dir. It is safe for concurrent use.
type Disk struct {
	mu      sync.Mutex
	files   map[string]*inode // what programs see
	durable map[string]*inode // the entries as of the last Sync
	pending []move            // what has happened to them since
	locked  bool
	handles int
	space   int
	calls   int
	hook    func(Call) error
}

// A move is a rename, a creation (no from) or a removal (no to).
type move struct {
	from, to string
	node     *inode
}

func (m move) apply(entries map[string]*inode) {
	delete(entries, m.from)
	if m.to != "" {
		entries[m.to] = m.node
	}
}

// New returns an empty disk.
func New() *Disk {
	return &Disk{files: map[string]*inode{}, durable: map[string]*inode{}, space: math.MaxInt}
}

var mounted atomic.Int64

// Mount returns a path that leads to d until the test ends.
func (d *Disk) Mount(t interface{ Cleanup(func()) }) string {
	path := fmt.Sprintf("memfs-%d", mounted.Add(1))
	t.Cleanup(vfs.Mount(path, d))
	return path
}

// SetHook has hook run before each call, and restarts the count of calls. If it
// returns an error, the call fails; a write that would grow its file then writes
// half. The hook may block, and may call Crash and Kill. Nil removes it.
func (d *Disk) SetHook(hook func(Call) error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hook, d.calls = hook, 0
}

// FailCall makes the nth call from now fail, counting from 1.
func (d *Disk) FailCall(n int) { d.failBetween(n, n) }

// FailFrom makes the nth call from now fail, and all that follow.
func (d *Disk) FailFrom(n int) { d.failBetween(n, math.MaxInt) }

func (d *Disk) failBetween(first, last int) {
	d.SetHook(func(c Call) error {
		if first <= c.N && c.N <= last {
			return ErrInjected
		}
		return nil
	})
}

// Calls returns the number of calls since the hook was last set.
func (d *Disk) Calls() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.calls
}

// SetSpace lets the files grow by so many more bytes in all. A write past that
// is cut short. Truncating and removing give space back.
func (d *Disk) SetSpace(bytes int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.space = math.MaxInt
	if used := d.used(); bytes < math.MaxInt-used {
		d.space = used + bytes
	}
}

func (d *Disk) used() (bytes int) {
	for _, node := range d.files {
		bytes += len(node.data)
	}
	return bytes
}

// Busy reports whether a file is open or the lock is held.
func (d *Disk) Busy() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.locked || d.handles > 0
}

// Files returns a copy of every file. It is not counted as a call.
func (d *Disk) Files() map[string][]byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	files := make(map[string][]byte, len(d.files))
	for name, node := range d.files {
		files[name] = append([]byte{}, node.data...)
	}
	return files
}

// From returns a disk that holds a copy of files, all synced.
func From(files map[string][]byte) *Disk {
	d := New()
	for name, data := range files {
		d.files[name] = &inode{data: slices.Clone(data), durable: slices.Clone(data)}
	}
	d.durable = maps.Clone(d.files)
	return d
}

// enter counts a call and runs the hook. It returns with d.mu held.
func (d *Disk) enter(op, name string) (err error) {
	d.mu.Lock()
	d.calls++
	if hook, call := d.hook, (Call{d.calls, op, name}); hook != nil {
		d.mu.Unlock()
		err = hook(call)
		d.mu.Lock()
	}
	return err
}

// do runs action under the lock, unless the hook fails the call.
func (d *Disk) do(op, name string, action func() error) error {
	err := d.enter(op, name)
	defer d.mu.Unlock()
	if err == nil {
		err = action()
	}
	return pathError(op, name, err)
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

// Make implements vfs.Dir.
func (d *Disk) Make() error { return d.do("make", "", func() error { return nil }) }

// Lock implements vfs.Dir. It creates no file.
func (d *Disk) Lock(name string) (io.Closer, error) {
	return lock{d}, d.do("lock", name, func() error {
		if d.locked {
			return vfs.ErrLocked
		}
		d.locked = true
		return nil
	})
}

type lock struct{ disk *Disk }

func (l lock) Close() error {
	l.disk.mu.Lock()
	defer l.disk.mu.Unlock()
	l.disk.locked = false
	return nil
}

// List implements vfs.Dir.
func (d *Disk) List() (names []string, err error) {
	err = d.do("list", "", func() error {
		names = slices.Sorted(maps.Keys(d.files))
		return nil
	})
	return names, err
}

// Create implements vfs.Dir.
func (d *Disk) Create(name string) (f vfs.File, err error) {
	err = d.do("create", name, func() error {
		if node, ok := d.files[name]; ok {
			node.change(change{truncate: true})
		} else {
			d.record(move{to: name, node: &inode{}})
		}
		f = d.handle(name)
		return nil
	})
	return f, err
}

// Open implements vfs.Dir.
func (d *Disk) Open(name string) (f vfs.File, err error) {
	err = d.do("open", name, func() error {
		if d.files[name] == nil {
			return fs.ErrNotExist
		}
		f = d.handle(name)
		return nil
	})
	return f, err
}

func (d *Disk) handle(name string) *file {
	node := d.files[name]
	node.handles++
	d.handles++
	return &file{disk: d, name: name, node: node}
}

// Rename implements vfs.Dir.
func (d *Disk) Rename(from, to string) error {
	return d.do("rename", from, func() error { return d.move(from, to) })
}

// Remove implements vfs.Dir.
func (d *Disk) Remove(name string) error {
	return d.do("remove", name, func() error { return d.move(name, "") })
}

func (d *Disk) move(from, to string) error {
	node, replaced := d.files[from], d.files[to]
	if node == nil {
		return fs.ErrNotExist
	}
	if node.handles > 0 || replaced != nil && replaced.handles > 0 {
		return errOpen
	}
	d.record(move{from, to, node})
	return nil
}

func (d *Disk) record(m move) {
	m.apply(d.files)
	d.pending = append(d.pending, m)
}

// Sync implements vfs.Dir.
func (d *Disk) Sync() error {
	return d.do("syncdir", "", func() error {
		d.durable, d.pending = maps.Clone(d.files), nil
		return nil
	})
}
