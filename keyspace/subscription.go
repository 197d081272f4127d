package keyspace

import (
	"context"
	"sync"
)

// Subscription is a queue of messages or events. It is safe for concurrent use.
// Close it when you are done.
type Subscription[T any] struct {
	limit    int
	dbClosed <-chan struct{}
	detach   func()
	detached sync.Once

	mu      sync.Mutex
	queue   []queued[T]
	bytes   int
	err     error         // why nothing more will be queued
	changed chan struct{} // closed on the next change, if anyone waits
}

type queued[T any] struct {
	item  T
	bytes int
}

// queuedOverhead makes empty messages count toward the limit too.
const queuedOverhead = 64

func newSubscription[T any](db *DB) *Subscription[T] {
	return &Subscription[T]{limit: db.options.SubscriberBuffer, dbClosed: db.core().Engine().Done()}
}

// offer queues an item without waiting, and reports whether it did.
func (s *Subscription[T]) offer(item T, bytes int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	// An empty queue takes a message of any size: its reader is not behind.
	if bytes += queuedOverhead; s.err == nil && s.bytes > 0 && bytes > s.limit-s.bytes {
		s.err = ErrSlowSubscriber
	}
	if s.err == nil {
		s.queue = append(s.queue, queued[T]{item, bytes})
		s.bytes += bytes
	}
	s.wake()
	return s.err == nil
}

func (s *Subscription[T]) wake() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// Receive waits for the next item. When no more can come, it returns those that
// are queued and then the reason: [ErrSlowSubscriber], or [ErrClosed] if the
// subscription or its DB was closed.
func (s *Subscription[T]) Receive(ctx context.Context) (item T, err error) {
	if ctx == nil || s == nil || s.detach == nil {
		return item, invalid("Receive needs a context, and a subscription from a DB")
	}
	for {
		item, changed, err := s.take()
		if changed == nil {
			if err != nil {
				s.detached.Do(s.detach)
			}
			return item, err
		}
		select {
		case <-changed:
		case <-s.dbClosed:
			s.Close()
		case <-ctx.Done():
			return item, context.Cause(ctx)
		}
	}
}

// take returns an item, or an error, or else a channel to wait on.
func (s *Subscription[T]) take() (item T, changed <-chan struct{}, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) > 0 {
		next := s.queue[0]
		s.queue[0] = queued[T]{}
		if s.queue = s.queue[1:]; len(s.queue) == 0 {
			s.queue = nil
		}
		s.bytes -= next.bytes
		return next.item, nil, nil
	}
	if s.err != nil {
		return item, nil, s.err
	}
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return item, s.changed, nil
}

// Close ends the subscription. Redis: UNSUBSCRIBE, PUNSUBSCRIBE.
func (s *Subscription[T]) Close() {
	if s == nil || s.detach == nil {
		return
	}
	s.detached.Do(s.detach)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = ErrClosed
	}
	s.wake()
}
