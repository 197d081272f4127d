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
	var end func()
	defer func() {
		if end != nil {
			end()
			c.replyAt = len(c.out.Buf)
			// The change that ended the wait has used up the keys' entries.
			if keys := c.keysToTrack(nil); len(keys) > 0 {
				s.profile.tracker.send(keys)
			}
		}
	}()
	err := call(engine.OnBlock(ctx, func() { end = s.beginWait(timeout, cancel) }))
	if errors.Is(err, errTimedOut) {
		return nil
	}
	return err
}

// waiting is how another session can end this one's blocking command.
type waiting struct {
	cancel context.CancelCauseFunc // nil if there is none
	ended  chan struct{}           // made by whoever cancels it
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

func (s *Session) setWaiting(blocked bool, cancel context.CancelCauseFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting.ended != nil {
		close(s.waiting.ended)
	}
	s.show()
	s.profile.blocked, s.waiting = blocked, waiting{cancel: cancel}
}

// endWait ends another session's blocking command, and reports whether it had one.
// It returns once that has left its queues, so that it takes nothing pushed later.
// Inside a transaction, it can leave them only afterwards.
func (c *Call) endWait(s *Session, cause error) bool {
	s.mu.Lock()
	w := s.waiting
	if w.cancel != nil {
		w.ended = make(chan struct{})
		s.waiting = waiting{ended: w.ended}
	}
	s.mu.Unlock()
	if w.cancel == nil {
		return false
	}
	if w.cancel(cause); !core(c.db).InTransaction() {
		<-w.ended
	}
	return true
}
