package engine

import (
	"context"
	"fmt"
)

// MaxDatabases is the most numbered databases that an engine, or a file, can have.
const MaxDatabases = 4096

// Stage returns an empty engine, in which to build the data that is to Replace
// e's. It has e's clock, every database number, and no log, limit or sweeper.
// It needs no Close.
func (e *Engine) Stage() *Engine {
	stage := New(Config{Clock: e.clock, Databases: MaxDatabases, Seed: e.seed})
	stage.reproducible, stage.sweeper.closed = e.reproducible, true
	return stage
}

// Replace makes a stage's databases and blobs the engine's, in one step that
// watchers, waiters and observers hear of as they would of a flush. A durable
// engine first commits them as its snapshot, while other operations wait.
//
// After an error the engine is as it was; but after persist.ErrSyncFailed the
// next Open may find either state. The stage must not be used again.
func (e *Engine) Replace(ctx context.Context, stage *Engine) error {
	return e.ReplaceIf(ctx, stage, func(*Op) error { return nil })
}

// ReplaceIf is Replace, unless allow fails. That runs in the same step, and may only read.
func (e *Engine) ReplaceIf(ctx context.Context, stage *Engine, allow func(*Op) error) error {
	return e.replace(ctx, stage, func(op *Op) error {
		if e.Following() {
			return errFollowing
		}
		return allow(op)
	})
}

func (e *Engine) replace(ctx context.Context, stage *Engine, allow func(*Op) error) error {
	if err := stage.fitsDatabases(e.databases); err != nil {
		return err
	}
	var err error
	if e.disk != nil {
		err = e.disk.replace(ctx, stage, allow)
	} else {
		err = e.alone(ctx, func(op *Op) error {
			return op.adoptAfter(stage, func() error { return allow(op) })
		})
	}
	if err == nil {
		e.evict()
	}
	return err
}

// CheckEmpty fails if there is a blob, or a key that has yet to expire. The Op must be
// exclusive. It changes nothing.
func (op *Op) CheckEmpty() error {
	if len(op.engine.blobs) > 0 {
		return ErrNotEmpty
	}
	for i := range shardCount {
		for _, part := range op.shard(i).parts {
			for pos := range part.len() {
				if _, v := part.at(pos); v.deadline > op.Now() {
					return ErrNotEmpty
				}
			}
		}
	}
	return nil
}

// Inspect runs fn as an exclusive Op that only reads. It stops waiting for that when ctx ends.
func (e *Engine) Inspect(ctx context.Context, fn func(*Op) error) error { return e.alone(ctx, fn) }

// fitsDatabases fails if e has a key that so many databases would not hold.
func (e *Engine) fitsDatabases(databases int) error {
	for db := e.usedDatabases() - 1; db >= databases; db-- {
		for i := range e.shards {
			if e.shards[i].existing(db).len() > 0 {
				return fmt.Errorf("%w: there are keys in database %d, and Options.Databases is %d", ErrNoDatabase, db, databases)
			}
		}
	}
	return nil
}

// usedDatabases returns a number from which on all are empty. No Op may be
// running, but for the caller's.
func (e *Engine) usedDatabases() (used int) {
	for i := range e.shards {
		used = max(used, len(e.shards[i].parts))
	}
	return used
}

// size returns the accounted bytes, on the terms of usedDatabases.
func (e *Engine) size() (size int64) {
	for i := range e.shards {
		for _, part := range e.shards[i].parts {
			if part != nil {
				size += part.size
			}
		}
	}
	return size
}

// adoptAfter is adopt, if the memory limit allows it and save then succeeds.
func (op *Op) adoptAfter(stage *Engine, save func() error) error {
	s := op.engine.settings
	if s.MemoryLimit > 0 && s.Policy == NoEviction && stage.size() > s.MemoryLimit && !op.engine.Following() {
		return ErrOutOfMemory
	}
	if err := save(); err != nil {
		return err
	}
	op.adopt(stage)
	return nil
}

// adopt takes over a stage's data, and commits. It is not logged. The Op must
// hold every shard.
func (op *Op) adopt(stage *Engine) {
	e, due := op.engine, int64(never)
	for db := range min(max(e.usedDatabases(), stage.usedDatabases()), e.databases) {
		parts := new(database)
		for i := range parts {
			if parts[i] = stage.shards[i].exchange(db, nil); parts[i] != nil {
				due = min(due, parts[i].timetable.next())
			}
		}
		op.exchange(db, parts)
		op.announceExchange(db, parts)
	}
	e.blobs = stage.blobs
	e.blobsVersion++
	e.epoch = max(e.epoch, stage.epoch) // or a later Cut could start an epoch that objects already have
	e.starved.Store(false)
	op.announceFlush(AllDatabases)
	_, _ = op.commit(tidying, nil) // there is no record to fail
	e.sweepBy(due)
}

// alone runs fn as an exclusive Op that holds every shard. Unlike RunAlone it
// gives up when ctx ends, as it will if the caller is inside a transaction.
func (e *Engine) alone(ctx context.Context, fn func(*Op) error) (err error) {
	if err := e.check(ctx); err != nil {
		return err
	}
	locked := make(chan *Op)
	go func() {
		op, _ := e.lockAll()
		select {
		case locked <- op:
		case <-ctx.Done():
			if op != nil {
				op.unlock()
			}
		}
	}()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case op := <-locked:
		if op == nil {
			return ErrClosed
		}
		outcome := errAbandoned
		defer func() { err = op.end(tidying, outcome) }()
		op.holdAll()
		outcome = fn(op)
		return nil
	}
}
