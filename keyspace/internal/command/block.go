package command

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

const errNegativeTimeout resp.Error = "ERR timeout is negative"

var (
	// errTimedOut ends a wait as if it had found nothing.
	errTimedOut = errors.New("command: the wait timed out")
	// errHungUp ends one with no reply, because the client is gone.
	errHungUp = context.Canceled
)

// timeoutSeconds reads the timeout of a blocking pop. Zero is none.
func (c *Call) timeoutSeconds() time.Duration {
	arg := c.next()
	seconds, ok := number.ParseFloat(arg)
	if !ok {
		long, isLong := number.ParseLong(arg) // Redis reads a wider float
		if c.failIf(!isLong, "ERR timeout is not a float or out of range"); isLong {
			seconds = cmp.Or(long.Float64(), math.SmallestNonzeroFloat64)
		}
	}
	milli := math.Ceil(seconds * 1000)
	c.failIf(milli >= math.MaxInt64, "ERR timeout is out of range")
	c.failIf(milli < 0, errNegativeTimeout)
	if c.err != nil {
		return 0
	}
	return c.timeout(int64(milli))
}

// timeout checks a timeout in milliseconds.
func (c *Call) timeout(milli int64) time.Duration {
	c.failIf(milli < 0, errNegativeTimeout)
	c.failIf(milli > 0 && milli > math.MaxInt64-core(c.db).Now(), "ERR timeout is out of range")
	return milliseconds(milli)
}

// milliseconds saturates after 292 years.
func milliseconds(n int64) time.Duration {
	const most = math.MaxInt64 / int64(time.Millisecond)
	return time.Duration(max(min(n, most), -most)) * time.Millisecond
}

// block runs a native call that may wait. A timeout is no error: the call's results
// are then empty. Nothing may have been written for the reply yet.
func (c *Call) block(timeout time.Duration, call func(context.Context) error) error {
	s := c.session
	if core(c.db).InTransaction() {
		return call(context.Background()) // it does not wait
	}
	ctx, cancel := context.WithCancelCause(s.ctx)
	defer cancel(nil)
	if s.caller.Served == nil {
		s.caller.Served = s.beingServed
	}
	var end func()
	defer func() {
		if end != nil {
			end()
			c.replyAt = len(c.out.Buf)
		}
		s.setServed(false)
	}()
	err := call(engine.OnBlock(ctx, func() { end = s.beginWait(timeout, cancel) }))
	if errors.Is(err, errTimedOut) {
		return nil
	}
	return err
}

// beginWait is called once a command is in the queues of its keys, or with no cancel
// as it starts to sit out a pause.
func (s *Session) beginWait(timeout time.Duration, cancel context.CancelCauseFunc) (end func()) {
	stopTimer := func() bool { return false }
	if timeout > 0 {
		stopTimer = s.host.engine().Clock().AfterFunc(timeout, func() { cancel(errTimedOut) })
	}
	s.setWaiting(true, cancel)
	s.host.blocked.Add(1)
	s.Flush()
	stopListening, began := s.peer.Listen(), s.host.elapsed()
	return func() {
		s.host.blocked.Add(-1)
		s.setWaiting(false, nil)
		s.holdPushes()
		s.waited = s.lap - began
		stopListening()
		stopTimer()
	}
}

func (s *Session) setWaiting(blocked bool, unblock context.CancelCauseFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.show()
	s.profile.blocked, s.unblock = blocked, unblock
}

// beingServed runs in another goroutine, under the engine's locks, as that completes
// this session's blocking command. It is the moment of the read: the keys are tracked
// anew, and pushes from now on follow the reply.
func (s *Session) beingServed() {
	s.setServed(true)
	s.call.track()
}

func (s *Session) setServed(served bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.served = served
}

// endWait ends the session's blocking command, and reports whether it had one. Any
// goroutine may call it.
func (s *Session) endWait(cause error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	unblock := s.unblock
	if s.unblock = nil; unblock == nil || s.served {
		return false
	}
	unblock(cause)
	return true
}
