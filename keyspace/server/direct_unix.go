//go:build unix

package server

import (
	"net"
	"syscall"
)

// directWriter gives the OS what it has room for, without waiting.
type directWriter struct {
	raw     syscall.RawConn
	attempt func(fd uintptr) bool // made once, so that a write allocates nothing
	data    []byte
	written int
}

func (w *directWriter) init(conn net.Conn) {
	// A type that wraps one of these may change the bytes, so it must see them.
	switch conn := conn.(type) {
	case *net.TCPConn:
		w.raw, _ = conn.SyscallConn()
	case *net.UnixConn:
		w.raw, _ = conn.SyscallConn()
	}
	w.attempt = func(fd uintptr) bool {
		w.written, _ = syscall.Write(int(fd), w.data)
		return true
	}
}

// write leaves any error to be met again by the ordinary write of the rest.
func (w *directWriter) write(data []byte) (written int) {
	if w.raw == nil {
		return 0
	}
	w.data, w.written = data, 0
	_ = w.raw.Write(w.attempt)
	w.data = nil
	return max(w.written, 0)
}
