package vfs

import (
	"io"
	"io/fs"
	"syscall"
)

// WriteAt skips the bookkeeping of os.File, which is a few percent of a small
// append. That includes its guard against a concurrent Close.
func (f osFile) WriteAt(b []byte, offset int64) (written int, err error) {
	for written < len(b) {
		switch n, err := syscall.Pwrite(int(f.Fd()), b[written:], offset+int64(written)); {
		case err == syscall.EINTR:
		case err != nil:
			return written, &fs.PathError{Op: "write", Path: f.Name(), Err: err}
		case n == 0:
			return written, io.ErrShortWrite
		default:
			written += n
		}
	}
	return written, nil
}
