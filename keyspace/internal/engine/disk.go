package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/kermes/kermes/persist"
)

// DiskConfig is how an engine is kept in a directory.
type DiskConfig struct {
	Policy persist.SyncPolicy
	Rules  []SnapshotRule
	// MinLogSize is the size below which the files are never worth a snapshot.
	MinLogSize int64
	// OnError hears of failures in the background, in a goroutine of its own.
	OnError func(error)
}

// disk keeps an engine in a directory. It is the engine's Log.
type disk struct {
	DiskConfig
	engine *Engine
	store  *persist.Store

	// turn has room for one token, put there by whoever is making a snapshot. It
	// is taken before any of the engine's locks.
	turn      chan struct{}
	closing   context.Context
	startEnd  context.CancelCauseFunc
	closeOnce sync.Once
	revisited atomic.Bool // there has been a change that is not counted, which close must still save

	schedule
}

// Open returns the engine that a directory holds, and keeps it there.
func Open(path string, config Config, diskConfig DiskConfig) (*Engine, error) {
	e := New(config)
	d := &disk{DiskConfig: diskConfig, engine: e, turn: make(chan struct{}, 1)}
	r := newRecovery(e)
	defer r.finish() //nolint:errcheck // it only waits, after a failed read

	var misfit error
	load := r.persistLoader()
	load.RecordsDone = func() error {
		if err := r.finish(); err != nil {
			return err
		}
		misfit = r.stage.fitsDatabases(e.databases)
		return misfit
	}
	store, err := persist.Open(path, &persist.Options{Sync: d.Policy, OnError: d.report}, load)
	if misfit != nil { // no place in a file is to blame
		return nil, fmt.Errorf("open %s: %w", path, misfit)
	}
	if err != nil {
		return nil, err
	}
	d.store, e.disk = store, d
	d.closing, d.startEnd = context.WithCancelCause(context.Background())
	if d.Policy != persist.SnapshotsOnly {
		e.settings.Log = d
	}
	d.paused.Store(true)
	return e, e.alone(context.Background(), func(op *Op) error {
		op.adopt(r.stage)
		d.startSchedule(r.snapshotMemory, uint64(store.Recovery().Records))
		return nil
	})
}

// recovery loads a directory into a stage, where nothing expires or is evicted
// and every database exists.
type recovery struct {
	*loader
	snapshotMemory int64
}

func newRecovery(e *Engine) *recovery { return &recovery{loader: newLoader(e.Stage())} }

func (r *recovery) persistLoader() persist.Loader {
	return persist.Loader{
		Chunk: r.chunk,
		ChunksDone: func() error {
			err := r.finish()
			r.snapshotMemory = r.stage.size()
			return err
		},
		Record:      r.record,
		RecordsDone: r.finish,
	}
}

// Repair is persist.Repair for an engine's directory.
func Repair(path string) (persist.Repairs, error) {
	e := New(Config{})
	r := newRecovery(e)
	defer func() { _ = r.finish() }()
	return persist.Repair(path, func() persist.Loader {
		_ = r.finish() // the last pass has had its verdict
		r = newRecovery(e)
		return r.persistLoader()
	})
}

func (d *disk) report(err error) {
	if d.OnError != nil {
		go d.OnError(err) // it may use the engine, or close it
	}
}

func (d *disk) Append(record []byte) (position uint64, err error) {
	if position, err = d.store.Append(record); err != nil {
		return 0, fromStore(err)
	}
	return position, nil
}

func (d *disk) Confirm() (position uint64, err error) {
	if position, err = d.store.Confirm(); err != nil {
		return 0, fromStore(err)
	}
	return position, nil
}

func (d *disk) Await(position uint64) error { return d.store.Await(position) }

// fromStore makes the store's errors match the engine's own for the same thing.
func fromStore(err error) error {
	switch {
	case errors.Is(err, persist.ErrReadOnly):
		return alias{err, ErrReadOnly}
	case errors.Is(err, persist.ErrTooLarge):
		return alias{err, ErrTooLarge}
	}
	return err
}

// check fails for a call that can't start. The engine of a zero DB is nil.
func (e *Engine) check(ctx context.Context) error {
	switch {
	case e == nil:
		return errUnbound
	case ctx == nil:
		return errNilContext
	case e.Closed():
		return ErrClosed
	}
	return context.Cause(ctx)
}

