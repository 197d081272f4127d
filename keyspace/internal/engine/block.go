package engine

import (
	"container/list"
	"context"
	"errors"
	"time"
)

// Wait describes an operation that may have to wait for data.
type Wait struct {
	Keys   []string // the keys whose change may let it proceed
	Others []string // any more that Try opens
	Access Access
	// Type is what a key must hold to be worth another try. With TypeNone, any
	// change is, a deletion too.
	Type Type
	// Try is run first by the caller, then by whoever changes one of Keys. An
	// error ends the wait. Only the first try keeps its changes if it is not done.
	Try func(op *Op) (done bool, err error)
	// Later, if not nil, follows a try that found nothing. It returns when the
	// passing of time alone may let the next succeed, in Unix milliseconds.
	Later func(op *Op) (at int64, ok bool)
}

// waiter is a Wait in the queues of its keys. The goroutine that changes a key
// serves its waiters, in order, before it returns. So an element is either in
// its key or with a waiter that will return it, and never in between.
type waiter struct {
	Wait
	db      int
	caller  *Caller
	givenUp <-chan struct{}
	places  []place // nil once it has left the queues

	retryAt   int64 // what its timer is set for, if it has one
	stopTimer func() bool

	done     chan struct{}
	err      error
	log      Log
	position uint64
}

type place struct {
	shard   int
	queue   *listeners
	element *list.Element
}

type onBlockKey struct{}

// OnBlock returns a context that has Block call fn once it is in the queues.
func OnBlock(ctx context.Context, fn func()) context.Context {
	return context.WithValue(ctx, onBlockKey{}, fn)
}

// Outcomes of a try that no caller sees.
var (
	errOthersFirst = errors.New("keyspace: earlier waiters go first")
	errNotYet      = errors.New("keyspace: the waiter found nothing")
)

