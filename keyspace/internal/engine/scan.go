package engine

import "math"

// Scan visits about count keys, under one shard's lock at a time, and returns
// the cursor for the next call: 0 to start and at the end. A key that exists
// throughout is visited at least once, because each dictionary is scanned
// downward and no commit moves a key up: see reseat.
func (s *Scope) Scan(cursor uint64, count int, visit func(name string, v *Value)) (next uint64, err error) {
	const pageLimit = 1024 // keys under one lock
	// The cursor holds the shard, and how many of its keys are left plus one.
	shards, left := allShards<<(cursor%shardCount), math.MaxInt
	if stored := cursor / shardCount; stored > 0 {
		left = int(min(stored-1, math.MaxInt))
	}
	count = max(count, 1)
	for narrowed := false; shards != 0; {
		shard, empty := shards.first(), false
		err := s.run(Reading, 1<<shard, func(op *Op) error {
			part := op.shard(shard).existing(s.db)
			left, empty = min(left, part.len()), part.len() == 0
			for page := 0; left > 0 && count > 0 && page < pageLimit; page++ {
				left--
				count--
				name, v := part.at(left)
				if due := v.due(); due != never && due <= op.Now() {
					v = op.Peek(name).Value()
				}
				if v != nil {
					visit(name, v)
				}
			}
			return nil
		})
		if empty && !narrowed { // then so are many others
			var h headcount
			h, err = s.headcount()
			shards, narrowed = shards&h.occupied, true
		}
		switch {
		case err != nil:
			return 0, err
		case left == 0:
			shards, left = shards&^(1<<shard), math.MaxInt
		case count == 0:
			return uint64(left+1)*shardCount + uint64(shard), nil
		}
	}
	return 0, nil
}
