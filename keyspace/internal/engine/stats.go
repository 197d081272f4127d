package engine

// Stats are an engine's totals.
type Stats struct {
	Keys, ExpiringKeys               int
	Memory                           int64
	Hits, Misses                     uint64
	Expired, ExpiredMembers, Evicted uint64
	Changes                          uint64 // keys changed, each once for an Op
}

// Stats sums over every database. The Op must be exclusive. Keys that are due
// count until they are removed.
func (op *Op) Stats() Stats {
	var total Stats
	for i := range shardCount {
		sh := op.shard(i)
		total.Hits += sh.hits
		total.Misses += sh.misses
		total.Expired += sh.removed[expiredKeys]
		total.ExpiredMembers += sh.removed[expiredMembers]
		total.Evicted += sh.removed[evictedKeys]
		total.Changes += sh.changes
		for _, part := range sh.parts {
			if part != nil {
				total.Keys += part.len()
				total.ExpiringKeys += part.expiring
				total.Memory += part.size
			}
		}
	}
	return total
}

// Listened counts the keys that are watched, those that blocked calls wait for, and
// those of the latter whose deletion would end a wait. The Op must be exclusive.
func (op *Op) Listened() (watched, awaited, eagerly int) {
	for i := range shardCount {
		for _, l := range op.shard(i).listeners {
			watched += min(len(l.watches), 1)
			awaited += min(l.waiters.Len(), 1)
			eagerly += min(l.eager, 1)
		}
	}
	return watched, awaited, eagerly
}

// deadlineSamples is the most keys of a partition that Deadlines looks at.
const deadlineSamples = 128

// Deadlines returns how many of a database's keys have a TTL, its mean, and how many keys
// have members that expire. Past some thousands of such keys, the last two are estimates.
// The Op must be exclusive.
func (op *Op) Deadlines(db int) (expiring int, meanMilli int64, withMembers int) {
	var sum, sampled float64
	for i := range shardCount {
		part := op.shard(i).existing(db)
		if part == nil {
			continue
		}
		expiring += part.expiring
		heap := part.timetable.heap
		stride := len(heap)/deadlineSamples + 1
		for j := 0; j < len(heap); j += stride {
			_, v := part.at(int(heap[j].pos))
			if v.deadline != never {
				sum, sampled = sum+float64(v.deadline-op.Now()), sampled+1
			}
			if v.HasMemberDeadlines() {
				withMembers += min(stride, len(heap)-j)
			}
		}
	}
	return expiring, int64(min(sum/max(sampled, 1), never/2)), withMembers
}
