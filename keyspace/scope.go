package keyspace

import (
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Scope is what a [DB] and a [Tx] have in common: the handles, and the operations
// on several keys. A function that should work in or out of a transaction can
// take a *Scope, as &db.Scope or &tx.Scope.
type Scope engine.Scope

func (s *Scope) core() *engine.Scope { return (*engine.Scope)(s) }

// Key returns a handle for a key of any type.
func (s *Scope) Key(name string) (h Key) { h.bind(s, name); return h }

// Str returns a handle for a string.
func (s *Scope) Str(name string) (h Str) { h.bind(s, name); return h }

// List returns a handle for a list.
func (s *Scope) List(name string) (h List) { h.bind(s, name); return h }

// Hash returns a handle for a hash.
func (s *Scope) Hash(name string) (h Hash) { h.bind(s, name); return h }

// Set returns a handle for a set.
func (s *Scope) Set(name string) (h Set) { h.bind(s, name); return h }

// ZSet returns a handle for a sorted set.
func (s *Scope) ZSet(name string) (h ZSet) { h.bind(s, name); return h }

// Bitmap returns a handle for a string that is used as bits.
func (s *Scope) Bitmap(name string) (h Bitmap) { h.bind(s, name); return h }

// HLL returns a handle for a string that is used as a HyperLogLog.
func (s *Scope) HLL(name string) (h HLL) { h.bind(s, name); return h }

// Geo returns a handle for a sorted set that is used as a geo index.
func (s *Scope) Geo(name string) (h Geo) { h.bind(s, name); return h }

// Stream returns a handle for a stream.
func (s *Scope) Stream(name string) (h Stream) { h.bind(s, name); return h }

// Now returns the clock's time, to the millisecond. It stands still during a
// transaction. Redis: TIME.
func (s *Scope) Now() time.Time { return time.UnixMilli(s.core().Now()) }

// Maybe is a value that is there only if OK: one result of a lookup of several
// things, or an option that may be left out.
type Maybe[T any] struct {
	Value T
	OK    bool
}
