package streamlog

import (
	"iter"
	"strings"

	"github.com/kermes/kermes/internal/cow"
)

// Unknown stands for a count of entries read that cannot be told, and for the
// active time of a consumer that was never given an entry.
const Unknown = -1

// Group is a consumer group. A pointer to one is good until the log is cloned,
// undone or replayed to, or until EditGroup returns another for the same name.
type Group struct {
	mark      cow.Mark
	name      string
	position  Position
	consumers tree[name, *consumer]
	pending   tree[ID, delivery]
	byTime    tree[ID, ID] // from a delivery's timeKey to its entry
	released  int
	turns     uint64 // the last turn given out
}

// Position is how far a group has read.
type Position struct {
	LastID ID
	Read   int64 // or Unknown
}

// Activity is when a consumer last asked for entries, and last got one.
type Activity struct{ Seen, Active int64 }

type consumer struct {
	mark cow.Mark
	name string
	Activity
	pending tree[ID, struct{}]
}

// Group returns the named group for reading, or nil.
func (l *Log[T]) Group(group string) *Group {
	g, _ := l.groups.get(name(group))
	return g
}

// EditGroup returns the named group, or nil. The primitives that take a *Group
// need one from here.
func (l *Log[T]) EditGroup(group string) *Group {
	g := l.Group(group)
	if h := l.heap(); g != nil && g.mark != h.mark {
		g = new(*g)
		g.mark = h.mark
		l.groups.put(h, name(g.name), g)
	}
	return g
}

// GroupCount returns the number of groups.
func (l *Log[T]) GroupCount() int { return l.groups.len }

// Groups yields the groups for reading, in order of name. The loop may edit them.
func (l *Log[T]) Groups(yield func(*Group) bool) {
	l.groups.all(func(_ name, g *Group) bool { return yield(g) })
}

// PutGroup creates a group or moves it, and returns it as EditGroup does.
func (l *Log[T]) PutGroup(group string, to Position) *Group {
	g := l.EditGroup(group)
	if g != nil {
		l.MoveGroup(g, to)
		return g
	}
	// The name may be a small part of a large buffer.
	g = &Group{mark: l.owner.Mark(), name: strings.Clone(group), position: to}
	l.attach(g)
	if l.journal != nil {
		s := l.journal.note(GroupCreated)
		s.redo.putGroup(g.name, to)
		s.undo.deleteGroup(g.name)
	}
	return g
}

// MoveGroup is PutGroup for a group that exists.
func (l *Log[T]) MoveGroup(g *Group, to Position) {
	if l.journal != nil && to != g.position {
		s := l.journal.note(GroupMoved)
		s.redo.putGroup(g.name, to)
		s.undo.putGroup(g.name, g.position)
	}
	g.position = to
}

func (l *Log[T]) attach(g *Group) {
	l.groups.put(l.heap(), name(g.name), g)
	l.bytes += g.size()
}

// DeleteGroup removes a group with all that it holds, if it exists.
func (l *Log[T]) DeleteGroup(group string) bool {
	g := l.Group(group)
	if g == nil {
		return false
	}
	if l.journal != nil {
		s := l.journal.note(GroupDeleted)
		s.redo.deleteGroup(group)
		s.undo.op, s.group = opRestoreGroup, g
	}
	l.groups.delete(l.heap(), name(group))
	l.bytes -= g.size()
	return true
}

func (g *Group) size() int {
	size := sizeOf[Group]() + len(g.name) + g.consumers.root.sizeBelow() + g.pending.root.sizeBelow() + g.byTime.root.sizeBelow()
	for _, c := range g.consumers.all {
		size += c.size()
	}
	return size
}

func (c *consumer) size() int { return sizeOf[consumer]() + len(c.name) + c.pending.root.sizeBelow() }

// Name returns the group's name.
func (g *Group) Name() string { return g.name }

// Position returns how far the group has read.
func (g *Group) Position() Position { return g.position }

// Counts returns the numbers of consumers, of pending entries, and of those
// pending entries that are released.
func (g *Group) Counts() (consumers, pending, released int) {
	return g.consumers.len, g.pending.len, g.released
}

// Consumer returns a consumer's times and how many entries it holds.
func (g *Group) Consumer(who string) (a Activity, pending int, ok bool) {
	c, ok := g.consumers.get(name(who))
	if !ok {
		return a, 0, false
	}
	return c.Activity, c.pending.len, true
}

// Consumers yields the consumers' names in order.
func (g *Group) Consumers() iter.Seq[string] {
	return func(yield func(string) bool) {
		g.consumers.all(func(who name, _ *consumer) bool { return yield(string(who)) })
	}
}

// VisitConsumers visits the consumers in order, with what Consumer returns for each.
func (g *Group) VisitConsumers(visit func(who string, a Activity, pending int)) {
	g.consumers.all(func(_ name, c *consumer) bool {
		visit(c.name, c.Activity, c.pending.len)
		return true
	})
}

func (g *Group) editConsumer(h heap, who string) *consumer {
	c, ok := g.consumers.get(name(who))
	if ok && c.mark != h.mark {
		c = new(*c)
		c.mark = h.mark
		g.consumers.put(h, name(c.name), c)
	}
	return c
}

// PutConsumer creates a consumer or sets its times.
func (l *Log[T]) PutConsumer(g *Group, who string, a Activity) {
	h := l.heap()
	c := g.editConsumer(h, who)
	switch {
	case c == nil:
		who = strings.Clone(who) // as a group's name is
		c = &consumer{mark: h.mark, name: who}
		g.consumers.put(h, name(who), c)
		l.bytes += c.size()
		if l.journal != nil {
			s := l.journal.note(ConsumerCreated)
			s.redo.putConsumer(g.name, who, a)
			s.undo.deleteConsumer(g.name, who)
		}
	case l.journal != nil && a != c.Activity:
		s := l.journal.note(ConsumerSeen)
		s.redo.putConsumer(g.name, who, a)
		s.undo.putConsumer(g.name, who, c.Activity)
	}
	c.Activity = a
}

// DeleteConsumer removes a consumer. It refuses one that is missing or that
// holds pending entries.
func (l *Log[T]) DeleteConsumer(g *Group, who string) bool {
	c, ok := g.consumers.get(name(who))
	if !ok || c.pending.len > 0 {
		return false
	}
	if l.journal != nil {
		s := l.journal.note(ConsumerDeleted)
		s.redo.deleteConsumer(g.name, who)
		s.undo.putConsumer(g.name, who, c.Activity)
	}
	g.consumers.delete(l.heap(), name(who))
	l.bytes -= c.size()
	return true
}
