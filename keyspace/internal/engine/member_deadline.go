package engine

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/inline"
	"github.com/kermes/kermes/internal/ranktree"
)

// memberDeadlines orders the members that have a deadline. It is never empty, and
// holds the collection's own strings.
type memberDeadlines struct {
	tree  interface{ Footprint() int } // see orderOf
	first int64
}

type deadlineTree = ranktree.Tree[string, int64]

// Thousands of members can get their deadlines in one millisecond. Leaving those in
// the order in which they came saves comparing them.
var deadlineOrder = ranktree.Options{FirstCome: true, LowWins: true}

var deadlineElement = codec.Element[int64]{Write: (*codec.Writer).Int, Read: (*codec.Reader).Int}

func orderOf(d *memberDeadlines) *deadlineTree { return d.tree.(*deadlineTree) }

func (d *memberDeadlines) clone() *memberDeadlines {
	if d == nil {
		return nil
	}
	return &memberDeadlines{orderOf(d).Clone(), d.first}
}

func (d *memberDeadlines) size() int64 {
	if d == nil {
		return 0
	}
	return int64(d.tree.Footprint())
}

func (d *memberDeadlines) encode(w *codec.Writer) {
	orderOf(d).Encode(w, codec.Strings, deadlineElement)
}

func decodeMemberDeadlines(r *codec.Reader, data container) *memberDeadlines {
	tree := new(deadlineTree)
	if members, ok := data.(collection); ok {
		tree.Decode(r, codec.Element[string]{Read: func(r *codec.Reader) string {
			member := r.Text()
			stored, ok := members.find(member)
			if !ok {
				r.Failf("the deadline of the member %q is wrong", member)
			}
			return stored
		}}, deadlineElement)
	}
	if tree.Len() == 0 || tree.At(tree.Len()-1).Score == never {
		r.Failf("a value has a wrong list of member deadlines")
		return nil
	}
	return &memberDeadlines{tree, tree.At(0).Score}
}

// editDeadlines returns o's deadlines for a change, which deadlinesEdited must follow.
func editDeadlines(o *object) *deadlineTree {
	if o.deadlines == nil {
		o.deadlines = &memberDeadlines{tree: ranktree.New[string, int64](deadlineOrder)}
	}
	return orderOf(o.deadlines)
}

func (o *object) deadlinesEdited() {
	if tree := orderOf(o.deadlines); tree.Len() == 0 {
		o.deadlines = nil
	} else {
		o.deadlines.first = tree.At(0).Score
	}
}

// setDeadline takes a member as the collection stores it.
func setDeadline(o *object, stored string, at int64) ranktree.Change[int64] {
	put, _ := editDeadlines(o).Put(stored, at, 0, nil) // it holds no more than the collection
	o.deadlinesEdited()
	return put
}

// MemberDeadline returns when a member of a hash, set or sorted set expires, in
// Unix milliseconds.
func (v *Value) MemberDeadline(member string) (at int64, ok bool) {
	if !v.HasMemberDeadlines() {
		return 0, false
	}
	return orderOf(v.object.deadlines).Score(member)
}

// HasMemberDeadlines reports whether any member has a deadline.
func (v *Value) HasMemberDeadlines() bool {
	return v != nil && v.object != nil && v.object.deadlines != nil
}

// ExpireMemberAt gives a member a deadline, in Unix milliseconds, if it is found.
// If that has passed it removes the member instead, which is then not kept.
func (m Members) ExpireMemberAt(member string, at int64) (found, kept bool) {
	if m.op.Passed(at) {
		return m.Remove(member), false
	}
	found = m.setMemberDeadline(member, min(at, never-1))
	return found, found
}

func (m Members) setMemberDeadline(member string, at int64) (found bool) {
	stored, found := m.Value().findMember(member)
	if !found {
		return false
	}
	o := m.writable()
	switch put := setDeadline(o, stored, at); put.Outcome {
	case ranktree.Added:
		m.rememberIn(o, revertAddDeadline).member = stored
	case ranktree.Updated:
		m.rememberDeadline(o, stored, put.Old, put.Stamp)
	default:
		m.remember(func(*change) {}) // as in Redis, the same deadline again counts as a change
	}
	m.logMemberDeadline(member, at)
	return true
}

// PersistMember removes a member's deadline, and reports whether it had one.
func (m Members) PersistMember(member string) bool {
	return inline.Call(func() bool { return m.Value().HasMemberDeadlines() && m.persist(member) })
}

func (m Members) persist(member string) (had bool) {
	if had = m.dropDeadline(m.writable(), member); had {
		m.logMemberDeadline(member, never)
	}
	return had
}

func (m Members) logMemberDeadline(member string, at int64) {
	if w := m.log(effectMemberDeadline); w != nil {
		w.Text(member)
		w.Int(at)
	}
}

// dropDeadline can be undone while the member is there, but is not logged.
func (m Members) dropDeadline(o *object, member string) (had bool) {
	if o.deadlines == nil {
		return false
	}
	at, stamp, had := editDeadlines(o).Delete(member)
	if had {
		o.deadlinesEdited()
		m.rememberDeadline(o, member, at, stamp)
	}
	return had
}

func (m Members) rememberDeadline(o *object, member string, at int64, stamp int) {
	c := m.rememberIn(o, revertChangeDeadline)
	c.member, c.number, c.index = member, at, stamp
}

func revertAddDeadline(c *change) {
	editDeadlines(c.object).Delete(c.member)
	c.object.deadlinesEdited()
}

func revertChangeDeadline(c *change) {
	stored, _ := c.object.data.(collection).find(c.member)
	editDeadlines(c.object).Restore(stored, c.number, c.index)
	c.object.deadlinesEdited()
}

// NotifyDeadlines raises the type's events for what happened to members' deadlines.
func (m Members) NotifyDeadlines(set, removed, passed bool) {
	if m.op.engine.classes == 0 || !m.Exists() {
		return
	}
	events := m.collection().events()
	if set {
		m.Notify(events.class, events.expire)
	}
	if removed {
		m.Notify(events.class, events.persist)
	}
	if passed {
		m.Notify(events.class, events.deleted)
	}
}

// expireMembers removes up to limit members that are due, and at least one.
func (s *Slot) expireMembers(limit int) (removed int) {
	m, o := Members{s}, s.writable()
	for ; removed < limit && o.deadlines != nil && o.deadlines.first <= s.op.Now(); removed++ {
		m.Remove(orderOf(o.deadlines).At(0).Member)
	}
	events := m.collection().events()
	s.Notify(events.class, events.expired)
	return removed
}
