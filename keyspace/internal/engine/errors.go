package engine

import (
	"errors"
	"fmt"
)

// The keyspace package exports and documents these.
var (
	ErrWrongType   = errors.New("keyspace: the key holds another type of value")
	ErrClosed      = errors.New("keyspace: the database is closed")
	ErrTxDone      = errors.New("keyspace: the transaction has ended")
	ErrReadOnly    = errors.New("keyspace: writes are not allowed here")
	ErrNoDatabase  = errors.New("keyspace: the database number is out of range")
	ErrOutOfMemory = errors.New("keyspace: the write would pass the memory limit")
	ErrTooLarge    = errors.New("keyspace: too large")
	ErrNotDurable  = errors.New("keyspace: the database is in memory")
	ErrInvalid     = errors.New("keyspace: invalid argument")
	ErrNotEmpty    = errors.New("keyspace: the database is not empty")
)

var (
	errUnbound    = fmt.Errorf("%w: the handle comes from no DB, or In was given no transaction of its DB", ErrInvalid)
	errNilContext = fmt.Errorf("%w: the context is nil", ErrInvalid)
	errOtherScope = fmt.Errorf("%w: the handles belong to different DBs or transactions", ErrInvalid)
)

// alias is an error that matches one more, and reads as before.
type alias struct {
	error
	also error
}

func (a alias) Unwrap() []error { return []error{a.error, a.also} }

// errAbandoned is the outcome of an Op whose function panicked or ended its
// goroutine. No caller sees it.
var errAbandoned = errors.New("keyspace: the operation did not return")
