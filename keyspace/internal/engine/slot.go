package engine

import (
	"math"

	"github.com/kermes/kermes/internal/inline"
)

// Slot is a key that an Op has opened. The key may be missing. An Op may open
// one key twice, and each Slot sees what the other did.
type Slot struct {
	op    *Op
	shard *shard
	part  *partition
	db    int
	name  string
	hash  uint64 // of name, in part

	// Where the key was while the partition was at version.
	version uint64
	pos     int
	value   *Value
	// filedBy is when the key was due as it was opened or last settled, or never once
	// it has been removed. The timetable has it then or earlier.
	filedBy int64

	remembered bool // an undo record points to it
	changed    bool // in a way that users can see
	regrouped  bool // in its stream's groups alone, which Redis shows no watcher
	revisited  bool // only in when, and how often, consumers read, which Redis counts as no change
	expired    bool // it or a member went by itself, and not by the caller's doing
	unsettled  bool // its size and deadlines may have changed
}

// Key opens a key in order to write it.
func (op *Op) Key(name string) *Slot { return op.KeyIn(op.db, name) }

// KeyIn is Key in another database, whose number the caller has checked.
func (op *Op) KeyIn(db int, name string) *Slot {
	slot := op.open(db, name)
	slot.touch()
	return slot
}

// Look opens a key in order to read it: see [Slot.Look].
func (op *Op) Look(name string) *Slot { return op.Peek(name).Look() }

// Probe is Look, but does not count as a use of the key.
func (op *Op) Probe(name string) *Slot {
	slot := op.Peek(name)
	slot.CountRead()
	return slot
}

// Peek opens a key, and counts nothing.
func (op *Op) Peek(name string) *Slot { return op.open(op.db, name) }

// Look counts a hit or a miss, and a use of the key. It returns s.
func (s *Slot) Look() *Slot {
	s.CountRead()
	s.touch()
	return s
}

// CountRead counts a hit or a miss, for a write that also reads its key.
func (s *Slot) CountRead() {
	if s.Exists() {
		s.shard.hits++
		return
	}
	s.shard.misses++
	s.Notify(ClassMiss, "keymiss")
}

func (op *Op) open(db int, name string) *Slot {
	shard, hash := address(name)
	return op.openAt(shard, hash, db, name)
}

// openAt is open for a name whose address is known.
func (op *Op) openAt(shard int, hash uint64, db int, name string) *Slot {
	slot := op.openAsStored(op.shard(shard), hash, db, name)
	if slot.filedBy != never {
		slot.catchUp()
	}
	return slot
}

// catchUp removes what has expired from a key that has just been opened.
func (s *Slot) catchUp() {
	if !s.op.replaying && s.op.Passed(s.filedBy) && !s.keepsExpiredFields() {
		s.expire(math.MaxInt)
	}
}

// openAsStored opens a key and leaves in it what has expired.
func (op *Op) openAsStored(sh *shard, hash uint64, db int, name string) *Slot {
	n := len(op.slots)
	if n < cap(op.slots) {
		op.slots = op.slots[:n+1]
	} else {
		op.slots = append(op.slots, nil)
	}
	slot := op.slots[n]
	if slot == nil {
		slot = new(Slot)
		op.slots[n] = slot
	}
	slot.start(op, sh, sh.partition(db), db, name, hash)
	return slot
}

// start points a blank Slot at its key.
func (s *Slot) start(op *Op, sh *shard, part *partition, db int, name string, hash uint64) {
	inline.Do(func() {
		pos, v := part.findHashed(name, hash)
		s.op, s.shard, s.part, s.db, s.name, s.hash = op, sh, part, db, name, hash
		s.version, s.pos, s.value, s.filedBy = part.version, pos, v, never
		if v != nil {
			s.filedBy = v.due()
		}
	})
}

// locate is rarely needed, and must stay a call so that Value inlines.
//
//go:noinline
func (s *Slot) locate() {
	s.pos, s.value = s.part.findHashed(s.name, s.hash)
	s.version = s.part.version
}

// Op returns the Op that opened the key.
func (s *Slot) Op() *Op { return s.op }

// Name returns the key's name.
func (s *Slot) Name() string { return s.name }

// Value returns what the key holds, or nil. It is valid until the next effect
// on any key.
func (s *Slot) Value() *Value {
	if s.version != s.part.version {
		s.locate()
	}
	return s.value
}

// Exists reports whether the key holds anything.
func (s *Slot) Exists() bool { return inline.Call(func() bool { return s.Value() != nil }) }

// remember pushes a change to the key for the caller to fill in.
func (s *Slot) remember(revert func(*change)) *change { return s.rememberIn(nil, revert) }

// rememberIn is remember for a change inside the key's object.
func (s *Slot) rememberIn(o *object, revert func(*change)) (c *change) {
	inline.Do(func() {
		s.remembered, s.unsettled = true, true
		c = s.op.remember(revert)
		c.slot, c.object = s, o
	})
	return c
}

