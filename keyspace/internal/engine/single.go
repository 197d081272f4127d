package engine

import "github.com/kermes/kermes/internal/inline"

// Most operations are on one key, and do so little that the steps of [Scope.Run]
// would be most of their cost. These take the same steps in straight lines, and
// leave anything unusual to [Scope.run] and [Op.end].

// Write runs fn as an Op that writes one key, which counts as a use of it.
func (s *Scope) Write(name string, fn func(*Slot) error) error {
	return s.onKey(Writing, true, name, fn)
}

// Peek runs fn as an Op on one key, and counts nothing.
func (s *Scope) Peek(access Access, name string, fn func(*Slot) error) error {
	return s.onKey(access, false, name, fn)
}

// PeekEach is Peek for each of the keys in turn, all in one Op, until fn fails.
func (s *Scope) PeekEach(access Access, names []string, fn func(*Slot) error) error {
	if len(names) == 1 {
		return s.Peek(access, names[0], fn)
	}
	return s.Run(access, names, func(op *Op) (err error) {
		for i := 0; i < len(names) && err == nil; i++ {
			err = fn(op.Peek(names[i]))
		}
		return err
	})
}

func (s *Scope) onKey(access Access, touch bool, name string, fn func(*Slot) error) error {
	if !s.Bound() || s.tx != 0 {
		return s.runOnKey(access, touch, name, fn)
	}
	op := spareOps.Get().(*Op)
	e := s.engine
	i, hash := address(name)
	sh := &e.shards[i]
	sh.mu.Lock()
	part := e.pastGate(sh, s.db)
	if part == nil || e.starved.Load() || e.refuses(s.caller) {
		sh.mu.Unlock()
		op.recycle()
		return s.runOnKey(access, touch, name, fn)
	}
	op.engine, op.held, op.db, op.caller = e, 1<<uint(i), s.db, s.caller
	returned := false
	defer func() {
		if !returned {
			_ = op.end(access, errAbandoned)
		}
	}()
	op.slots = op.slots[:1]
	slot := &op.firstSlot
	if slot.start(op, sh, part, s.db, name, hash); slot.filedBy != never {
		slot.catchUp()
	}
	if touch {
		slot.touch()
	}
	outcome := fn(slot)
	returned = true
	if outcome != nil || !op.unheard() {
		return op.end(access, outcome)
	}
	op.endUnheard()
	return nil
}

func (s *Scope) runOnKey(access Access, touch bool, name string, fn func(*Slot) error) error {
	return s.run(access, s.shardsFor(name), func(op *Op) error {
		slot := op.Peek(name)
		if touch {
			slot.touch()
		}
		return fn(slot)
	})
}

// pastGate returns a partition of a locked shard, or nil if there is none or the gate
// is shut. An exclusive Op holds no lock, so the gate comes before any look inside.
func (e *Engine) pastGate(sh *shard, db int) *partition {
	if e.gate.Load() != gateOpen {
		return nil
	}
	return sh.existing(db)
}

// endUnheard is what is left of end for an unheard Op that succeeded.
func (op *Op) endUnheard() {
	slot := &op.firstSlot
	sh := slot.shard
	if len(op.undo) > 0 {
		if slot.unsettled {
			slot.finish(true)
		}
		if slot.changed || slot.regrouped {
			sh.changes++
		}
		for i := 0; i < len(op.undo); i++ { // a range would become a call
			op.undo[i] = change{}
		}
		op.undo, op.grown = op.undo[:0], 0
		if op.journaled {
			op.shed()
		}
	}
	sh.mu.Unlock()
	*slot = Slot{}
	op.slots, op.hasNow = op.slots[:0], false
	op.recycle()
}

// unheard reports whether the Op kept to one key and little memory, and has no log,
// limit or listener to answer to. Most operations in memory are like that.
func (op *Op) unheard() bool {
	e := op.engine
	return len(op.slots) == 1 && len(op.undo) < keptChanges/2 && len(op.notices) == 0 &&
		len(op.firstSlot.shard.listeners) == 0 && len(e.observers) == 0 &&
		e.settings.Log == nil && e.disk == nil && e.settings.MemoryLimit == 0
}

// Read calls fn with a key's value, which is nil if the key is missing. It
// counts as a hit or a miss. Unless something has to be expired or announced
// first, it needs no Op.
func (s *Scope) Read(name string, fn func(*Value) error) error {
	if !s.Bound() || s.tx != 0 {
		return s.readNested(name, fn)
	}
	i, hash := address(name)
	sh := &s.engine.shards[i]
	sh.mu.Lock()
	_, v, _, ok := s.glance(sh, s.engine.pastGate(sh, s.db), name, hash, true)
	if !ok {
		sh.mu.Unlock()
		return s.runToRead(name, fn)
	}
	defer sh.mu.Unlock()
	return fn(v)
}

// ReadTimed is Read, and also tells fn the time if the key or a member has a deadline.
func (s *Scope) ReadTimed(name string, fn func(v *Value, now int64) error) error {
	if s.Bound() && s.tx == 0 {
		i, hash := address(name)
		sh := &s.engine.shards[i]
		sh.mu.Lock()
		if _, v, now, ok := s.glance(sh, s.engine.pastGate(sh, s.db), name, hash, true); ok {
			defer sh.mu.Unlock()
			return fn(v, now)
		}
		sh.mu.Unlock()
	}
	return s.runOnKey(Reading, false, name, func(slot *Slot) error { return fn(slot.Look().Value(), slot.op.Now()) })
}

// readNested is Read in a transaction, which needs no lock.
func (s *Scope) readNested(name string, fn func(*Value) error) error {
	if s.Bound() && s.engine.activeTx.Load() == s.tx {
		i, hash := address(name)
		sh := s.engine.exclusive.shard(i)
		if _, v, _, ok := s.glance(sh, sh.existing(s.db), name, hash, true); ok {
			return fn(v)
		}
	}
	return s.runToRead(name, fn)
}

func (s *Scope) runToRead(name string, fn func(*Value) error) error {
	return s.run(Reading, s.shardsFor(name), func(op *Op) error { return fn(op.Look(name).Value()) })
}

// glance finds a key in a shard that is held, unless that takes an Op or part is nil. It
// reads the clock only for a key that can expire, or whose use it has to time.
func (s *Scope) glance(sh *shard, part *partition, name string, hash uint64, touch bool) (pos int, v *Value, now int64, ok bool) {
	inline.Do(func() {
		e := s.engine
		if part == nil {
			return
		}
		if pos, v = part.findHashed(name, hash); v == nil {
			if ok = e.classes&ClassMiss == 0; ok {
				sh.misses++
			}
			return
		}
		if due := v.due(); due != never || touch && e.touches {
			if now = s.Now(); due <= now {
				v = nil
				return
			}
		}
		if touch && (e.touches || s.caller != nil) {
			e.recordUse(sh, part, pos, s.caller, now)
		}
		sh.hits++
		ok = true
	})
	return pos, v, now, ok
}
