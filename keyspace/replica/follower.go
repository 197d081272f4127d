package replica

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/command"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Follower keeps a DB equal to a primary. It is safe for concurrent use.
type Follower struct {
	db       *keyspace.DB
	engine   *engine.Engine
	upstream *engine.Upstream
	addr     string
	options  Options
	feed     *command.Feed // nil until the first sync; only run uses it
	version  string        // of the server that made the last dump; only run uses it

	ctx     context.Context // ends as it stops
	cancel  context.CancelCauseFunc
	synced  chan struct{}
	done    chan struct{}
	release func() error
	asking  chan *link // holds the connection for questions, or nil, while nobody asks

	mu       sync.Mutex
	status   Status
	progress chan struct{} // closed as the status next changes; nil if nobody waits
}

// Follow makes all of db's numbered databases a copy of the primary at addr, and returns once
// they are. The options may be nil. ctx bounds only this call: the follower goes on, and
// reconnects as often as it must, until [Follower.Stop], a failure, or db's Close.
//
// From the call on, writes to db are [keyspace.ErrReadOnly], those that are blocked too. Unless
// the options say to replace it, db must be empty. Follow waits for a primary that is starting
// up. Any other failure is returned, and leaves db as it was. Redis: REPLICAOF.
func Follow(ctx context.Context, db *keyspace.DB, addr string, options *Options) (*Follower, error) {
	f := &Follower{db: db, addr: addr, options: options.withDefaults()}
	switch {
	case ctx == nil:
		return nil, errNilContext
	case db == nil || !(*engine.Scope)(&db.Scope).Bound():
		return nil, invalid("the DB is nil or zero")
	case f.options.Timeout < 0:
		return nil, invalid("the timeout is negative")
	}
	f.engine = (*engine.Scope)(&db.Scope).Engine()
	var err error
	if f.upstream, err = f.engine.Follow(ctx, f.link, f.options.allow); err != nil {
		return nil, err
	}
	f.start(ctx)

	select {
	case <-f.synced:
	case <-f.done:
	case <-ctx.Done():
		f.cancel(errors.Join(context.Cause(ctx), f.Status().Err))
		<-f.done
	}
	status := f.Status()
	if status.FullSyncs == 0 {
		f.upstream.Release()
		return nil, status.Err
	}
	if ctx.Err() != nil && status.State == Stopped {
		// The data came in just as ctx ended, and there is no taking it back.
		f.start(ctx)
	}
	return f, nil
}

// start runs the follower, which has none running, on a context that outlives parent.
func (f *Follower) start(parent context.Context) {
	f.ctx, f.cancel = context.WithCancelCause(context.WithoutCancel(parent))
	f.synced, f.done, f.asking = make(chan struct{}), make(chan struct{}), make(chan *link, 1)
	f.asking <- nil
	f.release = sync.OnceValue(f.finish)
	f.update(func(s *Status) { s.State, s.Err = Connecting, nil })
	go f.run()
}

// Stop ends the following, and lets the DB take writes again, with the data that it has. It
// returns the error that had stopped the follower before, if any. A durable DB is synced.
// It must not be called inside a transaction. Redis: REPLICAOF NO ONE.
func (f *Follower) Stop() error { return f.release() }

// errStopCalled is not ErrStopped, which a caller's context or dialer may pass on from another follower.
var errStopCalled = errors.New("replica: Stop was called")

func (f *Follower) finish() error {
	f.cancel(errStopCalled)
	<-f.done
	f.upstream.Release()
	failure := f.Status().Err
	if err := f.db.Sync(); errors.Is(err, keyspace.ErrSyncFailed) {
		return errors.Join(failure, err)
	}
	return failure
}

// Done is closed once the follower has stopped, for whatever reason: see [Status.Err]. After a
// failure the DB stays read-only until Stop, since the primary would never hear of a write.
func (f *Follower) Done() <-chan struct{} { return f.done }

// The pause before a new attempt doubles between these.
const (
	shortestPause = 10 * time.Millisecond
	longestPause  = 2 * time.Second
)

func (f *Follower) run() {
	var watcher sync.WaitGroup
	watcher.Go(func() {
		select {
		case <-f.engine.Done():
			f.cancel(keyspace.ErrClosed)
		case <-f.ctx.Done():
		}
	})
	f.cancel(f.followForEver())
	watcher.Wait()

	err := context.Cause(f.ctx)
	if errors.Is(err, errStopCalled) {
		err = nil
	}
	f.update(func(s *Status) { s.State, s.Err = Stopped, err })
	close(f.done)
}

// followForEver returns an error that a new connection would not mend, or nil once f.ctx has ended.
func (f *Follower) followForEver() error {
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		began := time.Now()
		err := f.followOnce()
		switch {
		case f.ctx.Err() != nil:
			return nil
		case errors.Is(err, keyspace.ErrClosed):
			return keyspace.ErrClosed
		case errors.Is(err, ErrCannotApply):
			return err
		case f.feed == nil && !isStartingUp(err):
			return fmt.Errorf("following %s: %w", f.addr, err)
		}
		if f.Status().State == Following || time.Since(began) > longestPause {
			pause = shortestPause
		}
		f.update(func(s *Status) { s.State, s.Err = Connecting, err })
		// At random, so that a primary's followers don't all come back at once.
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
		case <-f.ctx.Done():
			return nil
		}
	}
}
