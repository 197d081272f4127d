package engine

import (
	"math"
	"math/rand/v2"
)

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

// victim is the best key to evict of those that have been sampled.
type victim struct {
	keyID
	rank  uint64
	found bool
}

func (e *Engine) mustEvict() bool {
	return e.settings.Policy != NoEviction && e.used.Load() > e.settings.MemoryLimit && e.settings.MemoryLimit > 0 && !e.Following()
}

// evict removes keys until the engine is within its limit, or none may go. It
// holds one shard's lock at a time.
func (e *Engine) evict() {
	scope := e.Scope()
	for more := true; more; {
		start := uint(e.evictionHand.Add(1) % (shardCount * shardCount))
		var best victim
		for i, seen := uint(0), 0; i < shardCount && seen < evictionSamples && more; i++ {
			// An odd stride visits every shard, and varies which are neighbours.
			var n int
			n, more = e.sample(int((start+i*(start/shardCount*2+1))%shardCount), &best)
			seen += n
		}
		if starved := more && !best.found; starved != e.starved.Load() {
			e.starved.Store(starved)
		}
		if !more || !best.found {
			return
		}
		scope.db = best.db
		err := scope.Peek(tidying, best.name, func(slot *Slot) error {
			more = slot.evict()
			return nil
		})
		more = more && err == nil
	}
}

// evict removes the key if that is still called for, and reports whether the
// engine is then still over its limit.
func (s *Slot) evict() (more bool) {
	e := s.op.engine
	if v := s.Value(); v != nil && e.mustEvict() && e.settings.Policy.allows(v) {
		s.Delete()
		s.tally(evictedKeys, 1)
		s.Notify(ClassEvicted, "evicted")
	}
	return e.used.Load()+s.op.grown > e.settings.MemoryLimit
}

func (p Policy) allows(v *Value) bool { return !p.onlyExpiring() || v.deadline != never }

// sample offers some of a shard's keys to best, if there is still need, and returns
// how many count toward evictionSamples. It changes no data, so it takes no Op.
func (e *Engine) sample(shard int, best *victim) (seen int, needed bool) {
	if e.enter(1<<shard, nil) != nil {
		return 0, false
	}
	sh := &e.shards[shard]
	defer sh.mu.Unlock()
	if !e.mustEvict() {
		return 0, false
	}
	policy, rng := e.settings.Policy, e.randomOf(shard)
	for db, part := range sh.parts {
		if part.len() == 0 || policy.onlyExpiring() && part.expiring == 0 {
			continue
		}
		var buffer [samplesPerPartition]int
		positions, counted := part.candidates(buffer[:0], policy, rng)
		if seen += counted; len(positions) == 0 {
			continue
		}
		if pos, rank := e.lowestOf(part, positions, rng); !best.found || rank < best.rank {
			best.name, _ = part.at(pos)
			best.db, best.rank, best.found = db, rank, true
		}
	}
	return seen, true
}

// candidates fills an empty slice with the positions of a few keys that the policy may evict.
func (p *partition) candidates(positions []int, policy Policy, rng *rand.Rand) (_ []int, counted int) {
	if policy == EvictNearestTTL {
		// The timetable knows the answer. It counts for nothing, so every shard is asked.
		if pos, ok := p.first(never, sweepStep); ok && p.hasDeadline(pos) {
			return append(positions, pos), 0
		}
	}
	if !policy.onlyExpiring() {
		positions = spread(positions, p.len(), rng)
		return positions, len(positions)
	}
	timers := p.timetable.heap
	for _, i := range spread(positions, len(timers), rng) { // filtered in place
		if pos := int(timers[i].pos); p.hasDeadline(pos) {
			positions = append(positions, pos)
		}
	}
	// The timetable may hold mostly keys whose members alone expire.
	for i := 0; len(positions) == 0 && i < len(timers); i++ {
		if pos := int(timers[i].pos); p.hasDeadline(pos) {
			positions = append(positions, pos)
		}
	}
	return positions, len(positions)
}

// spread appends a few numbers below n. They are even steps from a random start, so
// that none comes twice.
func spread(numbers []int, n int, rng *rand.Rand) []int {
	at, step := rng.IntN(n), max(n/samplesPerPartition, 1)
	for range min(samplesPerPartition, n) {
		numbers = append(numbers, at)
		if at += step; at >= n {
			at -= n
		}
	}
	return numbers
}

func (p *partition) hasDeadline(pos int) bool {
	_, v := p.at(pos)
	return v.deadline != never
}

// lowestOf returns which of the keys at some positions is to go first, and its rank.
func (e *Engine) lowestOf(part *partition, positions []int, rng *rand.Rand) (lowest int, rank uint64) {
	switch e.settings.Policy {
	case EvictLRU, EvictExpiringLRU:
		return lowestBy(positions, func(pos int) uint64 { return uint64(part.accesses.at(pos)) })
	case EvictLFU, EvictExpiringLFU:
		now := e.nowMilli()
		return lowestBy(positions, func(pos int) uint64 {
			last := part.accesses.at(pos)
			return uint64(last.frequency(now))<<56 | uint64(last)>>frequencyBits
		})
	case EvictNearestTTL:
		return lowestBy(positions, func(pos int) uint64 {
			_, v := part.at(pos)
			return uint64(v.deadline) ^ (math.MaxInt64 + 1)
		})
	}
	return lowestBy(positions, func(int) uint64 { return rng.Uint64() })
}

func lowestBy(positions []int, rankOf func(pos int) uint64) (lowest int, rank uint64) {
	lowest, rank = positions[0], math.MaxUint64
	for _, pos := range positions {
		if r := rankOf(pos); r < rank {
			lowest, rank = pos, r
		}
	}
	return lowest, rank
}
