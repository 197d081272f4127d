// Package ranktree is the structure behind zset: members in score order, found
// by member, by score or by rank.
//
// A small tree is flat: one sorted slice, and from about a dozen entries a tiny
// hash table of their ranks. Most sets never leave this form.
//
// A large one is a B+tree that counts its entries, beside a hash index:
//
//	index    hash of a member -> leaf id and slot
//	leaf     members and scores in fixed slots, and a byte permutation for their order
//	inner    separators, child ids, and running counts of the entries below
//	arena    node id -> node, its parent, and its place among the parent's children
//
// An entry keeps its slot while its neighbours come and go, so the index points
// straight at it and the member is stored once. From there its rank is one byte
// search and a walk up the parents: Score, Rank and Delete never search from the
// root, and only placing a score does.
//
// That is also why ties by arrival need no timestamps. A newcomer is placed at
// one end of its equals, nothing ever searches for it, and the order of the
// entries is the whole state.
//
// Searches count the scores below the one sought and don't branch on them: in
// AVX2 where there is that (kernel_amd64.s), and otherwise seven at a time.
//
// Nodes name each other by id, so a clone can share them: a write copies the one
// node that it changes and redirects the arena, and the index stays valid. The
// first write after a Clone copies the arenas, at 16 bytes for some 50 entries.
package ranktree

import (
	"slices"
	"sync/atomic"
	"unsafe"
)

// MaxLen is the most entries that a Tree holds. It keeps leaf ids within the 26
// bits that the index has for them.
const MaxLen = 1 << 30

// Entry is a member and its score.
type Entry[M Member, S Score] struct {
	Member M
	Score  S
}

// Options are those of zset.Options.
type Options struct {
	LowWins     bool
	FirstCome   bool
	DensePlaces bool
}

// Tree is a sorted set. The zero value is empty. It takes 48 bytes, which
// leaves room in 200 for the six entries that a set capped at five needs.
type Tree[M Member, S Score] struct {
	_ [0]atomic.Bool // has go vet report copies
	contents[M, S]
}

// contents is separate from Tree so that it can have methods with value
// receivers, which fmt and encoding/json find on a field held by value.
type contents[M Member, S Score] struct {
	flat      []Entry[M, S] // the entries, unless big holds them
	ranks     *rankTable[M] // nil while flat is short enough to scan
	big       *btree[M, S]
	version   uint32 // counts changes, for loops to notice
	options   Options
	fixedSeed bool
}

// An instantiation here lets importers inline this package's helpers.
var _ Tree[string, float64]

// tie says where a key goes among the entries that have its score.
type tie uint8

const (
	beforeTies tie = iota
	afterTies
	afterMember // after those whose member is the key's or less
)

// key is a point in the order, between two entries.
type key[M Member, S Score] struct {
	member M
	score  S
	tie    tie
}

// tie returns where an arriving entry goes.
func (o Options) tie() tie {
	switch {
	case !o.FirstCome:
		return afterMember
	case o.LowWins:
		return afterTies
	}
	return beforeTies
}

// New returns an empty tree.
func New[M Member, S Score](options Options) *Tree[M, S] {
	return &Tree[M, S]{contents: contents[M, S]{options: options}}
}

// Options returns what t was made with.
func (t *Tree[M, S]) Options() Options { return t.options }

// FixSeed makes the order of Scan depend on t's history alone, at the price of
// its defence against members chosen to collide. Clones inherit the choice.
func (t *Tree[M, S]) FixSeed() {
	if !t.fixedSeed {
		t.fixedSeed = true
		if t.big != nil {
			t.rebuildWithout(0, 0)
		}
	}
}

// Len returns the number of entries.
func (t *Tree[M, S]) Len() int {
	if t.big != nil {
		return t.big.len
	}
	return len(t.flat)
}

// Clear removes every entry and keeps the options.
func (t *Tree[M, S]) Clear() {
	if t.Len() > 0 {
		t.flat, t.ranks, t.big = nil, nil, nil
		t.version++
	}
}

// Clone returns an independent copy, in O(1).
func (t *Tree[M, S]) Clone() *Tree[M, S] {
	clone := &Tree[M, S]{contents: t.contents}
	clone.flat = slices.Clone(t.flat)
	if t.ranks != nil {
		clone.ranks = new(*t.ranks)
	}
	if t.big != nil {
		clone.big = t.big.clone()
	}
	return clone
}

// Blank returns an empty tree that is set up like t.
func (t *Tree[M, S]) Blank() *Tree[M, S] {
	return &Tree[M, S]{contents: contents[M, S]{options: t.options, fixedSeed: t.fixedSeed}}
}

// Adopt replaces t's entries and options by those of other, which must not be
// used again.
func (t *Tree[M, S]) Adopt(other *Tree[M, S]) {
	other.version = t.version + 2 // more than a loop may put down to one deletion
	t.contents = other.contents
}

// Footprint returns the heap bytes of t, without those of its strings.
func (t *Tree[M, S]) Footprint() int {
	size := int(unsafe.Sizeof(*t)) + cap(t.flat)*int(unsafe.Sizeof(Entry[M, S]{}))
	if t.ranks != nil {
		size += int(unsafe.Sizeof(*t.ranks))
	}
	if t.big != nil {
		size += t.big.footprint()
	}
	return size
}
