package engine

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
	old := new(database)
	op.exchange(db, old)
	op.remember(func(*change) { op.exchange(db, old) })
	op.logged = nil
	op.announceExchange(db, old)
	if w := op.log(effectFlush); w != nil {
		w.Count(db)
	}
}

// Swap exchanges two databases, in O(1). The Op must be exclusive.
func (op *Op) Swap(a, b int) {
	if a == b {
		return
	}
	var wasA, wasB database
	op.swap(a, b, &wasA, &wasB)
	op.remember(func(*change) { op.swap(a, b, new(database), new(database)) })
	op.logged = nil
	op.announceExchange(a, &wasA)
	op.announceExchange(b, &wasB)
	if w := op.log(effectSwap); w != nil {
		w.Count(a)
		w.Count(b)
	}
}

// database is one database's partition in each shard.
type database [shardCount]*partition

// swap also notes what the two databases were.
func (op *Op) swap(a, b int, wasA, wasB *database) {
	for i := range shardCount {
		sh := op.shard(i)
		if wasA[i], wasB[i] = sh.existing(a), sh.existing(b); wasA[i] != wasB[i] {
			sh.exchange(a, wasB[i])
			sh.exchange(b, wasA[i])
			op.uncount(sh)
		}
	}
}

// exchange installs parts as database db, and leaves in parts what was there.
func (op *Op) exchange(db int, parts *database) {
	for i, part := range parts {
		sh := op.shard(i)
		if parts[i] = sh.exchange(db, part); parts[i] != nil {
			op.grown -= parts[i].size
		}
		if part != nil {
			op.grown += part.size
		}
		op.uncount(sh)
	}
}
