package persist

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/internal/vfs"
)

// SyncPolicy says when the log is synced, and so what a power failure may take.
// A directory can be opened with a different one each time.
type SyncPolicy int

const (
	// SyncEverySecond syncs in the background, within a second of each Append.
	SyncEverySecond SyncPolicy = iota
	// SyncAlways syncs in Await. Concurrent writers share each sync.
	SyncAlways
	// SyncNever leaves it to the operating system, until a snapshot or Close.
	SyncNever
	// SnapshotsOnly keeps no log: Append does nothing. A log that is already
	// there is loaded, and kept until the next snapshot.
	SnapshotsOnly
)

// Options configure a Store. Nil and the zero value mean the defaults.
type Options struct {
	Sync SyncPolicy

	// OnError, if set, is told of failures that no call returns: a background
	// sync that failed (see also Store.Err), or an obsolete file that could not
	// be deleted, which is tried again after the next snapshot. It is called
	// from any goroutine, with none of the Store's locks held.
	OnError func(error)
}

// Store is an open directory. It is safe for concurrent use.
type Store struct {
	dir      *directory
	options  Options
	recovery Recovery

	logSize      atomic.Int64
	snapshotSize atomic.Int64
	synced       atomic.Uint64 // the position up to which all is on the disk
	refusing     atomic.Bool   // there is a failure, or it is closed

	// filesMu orders the steps of snapshots, and Close. It is taken before mu.
	filesMu  sync.Mutex
	manifest manifest
	number   uint64   // the highest that any file has had
	spare    *logFile // empty and listed, for the next cut
	snapshot *Snapshot

	// mu is held to append, and never during a sync.
	mu       sync.Mutex
	log      *logFile      // nil under SnapshotsOnly
	retired  []*logFile    // left behind by cuts and not yet sealed, oldest first
	position uint64        // after the last record
	syncing  chan struct{} // closed when the running sync ends; nil if none runs
	shared   bool          // someone has waited for it, or for the last
	timer    *time.Timer   // nil unless a background sync is due
	failure  error         // why a sync failed
	closed   bool
}

// Open locks the directory at path, creating it if need be, and hands its data
// to loader. It cuts off a torn tail, which [Store.Recovery] then reports. Any
// other damage, a missing file or a newer format is a *DataError, and leaves the
// files as they are.
func Open(path string, options *Options, loader Loader) (*Store, error) {
	s := new(Store)
	if options != nil {
		s.options = *options
	}
	if err := s.open(path, loader); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	s.report(s.dir.sweep(s.manifest))
	return s, nil
}

func (s *Store) open(path string, loader Loader) error {
	if policy := s.options.Sync; policy < SyncEverySecond || policy > SnapshotsOnly {
		return fmt.Errorf("there is no sync policy %d", policy)
	}
	dir, err := vfs.At(path)
	if err != nil {
		return err
	}
	if err := dir.Make(); err != nil {
		return err
	}
	if s.dir, err = lockDirectory(dir); err != nil {
		return err
	}
	opened := false
	defer func() { // also if the loader panics
		if !opened {
			_ = s.release()
		}
	}()
	if s.manifest, err = s.dir.readManifest(); err != nil {
		return err
	}
	r := replay{loader: loader}
	if err := r.run(s.dir, s.manifest); err != nil {
		return err
	}
	s.recovery, s.position = r.Recovery, r.position
	s.synced.Store(r.position)
	s.snapshotSize.Store(r.snapshotSize)
	for _, log := range r.logs {
		s.logSize.Add(log.size - headerSize)
	}
	for _, e := range s.dir.found() {
		s.number = max(s.number, e.number)
	}
	err = s.resume(r.logs)
	opened = err == nil
	return err
}

// resume makes all that was loaded durable, and readies a log for appends.
func (s *Store) resume(logs []*logFile) (err error) {
	if !slices.Contains(s.dir.names, manifestName) {
		// It comes before any other file, so that its absence is always a fault.
		if err := s.dir.writeManifest(nil); err != nil {
			return err
		}
	}
	// The last process may have died between replacing the manifest and this.
	if err := s.dir.Sync(); err != nil {
		return err
	}
	if s.options.Sync == SnapshotsOnly {
		return sealAll(s.dir, logs)
	}
	if len(logs) == 0 {
		if s.log, err = s.addLog(); err == nil {
			s.log.begin(s.position)
		}
		return err
	}
	last := logs[len(logs)-1]
	if err := sealAll(s.dir, logs[:len(logs)-1]); err != nil {
		return err
	}
	if err := last.reopen(s.dir); err != nil {
		return err
	}
	s.log = last
	return last.settle(false)
}

// addLog creates an empty log and lists it last.
func (s *Store) addLog() (*logFile, error) {
	s.number++
	log := &logFile{entry: entry{number: s.number, salt: rand.Uint64()}}
	m := append(slices.Clip(s.manifest), log.entry)
	err := s.dir.writeFile(log.name(), header{magic: logMagic, salt: log.salt}.encode())
	if err == nil {
		err = s.dir.stageManifest(m)
	}
	if err == nil {
		log.file, err = s.dir.Open(log.name())
	}
	if err != nil {
		_ = s.dir.Remove(log.name()) // or else the next sweep does
		return nil, err
	}
	if err := s.publish(m); err != nil {
		return nil, errors.Join(err, log.file.Close())
	}
	return log, nil
}

// publish makes m the manifest, durably. It must be staged, and its files
// synced. After ErrSyncFailed they must stay, since either manifest may survive.
// After any other error the old one is in force.
func (s *Store) publish(m manifest) error {
	if err := s.syncDir(); err != nil {
		return err
	}
	if err := s.dir.switchManifest(); err != nil {
		if names, _ := s.dir.List(); slices.Contains(names, manifestName+tempSuffix) {
			return err
		}
		return s.distrust(err) // later records might be replayed on the wrong snapshot
	}
	s.manifest = m
	return s.syncDir()
}

// Recovery says what Open found.
func (s *Store) Recovery() Recovery {
	r := s.recovery
	r.TornTails = slices.Clone(r.TornTails)
	return r
}

// LogSize returns the bytes of log that Open would replay: the records since the
// cut of the last committed snapshot, and 12 bytes for each. It is one atomic load.
func (s *Store) LogSize() int64 { return s.logSize.Load() }

// SnapshotSize returns the size of the last committed snapshot, or 0 if there is
// none. It is one atomic load.
func (s *Store) SnapshotSize() int64 { return s.snapshotSize.Load() }

// Close aborts a running snapshot, syncs and seals the log, and unlocks the
// directory. The Store is closed even if that fails. A second Close returns
// ErrClosed.
func (s *Store) Close() error {
	s.filesMu.Lock()
	defer s.filesMu.Unlock()

	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return ErrClosed
	}
	s.closed = true
	s.refusing.Store(true)
	if s.timer != nil {
		s.timer.Stop()
	}
	if s.spare != nil {
		s.rotate()
	}
	if s.log != nil {
		s.retired, s.log = append(s.retired, s.log), nil
	}
	s.mu.Unlock()

	if s.snapshot != nil {
		s.snapshot.discard()
	}
	return errors.Join(s.sealRetired(), s.release())
}

// release closes whatever is open, and unlocks the directory.
func (s *Store) release() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, log := range append(s.retired, s.log) {
		if log != nil {
			_ = log.file.Close() // it is only still open after a failure
		}
	}
	s.retired, s.log = nil, nil
	return s.dir.lock.Close()
}

func (s *Store) report(err error) {
	if err != nil && s.options.OnError != nil {
		s.options.OnError(err)
	}
}
