package persist

import (
	"fmt"
	"runtime"
	"time"
)

// syncDelay leaves the disk a quarter of the promised second.
const syncDelay = 750 * time.Millisecond

// Append adds a record of up to MaxSize bytes to the log, and does not keep it.
// When it returns, the record has reached the operating system: in one write
// for up to 64 KiB, and beyond that in three, without a copy. It never waits for
// a sync. The position is for Await; it grows with each record.
//
// After an error the record is not in the log. If the cause passes, as a full
// disk may, later calls succeed; ErrReadOnly lasts until a reopen.
func (s *Store) Append(record []byte) (position uint64, err error) {
	if len(record) > MaxSize {
		return 0, ErrTooLarge
	}
	hash := hashOf(record)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refusal(); err != nil || s.log == nil {
		return 0, err
	}
	if err := s.log.append(record, hash); err != nil {
		return 0, err
	}
	s.position = s.log.frames.position
	s.logSize.Add(int64(len(record)) + frameOverhead)
	if s.timer == nil && s.options.Sync == SyncEverySecond {
		s.timer = time.AfterFunc(syncDelay, s.syncInBackground)
	}
	return s.position, nil
}

// Confirm is Append for a write that has nothing to record, as when it repeats an
// earlier one. That write is only as safe as the records before it, so Confirm
// fails as Append would, and returns the position to Await for them, or 0.
func (s *Store) Confirm() (position uint64, err error) {
	if s.options.Sync != SyncAlways && !s.refusing.Load() {
		return 0, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refusal(); err != nil {
		return 0, err
	}
	return s.position, nil
}

// Await returns once the record that Append gave this position is as safe as the
// SyncPolicy makes it: at once, except under SyncAlways. Its only error is
// ErrSyncFailed.
func (s *Store) Await(position uint64) error {
	if s.options.Sync != SyncAlways {
		return nil
	}
	return s.syncTo(position)
}

// Sync returns once every record appended so far is on the disk, whatever the
// SyncPolicy. Its only error is ErrSyncFailed.
func (s *Store) Sync() error {
	s.mu.Lock()
	position := s.position
	s.mu.Unlock()
	return s.syncTo(position)
}

// Err returns an error that matches ErrSyncFailed if any sync has failed, in the
// background too, and otherwise nil.
func (s *Store) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.syncError()
}

// refusal says why nothing may be written, if so. The caller holds mu.
func (s *Store) refusal() error {
	switch {
	case s.closed:
		return ErrClosed
	case s.failure != nil:
		return fmt.Errorf("%w: %w", ErrReadOnly, s.failure)
	}
	return nil
}

// syncError is Err for a caller that holds mu.
func (s *Store) syncError() error {
	if s.failure == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrSyncFailed, s.failure)
}

func (s *Store) syncInBackground() {
	s.mu.Lock()
	s.timer = nil
	position, refused := s.position, s.refusal() != nil
	s.mu.Unlock()
	if !refused {
		s.report(s.syncTo(position))
	}
}

// syncTo returns once position is synced. One caller at a time syncs, for all.
func (s *Store) syncTo(position uint64) error {
	for s.synced.Load() < position {
		s.mu.Lock()
		position = min(position, s.position)
		if s.synced.Load() >= position {
			s.mu.Unlock()
			break
		}
		if err := s.leadOrFollow(); err != nil {
			return err
		}
	}
	return nil
}

// sealRetired returns once no retired log is left and no sync runs on one.
func (s *Store) sealRetired() error {
	for {
		s.mu.Lock()
		if len(s.retired) == 0 {
			defer s.mu.Unlock()
			return s.syncError()
		}
		if err := s.leadOrFollow(); err != nil {
			return err
		}
	}
}

// leadOrFollow waits for the running sync, or else runs one. It returns an error
// instead if one has failed before. The caller holds mu, which it releases.
func (s *Store) leadOrFollow() error {
	if running := s.syncing; running != nil {
		s.shared = true
		s.mu.Unlock()
		<-running
		return nil
	}
	if s.failure != nil {
		defer s.mu.Unlock()
		return s.syncError()
	}
	done := make(chan struct{})
	defer close(done)
	s.syncing = done
	if s.shared && s.options.Sync == SyncAlways {
		s.shared = false
		s.gather()
	}
	retired, log, position := s.retired, s.log, s.position
	s.mu.Unlock()

	closed, err := syncLogs(retired, log, position)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.retired, s.syncing = s.retired[closed:], nil
	if err == nil {
		s.synced.Store(position)
	} else {
		s.fail(err)
	}
	return nil
}

// fail refuses all later writes. The caller holds mu.
func (s *Store) fail(cause error) {
	if s.failure == nil {
		s.failure = cause
		s.refusing.Store(true)
	}
}

// gather lets the writers that the last sync woke append again before the next
// starts. Otherwise they just miss it, and each sync serves half of the writers.
// The caller holds mu.
func (s *Store) gather() {
	const maxYields = 8
	for range maxYields {
		before := s.position
		s.mu.Unlock()
		runtime.Gosched()
		s.mu.Lock()
		if s.position == before {
			return
		}
	}
}

// syncLogs seals and closes the retired logs, and only then syncs the current
// one, if there is one: its header must not vouch for records that depend on a
// tail which could still be lost.
func syncLogs(retired []*logFile, current *logFile, position uint64) (closed int, err error) {
	for i, log := range retired {
		if err := log.seal(); err != nil {
			return i + 1, err
		}
	}
	if current == nil {
		return len(retired), nil
	}
	if err = current.file.Sync(); err == nil {
		// The mark reaches the disk with the next sync. The records are safe
		// without it, so its failure is not theirs.
		_ = current.mark(position, false)
	}
	return len(retired), err
}

// syncDir syncs the directory's entries, and distrusts the disk if that fails.
func (s *Store) syncDir() error {
	if err := s.dir.Sync(); err != nil {
		return s.distrust(err)
	}
	return nil
}

// distrust is for a failure after which nobody knows what the disk holds.
func (s *Store) distrust(cause error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fail(cause)
	return s.syncError()
}

// rotate sends appends to the spare log. The caller holds filesMu and mu.
func (s *Store) rotate() {
	s.spare.begin(s.position)
	s.retired = append(s.retired, s.log)
	s.log, s.spare = s.spare, nil
}
