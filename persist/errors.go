package persist

import (
	"errors"
	"fmt"

	"github.com/kermes/kermes/internal/vfs"
)

var (
	// ErrLocked means that the directory is already open.
	ErrLocked = vfs.ErrLocked

	// ErrCorrupt means that a file or backup is not as it was written.
	ErrCorrupt = errors.New("the data is damaged")

	// ErrMissingFile means that a file of the set is not in the directory.
	ErrMissingFile = errors.New("the file is missing")

	// ErrNewerFormat means that a later release wrote the data. A Loader may
	// return it too. Repair never takes it for damage.
	ErrNewerFormat = errors.New("the data has a newer format than this release reads")

	// ErrSyncFailed means that data reached the operating system, which could
	// not confirm that it is on the disk. It may or may not survive.
	ErrSyncFailed = errors.New("sync failed, so recent writes may not survive")

	// ErrReadOnly means that a write was refused, and changed nothing, because
	// an earlier sync failed. It does not match ErrSyncFailed.
	ErrReadOnly = errors.New("writes are refused until a reopen, because a sync failed")

	// ErrTooLarge means that a record or chunk is longer than MaxSize.
	ErrTooLarge = errors.New("the record or chunk is longer than 2047 MiB")

	// ErrSnapshotRunning means that another snapshot is not yet committed or aborted.
	ErrSnapshotRunning = errors.New("another snapshot is running")

	// ErrClosed means that the Store, Snapshot or SnapshotWriter has been ended.
	ErrClosed = errors.New("already closed")
)

// Place says where a record or chunk starts.
type Place struct {
	File   string // a name in the directory; empty for ReadSnapshot
	Offset int64
}

// DataError says where data could not be loaded, and why. Err matches
// ErrCorrupt, ErrMissingFile or ErrNewerFormat, or is what a Loader returned.
type DataError struct {
	Place
	Err error
}

func (e *DataError) Error() string {
	switch {
	case e.File == "":
		return fmt.Sprintf("at offset %d: %v", e.Offset, e.Err)
	case errors.Is(e.Err, ErrMissingFile):
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s at offset %d: %v", e.File, e.Offset, e.Err)
}

func (e *DataError) Unwrap() error { return e.Err }

func (p Place) corrupt(why string) error {
	return &DataError{p, fmt.Errorf("%w: %s", ErrCorrupt, why)}
}

// blame gives a Loader's error this place, unless it names its own.
func (p Place) blame(err error) error {
	if _, placed := errors.AsType[*DataError](err); placed || err == nil {
		return err
	}
	return &DataError{p, err}
}
