package keyspace

import (
	"slices"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/pubsub"
)

// Message is what a subscription to channels or patterns receives.
type Message struct {
	Channel string
	Pattern string // the one that matched, for a subscription to patterns
	Payload string
}

// Publish sends payload to the channel's subscribers, and returns how many there
// are. It waits for none of them. In a transaction, the message goes out at the
// commit. Redis: PUBLISH.
func (s *Scope) Publish(channel, payload string) (receivers int, err error) {
	if err := checkLens(channel, payload); err != nil {
		return 0, err
	}
	return s.core().Publish(pubsub.Channel, channel, payload)
}

// Subscribe receives the messages of the channels, from now on. Redis: SUBSCRIBE.
func (db *DB) Subscribe(channels ...string) (*Subscription[Message], error) {
	return db.subscribe(pubsub.Channel, channels)
}

// SubscribePatterns receives the messages of each channel that matches one of the
// glob patterns, once for each that it matches. Redis: PSUBSCRIBE.
func (db *DB) SubscribePatterns(patterns ...string) (*Subscription[Message], error) {
	return db.subscribe(pubsub.Pattern, patterns)
}

func (db *DB) subscribe(kind pubsub.Kind, names []string) (*Subscription[Message], error) {
	if err := db.core().CheckDB(0); err != nil {
		return nil, err
	}
	e := db.core().Engine()
	if e.Closed() {
		return nil, ErrClosed
	}
	names = slices.Clone(names)
	sub := newSubscription[Message](db)
	subscriber := &pubsub.Subscriber{Deliver: func(m pubsub.Message) bool {
		return sub.offer(Message{m.Channel, m.Pattern, m.Payload}, len(m.Channel)+len(m.Payload))
	}}
	for _, name := range names {
		e.Hub.Subscribe(kind, name, subscriber)
	}
	sub.detach = func() {
		for _, name := range names {
			e.Hub.Unsubscribe(kind, name, subscriber)
		}
	}
	return sub, nil
}

// Event is a change to a key.
type Event struct {
	Name string // Redis's name for it, such as "set", "lpush", "del", "expired" or "evicted"
	Key  string
}

// SubscribeEvents receives the changes to this numbered database's keys that match
// a glob pattern, expiry and eviction included. Given names, it receives only
// those events. A key's events arrive in order. As in Redis, Flush and Swap raise
// none. Redis: keyspace notifications.
func (db *DB) SubscribeEvents(pattern string, names ...string) (*Subscription[Event], error) {
	if err := db.core().CheckDB(0); err != nil {
		return nil, err
	}
	names = slices.Clone(names)
	scope, sub := db.core(), newSubscription[Event](db)
	observer := &engine.Observer{Classes: engine.ClassChanges, Event: func(e engine.Event) {
		if e.DB == scope.DB() && (len(names) == 0 || slices.Contains(names, e.Name)) && glob.Match(pattern, e.Key) {
			sub.offer(Event{e.Name, e.Key}, len(e.Key))
		}
	}}
	sub.detach = func() {
		// It fails only once the DB is closed, and has no observers.
		_ = scope.RunAlone(engine.Reading, func(op *engine.Op) error { op.Unobserve(observer); return nil })
	}
	return orZero(sub, scope.RunAlone(engine.Reading, func(op *engine.Op) error { op.Observe(observer); return nil }))
}
