package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// While an engine follows a primary, its data changes only on behalf of a Caller that
// is that primary. Such an Op finds what has expired still there, since the primary
// ran the command on data that had it, and says itself when that goes. Any other Op may
// only read. It removes what has expired as ever, and puts it back as it commits.

var errFollowing = fmt.Errorf("%w: the database follows a primary", ErrReadOnly)

// Link is how things stand with a primary.
type Link struct {
	Addr, History string
	Offset        int64
	Up, Syncing   bool
}

// Upstream is an engine's tie to its primary.
type Upstream struct {
	engine *Engine
	link   func() Link
}

// Follow makes the engine read-only until the Upstream is released, unless allow fails.
// Blocked writes fail. Any Op may call link, which must use no Scope.
func (e *Engine) Follow(ctx context.Context, link func() Link, allow func(*Op) error) (*Upstream, error) {
	u := &Upstream{e, link}
	return u, e.alone(ctx, func(op *Op) error {
		if e.Following() {
			return errFollowing
		}
		if err := allow(op); err != nil {
			return err
		}
		e.upstream.Store(u)
		e.starved.Store(false)
		op.failBlockedWrites()
		return nil
	})
}

func (op *Op) failBlockedWrites() {
	for i := range shardCount {
		for _, l := range op.shard(i).listeners {
			for element := l.waiters.Front(); element != nil; {
				w := element.Value.(*waiter)
				if element = element.Next(); w.Access == Writing {
					op.finish(w, errFollowing)
				}
			}
		}
	}
}

// Replace is [Engine.Replace] with the primary's data, whatever the memory limit.
func (u *Upstream) Replace(ctx context.Context, stage *Engine) error {
	return u.engine.replace(ctx, stage, func(*Op) error { return nil })
}

// Release lets the engine take writes, expire and evict again.
func (u *Upstream) Release() {
	e := u.engine
	scope := e.Scope()
	// It fails only once the engine is closed.
	_ = scope.RunAlone(Reading, func(op *Op) error {
		op.holdAll()
		e.upstream.CompareAndSwap(u, nil)
		return nil
	})
	_ = e.ExpireDue() // the sweeper tries again
	e.evict()
}

// Following reports whether the engine follows a primary. That does not change during an Op.
func (e *Engine) Following() bool { return e.upstream.Load() != nil }

// Link returns how things stand with the primary, if there is one.
func (e *Engine) Link() (link Link, following bool) {
	if u := e.upstream.Load(); u != nil {
		return u.link(), true
	}
	return Link{}, false
}

func (c *Caller) isPrimary() bool { return c != nil && c.Primary }

// refuses reports whether the caller, which may be nil, is kept from writing.
func (e *Engine) refuses(caller *Caller) bool { return e.Following() && !caller.isPrimary() }

// Obeys reports whether the Op repeats what a primary did.
func (op *Op) Obeys() bool { return op.caller.isPrimary() }

// Passed reports whether a deadline, in Unix milliseconds, is to take effect at once.
func (op *Op) Passed(at int64) bool { return at <= op.Now() && !op.Obeys() }

// Dialect is a kind of primary, as far as it changes what its commands mean.
type Dialect uint8

// The dialects.
const (
	Redis      Dialect = iota
	EarlyRedis         // before 7.4, it may not say how many entries a group has read
	Valkey             // it passes over a field that has expired, and does not say so
)

// Dialect returns that of the primary that the Op obeys, or else Redis.
func (op *Op) Dialect() Dialect {
	if op.caller == nil {
		return Redis
	}
	return op.caller.Dialect
}

var errSketchBytes = errors.New("it uses the bytes of a HyperLogLog, which each server lays out its own way; " +
	"instead, use PFMERGE or COPY, or GET and SET")

// ErrFieldExpiry stops a follower of Valkey.
var ErrFieldExpiry = errors.New("it reads a hash field that may have expired by the primary's clock; " +
	"instead, read the fields and write the result, in a script if need be")

// CheckBytes fails if the Op repeats what a primary did, and v may have other bytes there.
func (op *Op) CheckBytes(v *Value) error {
	const magic = "HYLL"
	if !op.Obeys() {
		return nil
	}
	if size, _ := v.TextLen(); size > len(magic) && v.TextRange(0, len(magic)) == magic {
		if _, err := v.Sketch(); err == nil {
			return errSketchBytes
		}
	}
	return nil
}

// MayHavePassed reports whether a deadline may have passed by the primary's clock.
func (op *Op) MayHavePassed(at int64) bool {
	const clocksApart = 10_000 // milliseconds
	return at <= op.Now()+clocksApart
}

// CheckDeadline fails if the Op repeats what a primary did, which may or may not have seen a
// field with this deadline.
func (op *Op) CheckDeadline(at int64) error {
	if op.Dialect() == Valkey && op.MayHavePassed(at) {
		return ErrFieldExpiry
	}
	return nil
}

// takeBack undoes a reader's changes, and keeps what else it has to announce.
func (op *Op) takeBack() {
	kept := slices.DeleteFunc(slices.Clone(op.notices), func(n notice) bool {
		return n.atCommit == nil && n.event.Class != ClassMiss
	})
	op.rollback(&savepoint{})
	op.notices = append(op.notices, kept...)
}