// Block tries wait until it is done, or else returns why ctx ended. In a
// transaction it tries once.
func (s *Scope) Block(ctx context.Context, wait Wait) (done bool, err error) {
	if ctx == nil {
		return false, errNilContext
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	shards := shardsOf(wait.Keys)
	if len(wait.Others) > 0 {
		shards |= shardsOf(wait.Others)
	}
	var w *waiter
	givenUp := ctx.Done()
	for err = errOthersFirst; errors.Is(err, errOthersFirst); {
		var ready []keyID
		err = s.run(wait.Access, shards, func(op *Op) (err error) {
			if ready = op.unserved(wait.Keys); len(ready) > 0 && s.tx == 0 {
				return errOthersFirst
			}
			if done, err = wait.Try(op); !done && err == nil && s.tx == 0 {
				w = op.enqueue(wait)
				w.givenUp = givenUp
				op.scheduleRetry(w)
			}
			return err
		})
		if errors.Is(err, errOthersFirst) {
			s.engine.serveWaiters(ready)
		}
	}
	if w == nil {
		return done && err == nil, err
	}
	if err == nil {
		if blocked, ok := ctx.Value(onBlockKey{}).(func()); ok {
			blocked()
		}
		select {
		case <-w.done:
			return w.outcome()
		case <-givenUp:
			err = context.Cause(ctx)
		}
	}
	// It may be served at any moment until it has left the queues. If the engine
	// is closed, that has ended the wait.
	patient := s.For(nil)
	_ = patient.run(Reading, shards, func(op *Op) error { op.finish(w, err); return nil })
	<-w.done
	return w.outcome()
}

func (w *waiter) outcome() (done bool, err error) {
	if w.position != 0 {
		return true, w.log.Await(w.position)
	}
	return w.err == nil, w.err
}

// Promised reports whether the key has just changed, and its waiters have yet to be
// served. A call that would join them must not take what is theirs: see Block.
func (s *Slot) Promised() bool {
	if len(s.shard.listeners) == 0 {
		return false
	}
	l := s.shard.listeners[keyID{s.db, s.name}]
	return l != nil && l.ready
}

// unserved returns those of the keys whose waiters are about to be served.
func (op *Op) unserved(names []string) (ready []keyID) {
	for _, name := range names {
		if l := op.shard(shardOf(name)).listeners[keyID{op.db, name}]; l != nil && l.ready {
			ready = append(ready, l.key)
		}
	}
	return ready
}

func (op *Op) enqueue(wait Wait) *waiter {
	w := &waiter{Wait: wait, db: op.db, caller: op.caller, places: []place{}, done: make(chan struct{})}
	for _, name := range wait.Keys {
		shard := shardOf(name)
		l := op.shard(shard).listenTo(keyID{op.db, name})
		if last := l.waiters.Back(); last == nil || last.Value != w { // a key may be named twice
			w.places = append(w.places, place{shard, l, l.waiters.PushBack(w)})
			if w.Type == TypeNone {
				l.eager++
			}
		}
	}
	return w
}

// finish takes w out of its queues and wakes it, unless that has been done.
func (op *Op) finish(w *waiter, err error) {
	if w.places == nil {
		return
	}
	for _, p := range w.places {
		sh := op.shard(p.shard)
		p.queue.waiters.Remove(p.element)
		if w.Type == TypeNone {
			p.queue.eager--
		}
		sh.dropIfUnused(p.queue)
	}
	w.cancelRetry()
	w.places, w.err = nil, err
	close(w.done)
}

// scheduleRetry sets w's timer for the time that Later gives.
func (op *Op) scheduleRetry(w *waiter) {
	if w.Later == nil {
		return
	}
	at, ok := w.Later(op)
	if ok && w.stopTimer != nil && at == w.retryAt {
		return
	}
	if w.cancelRetry(); ok {
		e, delay := op.engine, min(max(at-op.Now(), 1), sweepHorizonMilli)
		w.retryAt, w.stopTimer = at, e.clock.AfterFunc(time.Duration(delay)*time.Millisecond, func() { e.retry(w) })
	}
}

func (w *waiter) cancelRetry() {
	if w.stopTimer != nil {
		w.stopTimer()
		w.stopTimer = nil
	}
}

// retry serves the whole of w's queues, so that earlier waiters still go first.
func (e *Engine) retry(w *waiter) {
	scope := e.Scope()
	// It fails only once the engine is closed, which has ended the wait.
	_ = scope.RunAlone(Reading, func(op *Op) error {
		op.holdAll() // w may be leaving its queues
		w.cancelRetry()
		for _, p := range w.places {
			op.wake(p.queue)
		}
		return nil
	})
}

func (op *Op) failWaiters(sh *shard, err error) {
	for _, l := range sh.listeners {
		for l.waiters.Len() > 0 {
			op.finish(l.waiters.Front().Value.(*waiter), err)
		}
	}
}

// serveWaiters needs an exclusive Op, since a waiter may open any key.
func (e *Engine) serveWaiters(ready []keyID) {
	if op, err := e.lockAll(); err == nil {
		defer op.unlock()
		op.ready = ready
		op.serveWaiters()
	}
}

func (op *Op) serveWaiters() {
	for len(op.ready) > 0 { // serving a move makes more keys ready
		key := op.ready[0]
		op.ready = op.ready[1:]
		sh := op.shard(shardOf(key.name))
		if l := sh.listeners[key]; l != nil && l.ready {
			l.ready = false
			op.serveQueue(sh, l)
		}
	}
	op.ready = nil
}

func (op *Op) serveQueue(sh *shard, l *listeners) {
	for element := l.waiters.Front(); element != nil; {
		w := element.Value.(*waiter)
		element = element.Next()
		_, v := sh.existing(l.key.db).find(l.key.name)
		if v == nil && l.eager == 0 {
			return
		}
		if w.Type == TypeNone || w.Type == v.Type() {
			op.serve(w)
		}
	}
}

func (op *Op) serve(w *waiter) {
	select {
	case <-w.givenUp:
		return // it is about to leave, and must take nothing that came after
	default:
	}
	op.db, op.caller = w.db, w.caller
	done, err := w.Try(op)
	if !done && err == nil {
		op.scheduleRetry(w)
		err = errNotYet // or its changes would make the key ready again, for ever
	} else if w.caller != nil && w.caller.Served != nil {
		w.caller.Served()
	}
	if position, err := op.commit(w.Access, err); !errors.Is(err, errNotYet) {
		w.log, w.position = op.engine.settings.Log, position
		op.finish(w, err)
	}
}
