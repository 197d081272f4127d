package engine

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// sweepStep is how many keys or members are removed under one lock.
	sweepStep = 64
	// The sweeper rests between runs, so that deadlines are served in batches.
	sweepRestMilli = 10
	// It waits longer when the log refuses its deletions.
	sweepRetryMilli = 1000
	// It wakes now and then for far deadlines, in case the clock was stepped.
	sweepHorizonMilli = 3600_000
)

// sweeper removes what nobody touches. It is a timer, set for the first
// deadline: an idle engine has no goroutine.
type sweeper struct {
	next atomic.Int64 // the deadline that the timer is set for

	mu        sync.Mutex
	stopTimer func() bool
	restUntil int64
	closed    bool
	paused    bool
	running   sync.WaitGroup
}

// expire removes the key if it is due, or else up to limit members that are.
// It returns how many things went.
func (s *Slot) expire(limit int) (removed int) {
	switch v, now := s.Value(), s.op.Now(); {
	case v.deadline <= now:
		s.expired = true
		s.Delete()
		s.tally(expiredKeys, 1)
		s.Notify(ClassExpired, "expired")
		return 1
	case v.due() <= now:
		s.expired = true
		removed = s.expireMembers(limit)
		s.tally(expiredMembers, removed)
		s.DropIfEmpty()
	}
	return removed
}

// removal is a way in which data goes by itself.
type removal int

const (
	expiredKeys removal = iota
	evictedKeys
	expiredMembers
	removals
)

// tally counts removals in a way that a rollback undoes.
func (s *Slot) tally(kind removal, n int) {
	s.shard.removed[kind] += uint64(n)
	c := s.remember(func(c *change) { c.slot.shard.removed[c.index] -= c.stamp })
	c.index, c.stamp = int(kind), uint64(n)
}

// expireDue removes up to limit due keys and members from one partition.
func (op *Op) expireDue(sh *shard, db, limit int) {
	part := sh.existing(db)
	for limit > 0 && part.timetable.next() != never {
		pos, ok := part.first(op.Now(), limit)
		if !ok {
			return
		}
		name, _ := part.at(pos)
		slot := op.openAsStored(sh, nameHasher.Hash(name), db, name)
		limit -= slot.expire(limit)
		slot.settle()
	}
}

// ExpireDue removes all that is due, in small steps, and sets the sweeper for
// what is left.
func (e *Engine) ExpireDue() error {
	scope := e.Scope()
	next := int64(never)
	for i := 0; i < shardCount && e.sweeps(); {
		behind := false
		err := scope.run(tidying, 1<<i, func(op *Op) error {
			sh := op.shard(i)
			for db, part := range sh.parts {
				if part == nil || part.timetable.next() == never {
					continue
				}
				if behind = part.timetable.next() <= op.Now(); behind {
					op.expireDue(sh, db, sweepStep)
					break
				}
				next = min(next, part.timetable.next())
			}
			return nil
		})
		if err != nil {
			e.sweepBy(e.nowMilli() + sweepRetryMilli)
			return err
		}
		if !behind {
			i++
		}
	}
	e.sweepBy(next)
	return nil
}

// sweepBy makes sure that the sweeper runs at due, or soon after.
func (e *Engine) sweepBy(due int64) {
	s := &e.sweeper
	if due >= s.next.Load() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || due >= s.next.Load() {
		return
	}
	if s.stopTimer != nil {
		s.stopTimer()
	}
	s.next.Store(due)
	now := e.nowMilli()
	at := max(min(due, now+sweepHorizonMilli), min(s.restUntil, now+sweepRetryMilli), now)
	s.stopTimer = e.clock.AfterFunc(time.Duration(at-now)*time.Millisecond, e.sweep)
}

// PauseSweeper leaves what expires in memory until an operation meets it, or ends that.
func (e *Engine) PauseSweeper(paused bool) {
	s := &e.sweeper
	s.mu.Lock()
	e.lazyFields.Store(paused)
	resumed := s.paused && !paused
	if s.paused = paused; resumed {
		s.next.Store(never)
	}
	s.mu.Unlock()
	if resumed {
		e.sweepBy(0)
	}
}

func (e *Engine) sweep() {
	s := &e.sweeper
	s.mu.Lock()
	if s.closed || s.paused { // while paused, next stays in the past and no timer is set
		s.mu.Unlock()
		return
	}
	s.next.Store(never)
	s.restUntil = e.nowMilli() + sweepRestMilli
	s.running.Add(1)
	s.mu.Unlock()
	defer s.running.Done()

	if e.ExpireDue() != nil {
		// The rollback filed its keys again, which set the timer for at once.
		s.mu.Lock()
		s.next.Store(never)
		s.restUntil = e.nowMilli() + sweepRetryMilli
		s.mu.Unlock()
		e.sweepBy(0)
	}
}

func (s *sweeper) close() {
	s.mu.Lock()
	s.closed = true
	if s.stopTimer != nil {
		s.stopTimer()
	}
	s.mu.Unlock()
	s.running.Wait()
}

// sweeps reports whether what is due may be removed before an operation meets it.
func (e *Engine) sweeps() bool { return !e.Following() && !e.lazyFields.Load() }