// checkDurable is check for a call that needs a directory.
func (e *Engine) checkDurable(ctx context.Context) error {
	err := e.check(ctx)
	if err == nil && e.disk == nil {
		return ErrNotDurable
	}
	return err
}

// Recovery says what Open found.
func (e *Engine) Recovery() persist.Recovery {
	if e == nil || e.disk == nil {
		return persist.Recovery{}
	}
	return e.disk.store.Recovery()
}

// DiskConfig returns what Open was given, or zero for an engine in memory.
func (e *Engine) DiskConfig() DiskConfig {
	if e.disk == nil {
		return DiskConfig{}
	}
	return e.disk.DiskConfig
}

// Sync returns once the log is on the disk. It takes none of the engine's locks.
func (e *Engine) Sync() error {
	if err := e.checkDurable(context.Background()); err != nil {
		return err
	}
	if e.disk.Policy == persist.SnapshotsOnly {
		return fmt.Errorf("%w: it has no log to sync", ErrNotDurable)
	}
	return e.disk.store.Sync()
}

// Snapshot commits an instant after the call as the directory's snapshot.
func (e *Engine) Snapshot(ctx context.Context) error {
	if err := e.checkDurable(ctx); err != nil {
		return err
	}
	return e.disk.inTurn(ctx, e.disk.snapshot)
}

// inTurn runs fn once no other snapshot does, with a context that Close ends.
func (d *disk) inTurn(ctx context.Context, fn func(context.Context, *persist.Snapshot) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(d.closing, func() { cancel(ErrClosed) })()
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
	}
	switch {
	case d.closing.Err() != nil:
		return ErrClosed
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return d.attempt(ctx, fn)
}

// attempt prepares a snapshot for fn to cut and commit, and notes how that went.
func (d *disk) attempt(ctx context.Context, fn func(context.Context, *persist.Snapshot) error) (err error) {
	d.began()
	defer func() {
		d.ended(err, ctx.Err() != nil || errors.Is(err, ErrOutOfMemory) || errors.Is(err, ErrNotEmpty))
	}()
	snap, err := d.store.PrepareSnapshot()
	if err != nil {
		return fromStore(err)
	}
	defer snap.Abort()
	return fromStore(fn(ctx, snap))
}

// snapshot keeps other operations out only while it makes the cut.
func (d *disk) snapshot(ctx context.Context, snap *persist.Snapshot) error {
	var cut *Cut
	var at milestone
	err := d.engine.alone(ctx, func(op *Op) (err error) {
		if err = snap.Cut(); err == nil {
			cut, at = op.Cut(), d.milestone()
		}
		return err
	})
	if err == nil {
		err = commitCut(ctx, snap, cut)
	}
	if err == nil {
		d.saved(at)
	}
	return err
}

// commitCut writes a Cut, closes it, and commits.
func commitCut(ctx context.Context, snap *persist.Snapshot, cut *Cut) error {
	err := cut.writeChunks(ctx, snap.WriteChunk)
	if cut.Close(); err != nil {
		return err
	}
	return snap.Commit()
}

// replace keeps other operations out from the cut to the commit, since a record
// in between would belong to the old data or the new, depending on the outcome.
func (d *disk) replace(ctx context.Context, stage *Engine, allow func(*Op) error) error {
	return d.inTurn(ctx, func(ctx context.Context, snap *persist.Snapshot) error {
		return d.engine.alone(ctx, func(op *Op) error {
			err := op.adoptAfter(stage, func() error {
				if err := allow(op); err != nil {
					return err
				}
				if err := snap.Cut(); err != nil {
					return err
				}
				cut, err := stage.TakeCut(ctx)
				if err != nil {
					return err
				}
				return commitCut(ctx, snap, cut)
			})
			if err == nil {
				d.saved(d.milestone())
			}
			return err
		})
	})
}

// close ends the engine and the store. Only the first call can fail, and others
// wait for it.
func (d *disk) close() (err error) {
	d.closeOnce.Do(func() {
		d.startEnd(ErrClosed)
		d.stopSchedule()
		d.turn <- struct{}{}
		d.engine.shutDown(func(op *Op) {
			if d.Policy == persist.SnapshotsOnly && (d.changes.Load() > 0 || d.revisited.Load()) {
				err = d.attempt(context.Background(), func(ctx context.Context, snap *persist.Snapshot) error {
					if err := snap.Cut(); err != nil {
						return err
					}
					return commitCut(ctx, snap, op.Cut())
				})
			}
		})
		err = errors.Join(err, d.store.Close())
	})
	return err
}
