package engine

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/inline"
	"github.com/kermes/kermes/internal/ranktree"
)

// collection is a container of named members: a hash, a set or a sorted set.
type collection interface {
	container
	contains(member string) bool
	// remove deletes a member from o, which holds the collection, in a way that
	// can be undone. It reports whether the member was there.
	remove(s *Slot, o *object, member string) bool
	events() *memberEvents
}

// memberEvents are a collection's names for what happens to members.
type memberEvents struct {
	class                             Class
	expire, persist, expired, deleted string
}

// memberDeadlines orders the members that have a deadline. It is never empty.
type memberDeadlines struct {
	tree    interface{ Footprint() int } // see orderOf
	first   int64
	payload int64
}

func orderOf(d *memberDeadlines) *ranktree.Tree[string, int64] {
	return d.tree.(*ranktree.Tree[string, int64])
}

var deadlineElement = codec.Element[int64]{Write: (*codec.Writer).Int, Read: (*codec.Reader).Int}

func (d *memberDeadlines) clone() *memberDeadlines {
	if d == nil {
		return nil
	}
	return &memberDeadlines{orderOf(d).Clone(), d.first, d.payload}
}

func (d *memberDeadlines) size() int64 {
	if d == nil {
		return 0
	}
	return int64(d.tree.Footprint()) + d.payload
}

func (d *memberDeadlines) encode(w *codec.Writer) {
	orderOf(d).Encode(w, codec.Strings, deadlineElement)
}

func decodeMemberDeadlines(r *codec.Reader, data container) *memberDeadlines {
	d := &memberDeadlines{tree: new(ranktree.Tree[string, int64])}
	orderOf(d).Decode(r, codec.Strings, deadlineElement)
	members, ok := data.(collection)
	if !ok || orderOf(d).Len() == 0 {
		r.Failf("a value has a wrong list of member deadlines")
		return nil
	}
	for member, at := range orderOf(d).All() {
		if !members.contains(member) || at == never {
			r.Failf("the deadline of the member %q is wrong", member)
		}
		d.payload += textSize(member)
	}
	d.first = orderOf(d).At(0).Score
	return d
}

func (o *object) deadlineOf(member string) int64 {
	if o.deadlines != nil {
		if at, ok := orderOf(o.deadlines).Score(member); ok {
			return at
		}
	}
	return never
}

func (o *object) setDeadlineOf(member string, at int64) {
	if o.deadlines == nil {
		o.deadlines = &memberDeadlines{tree: new(ranktree.Tree[string, int64])}
	}
	d := o.deadlines
	before := orderOf(d).Len()
	if at == never {
		orderOf(d).Delete(member)
	} else {
		_, _ = orderOf(d).Put(member, at, 0, Own) // it holds no more than the collection
	}
	if orderOf(d).Len() == 0 {
		o.deadlines = nil
		return
	}
	d.payload += int64(orderOf(d).Len()-before) * textSize(member)
	d.first = orderOf(d).At(0).Score
}

// MemberDeadline returns when a member of a hash, set or sorted set expires, in
// Unix milliseconds.
func (v *Value) MemberDeadline(member string) (at int64, ok bool) {
	if v == nil || v.object == nil || v.object.deadlines == nil {
		return 0, false
	}
	at = v.object.deadlineOf(member)
	return at, at != never
}

// HasMemberDeadlines reports whether any member has a deadline.
func (v *Value) HasMemberDeadlines() bool {
	return v != nil && v.object != nil && v.object.deadlines != nil
}

// Members edits what hashes, sets and sorted sets have in common.
type Members struct{ *Slot }

// Members returns the editor for a key of the given type.
func (s *Slot) Members(want Type) (Members, error) {
	if got := s.Value().Type(); got != want && got != TypeNone {
		return Members{s}, ErrWrongType
	}
	return Members{s}, nil
}

func (m Members) collection() collection { return m.Value().object.data.(collection) }

// Contains reports whether the member is there.
func (m Members) Contains(member string) bool { return m.Exists() && m.collection().contains(member) }

// Remove deletes a member, with its deadline, and reports whether it was there.
func (m Members) Remove(member string) bool {
	if !m.Exists() {
		return false
	}
	o := m.writable()
	if !o.data.(collection).remove(m.Slot, o, member) {
		return false
	}
	if o.deadlines != nil {
		m.changeDeadline(o, member, never)
	}
	m.Mention(member)
	if w := m.log(effectDeleteMember); w != nil {
		w.Text(member)
	}
	return true
}

// ExpireMemberAt gives a member that is there a deadline, in Unix milliseconds.
// If that has passed it removes the member instead, and returns false.
func (m Members) ExpireMemberAt(member string, at int64) (kept bool) {
	if m.op.Passed(at) {
		m.Remove(member)
		return false
	}
	m.setMemberDeadline(member, min(at, never-1))
	return true
}

// PersistMember removes a member's deadline, and reports whether it had one.
func (m Members) PersistMember(member string) bool {
	return inline.Call(func() bool { return m.Value().HasMemberDeadlines() && m.persist(member) })
}

func (m Members) persist(member string) bool {
	_, had := m.Value().MemberDeadline(member)
	if had {
		m.setMemberDeadline(member, never)
	}
	return had
}

// NotifyDeadlines raises the type's events for what happened to members' deadlines.
func (m Members) NotifyDeadlines(set, removed, passed bool) {
	if !m.Exists() {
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

func (m Members) setMemberDeadline(member string, at int64) {
	m.changeDeadline(m.writable(), member, at)
	if w := m.log(effectMemberDeadline); w != nil {
		w.Text(member)
		w.Int(at)
	}
}

// changeDeadline can be undone, but is not logged.
func (m Members) changeDeadline(o *object, member string, at int64) {
	if old := o.deadlineOf(member); old != at {
		c := m.rememberIn(o, func(c *change) { c.object.setDeadlineOf(c.member, c.number) })
		c.member, c.number = Own(member), old
		o.setDeadlineOf(member, at)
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

func (s *Slot) replayOnMember(effect effect, r *codec.Reader) {
	m, member := Members{s}, r.Text()
	switch t := s.Value().Type(); {
	case t != TypeHash && t != TypeSet && t != TypeZSet, !m.Contains(member):
		s.failEffect(effect, r)
	case effect == effectDeleteMember:
		m.Remove(member)
	default:
		m.setMemberDeadline(member, r.Int())
	}
}
