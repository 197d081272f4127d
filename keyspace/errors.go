package keyspace

import (
	"errors"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/persist"
)

// Errors of any operation. Test for them with [errors.Is]. The containers' own
// errors, such as a NaN score or a bad coordinate, pass through as they are.
var (
	// ErrWrongType reports a key that holds another type than its handle's.
	ErrWrongType = engine.ErrWrongType
	// ErrClosed reports a call after Close, or one that Close interrupted.
	ErrClosed = engine.ErrClosed
	// ErrTxDone reports a handle that was used after its transaction.
	ErrTxDone = engine.ErrTxDone
	// ErrReadOnly reports a write inside View, on a DB that follows a primary, or after ErrSyncFailed.
	ErrReadOnly = engine.ErrReadOnly
	// ErrNoDatabase reports a database number outside Options.Databases.
	ErrNoDatabase = engine.ErrNoDatabase
	// ErrOutOfMemory reports growth for which Options.MemoryLimit has no room.
	ErrOutOfMemory = engine.ErrOutOfMemory
	// ErrInvalid reports an argument or option that is out of range or at odds
	// with another, such as a cap or TTL of zero, a nil context or a zero handle.
	ErrInvalid = engine.ErrInvalid
	// ErrTooLarge reports a string, count or comparison past its stated limit.
	ErrTooLarge = engine.ErrTooLarge
)

// Errors of a DB that is kept in a directory.
var (
	// ErrSyncFailed reports that the disk could not confirm a write. It is the one
	// error after which the write is visible, and it may or may not survive. Later
	// writes are [ErrReadOnly] until the DB is opened again.
	ErrSyncFailed = persist.ErrSyncFailed
	// ErrLocked reports a directory that is already open, in any process.
	ErrLocked = persist.ErrLocked
	// ErrCorrupt reports a damaged file or backup. See [Repair].
	ErrCorrupt = persist.ErrCorrupt
	// ErrMissingFile reports that a file of the directory's set is gone.
	ErrMissingFile = persist.ErrMissingFile
	// ErrNewerFormat reports data that a later release wrote.
	ErrNewerFormat = persist.ErrNewerFormat
	// ErrNotDurable reports a snapshot or sync of a DB that has no files for it.
	ErrNotDurable = engine.ErrNotDurable
)

// Errors of particular operations.
var (
	// ErrNoKey reports a missing key where an operation needs one.
	ErrNoKey = errors.New("keyspace: no such key")
	// ErrSameKey reports a copy or move of a key onto itself.
	ErrSameKey = errors.New("keyspace: source and destination are the same")
	// ErrNotInteger reports a value that is not a 64-bit integer in canonical form.
	ErrNotInteger = errors.New("keyspace: the value is not an integer")
	// ErrNotFloat reports a value that is not a number.
	ErrNotFloat = errors.New("keyspace: the value is not a number")
	// ErrOverflow reports an increment past the integers' range, or to infinity.
	ErrOverflow = errors.New("keyspace: the increment would overflow")
	// ErrOutOfRange reports an index at which a list has no element.
	ErrOutOfRange = errors.New("keyspace: the index is out of range")
	// ErrSlowSubscriber reports a subscription that was cut off because more than
	// Options.SubscriberBuffer was waiting for it.
	ErrSlowSubscriber = errors.New("keyspace: the subscriber fell too far behind")
)

// errUnmet ends a conditional write that turns out to have nothing to do. The
// write is undone, and its caller sees no error.
var errUnmet = errors.New("keyspace: the condition is not met")

func ignoreUnmet(err error) error {
	if err == errUnmet { //nolint:errorlint // never wrapped, and on the path of every write
		return nil
	}
	return err
}

// orZero returns v, or nothing if the operation that produced it was undone.
func orZero[T any](v T, err error) (T, error) {
	if err != nil {
		var zero T
		return zero, err
	}
	return v, nil
}
