// Package codec is the binary encoding that MarshalBinary, snapshots and the
// log share: varints, floats and length-prefixed strings.
//
// A value of any size streams through in chunks. No primitive straddles two
// chunks, so a Reader decodes each from one slice.
package codec

import (
	"encoding/binary"
	"math"
)

// chunkSize is where a streaming Writer ends a chunk.
const chunkSize = 256 << 10

// Writer encodes primitives. The zero value collects them in memory.
type Writer struct {
	buf  []byte
	sink func(chunk []byte) error
	err  error
}

// NewWriter returns a Writer that hands chunks to sink, which must not keep
// them. After sink fails, the rest is discarded.
func NewWriter(sink func(chunk []byte) error) *Writer { return &Writer{sink: sink} }

// Byte writes one byte.
func (w *Writer) Byte(b byte) {
	w.buf = append(w.buf, b)
	w.spill()
}

// Bool writes 0 or 1.
func (w *Writer) Bool(b bool) {
	if b {
		w.Byte(1)
	} else {
		w.Byte(0)
	}
}

// Uint writes an unsigned varint.
func (w *Writer) Uint(n uint64) {
	w.buf = binary.AppendUvarint(w.buf, n)
	w.spill()
}

// Int writes a zigzag varint.
func (w *Writer) Int(n int64) {
	w.buf = binary.AppendVarint(w.buf, n)
	w.spill()
}

// Count writes how many elements follow, for Reader.Count.
func (w *Writer) Count(n int) { w.Uint(uint64(n)) }

// Float writes the eight bytes of f, little-endian.
func (w *Writer) Float(f float64) {
	w.buf = binary.LittleEndian.AppendUint64(w.buf, math.Float64bits(f))
	w.spill()
}

// Text writes a length and the bytes of s.
func (w *Writer) Text(s string) {
	w.buf = append(binary.AppendUvarint(w.buf, uint64(len(s))), s...)
	w.spill()
}

// Blob writes b as Text does.
func (w *Writer) Blob(b []byte) {
	w.buf = append(binary.AppendUvarint(w.buf, uint64(len(b))), b...)
	w.spill()
}

// Buffered returns what has not gone to a sink. It is valid until the next write.
func (w *Writer) Buffered() []byte { return w.buf }

// Truncate keeps the first n buffered bytes.
func (w *Writer) Truncate(n int) { w.buf = w.buf[:n] }

// Err returns the sink's first error, so that a long encoding can stop early.
func (w *Writer) Err() error { return w.err }

// Flush hands the buffered bytes to the sink and returns its first error.
func (w *Writer) Flush() error {
	if w.err == nil && len(w.buf) > 0 {
		w.err = w.sink(w.buf)
	}
	w.buf = w.buf[:0]
	return w.err
}

func (w *Writer) spill() {
	if len(w.buf) >= chunkSize && w.sink != nil {
		_ = w.Flush() // kept in w.err
	}
}
