//go:build unix

package rawio_test

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/rawio"
)

type transfer func(fd uintptr, data []byte) (int, error)

func plain(call func(int, []byte) (int, error)) transfer {
	return func(fd uintptr, data []byte) (int, error) {
		n, err := call(int(fd), data)
		return max(n, 0), err
	}
}

// outcomes takes a pair of sockets from empty to full to closed.
func outcomes(t *testing.T, read, write transfer) (seen []string) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	require.NoError(t, err)
	defer syscall.Close(pair[0])
	for _, fd := range pair {
		require.NoError(t, syscall.SetNonblock(fd, true))
	}
	near, far := uintptr(pair[0]), uintptr(pair[1])
	note := func(n int, err error) { seen = append(seen, fmt.Sprint(n, err)) }
	small, big := make([]byte, 3), make([]byte, 16<<20)
	note(read(near, small))
	note(write(far, nil))
	note(write(far, []byte("hello")))
	note(read(near, small))
	seen = append(seen, string(small))
	note(write(far, big))
	note(write(far, big))
	require.NoError(t, syscall.Close(pair[1]))
	note(read(near, big))
	note(read(near, big))
	note(write(near, small))
	return seen
}

func TestSameAsThePlainCalls(t *testing.T) {
	require.Equal(t, outcomes(t, plain(syscall.Read), plain(syscall.Write)), outcomes(t, rawio.Read, rawio.Write))
}
