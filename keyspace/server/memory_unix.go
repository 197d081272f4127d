//go:build unix

package server

import (
	"errors"
	"io"
	"syscall"
)

// SyscallConn is for connection pools, such as go-redis's, which peek at an idle
// connection's socket to learn whether the server has closed it or pushed something.
func (e pipeEnd) SyscallConn() (syscall.RawConn, error) { return peephole(e), nil }

// peephole answers such a peek for a connection that has no socket.
type peephole struct{ p *pipe }

func (peephole) Control(func(fd uintptr)) error    { return errors.ErrUnsupported }
func (peephole) Write(func(fd uintptr) bool) error { return errors.ErrUnsupported }

// Read calls peek only if there is something to read, with a socket that says so.
func (h peephole) Read(peek func(fd uintptr) bool) error {
	h.p.mu.Lock()
	unread, ended := h.p.outbox.Bytes(), h.p.ended
	first := string(unread[:min(len(unread), 1)])
	h.p.mu.Unlock()
	switch {
	case len(first) > 0:
		return showByte([]byte(first), peek)
	case ended:
		return io.EOF
	}
	return nil
}

func showByte(data []byte, peek func(fd uintptr) bool) error {
	syscall.ForkLock.RLock() // no child may inherit them
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	if _, err = syscall.Write(pair[0], data); err == nil {
		peek(uintptr(pair[1]))
	}
	return errors.Join(err, syscall.Close(pair[0]), syscall.Close(pair[1]))
}