// keep and oldValue hold what a change overwrites or removes at pos.
func (c *change) keep(pos int, v *Value) { c.index, c.text, c.number = pos, v.text, v.deadline }

func (c *change) oldValue() Value { return Value{c.text, c.object, c.number} }

// store makes v the key's value. It can be undone, but is not logged.
func (s *Slot) store(v Value) {
	old := s.Value()
	if old == nil {
		s.add(Own(s.name), v)
		return
	}
	s.rememberIn(old.object, revertOverwrite).keep(s.pos, old)
	s.overwrite(v)
}

// add is store for a key that is missing, with a copy of its name that is the engine's.
func (s *Slot) add(name string, v Value) {
	s.remember(revertInsert)
	s.name = name
	s.insert(s.part.len(), s.name, v, s.firstUse())
	s.op.noteMove(move{s.part, s.name, s.pos, true})
	s.Notify(ClassNew, "new")
}

func revertOverwrite(c *change) {
	c.slot.pos = c.index
	c.slot.overwrite(c.oldValue())
}

func revertInsert(c *change) {
	part := c.slot.part
	c.slot.op.grown += part.remove(part.len()-1, c.slot.hash)
	c.slot.op.uncount(c.slot.shard)
	c.slot.op.forgetMove()
}

// remove takes out a key that exists. It can be undone, but is not logged.
func (s *Slot) remove() {
	name, v := s.part.at(s.pos)
	c := s.rememberIn(v.object, revertRemove)
	c.keep(s.pos, v)
	c.member, c.stamp = name, uint64(s.part.accesses.at(s.pos))
	s.op.noteMove(move{s.part, name, s.pos, false})
	s.op.grown += s.part.remove(s.pos, s.hash)
	s.op.uncount(s.shard)
	s.pos, s.value, s.version, s.filedBy = -1, nil, s.part.version, never
}

func revertRemove(c *change) {
	c.slot.insert(c.index, c.member, c.oldValue(), access(c.stamp))
	c.slot.op.forgetMove()
}

func (s *Slot) insert(pos int, name string, v Value, last access) {
	s.op.grown += s.part.insert(pos, name, s.hash, v, last)
	s.op.uncount(s.shard)
	_, s.value = s.part.at(pos)
	s.pos, s.version = pos, s.part.version
}

func (s *Slot) overwrite(v Value) {
	stored, grown := s.part.replace(s.pos, s.value, v)
	s.op.grown += grown
	s.value, s.version = stored, s.part.version
}

// writable returns the key's object, cloned first if a Cut may be reading it.
func (s *Slot) writable() *object {
	return inline.Call(func() *object {
		if v, e := s.Value(), s.op.engine; v.object.epoch != e.epoch && e.openCuts.Load() > 0 {
			s.unshare(*v)
		}
		return s.value.object
	})
}

// expect fails unless the key is missing or holds a C.
func expect[C container](s *Slot) error {
	return inline.Call(func() error {
		_, err := dataOf(s.Value(), *new(C))
		return err
	})
}

// DropIfEmpty removes a key whose last element has gone. The end of the Op does
// that too; calling it earlier only brings its event forward.
func (s *Slot) DropIfEmpty() {
	if v := s.Value(); v != nil && v.object != nil && v.object.data.vanishes() {
		s.Delete()
		s.Notify(ClassGeneric, "del")
	}
}

// finish ends an Op's changes to the key. Unless it is the only one that the Op opened,
// another Slot of the same key could have changed how it is filed.
func (s *Slot) finish(only bool) {
	v := s.Value()
	if v == nil || !only || v.object != nil && v.object.data.vanishes() {
		s.DropIfEmpty()
		s.settle()
		return
	}
	s.unsettled = false
	if o := v.object; o != nil {
		s.account(o, o.measure())
	}
	// Most writes keep the deadline or put it off, and needn't fetch its timer.
	if due := v.due(); due != s.filedBy && (due < s.filedBy || due == never) {
		s.schedule(due)
	}
}

// settle brings the accounts and the timetable up to date with the value.
func (s *Slot) settle() {
	s.unsettled = false
	v := s.Value()
	if v == nil {
		return
	}
	if o := v.object; o != nil {
		s.account(o, o.measure())
	}
	s.schedule(v.due())
}

func (s *Slot) account(o *object, size int64) {
	if grown := size - o.size; grown != 0 {
		o.size = size
		s.part.size += grown
		s.op.grown += grown
	}
}

func (s *Slot) schedule(due int64) {
	switch s.filedBy = due; {
	case due == never:
		s.part.timetable.cancel(s.pos)
	case s.part.timetable.file(s.pos, due):
		if s.op.uncount(s.shard); !s.op.replaying {
			s.op.engine.sweepBy(due)
		}
	}
}
