package engine

import "math"

// access records a key's use. From the top: the Unix milliseconds of the last
// one, a sequence number that orders uses within a millisecond, and a
// logarithmic count of uses. It is 0 while the engine records none.
type access uint64

const (
	frequencyBits = 8
	sequenceBits  = 12

	// As in Redis's defaults: a new key gets a head start, the nth step up takes
	// about 10n uses, and each idle minute takes one step down.
	initialFrequency = 5
	usesPerStep      = 10
	decayMilli       = 60_000
)

func (sh *shard) nextAccess(now int64, frequency int) access {
	sh.lastAccess = max(uint64(max(now, 0))<<sequenceBits, sh.lastAccess+1)
	return access(sh.lastAccess<<frequencyBits) | access(frequency)
}

func (a access) idleMilli(now int64) int64 {
	if a == 0 {
		return 0
	}
	return max(now-int64(a>>(frequencyBits+sequenceBits)), 0)
}

func (a access) frequency(now int64) int {
	return int(max(int64(a&math.MaxUint8)-a.idleMilli(now)/decayMilli, 0))
}

// touch records a use of the key. A rollback does not undo that.
func (s *Slot) touch() {
	if s.op.engine.touches || s.op.caller != nil {
		s.recordUse()
	}
}

func (s *Slot) recordUse() {
	if s.Value() == nil {
		return
	}
	var now int64
	if s.op.engine.touches {
		now = s.op.Now()
	}
	s.op.engine.recordUse(s.shard, s.part, s.pos, s.op.caller, now)
}

// recordUse notes a use of the key at pos. Only an engine that touches needs now.
func (e *Engine) recordUse(sh *shard, part *partition, pos int, caller *Caller, now int64) {
	switch {
	case caller != nil && caller.NoTouch:
	case !e.touches:
		part.accesses.set(pos, caller.access())
	default:
		frequency := part.accesses.at(pos).frequency(now)
		odds := max(frequency-initialFrequency, 0)*usesPerStep + 1
		// Drawn from the shard's sequence, which leaves users' random picks alone.
		if draw := sh.lastAccess * 0x9e3779b97f4a7c15 >> 32; frequency < math.MaxUint8 && draw*uint64(odds)>>32 == 0 {
			frequency++
		}
		part.accesses.set(pos, sh.nextAccess(now, frequency))
	}
}

// firstUse returns what a new key starts with.
func (s *Slot) firstUse() access {
	switch {
	case s.op.engine.touches:
		return s.shard.nextAccess(s.op.Now(), initialFrequency)
	case s.op.caller != nil:
		return s.op.caller.access()
	}
	return 0
}
