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
	return e.settings.Policy != NoEviction && e.used.Load() > e.settings.MemoryLimit && e.settings.MemoryLimit > 0 && !e.Following()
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
			var n int
			n, more = e.sampleShard(shard, &best)
			seen += n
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

// sampleShard is sample, if there is still need. It changes no data, so its Op
// has nothing to commit.
func (e *Engine) sampleShard(shard int, best *victim) (seen int, needed bool) {
	op, err := e.lock(1<<shard, nil)
	if err != nil {
		return 0, false
	}
	defer op.unlock()
	if needed = e.mustEvict(); needed {
		seen, op.hasNow = op.sample(shard, best), false
	}
	return seen, needed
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
		pos, rank, n := op.lowestOf(part, policy)
		if seen += n; pos >= 0 && (best.shard < 0 || rank < best.rank) {
			name, _ := part.at(pos)
			best.db, best.name, best.shard, best.rank = db, name, shard, rank
		}
	}
	return seen
}

// lowestOf returns the lowest ranked of a few of a partition's keys, or -1.
func (op *Op) lowestOf(part *partition, policy Policy) (lowest int, rank uint64, seen int) {
	if policy == EvictNearestTTL {
		// The timetable knows the answer. It counts for nothing, so every shard is asked.
		if pos, ok := part.first(never, sweepStep); ok && part.hasDeadline(pos) {
			return pos, op.rank(policy, part, pos), 0
		}
	}
	candidates := part.len()
	if policy.onlyExpiring() {
		candidates = len(part.timetable.heap)
	}
	lowest = -1
	offer := func(pos int) {
		if policy.onlyExpiring() {
			if pos = int(part.timetable.heap[pos].pos); !part.hasDeadline(pos) {
				return
			}
		}
		seen++
		if r := op.rank(policy, part, pos); lowest < 0 || r < rank {
			lowest, rank = pos, r
		}
	}
	// Even steps from a random start, so that no key comes twice.
	samples := min(samplesPerPartition, candidates)
	at, step := op.Rand().IntN(candidates), candidates/samples
	for range samples {
		offer(at)
		if at += step; at >= candidates {
			at -= candidates
		}
	}
	// The timetable may hold mostly keys whose members alone expire.
	for i := 0; seen == 0 && i < candidates; i++ {
		offer(i)
	}
	return lowest, rank, seen
}

func (p *partition) hasDeadline(pos int) bool {
	_, v := p.at(pos)
	return v.deadline != never
}

// rank orders keys for eviction, lowest first.
func (op *Op) rank(policy Policy, part *partition, pos int) uint64 {
	switch policy {
	case EvictLRU, EvictExpiringLRU:
		return uint64(part.accesses.at(pos))
	case EvictLFU, EvictExpiringLFU:
		last := part.accesses.at(pos)
		return uint64(last.frequency(op.Now()))<<56 | uint64(last)>>frequencyBits
	case EvictNearestTTL:
		_, v := part.at(pos)
		return uint64(v.deadline) ^ (math.MaxInt64 + 1)
	}
	return op.Rand().Uint64()
}
