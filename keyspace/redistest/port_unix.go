//go:build unix

package redistest

import (
	"net/netip"
	"sync"
	"syscall"
)

// holdPort binds addr without listening. Clients are refused, and the OS gives the port
// to no other test. If that fails, the port is merely free.
func holdPort(addr string) (release func()) {
	syscall.ForkLock.RLock() // no child may inherit it
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return func() {}
	}
	syscall.CloseOnExec(fd)
	at := netip.MustParseAddrPort(addr)
	_ = syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1) // closed connections linger
	_ = syscall.Bind(fd, &syscall.SockaddrInet4{Addr: at.Addr().As4(), Port: int(at.Port())})
	return sync.OnceFunc(func() { _ = syscall.Close(fd) })
}
