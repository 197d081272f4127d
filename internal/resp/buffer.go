package resp

import (
	"slices"
	"sync"
)

// A connection keeps only a small buffer, so that idle ones cost little. Large ones go
// round in a pool, since growing one afresh for each large value costs more than sending it.
const (
	keptBuffer = 128 << 10
	// pooledBuffer also bounds what a client can tie up beyond the bytes that it has sent.
	pooledBuffer = 2 << 20
)

var largeBuffers sync.Pool // of *[]byte

// Grow returns buf with room for n more bytes. A run of calls takes linear time.
func Grow(buf []byte, n int) []byte {
	if n <= cap(buf)-len(buf) {
		return buf
	}
	return move(buf, n)
}

func move(buf []byte, n int) []byte {
	if need := len(buf) + n; keptBuffer/2 <= need && need <= pooledBuffer {
		// One that is too small is dropped, so the pool follows the sizes in use.
		if spare, ok := largeBuffers.Get().(*[]byte); ok && cap(*spare) >= need {
			return append(*spare, buf...)
		}
	}
	return slices.Grow(buf, max(n, len(buf)))
}

// Recycle returns an empty buffer in the place of buf, whose bytes nothing may use again.
func Recycle(buf []byte) []byte {
	if cap(buf) <= keptBuffer {
		return buf[:0]
	}
	release(buf)
	return nil
}

func release(buf []byte) {
	if cap(buf) <= pooledBuffer {
		spare := buf[:0]
		largeBuffers.Put(&spare)
	}
}
