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
	if (s.op.engine.touches || s.op.caller != nil) && s.Value() != nil {
		s.recordUse()
	}
}

func (s *Slot) recordUse() {
	if caller := s.op.caller; caller != nil && (caller.NoTouch || !s.op.engine.touches) {
		s.value = caller.stamp(s.part, s.pos, s.value)
		s.version = s.part.version
		return
	}
	now := s.op.Now()
	frequency := s.value.access.frequency(now)
	odds := max(frequency-initialFrequency, 0)*usesPerStep + 1
	// Drawn from the shard's sequence, which leaves users' random picks alone.
	if frequency < math.MaxUint8 && (s.shard.lastAccess*0x9e3779b97f4a7c15>>40)%uint64(odds) == 0 {
		frequency++
	}
	v := *s.value
	v.access = s.shard.nextAccess(now, frequency)
	s.overwrite(&v)
}

// Usage returns how long a key that exists has been idle, in milliseconds, and
// its logarithmic count of uses.
func (s *Slot) Usage() (idleMilli int64, frequency int) {
	a, now := s.Value().access, s.op.Now()
	return a.idleMilli(now), a.frequency(now)
}
