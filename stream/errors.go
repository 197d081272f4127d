package stream

import (
	"errors"

	"github.com/kermes/kermes/internal/codec"
)

// Errors about IDs.
var (
	ErrInvalidID   = errors.New("stream: invalid ID")
	ErrZeroID      = errors.New("stream: an entry's ID must be greater than 0-0")
	ErrIDTooSmall  = errors.New("stream: the ID is not above the stream's last")
	ErrIDExhausted = errors.New("stream: the last possible ID is used")
)

// Errors of [Stream.SetLastID], beside [ErrIDTooSmall].
var (
	ErrMaxDeletedTooLarge   = errors.New("stream: the given greatest deleted ID is above the last ID")
	ErrIDBelowDeleted       = errors.New("stream: the last ID is below that of a deleted entry")
	ErrEntriesAddedTooSmall = errors.New("stream: the count of entries added is below the length")
)

// Errors about groups.
var (
	ErrNoGroup     = errors.New("stream: no such group")
	ErrGroupExists = errors.New("stream: the group exists")
)

// Errors of [Stream.RecordKey].
var (
	ErrNoEntry  = errors.New("stream: no such entry")
	ErrKeyTaken = errors.New("stream: the producer's key belongs to another entry")
)

// ErrInvalidOption reports an argument that is out of range, or that does not
// go with another. The error that wraps it says which.
var ErrInvalidOption = errors.New("stream: invalid option")

// ErrCorrupt reports data to unmarshal that is damaged, or is that of another type.
var ErrCorrupt = codec.ErrCorrupt
