//go:build linux && !race

package rawio

import (
	"syscall"
	"unsafe"
)

func read(fd int, space []byte) (int, error) { return call(syscall.SYS_READ, fd, space) }
func write(fd int, data []byte) (int, error) { return call(syscall.SYS_WRITE, fd, data) }

func call(trap uintptr, fd int, data []byte) (int, error) {
	n, _, errno := syscall.RawSyscall(trap, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
