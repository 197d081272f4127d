package engine

import (
	"math/bits"
	"strings"
)

const (
	// keyOverhead is a key's share of the dictionary, its columns and the timetable.
	keyOverhead = 82
	// objectOverhead is the size of an object.
	objectOverhead = 48
)

// Own copies a string that is about to be stored. The caller's may be a small
// part of a large buffer, which it would otherwise keep alive and uncounted.
func Own(s string) string { return strings.Clone(s) }

// textSize estimates the heap bytes of a string, with the allocator's rounding.
func textSize(s string) int64 {
	n := uint64(len(s))
	if n <= 32 {
		return int64((n + 7) &^ 7)
	}
	step := min(max(16, uint64(1)<<bits.Len64(n)/16), 8192)
	return int64((n + step - 1) &^ (step - 1))
}

func keySize(name string, v *Value) int64 { return keyOverhead + textSize(name) + v.size() }

func (v *Value) size() int64 {
	if v.object != nil {
		return v.object.size
	}
	return textSize(v.text)
}

func (o *object) measure() int64 {
	return objectOverhead + int64(o.data.footprint()) + o.payload + o.deadlines.size()
}

// Size returns the bytes that the key is accounted at, or 0 if it is missing.
func (s *Slot) Size() int64 {
	if v := s.Value(); v != nil {
		return keySize(s.name, v)
	}
	return 0
}

// Full reports whether the memory limit leaves no room for a key, and nothing is to
// be evicted. It takes no lock.
func (e *Engine) Full() bool {
	limit := e.limit.Load()
	return limit > 0 && !e.evicts.Load() && e.used.Load()+keyOverhead > limit && !e.Following()
}

// exempt reports whether the Op may pass the memory limit. Once it may, that lasts until
// it commits.
func (op *Op) exempt() bool {
	op.unlimited = op.unlimited || op.caller != nil && op.caller.Unlimited
	return op.replaying || op.unlimited
}

// fits reports whether the memory limit allows what the Op did since start.
// Where eviction can make room afterwards, it does.
func (op *Op) fits(start *savepoint) bool {
	e := op.engine
	limit := e.settings.MemoryLimit
	if op.grown <= start.grown || op.exempt() || e.used.Load()+op.grown <= limit {
		return true
	}
	if e.settings.Policy == NoEviction || e.starved.Load() || op.grown > limit {
		return false
	}
	for _, slot := range op.slots[start.slots:] {
		if slot.changed && slot.Size() > limit {
			return false // it would push out every key, and then itself
		}
	}
	return true
}

// reserve counts the Op's growth as used before it is logged, and reports whether
// there was room. Ops in several shards may each have found that they fit.
func (op *Op) reserve() bool {
	e := op.engine
	if op.grown <= 0 || op.exempt() || e.settings.Policy != NoEviction {
		return true
	}
	for {
		used := e.used.Load()
		if used+op.grown > e.settings.MemoryLimit {
			return false
		}
		if e.used.CompareAndSwap(used, used+op.grown) {
			op.grown = 0
			return true
		}
	}
}

// excuseGrowth counts what the key has just gained as used, without holding the Op
// to the limit for it: a full engine must still let data go.
func (s *Slot) excuseGrowth() {
	op := s.op
	if op.engine.settings.MemoryLimit == 0 {
		return
	}
	before := op.grown
	if s.settle(); op.grown > before {
		op.engine.used.Add(op.grown - before)
		op.grown = before
	}
}
