package persist

import (
	"errors"
	"math/rand/v2"

	"github.com/kermes/kermes/internal/vfs"
)

// paceSize is how much of a snapshot may wait in memory for the disk. With more,
// the log's syncs queue behind it, and the kernel throttles every writer.
const paceSize = 4 << 20

var (
	errNotCut     = errors.New("the snapshot has not been cut")
	errAlreadyCut = errors.New("the snapshot has already been cut")
)

// Snapshot is a snapshot in the making. Its steps are Store.PrepareSnapshot,
// Cut, WriteChunk for each chunk, and Commit; Abort can be deferred. Appends go
// on during all but Cut. It is safe for concurrent use.
type Snapshot struct {
	store   *Store
	entry   entry
	out     pacedFile
	writer  *SnapshotWriter // nil until the cut
	logSize int64           // the bytes of log that it replaces
}

// PrepareSnapshot creates the files that a snapshot needs. It waits for the
// disk, so call it with no lock held. One snapshot runs at a time.
func (s *Store) PrepareSnapshot() (*Snapshot, error) {
	s.filesMu.Lock()
	defer s.filesMu.Unlock()
	s.mu.Lock()
	err := s.refusal()
	s.mu.Unlock()
	switch {
	case err != nil:
	case s.snapshot != nil:
		err = ErrSnapshotRunning
	case s.options.Sync == SnapshotsOnly:
		s.number++
	case s.spare == nil:
		s.spare, err = s.addLog()
	}
	if err != nil {
		return nil, err
	}
	snap := &Snapshot{store: s, entry: entry{snapshot: true, number: s.number, salt: rand.Uint64()}}
	if snap.out.file, err = s.dir.Create(snap.tempName()); err != nil {
		return nil, err
	}
	s.snapshot = snap
	return snap, nil
}

func (n *Snapshot) tempName() string { return n.entry.name() + tempSuffix }

// Cut fixes the snapshot's instant: its chunks must hold the effect of every
// record appended before, and of none after. So keep all writers out while
// calling it and capturing the state. It does no I/O.
func (n *Snapshot) Cut() error {
	s := n.store
	s.filesMu.Lock()
	defer s.filesMu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch err := s.refusal(); {
	case err != nil:
		return err
	case s.snapshot != n:
		return ErrClosed
	case n.writer != nil:
		return errAlreadyCut
	}
	position := s.position
	if s.options.Sync == SnapshotsOnly {
		position++ // history has moved on, so a later log must not fit an earlier state
	} else {
		s.rotate()
	}
	n.logSize = s.logSize.Load()
	n.writer = newSnapshotWriter(&n.out, header{magic: snapshotMagic, salt: n.entry.salt, position: position})
	return nil
}

// WriteChunk adds a chunk of up to MaxSize bytes, and does not keep it. After an
// error the snapshot cannot be committed.
func (n *Snapshot) WriteChunk(chunk []byte) error {
	n.store.filesMu.Lock()
	defer n.store.filesMu.Unlock()
	if err := n.writable(); err != nil {
		return err
	}
	return n.writer.WriteChunk(chunk)
}

func (n *Snapshot) writable() error {
	switch {
	case n.store.snapshot != n:
		return ErrClosed
	case n.writer == nil:
		return errNotCut
	}
	return nil
}

// Commit makes the snapshot durable, and deletes the snapshot and log that it
// replaces. If it fails, the snapshot is aborted and they stay in force; after
// ErrSyncFailed, the next Open may find either.
func (n *Snapshot) Commit() error {
	s := n.store
	s.filesMu.Lock()
	err := n.commit()
	var leftovers error
	if err == nil {
		leftovers = s.dir.sweep(s.manifest)
	}
	s.filesMu.Unlock()
	if err != nil {
		n.Abort()
	}
	s.report(leftovers)
	return err
}

func (n *Snapshot) commit() error {
	s := n.store
	if err := n.writable(); err != nil {
		return err
	}
	if err := n.writer.Finish(); err != nil {
		return err
	}
	if err := n.out.file.Sync(); err != nil {
		return err
	}
	if err := n.out.close(); err != nil {
		return err
	}
	if err := s.sealRetired(); err != nil {
		return err
	}
	m := manifest{n.entry}
	if s.options.Sync != SnapshotsOnly {
		m = append(m, s.manifest[len(s.manifest)-1])
	}
	// Before the rename, so that on a full disk Abort still frees the space.
	if err := s.dir.stageManifest(m); err != nil {
		return err
	}
	if err := s.dir.Rename(n.tempName(), n.entry.name()); err != nil {
		return err
	}
	if err := s.publish(m); err != nil {
		if !errors.Is(err, ErrSyncFailed) {
			// Repair could take it for the one in force, and it holds space.
			_ = s.dir.Remove(n.entry.name())
		}
		return err
	}
	s.snapshot = nil
	s.snapshotSize.Store(n.out.size)
	s.logSize.Add(-n.logSize)
	return nil
}

// Abort gives the snapshot up, which loses nothing. It may wait for the disk. It
// does nothing after Commit, Abort or Store.Close.
func (n *Snapshot) Abort() {
	s := n.store
	s.filesMu.Lock()
	var err error
	if s.snapshot == n {
		n.discard()
		if s.Err() == nil {
			err = s.sealRetired()
		}
	}
	s.filesMu.Unlock()
	s.report(err)
}

// discard ends the snapshot. What it fails to remove, the next sweep does.
func (n *Snapshot) discard() {
	_ = n.out.close()
	_ = n.store.dir.Remove(n.tempName())
	n.store.snapshot = nil
}

// A pacedFile syncs after each paceSize bytes.
type pacedFile struct {
	file vfs.File
	size int64
}

func (f *pacedFile) Write(b []byte) (written int, err error) {
	for written < len(b) && err == nil {
		room := paceSize - int(f.size%paceSize)
		var n int
		n, err = f.file.WriteAt(b[written:][:min(room, len(b)-written)], f.size)
		written += n
		f.size += int64(n)
		if err == nil && n == room {
			err = f.file.Sync()
		}
	}
	return written, err
}

func (f *pacedFile) close() (err error) {
	if f.file != nil {
		err = f.file.Close()
		f.file = nil
	}
	return err
}
