package engine

import (
	"math"
	"sync/atomic"
)

// census is the last count of the keys. Taking it anew would lock every shard, and a
// running total would have all writers fight for one cache line. So a shard's first
// change after a count marks it, and the next count visits the marked shards alone.
//
// An Op that is still running, and has marked nothing, comes after the count. One that
// has marked a shard is waited for there, and has by then marked all that it changed.
type census struct {
	current atomic.Uint64 // the shardSet that has not changed since it was counted

	// The rest is guarded by the turn.
	tallies []*tally // by database; short or nil where there has been no key
	due     int64    // nothing that was counted is due before
}

// tally is the count of one database.
type tally struct {
	keys     int
	occupied shardSet
	byShard  [shardCount]int
}

var noKeys tally

func (c *census) of(db int) *tally {
	if db < len(c.tallies) && c.tallies[db] != nil {
		return c.tallies[db]
	}
	return &noKeys
}

// uncount must follow when a shard gains or loses a key, or its first deadline comes nearer.
func (op *Op) uncount(sh *shard) {
	if sh.counted != 0 {
		op.engine.census.current.And(^uint64(sh.counted))
		sh.counted = 0
	}
}

// recount brings the census up to date. The Op must be exclusive.
func (op *Op) recount() *census {
	c := &op.engine.census
	if op.engine.activeTx.Load() != 0 {
		op.holdAll() // or it could later meet the keys of an Op that it had left out
	}
	for stale := ^c.current.Load(); stale != 0; stale = ^c.current.Load() {
		if shardSet(stale) == allShards {
			c.due = never
		}
		for set := shardSet(stale); set != 0; set &= set - 1 {
			c.count(set.first(), op.shard(set.first()))
		}
		c.current.Or(stale)
	}
	return c
}

func (c *census) count(i int, sh *shard) {
	sh.counted = 1 << i
	for db, part := range sh.parts {
		t, keys := c.of(db), part.len()
		if keys > 0 {
			c.due = min(c.due, part.timetable.next())
		}
		if keys == t.byShard[i] {
			continue
		}
		if t == &noKeys {
			t = new(tally)
			c.tallies = append(c.tallies, make([]*tally, max(db+1-len(c.tallies), 0))...)
			c.tallies[db] = t
		}
		t.keys += keys - t.byShard[i]
		t.byShard[i] = keys
		if t.occupied |= sh.counted; keys == 0 {
			t.occupied &^= sh.counted
		}
	}
}

// headcount is what the census says of one database.
type headcount struct {
	keys     int // those that are due too
	occupied shardSet
	due      int64 // in any database
}

func (c *census) headcount(db int) headcount {
	t := c.of(db)
	return headcount{t.keys, t.occupied, c.due}
}

// headcount stops no other Op, unless something has to be counted.
func (s *Scope) headcount() (h headcount, err error) {
	if e := s.engine; s.CheckDB(s.DB()) == nil && s.tx == 0 {
		if err := e.takeTurn(s.caller); err != nil {
			return h, err
		}
		current := shardSet(e.census.current.Load()) == allShards
		h = e.census.headcount(s.db)
		if e.turn.Unlock(); current {
			return h, nil
		}
	}
	err = s.RunAlone(Reading, func(op *Op) error { h = op.recount().headcount(s.db); return nil })
	return h, err
}

// behind reports whether something that was counted may be waiting for its removal.
func (s *Scope) behind(h headcount) bool {
	return h.due != never && s.engine.sweeps() && h.due <= s.Now()
}

// Survey runs fn as an exclusive Op that only reads. What is due goes first, in small
// steps, so that fn does not hold up writers while it removes it.
func (s *Scope) Survey(fn func(*Op)) error {
	if h, err := s.headcount(); err == nil && s.tx == 0 && s.behind(h) {
		_ = s.engine.ExpireDue() // what is left is hidden, or counts until it goes
		s.engine.census.current.Store(0)
	}
	return s.RunAlone(Reading, func(op *Op) error { fn(op); return nil })
}

// Len is [Op.Len] for s's database.
func (s *Scope) Len() (keys int, err error) {
	h, err := s.headcount()
	if keys = h.keys; err == nil && s.behind(h) {
		err = s.Survey(func(op *Op) { keys = op.Len(s.db) })
	}
	return keys, err
}

// Len counts a database's keys. The Op must be exclusive. It first removes what is due,
// however much: see Survey. An engine that follows counts what is due, which it would
// have to put back every time; so does one whose sweeper is paused.
func (op *Op) Len(db int) int {
	c := op.recount()
	if c.due != never && op.engine.sweeps() && c.due <= op.Now() {
		for set := c.of(db).occupied; set != 0; set &= set - 1 {
			op.expireDue(op.shard(set.first()), db, math.MaxInt)
		}
		c.current.Store(0) // only a count of every shard moves due on
		op.recount()
	}
	return c.of(db).keys
}

// RandomKey returns a key of the Op's database, chosen uniformly. The Op must be exclusive.
func (op *Op) RandomKey() (name string, ok bool) {
	for op.Len(op.db) > 0 {
		t := op.engine.census.of(op.db)
		pos, set := op.Rand().IntN(t.keys), t.occupied
		for ; pos >= t.byShard[set.first()]; set &= set - 1 {
			pos -= t.byShard[set.first()]
		}
		sh := op.shard(set.first())
		if sh.counted == 0 {
			continue // an Op was still running there
		}
		// Opening one that Len counted though it was due removes it.
		if name, v := sh.existing(op.db).at(pos); v.due() == never || op.Peek(name).Exists() {
			return name, true
		}
	}
	return "", false
}
