// Package pubsub routes messages from channels to their subscribers.
package pubsub

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kermes/kermes/internal/glob"
)

// Kind is a way to subscribe.
type Kind uint8

// The kinds. Shard channels are a name space of their own, which no pattern sees.
const (
	Channel Kind = iota
	Pattern
	Shard
)

// Message is a payload on its way to a subscription of some Kind.
type Message struct {
	Kind                      Kind
	Channel, Pattern, Payload string
}

// Subscriber is a receiver of messages, known by its address.
type Subscriber struct {
	// Deliver must not wait or call the Hub. It reports whether it took the message.
	Deliver func(Message) bool
}

type subscribers map[*Subscriber]struct{}

// Hub holds subscriptions. The zero value is ready, and safe for concurrent use.
type Hub struct {
	// Publishers take turns, so that all subscribers see one order.
	mu     sync.Mutex
	topics [Shard + 1]map[string]subscribers
}

// Subscribe adds s to a channel or pattern.
func (h *Hub) Subscribe(kind Kind, name string, s *Subscriber) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.topics[kind] == nil {
		h.topics[kind] = map[string]subscribers{}
	}
	if h.topics[kind][name] == nil {
		h.topics[kind][strings.Clone(name)] = subscribers{}
	}
	h.topics[kind][name][s] = struct{}{}
}

// Unsubscribe takes s out of a channel or pattern.
func (h *Hub) Unsubscribe(kind Kind, name string, s *Subscriber) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if delete(h.topics[kind][name], s); len(h.topics[kind][name]) == 0 {
		delete(h.topics[kind], name)
	}
}

// Publish delivers a payload to a Channel or Shard channel, and returns how many
// subscriptions took it.
func (h *Hub) Publish(kind Kind, channel, payload string) (taken int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	owned := false
	h.route(kind, channel, func(kind Kind, pattern string, to subscribers) {
		if !owned { // a queued message must not keep a larger buffer alive
			channel, payload, owned = strings.Clone(channel), strings.Clone(payload), true
		}
		for s := range to {
			if s.Deliver(Message{kind, channel, pattern, payload}) {
				taken++
			}
		}
	})
	return taken
}

// Reach returns how many subscriptions a Publish would go to.
func (h *Hub) Reach(kind Kind, channel string) (n int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.route(kind, channel, func(_ Kind, _ string, to subscribers) { n += len(to) })
	return n
}

func (h *Hub) route(kind Kind, channel string, visit func(kind Kind, pattern string, to subscribers)) {
	if to := h.topics[kind][channel]; len(to) > 0 {
		visit(kind, "", to)
	}
	if kind == Shard {
		return
	}
	for pattern, to := range h.topics[Pattern] {
		if glob.Match(pattern, channel) {
			visit(Pattern, pattern, to)
		}
	}
}

// Names returns the channels or patterns that have subscribers, sorted.
func (h *Hub) Names(kind Kind) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Sorted(maps.Keys(h.topics[kind]))
}

// Subscribers returns how many subscribe to exactly this channel or pattern.
func (h *Hub) Subscribers(kind Kind, name string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.topics[kind][name])
}
