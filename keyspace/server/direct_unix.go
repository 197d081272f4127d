//go:build unix

package server

import (
	"io"
	"net"
	"syscall"

	"github.com/kermes/kermes/internal/rawio"
)

// direct reaches past a connection to its socket, if it is nothing more than one.
// One goroutine may read while another writes.
type direct struct {
	conn    net.Conn
	raw     syscall.RawConn
	in, out attempt
}

// attempt is a system call's argument and results. Its function is made once, so that
// a call allocates nothing.
type attempt struct {
	try  func(fd uintptr) (done bool)
	data []byte
	n    int
	err  error
}

func (d *direct) init(conn net.Conn) {
	// A type that wraps one of these may change the bytes, so it must see them.
	switch d.conn = conn; conn := conn.(type) {
	case *net.TCPConn:
		d.raw, _ = conn.SyscallConn()
	case *net.UnixConn:
		d.raw, _ = conn.SyscallConn()
	}
	d.in.try = func(fd uintptr) bool {
		d.in.n, d.in.err = rawio.Read(fd, d.in.data)
		return d.in.err != syscall.EAGAIN //nolint:errorlint // it is never wrapped
	}
	d.out.try = func(fd uintptr) bool {
		d.out.n, _ = rawio.Write(fd, d.out.data)
		return true
	}
}

// read is the connection's Read, for less.
func (d *direct) read(space []byte) (int, error) {
	if d.raw == nil {
		return d.conn.Read(space)
	}
	d.in.data = space
	err := d.raw.Read(d.in.try)
	switch d.in.data = nil; {
	case err != nil:
		return 0, err
	case d.in.err != nil:
		return 0, d.in.err
	case d.in.n == 0:
		return 0, io.EOF
	}
	return d.in.n, nil
}

// write gives the OS what it has room for, without waiting. It leaves any error to be
// met again by the ordinary write of the rest.
func (d *direct) write(data []byte) (written int) {
	if d.raw == nil {
		return 0
	}
	d.out.data, d.out.n = data, 0
	_ = d.raw.Write(d.out.try)
	d.out.data = nil
	return d.out.n
}
