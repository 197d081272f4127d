package streamlog

import (
	"errors"
	"fmt"
)

// checker gathers the invariants that do not hold.
type checker struct{ problems []error }

func (c *checker) that(ok bool, invariant string) {
	if !ok {
		c.problems = append(c.problems, fmt.Errorf("it does not hold that %s", invariant))
	}
}

// Check verifies every invariant, for tests.
func (l *Log[T]) Check() error {
	var c checker
	bytes := checkTree(&c, &l.closed) + checkTree(&c, &l.groups)
	var prev ID
	length := 0
	for b := range l.blocks {
		c.that(len(b.entries) > 0 && len(b.entries) <= int(b.appends) && b.appends <= MaxBlockSize, "a block's counts are in range")
		c.that(prev.Less(b.base) && l.blockAt(b.base) == b, "a block is filed after the entries before it")
		for _, e := range b.entries {
			c.that(prev.Less(e.ID) && !e.ID.Less(b.base) && !b.last.Less(e.ID), "entries ascend within their block's bounds")
			prev = e.ID
		}
		length += len(b.entries)
		bytes += b.size()
	}
	c.that(length == l.length, "the length is right")
	c.that(!l.meta.LastID.Less(prev), "the last ID is at least the last entry")
	for g := range l.Groups {
		g.check(&c)
		bytes += g.size()
	}
	if l.dedup != nil {
		bytes += l.dedup.check(&c)
	}
	c.that(bytes == l.bytes, "the footprint is right")
	return errors.Join(c.problems...)
}

func (g *Group) check(c *checker) {
	checkTree(c, &g.consumers)
	checkTree(c, &g.pending)
	checkTree(c, &g.byTime)
	held := 0
	for _, holder := range g.consumers.all {
		checkTree(c, &holder.pending)
		for id := range holder.pending.all {
			p, ok := g.Pending(id)
			c.that(ok && p.Time != Released && p.Consumer == holder.name, "a consumer's entries are pending for it")
			held++
		}
	}
	released := 0
	for id, d := range g.pending.all {
		indexed, ok := g.byTime.get(d.timeKey())
		c.that(ok && indexed == id && d.turn <= g.turns, "a pending entry is filed by time")
		if d.Time == Released {
			released++
		}
	}
	c.that(released == g.released && held+released == g.pending.len && g.byTime.len == g.pending.len, "the pending counts agree")
}

func (d *dedup) check(c *checker) (bytes int) {
	bytes = sizeOf[dedup]() + checkTree(c, &d.producers) + checkTree(c, &d.byDeadline)
	records := 0
	for who, p := range d.producers.all {
		bytes += sizeOf[producer]() + checkTree(c, &p.byKey) + checkTree(c, &p.byTurn)
		c.that(p.byKey.len > 0 && p.byKey.len == p.byTurn.len, "a producer's counts agree")
		for _, r := range p.byKey.all {
			byTurn, _ := p.byTurn.get(r.turnKey())
			byDeadline, _ := d.byDeadline.get(r.deadlineKey())
			c.that(r == byTurn && r == byDeadline && r.Producer == string(who), "a record is filed three ways")
			records++
			bytes += r.size()
		}
	}
	c.that(records == d.byDeadline.len, "the record counts agree")
	return bytes
}

// checkTree returns the bytes of t's nodes.
func checkTree[K key[K], V any](c *checker, t *tree[K, V]) int {
	count := 0
	prev := make([]K, 0, 1)
	for k := range t.all {
		_, found := t.get(k)
		c.that(found && k.Rank(prev) == len(prev), "a tree's keys ascend and can be found")
		prev = append(prev[:0], k)
		count++
	}
	c.that(count == t.len, "a tree's length is right")
	return t.root.sizeBelow()
}
