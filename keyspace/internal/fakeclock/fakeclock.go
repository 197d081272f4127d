// Package fakeclock is a clock that can be frozen, set and advanced.
package fakeclock

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// Clock runs with the system's until it is frozen. The zero value is ready, and
// safe for concurrent use.
type Clock struct {
	mu     sync.Mutex
	frozen bool
	at     time.Time     // the time, while frozen
	ahead  time.Duration // of the system's clock, while running
	timers []*timer      // in the order in which they come
	wakeUp *time.Timer   // for the first of them, while running
}

type timer struct {
	at time.Time
	f  func()
}

// Frozen returns a clock that stands at t.
func Frozen(t time.Time) *Clock { return &Clock{frozen: true, at: t} }

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now()
}

func (c *Clock) now() time.Time {
	if c.frozen {
		return c.at
	}
	return time.Now().Add(c.ahead)
}

// AfterFunc calls f once d has passed on this clock.
func (c *Clock) AfterFunc(d time.Duration, f func()) (stop func() bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := &timer{c.now().Add(d), f}
	i, _ := slices.BinarySearchFunc(c.timers, t, func(other, t *timer) int { return cmp.Or(other.at.Compare(t.at), -1) })
	c.timers = slices.Insert(c.timers, i, t)
	c.schedule()
	return func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		i := slices.Index(c.timers, t)
		if i >= 0 {
			c.timers = slices.Delete(c.timers, i, i+1)
			c.schedule()
		}
		return i >= 0
	}
}

// Freeze stops the clock, and Resume lets it run on from where it stands.
func (c *Clock) Freeze() { c.adjust(func(now time.Time) time.Time { c.frozen = true; return now }) }

// Resume undoes Freeze.
func (c *Clock) Resume() { c.adjust(func(now time.Time) time.Time { c.frozen = false; return now }) }

// Set moves the clock to t, and runs the timers that are then due before it returns.
func (c *Clock) Set(t time.Time) { c.adjust(func(time.Time) time.Time { return t }) }

// Advance is Set, d later.
func (c *Clock) Advance(d time.Duration) {
	c.adjust(func(now time.Time) time.Time { return now.Add(d) })
}

func (c *Clock) adjust(to func(now time.Time) time.Time) {
	c.mu.Lock()
	c.at = to(c.now()).Round(0)
	c.ahead = time.Until(c.at)
	c.mu.Unlock()
	c.fire()
}

func (c *Clock) fire() {
	for t := c.takeDue(); t != nil; t = c.takeDue() {
		t.f()
	}
}

func (c *Clock) takeDue() *timer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.timers) == 0 || c.timers[0].at.After(c.now()) {
		c.schedule()
		return nil
	}
	t := c.timers[0]
	c.timers = slices.Delete(c.timers, 0, 1)
	return t
}

func (c *Clock) schedule() {
	if c.wakeUp != nil {
		c.wakeUp.Stop()
		c.wakeUp = nil
	}
	if len(c.timers) == 0 {
		return
	}
	if wait := c.timers[0].at.Sub(c.now()); !c.frozen || wait <= 0 {
		c.wakeUp = time.AfterFunc(wait, c.fire)
	}
}
