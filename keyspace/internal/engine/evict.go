package engine

import "math"

// Policy chooses the keys to evict. The keyspace package documents the values.
type Policy uint8

// The policies.
const (
	NoEviction Policy = iota
	EvictLRU
	EvictLFU
	EvictRandom
	EvictExpiringLRU
	EvictExpiringLFU
	EvictExpiringRandom
	EvictNearestTTL
)

func (p Policy) onlyExpiring() bool { return p >= EvictExpiringLRU }

func (p Policy) ranksByAccess() bool {
	return p == EvictLRU || p == EvictLFU || p == EvictExpiringLRU || p == EvictExpiringLFU
}

const (
	// A victim is the lowest ranked of evictionSamples keys. They come from
	// more than one shard, so that a key alone in its shard has rivals.
	evictionSamples     = 16
	samplesPerPartition = 8
)

type victim struct {
	keyID
	shard int
	rank  uint64
}

func (e *Engine) mustEvict() bool {
	return e.settings.Policy != NoEviction && e.used.Load() > e.settings.MemoryLimit && e.settings.MemoryLimit > 0
}

// evict removes keys until the engine is within its limit, or none may go. It
// holds one shard's lock at a time.
func (e *Engine) evict() {
	scope := e.Scope()
	for more := true; more; {
		start := int(e.evictionHand.Add(1) % (shardCount * shardCount))
		best := victim{shard: -1}
		for i, seen := 0, 0; i < shardCount && seen < evictionSamples && more; i++ {
			// An odd stride visits every shard, and varies which are neighbours.
			shard := (start + i*(start/shardCount*2+1)) % shardCount
			err := scope.run(tidying, 1<<shard, func(op *Op) error {
				if more = e.mustEvict(); more {
					seen += op.sample(shard, &best)
				}
				return nil
			})
			more = more && err == nil
		}
		if starved := more && best.shard < 0; starved != e.starved.Load() {
			e.starved.Store(starved)
		}
		if !more || best.shard < 0 {
			return
		}
		err := scope.run(tidying, 1<<best.shard, func(op *Op) error {
			more = op.evict(best)
			return nil
		})
		more = more && err == nil
	}
}

// evict removes the victim if that is still called for, and reports whether the
// engine is then still over its limit.
func (op *Op) evict(chosen victim) (more bool) {
	e := op.engine
	slot := op.open(chosen.shard, chosen.db, chosen.name)
	if v := slot.Value(); v != nil && e.mustEvict() && e.settings.Policy.allows(v) {
		slot.Delete()
		slot.tally(&slot.shard.evicted, 1)
		slot.Notify(ClassEvicted, "evicted")
	}
	return e.used.Load()+op.grown > e.settings.MemoryLimit
}

func (p Policy) allows(v *Value) bool { return !p.onlyExpiring() || v.deadline != never }

// sample offers some of a shard's keys to best, and returns how many count
// toward evictionSamples.
func (op *Op) sample(shard int, best *victim) (seen int) {
	policy := op.engine.settings.Policy
	for db, part := range op.shard(shard).parts {
		if part.len() == 0 || policy.onlyExpiring() && part.expiring == 0 {
			continue
		}
		offer := func(pos int) bool {
			name, v := part.at(pos)
			if !policy.allows(v) {
				return false
			}
			if rank := op.rank(policy, v); best.shard < 0 || rank < best.rank {
				*best = victim{keyID{db, name}, shard, rank}
			}
			return true
		}
		if policy == EvictNearestTTL {
			// The timetable knows the answer, so every shard is asked.
			if pos, ok := part.first(never, sweepStep); ok && offer(pos) {
				continue
			}
		}
		seen += op.sampleRandomly(part, policy, offer)
	}
	return seen
}

// sampleRandomly offers a few of a partition's keys.
func (op *Op) sampleRandomly(part *partition, policy Policy, offer func(pos int) bool) (seen int) {
	candidates, position := part.len(), func(i int) int { return i }
	if heap := part.timetable.heap; policy.onlyExpiring() {
		candidates, position = len(heap), func(i int) int { return int(heap[i].pos) }
	}
	// One key comes from each of several equal stretches, so none comes twice.
	stretches := min(samplesPerPartition, candidates)
	for i := range stretches {
		lo, hi := i*candidates/stretches, (i+1)*candidates/stretches
		if offer(position(lo + op.Rand().IntN(hi-lo))) {
			seen++
		}
	}
	// The timetable may hold mostly keys whose members alone expire.
	for i := 0; seen == 0 && i < candidates; i++ {
		if offer(position(i)) {
			seen++
		}
	}
	return seen
}

// rank orders keys for eviction, lowest first.
func (op *Op) rank(policy Policy, v *Value) uint64 {
	switch policy {
	case EvictLRU, EvictExpiringLRU:
		return uint64(v.access)
	case EvictLFU, EvictExpiringLFU:
		return uint64(v.access.frequency(op.Now()))<<56 | uint64(v.access)>>frequencyBits
	case EvictNearestTTL:
		return uint64(v.deadline) ^ (math.MaxInt64 + 1)
	}
	return op.Rand().Uint64()
}
