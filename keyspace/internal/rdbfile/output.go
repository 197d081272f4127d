package rdbfile

import (
	"context"
	"encoding/binary"
	"io"
	"math"

	"github.com/kermes/kermes/internal/number"
)

// flushSize is how much a file's output gathers for each write.
const flushSize = 128 << 10

// output writes the format's numbers and strings. After its first error it drops them.
type output struct {
	// A payload has no sink, and stays in the buffer.
	sink io.Writer
	ctx  context.Context

	buffer []byte
	sum    uint64 // of the bytes before the buffer
	err    error
}

func (out *output) flush() {
	if out.err == nil && out.ctx.Err() != nil {
		out.err = context.Cause(out.ctx)
	}
	if out.err == nil {
		out.sum = checksum(out.sum, out.buffer)
		var n int
		if n, out.err = out.sink.Write(out.buffer); out.err == nil && n < len(out.buffer) {
			out.err = io.ErrShortWrite
		}
	}
	out.buffer = out.buffer[:0]
}

func (out *output) flushIfFull() {
	if len(out.buffer) >= flushSize && out.sink != nil {
		out.flush()
	}
}

func (out *output) byte(b byte) { out.buffer = append(out.buffer, b) }

func (out *output) littleEndian(n int64) {
	out.buffer = binary.LittleEndian.AppendUint64(out.buffer, uint64(n))
}

func (out *output) count(n int) { out.length(uint64(n)) }

func (out *output) length(n uint64) {
	switch {
	case n < 1<<6:
		out.byte(byte(n))
	case n < 1<<14:
		out.buffer = append(out.buffer, length14|byte(n>>8), byte(n))
	case n <= math.MaxUint32:
		out.buffer = binary.BigEndian.AppendUint32(append(out.buffer, length32), uint32(n))
	default:
		out.buffer = binary.BigEndian.AppendUint64(append(out.buffer, length64), n)
	}
}

func (out *output) text(s string) {
	switch n, ok := number.ParseInt(s); {
	case !ok || n != int64(int32(n)):
		writeString(out, s)
		return
	case n == int64(int8(n)):
		out.buffer = append(out.buffer, stringInt8, byte(n))
	case n == int64(int16(n)):
		out.buffer = binary.LittleEndian.AppendUint16(append(out.buffer, stringInt16), uint16(n))
	default:
		out.buffer = binary.LittleEndian.AppendUint32(append(out.buffer, stringInt32), uint32(n))
	}
	out.flushIfFull()
}

func writeString[S string | []byte](out *output, s S) {
	out.count(len(s))
	for out.sink != nil && len(s) > flushSize {
		out.buffer, s = append(out.buffer, s[:flushSize]...), s[flushSize:]
		out.flush()
	}
	out.buffer = append(out.buffer, s...)
	out.flushIfFull()
}
