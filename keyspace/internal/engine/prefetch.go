package engine

import (
	"runtime"

	"github.com/kermes/kermes/internal/hashing"
)

// prefetchFrom is the size of a partition from which a database outgrows the cache.
const prefetchFrom = 512

// prefetch brings keys that the Op holds into the processor's cache. A search waits for
// memory up to three times in a row; here each of those steps is taken for many keys
// before the next, so that their waits overlap.
func (op *Op) prefetch(names []string) {
	const batch = 16
	if op.shard(op.held.first()).existing(op.db).len() < prefetchFrom {
		return
	}
	var sum byte
	for start := 0; start < len(names); start += batch { // slices.Chunk would put names on the heap
		names := names[start:min(start+batch, len(names))]
		var parts [batch]*partition
		var hashes [batch]uint64
		var keys [batch]*string
		for i, name := range names {
			var shard int
			shard, hashes[i] = address(name)
			parts[i] = op.shard(shard).partition(op.db)
		}
		var positions [batch]int
		for i := range names {
			if entry, pos := parts[i].keys.Guess(hashes[i]); entry != nil {
				keys[i], positions[i] = &entry.Key, pos
			}
		}
		for i, key := range keys[:len(names)] {
			// A short name that has a copy is not read itself.
			if key != nil && (*key == "" || parts[i].names.at(positions[i]) != hashing.Short{}) {
				keys[i] = nil
			}
		}
		for _, key := range keys[:len(names)] {
			if key != nil {
				sum += (*key)[0] + (*key)[len(*key)-1]
			}
		}
	}
	runtime.KeepAlive(sum)
}
