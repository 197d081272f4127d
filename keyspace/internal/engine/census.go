package engine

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

// Deadlines returns the mean TTL of a database's keys that have one, and how many keys
// have members that expire. Past some thousands of such keys, both are estimates. The
// Op must be exclusive.
func (op *Op) Deadlines(db int) (meanMilli int64, withMembers int) {
	var sum, sampled float64
	for i := range shardCount {
		part := op.shard(i).existing(db)
		if part == nil {
			continue
		}
		heap := part.timetable.heap
		stride := len(heap)/deadlineSamples + 1
		for j := 0; j < len(heap); j += stride {
			_, v := part.at(int(heap[j].pos))
			if v.deadline != never {
				sum, sampled = sum+float64(v.deadline-op.Now()), sampled+1
			}
			if v.object != nil && v.object.deadlines != nil && v.object.deadlines.first != never {
				withMembers += min(stride, len(heap)-j)
			}
		}
	}
	return int64(min(sum/max(sampled, 1), never/2)), withMembers
}
