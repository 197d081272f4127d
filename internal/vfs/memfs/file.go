package memfs

import (
	"io"
	"io/fs"
	"slices"
)

type inode struct {
	data    []byte   // what programs see
	durable []byte   // what is on the disk for certain
	pending []change // what the next Sync adds to it
	changes int      // how many there have ever been
	handles int
}

// A change writes data at offset, or truncates the file there.
type change struct {
	offset   int
	data     []byte
	truncate bool
}

func (c change) apply(file []byte) []byte {
	if end := c.offset + len(c.data); end > len(file) {
		file = append(file, make([]byte, end-len(file))...)
	}
	if c.truncate {
		return file[:c.offset]
	}
	copy(file[c.offset:], c.data)
	return file
}

func (n *inode) change(c change) {
	n.data = c.apply(n.data)
	n.pending = append(n.pending, c)
	n.changes++
}

type file struct {
	disk   *Disk
	name   string
	node   *inode
	closed bool
}

// do runs action under the disk's lock, handing it the hook's verdict.
func (f *file) do(op string, action func(fault error) error) error {
	fault := f.disk.enter(op, f.name)
	defer f.disk.mu.Unlock()
	if f.closed {
		return pathError(op, f.name, fs.ErrClosed)
	}
	return pathError(op, f.name, action(fault))
}

func (f *file) ReadAt(p []byte, offset int64) (n int, err error) {
	err = f.do("read", func(fault error) error {
		if fault == nil && offset < int64(len(f.node.data)) {
			n = copy(p, f.node.data[offset:])
		}
		return fault
	})
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (f *file) WriteAt(p []byte, offset int64) (n int, err error) {
	err = f.do("write", func(fault error) error {
		growth := int(offset) + len(p) - len(f.node.data)
		switch excess := growth - (f.disk.space - f.disk.used()); {
		case fault != nil && growth > 0:
			n = len(p) / 2
		case fault != nil:
		case excess > 0:
			n, fault = max(len(p)-excess, 0), ErrFull
		default:
			n = len(p)
		}
		if n > 0 {
			f.node.change(change{offset: int(offset), data: slices.Clone(p[:n])})
		}
		return fault
	})
	return n, err
}

func (f *file) Size() (size int64, err error) {
	err = f.do("size", func(fault error) error {
		size = int64(len(f.node.data))
		return fault
	})
	return size, err
}

func (f *file) Truncate(size int64) error {
	return f.do("truncate", func(fault error) error {
		if fault == nil {
			f.node.change(change{offset: int(size), truncate: true})
		}
		return fault
	})
}

func (f *file) Sync() error {
	node := f.node
	f.disk.mu.Lock()
	before := node.changes // those made while the hook runs are not covered
	f.disk.mu.Unlock()
	return f.do("sync", func(fault error) error {
		covered := max(len(node.pending)-(node.changes-before), 0)
		if fault == nil {
			for _, c := range node.pending[:covered] {
				node.durable = c.apply(node.durable)
			}
		}
		node.pending = node.pending[covered:]
		return fault
	})
}

func (f *file) Close() error {
	return f.do("close", func(fault error) error {
		f.closed = true
		f.node.handles--
		f.disk.handles--
		return fault
	})
}
