package keyspace

import (
	"math"
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// NoTTL is the TTL of a key or member that exists and has no deadline.
const NoTTL time.Duration = -1

// Expiry says what an operation does to a deadline. The zero value leaves that to
// the operation. A deadline that has passed deletes what it is set on.
type Expiry struct {
	kind  expiryKind
	milli int64
}

type expiryKind uint8

const (
	expiryDefault expiryKind = iota
	expiryKeep
	expiryNever
	expiryAfter
	expiryAt
)

// After expires once ttl has passed, rounded up to a millisecond. Redis: EX, PX.
func After(ttl time.Duration) Expiry {
	milli := ttl.Milliseconds()
	if ttl%time.Millisecond > 0 {
		milli++
	}
	return Expiry{expiryAfter, milli}
}

// At expires at t. Redis: EXAT, PXAT.
func At(t time.Time) Expiry {
	switch {
	case t.After(time.UnixMilli(math.MaxInt64)):
		return Expiry{expiryAt, math.MaxInt64}
	case t.Before(time.UnixMilli(math.MinInt64)):
		return Expiry{expiryAt, math.MinInt64}
	}
	return Expiry{expiryAt, t.UnixMilli()}
}

// Never removes the deadline. Redis: PERSIST.
func Never() Expiry { return Expiry{kind: expiryNever} }

// KeepTTL leaves the deadline as it is. Redis: KEEPTTL.
func KeepTTL() Expiry { return Expiry{kind: expiryKeep} }

// deadline returns the time that e sets, if it sets one.
func (e Expiry) deadline(op *engine.Op) (at int64, ok bool) {
	if e.kind == expiryAfter {
		return op.Now() + e.milli, true
	}
	return e.milli, e.kind == expiryAt
}

// apply changes the deadline of a key that exists, and reports whether it did.
func (e Expiry) apply(slot *engine.Slot) (changed bool) {
	at, ok := e.deadline(slot.Op())
	switch {
	case ok && slot.ExpireAt(at):
		slot.Notify(engine.ClassGeneric, "expire")
	case ok:
		slot.Notify(engine.ClassGeneric, "del")
	case e.kind == expiryNever && slot.Persist():
		slot.Notify(engine.ClassGeneric, "persist")
	default:
		return false
	}
	return true
}

// ExpireIf is a set of conditions on the present deadline, which must all hold.
// Having none counts as the latest deadline of all.
type ExpireIf uint8

// The conditions, each with Redis's name for it.
const (
	IfNoTTL  ExpireIf = 1 << iota // NX
	IfHasTTL                      // XX
	IfLater                       // GT: the new deadline is later
	IfSooner                      // LT: the new deadline is sooner

	Always ExpireIf = 0
)

func (c ExpireIf) allows(next Maybe[int64], present Maybe[int64]) bool {
	before := func(a, b Maybe[int64]) bool { return a.OK && (!b.OK || a.Value < b.Value) }
	return (c&IfNoTTL == 0 || !present.OK) &&
		(c&IfHasTTL == 0 || present.OK) &&
		(c&IfLater == 0 || before(present, next)) &&
		(c&IfSooner == 0 || before(next, present))
}

func maybe[T any](v T, ok bool) Maybe[T] { return Maybe[T]{v, ok} }

// remaining returns the time until a deadline, which saturates after 292 years.
func remaining(now, at int64, has bool) time.Duration {
	if !has {
		return NoTTL
	}
	return between(now, at)
}

// between is Time.Sub for Unix milliseconds.
func between(from, to int64) time.Duration {
	const most = uint64(math.MaxInt64 / time.Millisecond)
	if milli := uint64(to - from); from <= to && milli <= most {
		return time.Duration(milli) * time.Millisecond
	}
	return time.UnixMilli(to).Sub(time.UnixMilli(from))
}

// instant returns a deadline as a time, which is zero if there is none.
func instant(at int64, has bool) time.Time {
	if !has {
		return time.Time{}
	}
	return time.UnixMilli(at)
}
