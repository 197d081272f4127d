package bitmap

import (
	"fmt"
	"io"

	"github.com/kermes/kermes/internal/pages"
	"github.com/kermes/kermes/internal/vector"
)

// MaxLen is the greatest length in bytes. As in Redis, it is 512 MB and room
// for a field that starts at the last bit of that.
const MaxLen = pages.MaxLen

// FromBytes returns a bitmap with a copy of data, such as the reply to a GET.
// More than MaxLen bytes are ErrOffset.
func FromBytes(data []byte) (*Bitmap, error) {
	b := new(Bitmap)
	if _, err := b.Write(data); err != nil {
		return nil, err
	}
	return b, nil
}

// FromString is [FromBytes] for a string.
func FromString(data string) (*Bitmap, error) { return FromBytes(vector.View(data)) }

// Bytes returns a copy of all the bytes, zeros included. Redis: GET.
func (b *Bitmap) Bytes() []byte {
	data := make([]byte, b.Len())
	b.store().Read(data, 0)
	return data
}

// Text is [Bitmap.Bytes] as a string.
func (b *Bitmap) Text() string { return b.store().Text(0, b.Len()) }

// ReadAt copies the bytes from offset onward to p, as an [io.ReaderAt], in
// O(len(p)). Redis: GETRANGE.
func (b *Bitmap) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, fmt.Errorf("%w: byte %d", ErrOffset, offset)
	}
	if left := int64(b.Len()) - offset; left > 0 {
		n = min(len(p), int(left))
		b.store().Read(p[:n], int(offset))
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// WriteAt stores p at a byte offset, as an [io.WriterAt], in amortised O(len(p)).
// Unless p is empty, the bitmap grows to hold it. Redis: SETRANGE.
func (b *Bitmap) WriteAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 || len(p) > 0 && offset > MaxLen-int64(len(p)) {
		return 0, fmt.Errorf("%w: %d bytes at byte %d", ErrOffset, len(p), offset)
	}
	if len(p) > 0 {
		b.store().Write(p, int(offset))
	}
	return len(p), nil
}

// WriteStringAt is [Bitmap.WriteAt] for a string.
func (b *Bitmap) WriteStringAt(s string, offset int64) (n int, err error) {
	return b.WriteAt(vector.View(s), offset)
}

// Write appends p, as an [io.Writer], in amortised O(len(p)). Redis: APPEND.
func (b *Bitmap) Write(p []byte) (n int, err error) { return b.WriteAt(p, int64(b.Len())) }

// WriteString is [Bitmap.Write] for a string.
func (b *Bitmap) WriteString(s string) (n int, err error) { return b.Write(vector.View(s)) }

// Resize cuts b to length bytes, or pads it with zeros. Padding is O(1), and
// cutting takes a step for each 8 KB that goes.
func (b *Bitmap) Resize(length int) error {
	if length < 0 || length > MaxLen {
		return fmt.Errorf("%w: a length of %d bytes", ErrOffset, length)
	}
	b.store().Resize(length)
	return nil
}
