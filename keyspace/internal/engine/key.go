package engine

// The effects that apply to a key of any type.

// create makes the key hold data and nothing else: no deadline survives.
func (s *Slot) create(data container) { s.setValue(valueOf(data)) }

func (s *Slot) setValue(v Value) {
	if v.object != nil {
		v.object.epoch = s.op.engine.epoch
	}
	s.store(v)
	if w := s.log(effectSetValue); w != nil {
		s.value.encode(w)
	}
}

// Delete removes the key, in O(1), and reports whether it existed.
func (s *Slot) Delete() bool {
	if s.Value() == nil {
		s.noteMissedDelete()
		return false
	}
	s.remove()
	s.log(effectDelete)
	return true
}

// ExpireAt gives a key that exists a deadline, in Unix milliseconds. If that
// has passed it deletes the key instead, and returns false.
func (s *Slot) ExpireAt(at int64) (kept bool) {
	if s.op.Passed(at) {
		s.Delete()
		return false
	}
	s.setDeadline(min(at, never-1))
	return true
}

// Persist removes the key's deadline, and reports whether it had one.
func (s *Slot) Persist() bool {
	_, had := s.Value().Deadline()
	if had {
		s.setDeadline(never)
	}
	return had
}

func (s *Slot) setDeadline(at int64) {
	v := *s.Value()
	v.deadline = at
	s.store(v)
	if w := s.log(effectDeadline); w != nil {
		w.Int(at)
	}
}

// MoveFrom gives the key the value and deadline of source, which must exist,
// and removes source.
func (s *Slot) MoveFrom(source *Slot) {
	v := *source.Value()
	name, _ := source.part.at(source.pos)
	source.remove()
	source.changed = true
	if name == s.name && !s.Exists() {
		s.add(name, v) // to another database
	} else {
		s.store(v)
	}
	if w := s.log(effectMoveFrom); w != nil {
		source.writeKey(w)
	}
}

// CopyFrom gives the key a copy of the value and deadline of source, which must
// exist.
func (s *Slot) CopyFrom(source *Slot) {
	v := *source.Value()
	if v.object != nil {
		v.object = v.object.clone(s.op.engine.epoch)
	}
	s.store(v)
	if w := s.log(effectCopyFrom); w != nil {
		source.writeKey(w)
	}
}
