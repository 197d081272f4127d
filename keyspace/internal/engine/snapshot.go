package engine

// A snapshot is a run of sections, each of which can be decoded without the
// others, and so on any core. A section is one chunk, unless a large value
// carries it on through more; the last byte of each chunk says which. It names
// no shard, so the layout in memory is free to change.

import (
	"context"
	"fmt"
	"io"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/persist"
)

// formatVersion is that of sections, values and effects. The files around them
// have their own.
const formatVersion = 1

// The first byte of a section. The codes are stored in files: never reuse one.
const (
	sectionHead  = 1 // the format's version, the time of the cut
	sectionBlobs = 2 // name, content, and so on to its end
	sectionKeys  = 3 // a database, then name, value, and so on to its end
)

// The last byte of a chunk.
const (
	sectionEnds      = 0
	sectionContinues = 1
)

// sectionSize is where a section takes no further key.
const sectionSize = 60 << 10

func readVersion(r *codec.Reader) error {
	switch version := r.Uint(); {
	case version > formatVersion:
		return fmt.Errorf("%w (keyspace format %d, not %d)", persist.ErrNewerFormat, version, formatVersion)
	case version == 0:
		r.Failf("there is no format 0")
	}
	return nil
}

// sectionWriter turns sections into chunks.
type sectionWriter struct {
	*codec.Writer
	sink    func(chunk []byte) error
	spilled bool // the open section already fills a chunk
}

func newSectionWriter(sink func(chunk []byte) error) *sectionWriter {
	w := &sectionWriter{sink: sink}
	w.Writer = codec.NewWriter(func(chunk []byte) error {
		w.spilled = true
		return sink(append(chunk, sectionContinues))
	})
	return w
}

func (w *sectionWriter) full() bool { return w.spilled || len(w.Buffered()) >= sectionSize }

func (w *sectionWriter) endSection() error {
	if err := w.Err(); err != nil {
		return err
	}
	chunk := append(w.Buffered(), sectionEnds)
	w.Truncate(0)
	w.spilled = false
	return w.sink(chunk)
}

// writeChunks encodes the Cut, and lets go of each part once it is written.
func (c *Cut) writeChunks(ctx context.Context, sink func(chunk []byte) error) error {
	w := newSectionWriter(func(chunk []byte) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return sink(chunk)
	})
	w.Byte(sectionHead)
	w.Uint(formatVersion)
	w.Int(c.Time)
	if len(c.Blobs) > 0 {
		if err := w.endSection(); err != nil {
			return err
		}
		w.Byte(sectionBlobs)
		for _, name := range c.Blobs.Names() {
			w.Text(name)
			w.Text(c.Blobs[name])
		}
	}
	db := -1 // of the open section
	for i := range c.Parts {
		part := &c.Parts[i]
		for name, v := range part.All() {
			if db != part.DB || w.full() {
				if err := w.endSection(); err != nil {
					return err
				}
				db = part.DB
				w.Byte(sectionKeys)
				w.Count(db)
			}
			w.Text(name)
			v.encode(w.Writer)
		}
		part.Release()
	}
	return w.endSection()
}

// Backup writes one instant of the engine to w, as a snapshot file would hold
// it. Writers go on meanwhile.
func (e *Engine) Backup(ctx context.Context, w io.Writer) error {
	cut, err := e.TakeCut(ctx)
	if err != nil {
		return err
	}
	defer cut.Close()
	out := persist.NewSnapshotWriter(w)
	if err := cut.writeChunks(ctx, out.WriteChunk); err != nil {
		return err
	}
	return out.Finish()
}
