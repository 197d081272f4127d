package engine

// Facts are what is known of a key, apart from its content.
type Facts struct {
	Type     Type  // TypeNone if the key is missing, and then the rest is zero
	Size     int64 // the bytes that it is accounted at
	deadline int64
	now      int64 // if there is a deadline
	lastUse  access
}

// Probe returns a key's facts. It is a [Scope.Read] that does not count as a use of the key.
func (s *Scope) Probe(name string, facts *Facts) error {
	if s.Bound() && s.tx == 0 {
		i, hash := address(name)
		sh := &s.engine.shards[i]
		sh.mu.Lock()
		pos, v, now, ok := s.glance(sh, s.engine.pastGate(sh, s.db), name, hash, false)
		if v != nil {
			facts.gather(sh.parts[s.db], pos, name, v, now)
		}
		if sh.mu.Unlock(); ok {
			return nil
		}
	}
	return s.runOnKey(Reading, false, name, func(slot *Slot) error {
		if slot.CountRead(); slot.Exists() {
			facts.gather(slot.part, slot.pos, name, slot.value, slot.op.Now())
		}
		return nil
	})
}

func (f *Facts) gather(part *partition, pos int, name string, v *Value, now int64) {
	f.Type, f.Size, f.deadline, f.now, f.lastUse = v.Type(), keySize(name, v), v.deadline, now, part.accesses.at(pos)
}

// Deadline returns when the key expires, and the time of the probe, in Unix milliseconds.
func (f *Facts) Deadline() (at, now int64, ok bool) {
	return f.deadline, f.now, f.Type != TypeNone && f.deadline != never
}

// Usage returns how long the key has been idle, in milliseconds, and its logarithmic
// count of uses. s is the Scope that made the probe.
func (f *Facts) Usage(s *Scope) (idleMilli int64, frequency int) {
	if f.lastUse == 0 {
		return 0, 0
	}
	now := f.now
	if now == 0 {
		now = s.Now()
	}
	return f.lastUse.idleMilli(now), f.lastUse.frequency(now)
}
