package streamlog

// Released is the Time of a pending entry that belongs to no consumer.
const Released = -1

// Pending is the state of an entry that awaits acknowledgement.
type Pending struct {
	Consumer string // empty if released
	Time     int64  // of the last delivery, or Released
	Count    int64  // of deliveries
}

// delivery adds the turn, which orders the deliveries of one millisecond. Only
// the order of turns matters, so they are neither stored nor logged.
type delivery struct {
	Pending
	turn uint64
}

// timeKey sorts released entries first, and the rest from the longest idle.
func (d delivery) timeKey() ID { return ID{uint64(d.Time) + 1, d.turn} }

// Pending returns the state of a pending entry.
func (g *Group) Pending(id ID) (Pending, bool) {
	d, ok := g.pending.get(id)
	return d.Pending, ok
}

// NextPending returns the first pending entry that is at least id.
func (g *Group) NextPending(id ID) (ID, Pending, bool) {
	id, d, ok := g.pending.ceiling(id)
	return id, d.Pending, ok
}

// FirstPending returns the least pending ID, or 0-0.
func (g *Group) FirstPending() ID {
	id, _, _ := g.pending.root.first()
	return id
}

// LastPending returns the greatest pending ID, or 0-0.
func (g *Group) LastPending() ID {
	id, _, _ := g.pending.root.last()
	return id
}

// NextHeld returns the first ID, from id on, that is pending for a consumer.
func (g *Group) NextHeld(who string, id ID) (ID, bool) {
	c, ok := g.consumers.get(name(who))
	if ok {
		id, _, ok = c.pending.ceiling(id)
	}
	return id, ok
}

// VisitPending visits the pending entries from id on, until visit returns
// false. The group must not change meanwhile.
func (g *Group) VisitPending(from ID, visit func(ID, Pending) bool) {
	g.pending.root.ascend(from, func(id ID, d delivery) bool { return visit(id, d.Pending) })
}

// VisitHeld is VisitPending for the entries of one consumer.
func (g *Group) VisitHeld(who string, from ID, visit func(ID, Pending) bool) {
	if c, ok := g.consumers.get(name(who)); ok {
		c.pending.root.ascend(from, func(id ID, _ struct{}) bool {
			p, _ := g.Pending(id)
			return visit(id, p)
		})
	}
}

// ByTime yields the pending entries: first the released, in order of release,
// and then the rest in order of delivery. The group must not change meanwhile.
func (g *Group) ByTime(yield func(ID, Pending) bool) {
	g.byTime.all(func(_, id ID) bool {
		p, _ := g.Pending(id)
		return yield(id, p)
	})
}

// PutPending makes an entry pending or changes its state, and puts it after the
// others of the same Time. The entry need not exist. It refuses a missing
// consumer, and a negative count or time.
func (l *Log[T]) PutPending(g *Group, id ID, p Pending) bool {
	g.turns++
	return l.putDelivery(g, id, delivery{p, g.turns})
}

func (l *Log[T]) putDelivery(g *Group, id ID, d delivery) bool {
	if d.Time < Released || d.Count < 0 {
		return false
	}
	h := l.heap()
	var holder *consumer
	if d.Time == Released {
		d.Consumer = ""
		g.released++
	} else if holder = g.editConsumer(h, d.Consumer); holder != nil {
		d.Consumer = holder.name // one copy of the name serves all
	} else {
		return false
	}
	old, had := g.pending.put(h, id, d)
	if had {
		g.unindex(h, id, old)
	}
	g.byTime.put(h, d.timeKey(), id)
	if holder != nil {
		holder.pending.put(h, id, struct{}{})
	}
	if l.journal != nil {
		s := l.journal.note(PendingPut)
		s.redo.putPending(g.name, id, d.Pending, 0)
		if had {
			s.undo.putPending(g.name, id, old.Pending, old.turn)
		} else {
			s.undo.deletePending(g.name, id)
		}
	}
	return true
}

// DeletePending removes a pending entry, if it exists.
func (l *Log[T]) DeletePending(g *Group, id ID) bool {
	d, ok := g.pending.get(id)
	if !ok {
		return false
	}
	if l.journal != nil {
		s := l.journal.note(PendingDeleted)
		s.redo.deletePending(g.name, id)
		s.undo.putPending(g.name, id, d.Pending, d.turn)
	}
	h := l.heap()
	g.pending.dequeue(h, id)
	g.unindex(h, id, d)
	return true
}

func (g *Group) unindex(h heap, id ID, d delivery) {
	g.byTime.dequeue(h, d.timeKey())
	if d.Time == Released {
		g.released--
	} else {
		g.editConsumer(h, d.Consumer).pending.dequeue(h, id)
	}
}
