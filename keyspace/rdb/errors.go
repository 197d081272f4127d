package rdb

import (
	"errors"
	"fmt"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/rdbfile"
)

// Test for these with [errors.Is]. One that concerns a key comes in a *[KeyError].
var (
	// ErrCorrupt reports a dump that is damaged or cut short, or is no dump.
	ErrCorrupt = rdbfile.ErrCorrupt
	// ErrNewerFormat reports a dump from a server later than Redis 8.8 or Valkey 9.1.
	ErrNewerFormat = rdbfile.ErrNewerFormat
	// ErrUnsupported reports something in a dump that a keyspace lacks, such as an array or
	// a module's type. See [ImportOptions.SkipUnsupported].
	ErrUnsupported = rdbfile.ErrUnsupported
	// ErrNotEmpty reports an import into a DB that has data. See [ImportOptions.Replace].
	ErrNotEmpty = engine.ErrNotEmpty
	// ErrLoss reports something that an export's target can't hold. See [ExportOptions.Accept].
	ErrLoss = rdbfile.ErrLoss
)

// KeyError says which key an error is about.
type KeyError struct {
	DB  int
	Key string
	Err error
}

// Error implements error.
func (e *KeyError) Error() string { return (*rdbfile.KeyError)(e).Error() }

// Unwrap returns Err.
func (e *KeyError) Unwrap() error { return e.Err }

func public(err error) error {
	if e, ok := errors.AsType[*rdbfile.KeyError](err); ok {
		return (*KeyError)(e)
	}
	return err
}

func invalid(reason string) error { return fmt.Errorf("%w: %s", keyspace.ErrInvalid, reason) }

func engineOf(db *keyspace.DB) (*engine.Engine, error) {
	if db == nil || !(*engine.Scope)(&db.Scope).Bound() {
		return nil, invalid("the DB is nil or zero")
	}
	return (*engine.Scope)(&db.Scope).Engine(), nil
}
