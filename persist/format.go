package persist

// Every file is a header and then frames. A frame is a length, a payload and a
// checksum, which comes last so that a write cut short never leaves a whole one.
//
// The checksum covers the payload, the checksum before it (for a file's first
// frame, the random salt in its header), and the frame's position. Positions
// count the bytes of frames from the start of history, through all logs. So a
// frame is valid only after the very frames that it was written after, and the
// first frame of a log only if the log before it is complete. That is why a
// snapshot's cut can move on to a new log without syncing the old: if a power
// failure takes the old log's tail, it takes all of the new log with it.
//
// A log's header says up to which position the log is synced, and whether it is
// sealed there. That tells a torn tail from damage. It is rewritten in place,
// which needs no free space, and which a disk does all or nothing because it
// lies within one sector.

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// MaxSize is the length of the longest record or chunk, 2047 MiB.
const MaxSize = 2047 << 20

const (
	formatVersion = 1

	logMagic      = "kermes/l"
	snapshotMagic = "kermes/s"
	manifestMagic = "kermes/m"

	headerSize    = 40
	lengthSize    = 4
	checksumSize  = 8
	frameOverhead = lengthSize + checksumSize

	// endLength stands for the length in the frame that ends a snapshot or manifest.
	endLength = math.MaxUint32

	// maxPosition is past any real history, and far from overflow.
	maxPosition = 1 << 62

	// copyLimit is the longest payload that is copied to save two system calls.
	copyLimit = 64 << 10
)

var le = binary.LittleEndian

type header struct {
	magic    string
	sealed   bool   // a log that ends at position
	salt     uint64 // random, and so also the file's identity
	position uint64 // how far a log is synced, or where a snapshot was cut
}

func (h header) encode() []byte {
	var flags uint32
	if h.sealed {
		flags = 1
	}
	b := append(make([]byte, 0, headerSize), h.magic...)
	b = le.AppendUint32(b, formatVersion)
	b = le.AppendUint32(b, flags)
	b = le.AppendUint64(b, h.salt)
	b = le.AppendUint64(b, h.position)
	return le.AppendUint64(b, xxhash.Sum64(b))
}

func decodeHeader(b []byte, magic string, at Place) (header, error) {
	switch {
	case len(b) < headerSize:
		return header{}, at.corrupt("the header is cut short")
	case string(b[:8]) != magic:
		return header{}, at.corrupt(fmt.Sprintf("it does not start with %q", magic))
	case le.Uint64(b[32:]) != xxhash.Sum64(b[:32]):
		return header{}, at.corrupt("the header's checksum does not match")
	}
	version, flags := le.Uint32(b[8:]), le.Uint32(b[12:])
	if version > formatVersion {
		return header{}, &DataError{at, fmt.Errorf("%w (%d, not %d)", ErrNewerFormat, version, formatVersion)}
	}
	if version == 0 || flags > 1 || le.Uint64(b[24:]) > maxPosition {
		return header{}, at.corrupt("the header is not valid")
	}
	return header{magic, flags == 1, le.Uint64(b[16:]), le.Uint64(b[24:])}, nil
}

// hashOf returns the XXH64 of a payload. It takes a long one in pieces, because
// assembly cannot be preempted: a garbage collection would stop every other
// goroutine and then wait for this one.
func hashOf(payload []byte) uint64 {
	const pieceSize = 1 << 20
	if len(payload) <= pieceSize {
		return xxhash.Sum64(payload)
	}
	digest := xxhash.New()
	for piece := range slices.Chunk(payload, pieceSize) {
		_, _ = digest.Write(piece) // which never fails
	}
	return digest.Sum64()
}

// A chain is what the next frame's checksum depends on, beside its payload.
type chain struct {
	position uint64
	checksum uint64
}

// next returns the chain after a frame whose payload has this length and hash.
func (c chain) next(length int, hash uint64) chain {
	const (
		scramble = 0x9e3779b97f4a7c15
		nonzero  = 1 << 63 // zeros never complete a frame
	)
	return chain{
		position: c.position + frameOverhead + uint64(length),
		checksum: ((c.checksum+c.position)*scramble ^ hash) | nonzero,
	}
}

// endFrame returns the frame that says that no more follow.
func (c chain) endFrame() []byte {
	return le.AppendUint64(le.AppendUint32(nil, endLength), c.next(0, 0).checksum)
}

type frameWriter struct {
	chain
	buf []byte
}

// write sends one frame to w, and moves the chain on if that succeeds.
func (f *frameWriter) write(w io.Writer, payload []byte, hash uint64) error {
	next := f.next(len(payload), hash)
	f.buf = le.AppendUint32(f.buf[:0], uint32(len(payload)))
	if len(payload) <= copyLimit {
		f.buf = append(f.buf, payload...)
	} else {
		if err := writeAll(w, f.buf); err != nil {
			return err
		}
		if err := writeAll(w, payload); err != nil {
			return err
		}
		f.buf = f.buf[:0]
	}
	f.buf = le.AppendUint64(f.buf, next.checksum)
	if err := writeAll(w, f.buf); err != nil {
		return err
	}
	f.chain = next
	return nil
}

// writeAll guards against a writer that writes short without saying why.
func writeAll(w io.Writer, b []byte) error {
	n, err := w.Write(b)
	if err == nil && n < len(b) {
		return io.ErrShortWrite
	}
	return err
}
