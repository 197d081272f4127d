package engine

import (
	"time"

	"github.com/kermes/kermes/internal/inline"
)

// Scope is where operations run: one numbered database, inside a transaction
// or outside any. Operations on a nil or zero Scope fail.
type Scope struct {
	engine   *Engine
	db       int
	tx       uint64 // the transaction's number, or 0
	readOnly bool
	caller   *Caller // nil for the native API
}

// Scope returns database 0, outside any transaction.
func (e *Engine) Scope() Scope { return Scope{engine: e} }

// Engine returns the engine that s belongs to.
func (s *Scope) Engine() *Engine { return s.engine }

// DB returns the number of s's database.
func (s *Scope) DB() int {
	if s == nil {
		return 0
	}
	return s.db
}

// Bound reports whether s belongs to an engine.
func (s *Scope) Bound() bool { return s != nil && s.engine != nil }

// CheckDB fails unless s's engine has a database with that number.
func (s *Scope) CheckDB(db int) error {
	switch {
	case !s.Bound():
		return errUnbound
	case uint(db) >= uint(s.engine.databases):
		return ErrNoDatabase
	}
	return nil
}

// CheckPeer fails unless an Op of s may also open keys on behalf of other.
func (s *Scope) CheckPeer(other *Scope) error {
	switch {
	case !s.Bound() || !other.Bound():
		return errUnbound
	case other.tx != 0 && other.tx != other.engine.activeTx.Load():
		return ErrTxDone
	case other.engine != s.engine || other.tx != 0 && s.tx == 0:
		return errOtherScope
	}
	return s.CheckDB(other.db)
}

// InTransaction reports whether s belongs to a transaction.
func (s *Scope) InTransaction() bool { return s.tx != 0 }

// Select returns s in another database. If there is none with that number, its
// operations fail.
func (s *Scope) Select(db int) Scope { return Scope{s.engine, db, s.tx, s.readOnly, s.caller} }

// Access says what an Op is for.
type Access uint8

const (
	// Reading still removes what has expired. If that can't be logged, it is
	// undone and the Op succeeds all the same.
	Reading Access = iota
	// Writing waits for the log's sync, and is held to the memory limit.
	Writing
	// tidying is expiry or eviction: it fails with the log, but does not wait.
	tidying
)

// Run runs fn as an Op that may open the named keys, in any database.
func (s *Scope) Run(access Access, names []string, fn func(*Op) error) error {
	return s.run(access, s.shardsFor(names...), func(op *Op) error {
		if len(names) > 1 {
			op.prefetch(names)
		}
		return fn(op)
	})
}

// WritePair runs fn as an Op that writes two keys, or one twice. The second lies in
// database db, whose number the caller has checked.
func (s *Scope) WritePair(from string, db int, to string, fn func(from, to *Slot) error) error {
	fromShard, fromHash := address(from)
	toShard, toHash := address(to)
	return s.run(Writing, 1<<fromShard|1<<toShard, func(op *Op) error {
		source := op.openAt(fromShard, fromHash, s.db, from)
		source.touch()
		target := op.openAt(toShard, toHash, db, to)
		target.touch()
		return fn(source, target)
	})
}

// shardsFor returns the locks that an Op on the named keys needs.
func (s *Scope) shardsFor(names ...string) shardSet {
	if s != nil && s.tx != 0 {
		return allShards // which it has, so no name needs hashing
	}
	return shardsOf(names)
}

// RunAlone runs fn as an exclusive Op, which may open any key.
func (s *Scope) RunAlone(access Access, fn func(*Op) error) error {
	return s.run(access, allShards, fn)
}

// Transact runs fn as a transaction, or as a part of s's that can fail alone.
func (s *Scope) Transact(access Access, fn func(Scope) error) error {
	if s.Bound() && s.engine.refuses(s.caller) {
		access = Reading // it may yet turn out to write nothing
	}
	return s.run(access, allShards, func(*Op) error {
		e := s.engine
		if s.tx == 0 {
			e.transactions++
			e.activeTx.Store(e.transactions)
			defer e.activeTx.Store(0)
		}
		return fn(Scope{e, s.db, e.transactions, access == Reading, s.caller})
	})
}

// Now returns the time in Unix milliseconds. It stands still in a transaction.
func (s *Scope) Now() int64 {
	return inline.Call(func() int64 {
		switch {
		case !s.Bound():
			return time.Now().UnixMilli()
		case s.tx != 0 && s.engine.activeTx.Load() == s.tx:
			return s.engine.exclusive.Now()
		}
		return s.engine.nowMilli()
	})
}

func (s *Scope) run(access Access, shards shardSet, fn func(*Op) error) (err error) {
	if err := s.CheckDB(s.DB()); err != nil {
		return err
	}
	if s.tx != 0 {
		return s.runNested(access, fn)
	}
	e := s.engine
	if access == Writing && e.starved.Load() {
		e.evict() // a key may have gained a TTL since
	}
	op, err := e.lock(shards, s.caller)
	if err != nil {
		return err
	}
	if access == Writing && e.refuses(s.caller) {
		op.unlock()
		return errFollowing
	}
	op.db, op.caller = s.db, s.caller
	outcome := errAbandoned
	defer func() { err = op.end(access, outcome) }()
	outcome = fn(op)
	return nil
}

func (s *Scope) runNested(access Access, fn func(*Op) error) (err error) {
	if s.engine.activeTx.Load() != s.tx {
		return ErrTxDone
	}
	if access == Writing && s.readOnly {
		return ErrReadOnly
	}
	op := s.engine.exclusive
	start, outerDB := op.savepoint(), op.db
	op.db = s.db
	outcome := errAbandoned
	defer func() {
		op.db = outerDB
		err = op.conclude(&start, access, outcome)
		if access == Writing && len(op.slots) > start.slots {
			op.nestedWrite = true
		}
		op.releaseUnchanged(start.slots)
	}()
	outcome = fn(op)
	return nil
}
