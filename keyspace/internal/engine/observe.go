package engine

import (
	"slices"

	"github.com/kermes/kermes/internal/inline"
)

// Class is a set of kinds of event, as in Redis's notify-keyspace-events.
type Class uint16

// The classes.
const (
	ClassGeneric Class = 1 << iota
	ClassString
	ClassList
	ClassSet
	ClassHash
	ClassZSet
	ClassStream
	ClassExpired
	ClassEvicted
	ClassMiss
	ClassNew
	ClassOverwritten
	ClassTypeChanged
	// ClassFields is no kind of event. It has those of ClassHash name their fields.
	ClassFields

	// ClassChanges is what Redis calls A: every change, once.
	ClassChanges = ClassMiss - 1
)

// Event is something that happened to a key, under Redis's name for it.
type Event struct {
	Class  Class
	Name   string
	DB     int
	Key    string
	Fields []string
}

// Change is a key that changed, in any database. Own its name to keep it.
type Change struct {
	Key string
	By  *Caller // nil for the native API, expiry and eviction
}

// Observer hears of what Ops did, as they commit. Its functions run under locks,
// in many goroutines, and must be quick and use no Scope. Any may be nil.
type Observer struct {
	Classes Class
	Event   func(Event)
	Changed func([]Change) // once for an Op; it may name a key twice
	Flushed func(db int)   // or AllDatabases
}

// notice is an event, or else a function, that waits for the commit.
type notice struct {
	event    Event
	atCommit func()
}

// Observe adds an observer. The Op must be
// exclusive, and a rollback does not undo it.
func (op *Op) Observe(o *Observer) { op.setObservers(append(op.engine.observers, o)) }

// Unobserve undoes Observe, on the same terms.
func (op *Op) Unobserve(o *Observer) {
	op.holdAll()
	op.setObservers(slices.DeleteFunc(op.engine.observers, func(other *Observer) bool { return other == o }))
}

func (op *Op) setObservers(observers []*Observer) {
	op.holdAll()
	e := op.engine
	e.observers, e.classes = observers, 0
	for _, o := range observers {
		e.classes |= o.Classes
	}
}

// Notify raises an event on the key, if the Op commits.
func (s *Slot) Notify(class Class, name string) {
	inline.Do(func() {
		if s.op.engine.classes&class != 0 {
			s.raise(class, name)
		}
	})
}

// NotifyReplaced raises the events of a key that held a value of type was, if any,
// and has been given a whole new one.
func (s *Slot) NotifyReplaced(was Type) {
	if s.op.engine.classes&(ClassOverwritten|ClassTypeChanged) != 0 {
		s.raiseReplaced(was)
	}
}

func (s *Slot) raiseReplaced(was Type) {
	if was != TypeNone {
		s.Notify(ClassOverwritten, "overwritten")
		if was != s.Value().Type() {
			s.Notify(ClassTypeChanged, "type_changed")
		}
	}
}

func (s *Slot) raise(class Class, name string) {
	event := Event{Class: class, Name: name, DB: s.db, Key: Own(s.name)}
	if class == ClassHash {
		event.Fields, s.op.mentioned = s.op.mentioned, nil
	}
	s.op.addNotice(notice{event: event})
}

// Mention names a field in the key's next event, if it is a hash.
func (s *Slot) Mention(field string) {
	if s.op.engine.classes&ClassFields != 0 {
		s.mention(field)
	}
}

func (s *Slot) mention(field string) {
	if s.Value().Type() == TypeHash {
		s.op.mentioned = append(s.op.mentioned, Own(field))
	}
}

// RenameLastEvent renames the Op's latest event, if that has this key and name. It
// is for a command that does what another does, under an event of its own.
func (op *Op) RenameLastEvent(key, name, newName string) {
	if n := len(op.notices); n > 0 {
		if e := &op.notices[n-1].event; e.Key == key && e.Name == name {
			e.Name = newName
		}
	}
}

// AtCommit runs fn, in order with the events, if the Op commits. The rules for
// an Observer's functions hold for it.
func (op *Op) AtCommit(fn func()) { op.addNotice(notice{atCommit: fn}) }

func (op *Op) addNotice(n notice) { op.notices = append(op.notices, n) }

// announce tells everyone who listens what the Op did.
func (op *Op) announce() {
	observers := op.engine.observers
	for _, slot := range op.slots {
		if !slot.changed {
			if slot.regrouped {
				op.countChanges(slot.shard, 1)
				op.wake(slot.shard.listeners[keyID{slot.db, slot.name}])
			} else if slot.revisited && op.engine.disk != nil {
				op.engine.disk.revisited.Store(true)
			}
			continue
		}
		op.countChanges(slot.shard, 1)
		if len(slot.shard.listeners) > 0 {
			op.alert(slot.shard.listeners[keyID{slot.db, slot.name}], true)
		}
	}
	for _, o := range observers {
		if o.Changed != nil {
			o.Changed(op.changedKeys())
		}
	}
	for i := range op.notices {
		n := &op.notices[i]
		if n.atCommit != nil {
			n.atCommit()
			continue
		}
		for _, o := range observers {
			if o.Classes&n.event.Class != 0 {
				o.Event(n.event)
			}
		}
	}
}

func (op *Op) changedKeys() (changes []Change) {
	for _, slot := range op.slots {
		switch {
		case slot.changed && slot.expired:
			changes = append(changes, Change{Key: slot.name})
		case slot.changed:
			changes = append(changes, Change{slot.name, op.caller})
		}
	}
	return changes
}

func (op *Op) countChanges(sh *shard, n int) {
	sh.changes += uint64(n)
	op.changes += uint64(n)
}

// announceExchange tells, at the commit, that a database which held old has just
// been flushed or swapped. It compares the two now, since either may change again.
func (op *Op) announceExchange(db int, old *database) {
	keys := 0
	for i, part := range old {
		sh := op.shard(i)
		if keys += part.len(); len(sh.listeners) == 0 {
			continue
		}
		for key, l := range sh.listeners {
			if key.db == db {
				_, before := part.find(key.name)
				_, after := sh.existing(db).find(key.name)
				changed := before != nil || after != nil
				op.AtCommit(func() { op.alert(l, changed) })
			}
		}
	}
	if changes := keys; changes > 0 {
		op.AtCommit(func() { op.countChanges(op.shard(0), changes) })
	}
}

// AllDatabases stands for every database's number.
const AllDatabases = -1

func (op *Op) announceFlush(db int) {
	for _, o := range op.engine.observers {
		if o.Flushed != nil {
			o.Flushed(db)
		}
	}
}
