// Package pubsub routes messages from channels to their subscribers.
package pubsub

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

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

// subscribers are those of one channel or pattern. Many have only one, and so no map.
type subscribers struct {
	first  *Subscriber // nil once it has left
	others map[*Subscriber]struct{}
}

func (to *subscribers) len() int {
	switch {
	case to == nil:
		return 0
	case to.first == nil:
		return len(to.others)
	}
	return 1 + len(to.others)
}

// Hub holds subscriptions. The zero value is ready, and safe for concurrent use.
type Hub struct {
	// Publishers take turns, so that all subscribers see one order.
	mu     sync.Mutex
	topics [Shard + 1]map[string]*subscribers
	// heard is whether there is any topic. Without one, a publisher needs no turn.
	heard atomic.Bool
}

// Subscribe adds s to a channel or pattern.
func (h *Hub) Subscribe(kind Kind, name string, s *Subscriber) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch to := h.topics[kind][name]; {
	case to == nil:
		if h.topics[kind] == nil {
			h.topics[kind] = map[string]*subscribers{}
		}
		h.topics[kind][strings.Clone(name)] = &subscribers{first: s}
		h.heard.Store(true)
	case to.first == s:
	case to.others == nil:
		to.others = map[*Subscriber]struct{}{s: {}}
	default:
		to.others[s] = struct{}{}
	}
}

// Unsubscribe takes s out of a channel or pattern.
func (h *Hub) Unsubscribe(kind Kind, name string, s *Subscriber) {
	h.mu.Lock()
	defer h.mu.Unlock()
	to := h.topics[kind][name]
	if to == nil {
		return
	}
	if to.first == s {
		to.first = nil
	}
	if delete(to.others, s); to.len() == 0 {
		delete(h.topics[kind], name)
		h.heard.Store(len(h.topics[Channel])+len(h.topics[Pattern])+len(h.topics[Shard]) > 0)
	}
}

// Publish delivers a payload to a Channel or Shard channel, and returns how many
// subscriptions took it.
func (h *Hub) Publish(kind Kind, channel, payload string) (taken int) {
	if !h.heard.Load() {
		return 0
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	owned := false
	h.route(kind, channel, func(kind Kind, pattern string, to *subscribers) {
		if !owned { // a queued message must not keep a larger buffer alive
			channel, payload, owned = strings.Clone(channel), strings.Clone(payload), true
		}
		m := Message{kind, channel, pattern, payload}
		if to.first != nil && to.first.Deliver(m) {
			taken++
		}
		for s := range to.others {
			if s.Deliver(m) {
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
	h.route(kind, channel, func(_ Kind, _ string, to *subscribers) { n += to.len() })
	return n
}

func (h *Hub) route(kind Kind, channel string, visit func(kind Kind, pattern string, to *subscribers)) {
	if to := h.topics[kind][channel]; to != nil {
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
	return h.topics[kind][name].len()
}
