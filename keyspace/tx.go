package keyspace

import "github.com/kermes/kermes/keyspace/internal/engine"

// Tx is a transaction in progress. It and its handles are for one goroutine, and
// return [ErrTxDone] once the transaction has ended.
type Tx struct{ Scope }

// Update waits for itself for ever if fn uses the DB or the DB's handles:
// take handles from tx, or rebind a stored one with its In method.
//
// Update runs fn once, as a transaction, with all other operations excluded. fn
// reads its own writes. If it returns an error or panics, they are all undone, at
// a cost that follows the changes. Events, messages and wake-ups go out when it
// commits. An operation that fails changes nothing and leaves tx usable, and
// blocking calls don't wait.
//
// On a Tx, Update runs a part that can be undone alone. Redis: MULTI and EXEC.
func (s *Scope) Update(fn func(tx *Tx) error) error { return s.transact(engine.Writing, fn) }

// View is [Scope.Update] for reading several keys at one instant, and fn must not
// use the DB either. A write inside it is [ErrReadOnly].
func (s *Scope) View(fn func(tx *Tx) error) error { return s.transact(engine.Reading, fn) }

func (s *Scope) transact(access engine.Access, fn func(*Tx) error) error {
	if fn == nil {
		return invalid("the transaction's function is nil")
	}
	return s.core().Transact(access, func(inner engine.Scope) error { return fn(&Tx{Scope(inner)}) })
}

// Select returns the same transaction in numbered database n. Redis: SELECT.
func (tx *Tx) Select(n int) *Tx { return &Tx{Scope(tx.core().Select(n))} }
