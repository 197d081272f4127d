package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/pubsub"
)

// subscriptions are the names that a session subscribes to, by kind.
type subscriptions struct {
	names      [pubsub.Shard + 1]map[string]struct{}
	subscriber pubsub.Subscriber
	// uncommitted is what the running transaction has changed, in order.
	uncommitted []subscriptionChange
}

type subscriptionChange struct {
	kind pubsub.Kind
	name string
	on   bool
}

var messageNames = [...]string{pubsub.Channel: "message", pubsub.Pattern: "pmessage", pubsub.Shard: "smessage"}

func (s *Session) deliver(m pubsub.Message) bool {
	if s.gone() {
		return false
	}
	s.push(func(w *resp.Writer) {
		if m.Kind == pubsub.Pattern {
			w.Push(4)
			w.Bulk(messageNames[m.Kind])
			w.Bulk(m.Pattern)
		} else {
			w.Push(3)
			w.Bulk(messageNames[m.Kind])
		}
		w.Bulk(m.Channel)
		w.Bulk(m.Payload)
	})
	return true
}

// onlyListens reports whether the session is a RESP2 subscriber, which can't tell a
// reply from a message and so may run few commands.
func (s *Session) onlyListens() bool { return !s.out.RESP3 && s.profile.subscribes() }

// apply makes a change, unless it is so already.
func (s *Session) apply(change subscriptionChange) (changed bool) {
	names, hub := &s.subscriptions.names[change.kind], &s.host.engine().Hub
	if _, on := (*names)[change.name]; on == change.on {
		return false
	}
	if change.on {
		if *names == nil {
			*names = map[string]struct{}{}
		}
		if s.subscriptions.subscriber.Deliver == nil {
			s.subscriptions.subscriber.Deliver = s.deliver
		}
		(*names)[strings.Clone(change.name)] = struct{}{}
		hub.Subscribe(change.kind, change.name, &s.subscriptions.subscriber)
	} else {
		delete(*names, change.name)
		hub.Unsubscribe(change.kind, change.name, &s.subscriptions.subscriber)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.profile.subscriptions[change.kind] = len(*names)
	return true
}

// changeSubscription makes a change and confirms it.
//
// A transaction's messages go out as it commits, yet each must reach those who
// subscribed when it was published. So its changes are taken back at its end, and
// made again at the commit, each in its place among the messages.
func (c *Call) changeSubscription(change subscriptionChange) error {
	s := c.session
	if s.apply(change) && core(c.db).InTransaction() {
		s.subscriptions.uncommitted = append(s.subscriptions.uncommitted, change)
		if err := alone(c.db, func(op *engine.Op) { op.AtCommit(func() { s.apply(change) }) }); err != nil {
			return err
		}
	}
	if !change.on {
		c.pushesFirst() // no message may follow the confirmation
	}
	c.confirm(change.kind, func() { c.out.Bulk(change.name) })
	return nil
}

func (s *Session) takeBackSubscriptions() {
	for _, change := range slices.Backward(s.subscriptions.uncommitted) {
		change.on = !change.on
		s.apply(change)
	}
	s.subscriptions.uncommitted = nil
}

// confirm writes the reply for one name, with how many subscriptions are left.
func (c *Call) confirm(kind pubsub.Kind, writeName func()) {
	counts := &c.session.profile.subscriptions
	c.out.Push(3)
	c.out.Bulk(c.command.Name)
	writeName()
	if kind == pubsub.Shard {
		c.out.Int(counts[pubsub.Shard])
	} else {
		c.out.Int(counts[pubsub.Channel] + counts[pubsub.Pattern])
	}
}

func (s *Session) unsubscribeAll() {
	for kind, names := range s.subscriptions.names {
		for name := range names {
			s.apply(subscriptionChange{pubsub.Kind(kind), name, false})
		}
	}
}

func (c *Call) changeSubscriptions(kind pubsub.Kind, names []string, on bool) error {
	for _, name := range names {
		c.fail(c.changeSubscription(subscriptionChange{kind, name, on}))
	}
	return c.err
}

func subscribe(kind pubsub.Kind) func(*Call) error {
	return func(c *Call) error {
		if kind == pubsub.Shard && core(c.db).InTransaction() {
			return resp.Error("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client")
		}
		return c.changeSubscriptions(kind, c.rest(), true)
	}
}

func unsubscribe(kind pubsub.Kind) func(*Call) error {
	return func(c *Call) error {
		names := c.rest()
		if len(names) == 0 {
			names = slices.Sorted(maps.Keys(c.session.subscriptions.names[kind]))
		}
		if len(names) == 0 {
			c.confirm(kind, c.out.Null)
		}
		return c.changeSubscriptions(kind, names, false)
	}
}

func publish(kind pubsub.Kind) func(*Call) error {
	return func(c *Call) error { return c.replyInt(core(c.db).Publish(kind, c.next(), c.next())) }
}

func (c *Call) hub() *pubsub.Hub { return &c.session.host.engine().Hub }

func pubsubChannels(kind pubsub.Kind) func(*Call) error {
	return func(c *Call) error {
		if len(c.args) > 1 {
			return c.wrongSubcommand()
		}
		names := c.hub().Names(kind)
		if c.more() {
			pattern := c.next()
			names = slices.DeleteFunc(names, func(name string) bool { return !glob.Match(pattern, name) })
		}
		return c.replyStrings(names, nil)
	}
}

func pubsubNumSub(kind pubsub.Kind) func(*Call) error {
	return func(c *Call) error {
		c.out.Array(2 * len(c.args))
		for _, name := range c.rest() {
			c.out.Bulk(name)
			c.out.Int(c.hub().Subscribers(kind, name))
		}
		return nil
	}
}

func pubsubNumPat(c *Call) error { return c.replyInt(len(c.hub().Names(pubsub.Pattern)), nil) }

var pubsubHelp = help(
	"CHANNELS [<pattern>]: Lists the channels that have subscribers.",
	"NUMPAT: Counts the patterns that have subscribers.",
	"NUMSUB [<channel> ...]: Counts each channel's subscribers, leaving out those by pattern.",
	"SHARDCHANNELS [<pattern>]: Is CHANNELS for shard channels.",
	"SHARDNUMSUB [<channel> ...]: Is NUMSUB for shard channels.",
)
