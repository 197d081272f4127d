package persist

import (
	"io"
	"math/rand/v2"
)

// SnapshotWriter writes the format of a snapshot file to any io.Writer, for a
// backup. It is not safe for concurrent use.
type SnapshotWriter struct {
	w      io.Writer
	header []byte // until it is written
	frames frameWriter
	err    error
}

// NewSnapshotWriter returns a writer whose output ReadSnapshot reads.
func NewSnapshotWriter(w io.Writer) *SnapshotWriter {
	return newSnapshotWriter(w, header{magic: snapshotMagic, salt: rand.Uint64()})
}

func newSnapshotWriter(w io.Writer, h header) *SnapshotWriter {
	return &SnapshotWriter{w: w, header: h.encode(), frames: frameWriter{chain: chain{h.position, h.salt}}}
}

// WriteChunk writes a chunk of up to MaxSize bytes, and does not keep it. After
// an error, every later call fails too.
func (w *SnapshotWriter) WriteChunk(chunk []byte) error {
	if w.start(); w.err != nil {
		return w.err
	}
	if len(chunk) > MaxSize {
		w.err = ErrTooLarge
	} else {
		w.err = w.frames.write(w.w, chunk, hashOf(chunk))
	}
	return w.err
}

// Finish marks the snapshot as complete; without that, ReadSnapshot refuses it.
// It does not sync or close the underlying writer.
func (w *SnapshotWriter) Finish() error {
	if w.start(); w.err != nil {
		return w.err
	}
	if w.err = writeAll(w.w, w.frames.endFrame()); w.err != nil {
		return w.err
	}
	w.err = ErrClosed
	return nil
}

func (w *SnapshotWriter) start() {
	if w.header != nil {
		w.err = writeAll(w.w, w.header)
		w.header = nil
	}
}

// ReadSnapshot reads a backup or a snapshot file to its end, and calls the
// loader's Chunk and ChunksDone. Input that is damaged, cut short or followed by
// other bytes is a *DataError; by then the loader may have had some chunks.
// Memory grows with the bytes received, whatever lengths they claim.
func ReadSnapshot(r io.Reader, loader Loader) error {
	s := newScanner(r, "", unknownSize)
	if _, err := s.header(snapshotMagic); err != nil {
		return err
	}
	if _, err := s.framesToEnd(loader.Chunk); err != nil {
		return err
	}
	return finish(loader.ChunksDone, s.at)
}
