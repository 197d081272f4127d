package persist

import (
	"bytes"
	"errors"
	"io"
	"math"
)

const (
	readSize      = 1 << 20
	firstReadSize = 4 << 10 // of a stream, whose length is unknown
	unknownSize   = math.MaxInt64
	maxEmptyReads = 100
)

// What can be wrong with a frame.
const (
	frameCutShort  = "the data ends too soon"
	frameMismatch  = "the checksum does not match"
	frameOversized = "a length is out of range"
)

// A scanner reads a header and frames, through one buffer.
type scanner struct {
	chain
	at    Place // of the next frame
	size  int64 // of the input, or unknownSize
	limit int64 // frames from this offset on count as absent
	r     io.Reader
	err   error // what r last returned

	buf        []byte
	start, end int // buf[start:end] is read but not consumed
}

func newScanner(r io.Reader, name string, size int64) *scanner {
	return &scanner{r: r, at: Place{File: name}, size: size, limit: math.MaxInt64}
}

// peek returns the next n bytes, or fewer if the input ends first.
func (s *scanner) peek(n int) ([]byte, error) {
	for empty := 0; s.end-s.start < n; {
		if s.err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure, by the contract of io.Reader
			return s.buf[s.start:s.end], nil
		}
		if s.err != nil {
			return nil, s.err
		}
		if s.end == len(s.buf) {
			s.makeRoom(n)
		}
		var got int
		got, s.err = s.r.Read(s.buf[s.end:])
		s.end += got
		if empty++; got > 0 {
			empty = 0
		} else if empty == maxEmptyReads && s.err == nil {
			s.err = io.ErrNoProgress
		}
	}
	return s.buf[s.start : s.start+n], nil
}

// makeRoom frees space in a full buffer, on the way to holding n bytes. A length
// in a stream is only a claim, so there the buffer grows as bytes arrive.
func (s *scanner) makeRoom(n int) {
	size := int64(len(s.buf))
	if s.size != unknownSize {
		size = max(size, min(s.size, readSize))
		if int64(n) > size {
			size = max(int64(n), min(2*size, s.size, MaxSize)) // doubling, for frames that creep up
		}
	} else if n > len(s.buf) || size < readSize {
		size = min(max(2*size, firstReadSize), int64(n)+readSize, math.MaxInt32)
	}
	unread := s.buf[s.start:s.end]
	if size > int64(len(s.buf)) {
		s.buf = make([]byte, size)
	}
	s.start, s.end = 0, copy(s.buf, unread)
}

func (s *scanner) consume(n int) {
	s.start += n
	s.at.Offset += int64(n)
}

func (s *scanner) header(magic string) (header, error) {
	b, err := s.peek(headerSize)
	if err != nil {
		return header{}, err
	}
	h, err := decodeHeader(b, magic, s.at)
	if err == nil {
		s.consume(headerSize)
		s.chain = chain{h.position, h.salt}
	}
	return h, err
}

// frames hands payloads to load until it meets anything but a valid frame. It
// then says what is wrong with that, or nothing if it reached the limit.
func (s *scanner) frames(load func([]byte, Place) error) (count int64, flaw string, err error) {
	for ; s.at.Offset < s.limit; count++ {
		b, err := s.peek(lengthSize)
		if len(b) < lengthSize {
			return count, frameCutShort, err
		}
		length := le.Uint32(b)
		if length > MaxSize {
			return count, frameOversized, nil
		}
		size := int(length) + frameOverhead
		if int64(size) > s.size-s.at.Offset {
			return count, frameCutShort, nil
		}
		if b, err = s.peek(size); len(b) < size {
			return count, frameCutShort, err
		}
		payload := b[lengthSize : size-checksumSize : size-checksumSize]
		next := s.next(len(payload), hashOf(payload))
		if next.checksum != le.Uint64(b[size-checksumSize:]) {
			return count, frameMismatch, nil
		}
		if load != nil {
			if err := load(payload, s.at); err != nil {
				return count, "", s.at.blame(err)
			}
		}
		s.chain = next
		s.consume(size)
	}
	return count, "", nil
}

// framesToEnd is frames for a snapshot or manifest, which must finish with an
// end frame and nothing after it. It does not consume the end frame.
func (s *scanner) framesToEnd(load func([]byte, Place) error) (count int64, err error) {
	count, flaw, err := s.frames(load)
	if err != nil || flaw == "" {
		return count, err
	}
	b, err := s.peek(frameOverhead + 1)
	switch end := s.endFrame(); {
	case err != nil:
		return count, err
	case bytes.Equal(b, end):
		return count, nil
	case bytes.HasPrefix(b, end):
		flaw = "bytes follow the end"
	case bytes.HasPrefix(end, b):
		flaw = frameCutShort
	}
	return count, s.at.corrupt(flaw)
}

// isDamage reports whether err is about data that Repair may drop.
func isDamage(err error) (*DataError, bool) {
	bad, ok := errors.AsType[*DataError](err)
	return bad, ok && !errors.Is(err, ErrNewerFormat)
}
