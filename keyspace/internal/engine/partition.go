package engine

import (
	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/index"
	"github.com/kermes/kermes/internal/inline"
	"github.com/kermes/kermes/internal/table"
)

// partition is the keys of one database in one shard.
type partition struct {
	keys  table.Table[string, Value]
	names column[hashing.Short] // see copiesNamesFrom; zero says nothing
	// version moves whenever a position or pointer into keys may have.
	version   uint64
	size      int64 // accounted bytes
	expiring  int   // keys with a deadline of their own
	timetable timetable
	// Apart from the values, so that a read copies nothing that a Cut shares.
	accesses column[access]
	_        uint64 // fills the last cache line
}

// copiesNamesFrom is the size of a partition from which it keeps a copy of each new
// short name. Smaller ones stay in the processor's cache.
//
// A search of a large dictionary waits for memory three times: for the index, the
// entry and the name's bytes. The copy is fetched beside the entry, and saves one.
const copiesNamesFrom = 1024

// partition returns the shard's part of a database, which it creates if need be.
func (sh *shard) partition(db int) *partition {
	if db < len(sh.parts) && sh.parts[db] != nil {
		return sh.parts[db]
	}
	return sh.addPartition(db)
}

func (sh *shard) addPartition(db int) *partition {
	part := new(partition)
	part.keys.UseHasher(nameHasher)
	sh.exchange(db, part)
	return part
}

// existing is partition, but returns nil rather than create one.
func (sh *shard) existing(db int) *partition {
	if uint(db) < uint(len(sh.parts)) {
		return sh.parts[db]
	}
	return nil
}

// exchange installs part, which may be nil, and returns what was there.
func (sh *shard) exchange(db int, part *partition) *partition {
	old := sh.existing(db)
	if part == old {
		return old
	}
	if sh.parts == nil {
		sh.parts = sh.firstPart[:]
	}
	if db >= len(sh.parts) {
		sh.parts = append(sh.parts, make([]*partition, db+1-len(sh.parts))...)
		sh.firstPart[0] = nil // parts has outgrown it
	}
	sh.parts[db] = part
	return old
}

// find returns a key's position and value, expired or not, or else -1 and nil.
func (p *partition) find(name string) (int, *Value) {
	if p == nil {
		return -1, nil
	}
	return p.findHashed(name, nameHasher.Hash(name))
}

// findHashed is find in a partition that exists. Most searches end at the first
// guess, with no loop.
func (p *partition) findHashed(name string, hash uint64) (int, *Value) {
	switch entry, pos := p.keys.Guess(hash); {
	case pos == index.Absent:
		return -1, nil
	case entry == nil || len(entry.Key) != len(name):
	case len(name) > hashing.MaxShort:
		if entry.Key == name {
			return pos, &entry.Value
		}
	default:
		stored := p.names.at(pos)
		if stored == (hashing.Short{}) {
			stored = hashing.Shorten(entry.Key)
		}
		if stored == hashing.Shorten(name) {
			return pos, &entry.Value
		}
	}
	return p.search(name, hash)
}

func (p *partition) search(name string, hash uint64) (int, *Value) {
	entry, pos := p.keys.LookupHashed(hash, name)
	if entry == nil {
		return -1, nil
	}
	return pos, &entry.Value
}

func (p *partition) at(pos int) (string, *Value) {
	entry := p.keys.At(pos)
	return entry.Key, &entry.Value
}

func (p *partition) len() int {
	if p == nil {
		return 0
	}
	return p.keys.Len()
}

// insert adds a key that is missing. What was at pos moves to the end, so that
// it is the exact inverse of remove and a rollback disturbs no cursor.
func (p *partition) insert(pos int, name string, hash uint64, v Value, last access) (grown int64) {
	end := p.keys.Len()
	if p.accesses.insert(pos, end, last); pos == end {
		p.keys.AppendHashed(hash, name, v)
	} else {
		p.timetable.move(pos, end)
		p.keys.SwapInsertAt(pos, name, v)
	}
	p.copyName(pos, name)
	return p.count(name, &v, +1)
}

// copyName follows the dictionary, which has just taken a key at pos.
func (p *partition) copyName(pos int, name string) {
	var short hashing.Short
	if p.keys.Len() > copiesNamesFrom {
		if len(name) <= hashing.MaxShort {
			short = hashing.Shorten(name)
		}
		p.keys.Economize() // wins back some of the memory
	}
	p.names.insert(pos, p.keys.Len()-1, short)
}

func (p *partition) remove(pos int, hash uint64) (grown int64) {
	name, v := p.at(pos)
	grown = p.count(name, v, -1)
	p.keys.SwapDeleteAt(pos, hash)
	p.timetable.remove(pos, p.keys.Len())
	p.accesses.remove(pos, p.keys.Len())
	p.names.remove(pos, p.keys.Len())
	return grown
}

// replace overwrites the value at pos, last seen at old, and returns where it now
// lives. It writes to p only if it must, since other processors read that.
func (p *partition) replace(pos int, old *Value, v Value) (stored *Value, grown int64) {
	inline.Do(func() {
		if stored = p.keys.Mutable(pos); stored != old {
			p.version++
		}
		if v.object != stored.object || len(v.text) != len(stored.text) {
			grown = v.size() - stored.size()
		}
		if expiring := v.expiring() - stored.expiring(); grown != 0 || expiring != 0 {
			p.size += grown
			p.expiring += expiring
		}
		*stored = v
	})
	return stored, grown
}

// count adds a key to the totals, or with a sign of -1 takes it out.
func (p *partition) count(name string, v *Value, sign int) (grown int64) {
	grown = int64(sign) * keySize(name, v)
	p.size += grown
	p.expiring += sign * v.expiring()
	p.version++
	return grown
}

func (v *Value) expiring() int {
	if v.deadline == never {
		return 0
	}
	return 1
}
