package engine

import "math"

// Scan visits about count keys, a few under each lock, and returns
// the cursor for the next call: 0 to start and at the end. A key that exists
// throughout is visited at least once, because each dictionary is scanned
// downward and no commit moves a key up: see reseat.
func (s *Scope) Scan(cursor uint64, count int, visit func(name string, v *Value)) (next uint64, err error) {
	// The cursor holds the shard, and how many of its keys are left plus one.
	c := scan{shards: allShards << (cursor % shardCount), left: unopened, count: max(count, 1)}
	if stored := cursor / shardCount; stored > 0 {
		c.left = int(min(stored-1, unopened))
	}
	for counted, few := false, false; c.shards != 0; {
		locks, before := shardSet(1)<<c.shards.first(), c.count
		if few {
			locks = c.shards
		}
		if err := s.run(Reading, locks, func(op *Op) error { c.page(op, locks, visit); return nil }); err != nil {
			return 0, err
		}
		switch {
		case c.count == 0 && c.left != unopened:
			return uint64(c.left+1)*shardCount + uint64(c.shards.first()), nil
		case c.count == before && !counted: // if one shard is empty, many are
			h, err := s.headcount()
			if err != nil {
				return 0, err
			}
			c.shards, counted, few = c.shards&h.occupied, true, h.keys < shardCount
		}
	}
	return 0, nil
}

// scan is what is left of one call of Scan.
type scan struct {
	shards shardSet
	left   int // keys in the first of them
	count  int
}

const unopened = math.MaxInt

// page goes on for as long as it has the locks, and others can be kept waiting.
func (c *scan) page(op *Op, locks shardSet, visit func(name string, v *Value)) {
	const pageLimit = 1024
	for visited := 0; c.shards&locks != 0; c.shards, c.left = c.shards&(c.shards-1), unopened {
		part := op.shard(c.shards.first()).existing(op.db)
		for c.left = min(c.left, part.len()); c.left > 0; visited++ {
			if c.count == 0 || visited == pageLimit {
				return
			}
			c.left--
			c.count--
			name, v := part.at(c.left)
			if due := v.due(); due != never && due <= op.Now() {
				v = op.Peek(name).Value()
			}
			if v != nil {
				visit(name, v)
			}
		}
	}
}
