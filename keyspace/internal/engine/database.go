package engine

import "math"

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

// Len counts a database's keys, and those of them with a deadline. The Op must
// be exclusive. It first removes what is due, however much: outside a
// transaction, call ExpireDue before. An engine that follows counts what is due,
// which it would have to put back every time; so does one whose sweeper is paused.
func (op *Op) Len(db int) (keys, expiring int) {
	for i := range shardCount {
		sh := op.shard(i)
		if part := sh.existing(db); part != nil {
			if op.engine.sweeps() {
				op.expireDue(sh, db, math.MaxInt)
			}
			keys += part.len()
			expiring += part.expiring
		}
	}
	return keys, expiring
}

// RandomKey opens a key of the Op's database, chosen uniformly, or returns nil
// if there is none. The Op must be exclusive.
func (op *Op) RandomKey() *Slot {
	for keys, _ := op.Len(op.db); keys > 0; keys-- {
		// Opening one that Len counted though it was due removes it.
		if slot := op.keyAt(op.Rand().IntN(keys)); slot.Exists() {
			return slot
		}
	}
	return nil
}

func (op *Op) keyAt(pos int) *Slot {
	for i := 0; ; i++ {
		part := op.shard(i).existing(op.db)
		if pos < part.len() {
			name, _ := part.at(pos)
			return op.Peek(name)
		}
		pos -= part.len()
	}
}

// Scan visits about count keys, under one shard's lock at a time, and returns
// the cursor for the next call: 0 to start and at the end. A key that exists
// throughout is visited at least once, because each dictionary is scanned
// downward and no commit moves a key up: see reseat.
func (s *Scope) Scan(cursor uint64, count int, visit func(name string, v *Value)) (next uint64, err error) {
	const pageLimit = 1024 // keys under one lock
	// The cursor holds the shard, and how many of its keys are left plus one.
	shard, left := int(cursor%shardCount), math.MaxInt
	if stored := cursor / shardCount; stored > 0 {
		left = int(min(stored-1, math.MaxInt))
	}
	for count = max(count, 1); shard < shardCount; {
		err := s.run(Reading, 1<<shard, func(op *Op) error {
			sh := op.shard(shard)
			part := sh.existing(s.db)
			left = min(left, part.len())
			for page := 0; left > 0 && count > 0 && page < pageLimit; page++ {
				left--
				count--
				name, v := part.at(left)
				if v.due() != never {
					v = op.Peek(name).Value()
				}
				if v != nil {
					visit(name, v)
				}
			}
			return nil
		})
		switch {
		case err != nil:
			return 0, err
		case left == 0:
			shard, left = shard+1, math.MaxInt
		case count == 0:
			return uint64(left+1)*shardCount + uint64(shard), nil
		}
	}
	return 0, nil
}

// Flush empties a database, in O(1). The Op must be exclusive.
func (op *Op) Flush(db int) {
	op.flush(db)
	op.AtCommit(func() { op.announceFlush(db) })
}

// FlushAll is Flush for every database.
func (op *Op) FlushAll() {
	op.holdAll()
	for db := range op.engine.usedDatabases() {
		op.flush(db)
	}
	op.AtCommit(func() { op.announceFlush(AllDatabases) })
}

func (op *Op) flush(db int) {
	op.announceExchange(db, op.exchangeDatabase(db, new(database)))
	if w := op.log(effectFlush); w != nil {
		w.Count(db)
	}
}

// Swap exchanges two databases, in O(1). The Op must be exclusive.
func (op *Op) Swap(a, b int) {
	if a == b {
		return
	}
	wasA := op.exchangeDatabase(a, new(database))
	wasB := op.exchangeDatabase(b, wasA)
	op.exchangeDatabase(a, wasB)
	op.announceExchange(a, wasA)
	op.announceExchange(b, wasB)
	if w := op.log(effectSwap); w != nil {
		w.Count(a)
		w.Count(b)
	}
}

// database is one database's partition in each shard.
type database [shardCount]*partition

// exchangeDatabase installs parts as database db, and returns what was there.
func (op *Op) exchangeDatabase(db int, parts *database) *database {
	old := op.install(db, parts)
	op.remember(func(*change) { op.install(db, old) })
	op.logged = nil
	return old
}

func (op *Op) install(db int, parts *database) *database {
	old := new(database)
	for i, part := range parts {
		if old[i] = op.shard(i).exchange(db, part); old[i] != nil {
			op.grown -= old[i].size
		}
		if part != nil {
			op.grown += part.size
		}
	}
	return old
}
