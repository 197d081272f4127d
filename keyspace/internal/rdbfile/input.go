package rdbfile

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

const (
	// maxText is the longest string that a key can hold.
	maxText = bitmap.MaxLen
	// maxPacked is the longest run of packed elements. Redis keeps them under 1 GB.
	maxPacked = math.MaxInt32
)

// input reads the format's numbers and strings. After its first error it gives zeros.
type input struct {
	// A payload has no source, and is all in the window.
	source *bufio.Reader
	ctx    context.Context

	window []byte // what source has buffered
	pos    int    // how much of it has been read
	offset int64  // of the window, in the file
	sum    uint64 // of the bytes before the window
	err    error

	gathered []byte // a run of bytes that no one window held
	expanded []byte // a string that was stored in another form
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.err, in.window, in.pos = err, nil, 0
	}
}

// corrupt fails with ErrCorrupt.
func (in *input) corrupt(problem string) {
	if in.err == nil {
		in.fail(fmt.Errorf("%w: %s, before byte %d", ErrCorrupt, problem, in.offset+int64(in.pos)))
	}
}

// require fails with ErrCorrupt unless ok, and reports whether all is still well.
func (in *input) require(ok bool, problem string) bool {
	if !ok {
		in.corrupt(problem)
	}
	return in.err == nil
}

// settle takes from the source what has been read, and no more.
func (in *input) settle() {
	in.sum = checksum(in.sum, in.window[:in.pos])
	in.offset += int64(in.pos)
	_, _ = in.source.Discard(in.pos) // they are buffered
	in.window, in.pos = nil, 0
}

// refill moves on from a window that has been read to its end.
func (in *input) refill() bool {
	if in.err != nil || !in.require(in.source != nil, "it ends too soon") {
		return false
	}
	in.settle()
	_, err := in.source.Peek(1)
	switch {
	case in.ctx.Err() != nil:
		in.fail(context.Cause(in.ctx))
	case errors.Is(err, io.EOF):
		in.fail(fmt.Errorf("%w: %w at byte %d", ErrCorrupt, io.ErrUnexpectedEOF, in.offset))
	case err != nil:
		in.fail(err)
	default:
		in.window, _ = in.source.Peek(in.source.Buffered())
	}
	return in.err == nil
}

func (in *input) byte() byte {
	if in.pos == len(in.window) && !in.refill() {
		return 0
	}
	in.pos++
	return in.window[in.pos-1]
}

// take returns the next n bytes, until the next read, or nil.
func (in *input) take(n int) []byte {
	if n > len(in.window)-in.pos {
		return in.gather(n)
	}
	in.pos += n
	return in.window[in.pos-n : in.pos]
}

func (in *input) gather(n int) []byte {
	b := in.gathered[:0]
	for len(b) < n {
		if in.pos == len(in.window) && !in.refill() {
			return nil
		}
		part := in.take(min(n-len(b), len(in.window)-in.pos))
		if len(part) > cap(b)-len(b) {
			b = slices.Grow(b, min(len(b)+len(part), n-len(b)))
		}
		b = append(b, part...)
	}
	in.gathered = b
	return b
}

// bigEndian reads an unsigned number of up to 8 bytes.
func (in *input) bigEndian(size int) (n uint64) {
	for _, b := range in.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

// littleEndian reads a signed number of up to 8 bytes.
func (in *input) littleEndian(size int) int64 { return signed(in.take(size)) }

func signed(littleEndian []byte) int64 {
	var wide [8]byte
	spare := 8 - len(littleEndian)
	copy(wide[spare:], littleEndian)
	return int64(binary.LittleEndian.Uint64(wide[:])) >> (8 * spare)
}

// length reads a length, which is also the form of most other numbers.
func (in *input) length() uint64 { return in.lengthFrom(in.byte()) }

func (in *input) lengthFrom(first byte) uint64 {
	switch {
	case first < length14:
		return uint64(first)
	case first < length32:
		return uint64(first-length14)<<8 | uint64(in.byte())
	case first == length32:
		return in.bigEndian(4)
	case first == length64:
		return in.bigEndian(8)
	}
	in.corrupt("a length has no known form")
	return 0
}

// times yields n times, or until the input fails.
func (in *input) times(n uint64) func(yield func() bool) {
	return func(yield func() bool) {
		for left := n; left > 0 && in.err == nil && yield(); {
			left--
		}
	}
}

// each reads a length, and yields that many times.
func (in *input) each(yield func() bool) { in.times(in.length())(yield) }

// within returns a string's size, or fails and returns 0 if it is past the limit.
func (in *input) within(size uint64, limit int) int {
	if size > uint64(limit) {
		in.fail(fmt.Errorf("%w: a string of %d bytes, where the limit is %d", engine.ErrTooLarge, size, limit))
		return 0
	}
	return int(size)
}

// bytes reads a string, which is good until the next read.
func (in *input) bytes(limit int) []byte {
	switch first := in.byte(); first {
	case stringInt8, stringInt16, stringInt32:
		in.expanded = strconv.AppendInt(in.expanded[:0], in.littleEndian(1<<(first-stringInt8)), 10)
	case stringLZF:
		stored, size := in.within(in.length(), maxPacked), in.within(in.length(), limit)
		var ok bool
		in.expanded, ok = decompress(in.expanded[:0], in.take(stored), size)
		in.require(ok, "a compressed string is malformed")
	default:
		return in.take(in.within(in.lengthFrom(first), limit))
	}
	return in.expanded
}

func (in *input) text() string { return string(in.bytes(maxText)) }
