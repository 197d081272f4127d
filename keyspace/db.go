package keyspace

import (
	"context"
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// DB is a keyspace, made by [New] or [Open]. Most of its methods are those of [Scope].
type DB struct {
	Scope
	options *Options
}

// New returns an empty DB in memory. The options may be nil.
func New(options *Options) *DB {
	o := options.withDefaults()
	e := engine.New(o.engineConfig())
	return &DB{Scope(e.Scope()), &o}
}

// Close ends the DB and all of its numbered databases. Blocked calls and later
// ones return [ErrClosed]. Closing again does nothing.
//
// A durable DB gives up a running snapshot, and syncs and seals its log; with
// [SnapshotsOnly] it takes a last snapshot. An error means that writes may be lost.
// The DB is closed all the same.
func (db *DB) Close() error {
	if !db.core().Bound() {
		return nil
	}
	return db.core().Engine().Close()
}

// Select returns numbered database n; New returns number 0. They share one clock,
// memory limit, pub/sub and Close. If there is no such number, operations return
// [ErrNoDatabase]. Redis: SELECT.
func (db *DB) Select(n int) *DB {
	selected := *db
	selected.Scope = Scope(db.core().Select(n))
	return &selected
}

// WithTimeout is [context.WithTimeout] on the DB's clock, for blocking calls.
// Once d has passed, they return [context.DeadlineExceeded].
func (db *DB) WithTimeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if parent == nil {
		parent = context.Background()
	}
	if !db.core().Bound() {
		return context.WithTimeout(parent, d)
	}
	ctx, cancel := context.WithCancelCause(parent)
	stop := db.core().Engine().Clock().AfterFunc(d, func() { cancel(context.DeadlineExceeded) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// Stats are totals over all numbered databases.
type Stats struct {
	Keys         int
	ExpiringKeys int   // those with a TTL
	Memory       int64 // an estimate of the heap that keys and values take, in bytes

	Hits, Misses   uint64 // reads that found their key, and that did not
	Expired        uint64 // keys
	ExpiredMembers uint64 // hash fields, and members of sets and sorted sets
	Evicted        uint64 // keys
}

// Stats returns the totals at one instant, or zeros after Close. Redis: INFO.
func (db *DB) Stats() (stats Stats) {
	_ = db.Select(0).core().Survey(func(op *engine.Op) {
		s := op.Stats()
		stats = Stats{s.Keys, s.ExpiringKeys, s.Memory, s.Hits, s.Misses, s.Expired, s.ExpiredMembers, s.Evicted}
	})
	return stats
}
