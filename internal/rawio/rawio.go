//go:build unix

package rawio

import "syscall"

// Read returns 0 bytes with any error, which is syscall.EAGAIN if none have come.
func Read(fd uintptr, space []byte) (int, error) { return retry(read, fd, space) }

// Write writes as much as there is room for, and is otherwise like Read.
func Write(fd uintptr, data []byte) (int, error) { return retry(write, fd, data) }

func retry(call func(int, []byte) (int, error), fd uintptr, data []byte) (int, error) {
	for {
		if n, err := call(int(fd), data); err != syscall.EINTR { //nolint:errorlint // it is never wrapped
			return max(n, 0), err
		}
	}
}
