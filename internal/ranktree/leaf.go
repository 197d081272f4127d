package ranktree

import (
	"bytes"

	"github.com/kermes/kermes/internal/inline"
)

const (
	// leafCap makes a leaf of strings and float64s fill a 1536-byte allocation.
	leafCap  = 59
	slotBits = 6
	slotMask = 1<<slotBits - 1
)

// leaf holds entries in slots that do not move when their neighbours change.
// order[:n] lists the used slots in sorted order, and order[n:] the others,
// whose scores are the highest possible, so that a search need not look at n.
type leaf[M Member, S Score] struct {
	members [leafCap]M
	_       [8]byte // starts order on a cache line
	order   [slotMask]uint8
	n       uint8
	scores  [slotMask + 1]S
}

func newLeaf[M Member, S Score]() *leaf[M, S] {
	l, unused := new(leaf[M, S]), highest[S]()
	l.order = slotsInOrder
	for i := 0; i < len(l.scores); i += 4 {
		*(*[4]S)(l.scores[i:]) = [4]S{unused, unused, unused, unused}
	}
	return l
}

var slotsInOrder = func() (order [slotMask]uint8) {
	for i := range order {
		order[i] = uint8(i)
	}
	return order
}()

func (l *leaf[M, S]) len() int { return int(l.n) }

func (l *leaf[M, S]) entry(pos int) Entry[M, S] {
	slot := l.order[pos]
	return Entry[M, S]{l.members[slot], l.scores[slot&slotMask]}
}

// position returns where slot comes in the leaf's order.
func (l *leaf[M, S]) position(slot uint8) int {
	return inline.Call(func() int {
		if vectors {
			return indexByte(&l.order, slot)
		}
		return bytes.IndexByte(l.order[:], slot)
	})
}

// below returns how many of the leaf's scores are below score. It counts in two
// rounds of seven, because a binary search would mispredict half its branches.
func (l *leaf[M, S]) below(score S) int {
	s, o := &l.scores, &l.order
	pos := 8 * (bit(s[o[7]&slotMask] < score) + bit(s[o[15]&slotMask] < score) +
		bit(s[o[23]&slotMask] < score) + bit(s[o[31]&slotMask] < score) +
		bit(s[o[39]&slotMask] < score) + bit(s[o[47]&slotMask] < score) +
		bit(s[o[55]&slotMask] < score))
	g := (*[7]uint8)(o[pos&56:])
	return pos + bit(s[g[0]&slotMask] < score) + bit(s[g[1]&slotMask] < score) +
		bit(s[g[2]&slotMask] < score) + bit(s[g[3]&slotMask] < score) +
		bit(s[g[4]&slotMask] < score) + bit(s[g[5]&slotMask] < score) +
		bit(s[g[6]&slotMask] < score)
}

// search returns how many of the leaf's entries come before k.
func (l *leaf[M, S]) search(k key[M, S]) (pos int) {
	s, o := &l.scores, &l.order
	end := l.len() // read first, so that order loads along with the scores
	if vectorsFit[S]() {
		pos = countBelow(s, k.score)
	} else {
		pos = l.below(k.score)
	}
	if s[o[pos]&slotMask] != k.score || k.tie == beforeTies {
		return pos
	}
	if s[o[pos+1]&slotMask] != k.score {
		end = pos + 1
	} else if end > 0 && s[o[end-1]&slotMask] != k.score {
		end = partition(pos, end, func(i int) int { return bit(s[o[i]&slotMask] <= k.score) })
	}
	if k.tie == afterTies {
		return end
	}
	return searchTies(l.members[:], o, pos, end, k.member)
}

// insert puts an entry at pos in a leaf that has room, and returns its slot.
func (l *leaf[M, S]) insert(pos int, member M, score S) uint8 {
	slot := l.order[l.n]
	copy(l.order[pos+1:], l.order[pos:l.n])
	l.order[pos] = slot
	l.members[slot], l.scores[slot&slotMask] = member, score
	l.n++
	return slot
}

// remove frees the slot at pos.
func (l *leaf[M, S]) remove(pos int) {
	slot := l.order[pos]
	copy(l.order[pos:], l.order[pos+1:l.n])
	l.n--
	l.order[l.n] = slot
	var none M
	l.members[slot], l.scores[slot&slotMask] = none, highest[S]()
}

// move takes the entry at position from to position to.
func (l *leaf[M, S]) move(from, to int) { moveElement(l.order[:], from, to) }

// moveElement moves s[from] to s[to], shifting what lies between.
func moveElement[T any](s []T, from, to int) {
	element := s[from]
	lo, hi, up := min(from, to), max(from, to), bit(from < to)
	copy(s[lo+1-up:], s[lo+up:hi+up])
	s[to] = element
}
