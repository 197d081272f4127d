package engine

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/internal/inline"
)

// Clock is the source of all time. The keyspace package documents it.
type Clock interface {
	Now() time.Time
	AfterFunc(d time.Duration, f func()) (stop func() bool)
}

// never is a time in Unix milliseconds that does not come.
const never = math.MaxInt64

// systemClock is the real time, or a synctest bubble's.
type systemClock struct {
	start    time.Time
	offset   atomic.Int64 // Unix nanoseconds, less the time since start
	syncedAt atomic.Int64 // the time since start at which offset was read
}

// resyncEvery bounds how long a step of the wall clock goes unnoticed.
const resyncEvery = int64(10 * time.Millisecond)

func newSystemClock() *systemClock {
	c := &systemClock{start: time.Now()}
	c.offset.Store(c.start.UnixNano())
	return c
}

func (c *systemClock) Now() time.Time { return time.Unix(0, c.unixNano()) }

func (c *systemClock) AfterFunc(d time.Duration, f func()) func() bool {
	return time.AfterFunc(d, f).Stop
}

// unixNano reads the monotonic clock alone, which costs half of time.Now.
func (c *systemClock) unixNano() int64 {
	return inline.Call(func() int64 {
		elapsed := int64(time.Since(c.start))
		if age := elapsed - c.syncedAt.Load(); age < -resyncEvery || age > resyncEvery {
			c.resync(elapsed)
		}
		return c.offset.Load() + elapsed
	})
}

func (c *systemClock) resync(elapsed int64) {
	now := time.Now()
	offset := now.UnixNano() - int64(now.Sub(c.start))
	// The two clocks are read a moment apart. Following that jitter would let
	// time run backward.
	if drift := time.Duration(offset - c.offset.Load()); drift.Abs() > time.Millisecond {
		c.offset.Store(offset)
	}
	c.syncedAt.Store(elapsed)
}

// OnSystemClock reports whether time passes as it does for package time.
func (e *Engine) OnSystemClock() bool {
	_, system := e.clock.(*systemClock)
	return system
}

// nowMilli reads the clock, in Unix milliseconds.
func (e *Engine) nowMilli() int64 {
	if system, ok := e.clock.(*systemClock); ok {
		return system.unixNano() / int64(time.Millisecond)
	}
	return e.clock.Now().UnixMilli()
}

// Now returns the Op's time in Unix milliseconds. It does not move until the
// Op, or the transaction around it, ends.
func (op *Op) Now() int64 {
	if !op.hasNow {
		op.now, op.hasNow = op.engine.nowMilli(), true
	}
	return op.now
}
