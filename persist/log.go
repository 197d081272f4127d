package persist

import (
	"errors"
	"io"

	"github.com/kermes/kermes/internal/vfs"
)

// A logFile is one log. Appends own frames and size; whoever syncs owns the header.
type logFile struct {
	entry
	file   vfs.File // nil until opened
	start  uint64   // the position of its first frame
	frames frameWriter
	size   int64 // where the next write goes

	// As found by Open:
	sealed bool
	synced uint64
}

// offset converts a position to an offset in the file.
func (l *logFile) offset(position uint64) int64 {
	return headerSize + int64(max(position, l.start)-l.start)
}

// begin makes an empty log continue history at position.
func (l *logFile) begin(position uint64) {
	l.start, l.size = position, headerSize
	l.frames.chain = chain{position, l.salt}
}

func (l *logFile) Write(b []byte) (int, error) {
	n, err := l.file.WriteAt(b, l.size)
	l.size += int64(n)
	return n, err
}

func (l *logFile) append(record []byte, hash uint64) error {
	size := l.size
	err := l.frames.write(l, record, hash)
	if err != nil {
		// Should this fail too, part of a frame stays. It can never pass for a
		// record, and the next append, the seal or recovery does away with it.
		_ = l.file.Truncate(size)
		l.size = size
	}
	return err
}

// mark notes that the log is synced up to position, which must be so already.
func (l *logFile) mark(position uint64, sealed bool) error {
	_, err := l.file.WriteAt(header{logMagic, sealed, l.salt, position}.encode(), 0)
	return err
}

// settle makes the log end at its last whole frame, syncs it, and says so in
// its header, durably. No append may run meanwhile.
func (l *logFile) settle(sealed bool) error {
	if err := errors.Join(l.file.Truncate(l.size), l.file.Sync()); err != nil {
		return err
	}
	if err := l.mark(l.frames.position, sealed); err != nil {
		return err
	}
	return l.file.Sync()
}

// seal settles the log for good, and closes it.
func (l *logFile) seal() error {
	return errors.Join(l.settle(true), l.file.Close())
}

// reopen opens a log that has been loaded. It writes the part that is not known
// to be synced over itself: after a failed sync, Linux serves pages from memory
// that it has given up writing, and a later sync would pass over them.
func (l *logFile) reopen(dir vfs.Dir) (err error) {
	if l.file, err = dir.Open(l.name()); err != nil {
		return err
	}
	if err := copyRange(l.file, l.file, l.offset(l.synced), l.size); err != nil {
		return errors.Join(err, l.file.Close())
	}
	return nil
}

// sealAll seals logs that have been loaded, in order.
func sealAll(dir vfs.Dir, logs []*logFile) error {
	for _, log := range logs {
		if log.sealed {
			continue
		}
		if err := log.reopen(dir); err != nil {
			return err
		}
		if err := log.seal(); err != nil {
			return err
		}
	}
	return nil
}

// copyRange copies the bytes from start to end, to the same offsets.
func copyRange(to io.WriterAt, from io.ReaderAt, start, end int64) error {
	if start >= end {
		return nil
	}
	buf := make([]byte, min(end-start, readSize))
	_, err := io.CopyBuffer(io.NewOffsetWriter(to, start), io.NewSectionReader(from, start, end-start), buf)
	return err
}
