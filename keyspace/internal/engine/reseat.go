package engine

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A scan goes down each dictionary, so it finds every key that never moves up.
// A deletion only moves the last key down. But a transaction that deletes a key
// and creates it again puts it at the top, though nobody else ever saw it missing.
// Its commit therefore sorts the positions that it disturbed by where their keys
// were at first, which leaves none higher than it was.

// move is a key that came to the top of a partition, or went from a position.
type move struct {
	part *partition
	name string
	pos  int
	came bool
}

func (op *Op) noteMove(m move) {
	if op.isExclusive() {
		op.moves = append(op.moves, m)
	}
}

// forgetMove undoes the last noteMove.
func (op *Op) forgetMove() {
	if last := len(op.moves) - 1; last >= 0 {
		op.moves[last] = move{}
		op.moves = op.moves[:last]
	}
}

// reseat ends the Op's moves.
func (op *Op) reseat() {
	var went shardSet // by the name's shard, to rule most Ops out cheaply
	suspect := false
	for _, m := range op.moves {
		if shard := shardSet(1) << shardOf(m.name); m.came {
			suspect = suspect || went&shard != 0
		} else {
			went |= shard
		}
	}
	if suspect {
		byPart := map[*partition][]move{}
		for _, m := range op.moves {
			byPart[m.part] = append(byPart[m.part], m)
		}
		for part, moves := range byPart {
			part.reseat(moves)
		}
	}
	clear(op.moves)
	op.moves = op.moves[:0]
}

func (p *partition) reseat(moves []move) {
	origins, returned := traceMoves(moves, p.len())
	if !returned {
		return
	}
	type seated struct {
		name   string
		origin int
	}
	positions := slices.Sorted(maps.Keys(origins))
	keys := make([]seated, len(positions))
	for i, pos := range positions {
		name, _ := p.at(pos)
		keys[i] = seated{name, origins[pos]}
	}
	slices.SortStableFunc(keys, func(a, b seated) int { return cmp.Compare(a.origin, b.origin) })
	for i, key := range keys {
		if pos, _ := p.find(key.name); pos != positions[i] {
			// It lies above its place, since the places below are filled.
			p.swapWithLast(pos)
			p.swapWithLast(positions[i])
			p.swapWithLast(pos)
		}
	}
}

// traceMoves returns, for each position that has another key after the moves, where
// that key was before them. It also reports whether any key went and came back.
func traceMoves(moves []move, lenAfter int) (origins map[int]int, returned bool) {
	const nowhere = math.MaxInt
	length := lenAfter
	for _, m := range moves {
		if length++; m.came {
			length -= 2
		}
	}
	origins, gone := map[int]int{}, map[string]int{}
	originAt := func(pos int) int {
		if origin, ok := origins[pos]; ok {
			return origin
		}
		return pos
	}
	for _, m := range moves {
		if !m.came {
			length--
			gone[m.name], origins[m.pos] = originAt(m.pos), originAt(length)
			delete(origins, length)
			continue
		}
		origin, wasHere := gone[m.name]
		if !wasHere {
			origin = nowhere
		}
		origins[length], returned = origin, returned || origin != nowhere
		length++
	}
	return origins, returned
}

// swapWithLast exchanges the positions of two keys.
func (p *partition) swapWithLast(pos int) {
	name, stored := p.at(pos)
	v, last := *stored, p.accesses.at(pos)
	hash := nameHasher.Hash(name)
	p.remove(pos, hash)
	p.insert(p.len(), name, hash, v, last)
	if due := v.due(); due != never {
		p.timetable.file(p.len()-1, due)
	}
}
