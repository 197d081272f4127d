package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/persist"
)

// After a failure, automatic snapshots rest, for twice as long each time.
const (
	firstRest   = time.Second
	longestRest = 5 * time.Minute
)

// SnapshotRule is documented by the keyspace package.
type SnapshotRule struct {
	Changes int
	After   time.Duration
}

// DiskStatus is documented by the keyspace package.
type DiskStatus struct {
	Durable               bool
	LogSize, SnapshotSize int64
	Changes               uint64
	Snapshotting          bool
	Snapshots             uint64
	LastSnapshot          time.Time
	LastSnapshotTook      time.Duration
	SnapshotErr, SyncErr  error
}

// schedule decides when a snapshot starts by itself. A commit compares three
// numbers with their limits, and only past one does it take mu and review. An
// idle engine has no goroutine.
type schedule struct {
	changes     atomic.Uint64 // since the cut of the last snapshot
	paused      atomic.Bool   // a review is sure to come, so commits need ask for none
	changeLimit atomic.Uint64
	logLimit    atomic.Int64
	memoryFloor atomic.Int64 // below it, most of the snapshot is dead

	// mu is taken under the engine's locks, and never held during I/O.
	mu        sync.Mutex
	status    DiskStatus
	beganAt   time.Time
	queued    bool // a goroutine is about to start a snapshot
	resting   bool
	rest      time.Duration
	stopTimer func() bool
	stopped   bool
	running   sync.WaitGroup
}

// milestone is how things stood at a cut.
type milestone struct {
	changes uint64
	memory  int64
}

func (d *disk) milestone() milestone { return milestone{d.changes.Load(), d.engine.used.Load()} }

func (d *disk) startSchedule(snapshotMemory int64, changes uint64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.changes.Store(changes)
	d.memoryFloor.Store(snapshotMemory / 2)
	d.status.Durable, d.status.LastSnapshot = true, d.engine.clock.Now()
	d.review()
}

func (d *disk) stopSchedule() {
	d.mu.Lock()
	d.stopped = true
	d.setTimer(nil)
	d.mu.Unlock()
	d.running.Wait()
}

// changed counts a commit's changes.
func (d *disk) changed(n uint64) {
	changes := d.changes.Add(n)
	if !d.paused.Load() && (changes >= d.changeLimit.Load() || d.bloated()) {
		d.lockAndReview()
	}
}

// bloated reports whether the files are out of proportion to the data: the log
// has outgrown the snapshot, or half of the data has gone.
func (d *disk) bloated() bool {
	log := d.store.LogSize()
	return log >= d.logLimit.Load() ||
		d.engine.used.Load() < d.memoryFloor.Load() && log+d.store.SnapshotSize() >= d.MinLogSize
}

func (d *disk) lockAndReview() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.review()
}

// review starts a snapshot if one is due, and otherwise arranges the next review.
// The caller holds mu.
func (d *disk) review() {
	busy := d.stopped || d.queued || d.resting || d.status.Snapshotting
	// The limits come before the counts, so that no commit slips between them.
	d.changeLimit.Store(0)
	d.logLimit.Store(max(d.MinLogSize, d.store.SnapshotSize()))
	if d.paused.Store(busy); busy {
		return
	}
	changes, limit, wait := d.changes.Load(), uint64(math.MaxUint64), time.Duration(math.MaxInt64)
	elapsed := max(d.engine.clock.Now().Sub(d.status.LastSnapshot), 0)
	for _, rule := range d.Rules {
		if changes >= uint64(rule.Changes) {
			wait = min(wait, rule.After-elapsed)
		} else {
			limit = min(limit, uint64(rule.Changes))
		}
	}
	d.changeLimit.Store(limit)
	switch {
	case wait <= 0 || d.bloated():
		d.queue()
	case wait < math.MaxInt64:
		d.setTimer(d.engine.clock.AfterFunc(wait, d.lockAndReview))
	default:
		d.setTimer(nil)
	}
}

func (d *disk) setTimer(stop func() bool) {
	if d.stopTimer != nil {
		d.stopTimer()
	}
	d.stopTimer = stop
}

// queue starts a snapshot in the background. The caller holds mu.
func (d *disk) queue() {
	d.queued = true
	d.paused.Store(true)
	d.running.Go(func() {
		err := d.inTurn(context.Background(), d.snapshot)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.queued = false
		if err != nil && !errors.Is(err, ErrClosed) {
			d.report(fmt.Errorf("snapshot: %w", err))
		}
		d.review()
	})
}

// StartSnapshot starts a snapshot in the background, unless one is under way.
// It takes none of the engine's locks, so a transaction may call it: the cut
// then follows the transaction.
func (e *Engine) StartSnapshot() (started bool, err error) {
	if err := e.checkDurable(context.Background()); err != nil {
		return false, err
	}
	d := e.disk
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.stopped:
		return false, ErrClosed
	case d.queued || d.status.Snapshotting:
		return false, nil
	}
	d.queue()
	return true, nil
}

func (d *disk) began() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.status.Snapshotting, d.beganAt = true, time.Now()
	d.review()
}

// saved notes that the snapshot of a milestone is committed.
func (d *disk) saved(at milestone) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.changes.Add(-at.changes)
	d.memoryFloor.Store(at.memory / 2)
	d.status.Snapshots++
	d.status.LastSnapshot, d.status.LastSnapshotTook = d.engine.clock.Now(), time.Since(d.beganAt)
}

// ended notes a snapshot's outcome. One that was called off says nothing of the disk.
func (d *disk) ended(err error, calledOff bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.status.Snapshotting = false
	switch {
	case err == nil:
		d.status.SnapshotErr, d.resting, d.rest = nil, false, 0
	case !calledOff:
		d.status.SnapshotErr, d.resting = err, true
		d.rest = min(max(2*d.rest, firstRest), longestRest)
		d.setTimer(nil)
		if !d.stopped && !errors.Is(err, persist.ErrReadOnly) {
			// In real time, like the disk's troubles, whatever the engine's clock.
			d.setTimer(time.AfterFunc(d.rest, d.wake).Stop)
		}
	}
	d.review()
}

func (d *disk) wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.resting = false
	d.review()
}

// DiskStatus takes none of the engine's locks, so a transaction may call it.
func (e *Engine) DiskStatus() DiskStatus {
	if e == nil || e.disk == nil {
		return DiskStatus{}
	}
	d := e.disk
	syncErr := d.store.Err()
	d.mu.Lock()
	defer d.mu.Unlock()
	status := d.status
	status.LogSize, status.SnapshotSize = d.store.LogSize(), d.store.SnapshotSize()
	status.Changes, status.SyncErr = d.changes.Load(), syncErr
	status.Snapshotting = status.Snapshotting || d.queued
	return status
}
