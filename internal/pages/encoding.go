package pages

import (
	"encoding/binary"
	"strconv"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/vector"
)

// Encode writes s: its length in bytes, then runs, then the number 0. A run is
// one more than the number of bytes since the previous run, or since the start,
// and then a blob that is not empty. Whatever no run covers is zero.
//
// The decoder takes any such runs. The encoder trims their zeros, and ends them
// at each aligned word of zeros and each multiple of 8 KB, so equal strings give
// equal encodings.
func (s *Store) Encode(w *codec.Writer) {
	w.Count(s.Len())
	var scratch []byte
	written, end := 0, pagesIn(s.Len())
	for n := s.nextPage(0, end); n < end && w.Err() == nil; n = s.nextPage(n+1, end) {
		p := s.page(uint(n))
		data := p.data
		if !p.dense {
			scratch = append(scratch[:0], zeros[:(p.extent(pageSize)+7)&^7]...)
			data = p.view(scratch)
		}
		for lo := vector.Span(data, 0); lo < len(data); lo += vector.Span(data[lo:], 0) {
			hi := lo &^ 7
			for hi < len(data) && binary.LittleEndian.Uint64(data[hi:]) != 0 {
				hi += 8
			}
			run, at := vector.TrimZeros(data[lo:hi]), n*pageSize+lo
			w.Count(at - written + 1)
			w.Blob(run)
			written, lo = at+len(run), hi
		}
	}
	w.Count(0)
}

// Decode reads what Encode wrote into s, which must be empty. If r fails, s is
// to be thrown away.
func (s *Store) Decode(r *codec.Reader) {
	length := r.Count()
	if length > MaxLen {
		r.Failf("a bitmap of %d bytes is too long", length)
		return
	}
	s.Resize(length)
	for at, step := 0, r.Count(); step > 0; step = r.Count() {
		gap, run := step-1, r.Blob()
		if len(run) == 0 || gap > length-at || len(run) > length-at-gap {
			r.Failf("a run of a bitmap is empty or passes its end")
			return
		}
		s.Write(run, at+gap)
		at += gap + len(run)
	}
}

// String and MarshalJSON belong to contents, whose methods bitmap.Bitmap
// inherits. There they can have value receivers, which fmt and encoding/json
// need for a Bitmap that is a field of a struct passed by value.

// String lists the offsets of the set bits, as in [1 5 9].
func (c contents) String() string { return string(c.appendOffsets(nil, ' ')) }

// MarshalJSON writes the length in bytes and the offsets of the set bits, as in
// {"len":2,"bits":[1,5,9]}.
func (c contents) MarshalJSON() ([]byte, error) {
	b := strconv.AppendInt([]byte(`{"len":`), int64(c.length), 10)
	return append(c.appendOffsets(append(b, `,"bits":`...), ','), '}'), nil
}

func (c contents) appendOffsets(b []byte, separator byte) []byte {
	b = append(b, '[')
	s, end := &Store{contents: c}, 8*int64(c.length)
	for offset := s.Find(true, 0, end); offset < end; offset = s.Find(true, offset+1, end) {
		b = append(strconv.AppendInt(b, offset, 10), separator)
	}
	if c.ones > 0 {
		b = b[:len(b)-1]
	}
	return append(b, ']')
}
