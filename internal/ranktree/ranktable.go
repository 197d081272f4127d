package ranktree

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/index"
	"github.com/kermes/kermes/internal/inline"
)

const (
	tableGroups = 16
	tableCells  = 8 * tableGroups
	lowBits     = 0x0101010101010101
	highBits    = 0x8080808080808080
)

// rankTable finds the members of the flat form. It is a Swiss table whose
// values are ranks, a byte each, so that when entries shift, all the ranks are
// corrected eight at a time. Empty cells hold ranks that mean nothing.
type rankTable[M Member] struct {
	hasher hashing.Hasher[M]
	tags   [tableGroups]uint64 // a byte for each cell, zero if it is empty
	ranks  [tableCells]uint8
	passed [tableGroups]uint8 // entries that found the group full and went on
}

func newRankTable[M Member, S Score](entries []Entry[M, S]) *rankTable[M] {
	r := &rankTable[M]{hasher: hashing.New[M]()}
	for rank, e := range entries {
		r.insert(r.hasher.Hash(e.Member), rank)
	}
	return r
}

func homeGroup(hash uint64) uint { return uint(hash >> 60) }

func cellTag(hash uint64) uint64 { return hash&0x7f | 0x80 }

// matchTag returns the top bits of the bytes that hold hash's tag, and may add
// those of other occupied cells.
func matchTag(tags, hash uint64) uint64 {
	diff := tags ^ cellTag(hash)*lowBits
	return (diff - lowBits) &^ diff & highBits
}

// cellIn returns the first cell of a match.
func cellIn(group uint, match uint64) uint {
	return (group*8 + uint(bits.TrailingZeros64(match))/8) % tableCells
}

// candidates yields the occupied cells that may belong to hash.
func (r *rankTable[M]) candidates(hash uint64) iter.Seq[uint] {
	return func(yield func(uint) bool) {
		for step := range uint(tableGroups) {
			group := (homeGroup(hash) + step) % tableGroups
			for match := matchTag(r.tags[group], hash); match != 0; match &= match - 1 {
				if !yield(cellIn(group, match)) {
					return
				}
			}
			if r.passed[group] == 0 {
				return
			}
		}
	}
}

// look is the start of a search, free of loops, which settles nine in ten. It
// returns a candidate's rank, or what index.Look does.
func (r *rankTable[M]) look(hash uint64) int {
	return inline.Call(func() int {
		group := homeGroup(hash)
		if match := matchTag(r.tags[group], hash); match != 0 {
			return int(r.ranks[cellIn(group, match)])
		}
		if r.passed[group] == 0 {
			return index.Absent
		}
		return index.Unknown
	})
}

// cellOf returns the cell of an entry that is in the table.
func (r *rankTable[M]) cellOf(hash uint64, rank int) (cell uint) {
	for cell = range r.candidates(hash) {
		if r.ranks[cell] == uint8(rank) {
			break
		}
	}
	return cell
}

func (r *rankTable[M]) insert(hash uint64, rank int) {
	group := homeGroup(hash)
	for ; r.tags[group]&highBits == highBits; group = (group + 1) % tableGroups {
		r.passed[group]++
	}
	at := uint(bits.TrailingZeros64(^r.tags[group]&highBits)) / 8 % 8
	r.tags[group] |= cellTag(hash) << (8 * at)
	r.ranks[group*8+at] = uint8(rank)
}

// remove empties an entry's cell, and leaves the other ranks as they are.
func (r *rankTable[M]) remove(hash uint64, rank int) {
	cell := r.cellOf(hash, rank) % tableCells
	r.tags[cell/8] &^= 0xff << (cell % 8 * 8)
	for group := homeGroup(hash); group != cell/8; group = (group + 1) % tableGroups {
		r.passed[group]--
	}
}

// move follows moveElement.
func (r *rankTable[M]) move(hash uint64, from, to int) {
	cell, up := r.cellOf(hash, from), bit(from < to)
	r.shift(min(from, to)+up, max(from, to)+up, 1-2*up)
	r.ranks[cell] = uint8(to)
}

// shift adds delta to the ranks in [lo, hi).
func (r *rankTable[M]) shift(lo, hi, delta int) {
	if vectors {
		shiftBytes(&r.ranks, lo, hi, delta)
	} else {
		shiftWords(&r.ranks, lo, hi, delta)
	}
}

// shiftWords is shift in plain Go. Ranks are below 128, so adding 128-n to one
// sets its top bit exactly when it is n or more.
func shiftWords(ranks *[tableCells]uint8, lo, hi, delta int) {
	fromLo, fromHi := uint64(128-lo)*lowBits, uint64(128-hi)*lowBits
	for i := 0; i < tableCells; i += 8 {
		word := binary.LittleEndian.Uint64(ranks[i : i+8])
		inside := ((word + fromLo) ^ (word + fromHi)) & highBits >> 7
		binary.LittleEndian.PutUint64(ranks[i:i+8], word+inside*uint64(delta))
	}
}
