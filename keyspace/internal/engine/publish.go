package engine

import "github.com/kermes/kermes/keyspace/internal/pubsub"

// Publish sends a message now, or when s's transaction commits, and returns how
// many subscriptions it goes to.
func (s *Scope) Publish(kind pubsub.Kind, channel, payload string) (receivers int, err error) {
	if !s.Bound() {
		return 0, errUnbound
	}
	hub := &s.engine.Hub
	if s.tx == 0 {
		if s.engine.Closed() {
			return 0, ErrClosed
		}
		return hub.Publish(kind, channel, payload), nil
	}
	err = s.RunAlone(Reading, func(op *Op) error {
		channel, payload := Own(channel), Own(payload)
		receivers = hub.Reach(kind, channel)
		op.AtCommit(func() { hub.Publish(kind, channel, payload) })
		return nil
	})
	return receivers, err
}
