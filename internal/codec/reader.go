package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// ErrCorrupt reports bytes that no Writer produced.
var ErrCorrupt = errors.New("corrupt data")

// Reader decodes primitives. The first error sticks, and later reads return
// zero, so a loop must test Err on each turn.
type Reader struct {
	buf  []byte
	next func() ([]byte, error)
	err  error
}

// NewReader reads data, which holds the whole encoding.
func NewReader(data []byte) *Reader { return &Reader{buf: data} }

// NewChunkReader reads the chunks that next returns, until it returns io.EOF.
// A chunk need only stay valid until the following call.
func NewChunkReader(next func() ([]byte, error)) *Reader { return &Reader{next: next} }

// Reset makes r read data from its start.
func (r *Reader) Reset(data []byte) { *r = Reader{buf: data} }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Failf records an ErrCorrupt with a reason, unless there is an error already.
func (r *Reader) Failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: %s", ErrCorrupt, fmt.Sprintf(format, args...))
	}
	r.buf, r.next = nil, nil
}

// More reports whether any bytes are left.
func (r *Reader) More() bool { return len(r.buf) > 0 || r.refill() }

func (r *Reader) refill() bool {
	for len(r.buf) == 0 && r.next != nil {
		var err error
		if r.buf, err = r.next(); err != nil {
			r.buf, r.next = nil, nil
			if !errors.Is(err, io.EOF) {
				r.err = err
			}
		}
	}
	return len(r.buf) > 0
}

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if !r.More() {
		r.Failf("it ends too soon")
		return 0
	}
	b := r.buf[0]
	r.buf = r.buf[1:]
	return b
}

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool {
	b := r.Byte()
	if b > 1 {
		r.Failf("%d is not a boolean", b)
	}
	return b == 1
}

// Uint reads an unsigned varint.
func (r *Reader) Uint() uint64 {
	r.More()
	n, width := binary.Uvarint(r.buf)
	if width <= 0 {
		r.Failf("a number is cut short or too long")
		return 0
	}
	r.buf = r.buf[width:]
	return n
}

// Int reads a zigzag varint.
func (r *Reader) Int() int64 {
	n := r.Uint()
	return int64(n>>1) ^ -int64(n&1)
}

// Count reads how many elements follow. The input may lie: allocate as the
// elements arrive, or for Plausible(n) of them.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > math.MaxInt {
		r.Failf("a count of %d is too large", n)
		return 0
	}
	return int(n)
}

// Plausible caps a count of elements by the bytes at hand, at a byte each.
func (r *Reader) Plausible(count int) int { return min(count, len(r.buf)) }

// Float reads what Writer.Float wrote.
func (r *Reader) Float() float64 {
	if !r.More() || len(r.buf) < 8 {
		r.Failf("a float is cut short")
		return 0
	}
	bits := binary.LittleEndian.Uint64(r.buf)
	r.buf = r.buf[8:]
	return math.Float64frombits(bits)
}

// Text reads a string into memory of its own.
func (r *Reader) Text() string { return string(r.Blob()) }

// Blob reads a string without copying it. It is valid until the next read.
func (r *Reader) Blob() []byte {
	n := r.Uint()
	if n > uint64(len(r.buf)) {
		r.Failf("a string of %d bytes is cut short", n)
		return nil
	}
	b := r.buf[:n:n]
	r.buf = r.buf[n:]
	return b
}
