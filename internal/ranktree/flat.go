package ranktree

import "slices"

const (
	flatMax = 111 // the most entries in the flat form
	flatMin = 48  // a B+tree turns flat when it has no more than this
	scanMax = 10  // the most entries that are found without a rankTable
)

// flatCaps are the capacities of the flat form. With strings and float64s each
// fills a size class of the allocator, and a set that is trimmed to five after
// each add lives in 144 bytes.
var flatCaps = [...]int{0, 2, 6, scanMax, 21, 53, flatMax}

// searchFlat returns how many entries come before k.
func searchFlat[M Member, S Score](entries []Entry[M, S], k key[M, S]) int {
	pos, n := 0, len(entries)
	for n > 3 {
		quarter := n >> 2
		pos += quarter * (bit(entries[pos+quarter-1].Score < k.score) +
			bit(entries[pos+2*quarter-1].Score < k.score) + bit(entries[pos+3*quarter-1].Score < k.score))
		n -= 3 * quarter
	}
	for _, e := range entries[pos : pos+n] {
		pos += bit(e.Score < k.score)
	}
	if pos == len(entries) || entries[pos].Score != k.score || k.tie == beforeTies {
		return pos
	}
	end := pos + 1
	if end < len(entries) && entries[end].Score == k.score {
		end = partition(end, len(entries), func(i int) int { return bit(entries[i].Score <= k.score) })
	}
	if k.tie == afterTies {
		return end
	}
	return partition(pos, end, func(i int) int { return atMost(&entries[i].Member, k.member) })
}

// insertFlat puts a new entry at rank. hash is what hashFlat returned.
func (t *Tree[M, S]) insertFlat(rank int, e Entry[M, S], hash uint64) {
	n := len(t.flat)
	if n >= flatMax {
		t.grow(rank, e)
		return
	}
	if n == cap(t.flat) {
		hashed := t.ranks != nil
		if t.resizeFlat(n + 1); !hashed && t.ranks != nil {
			hash = t.ranks.hasher.Hash(e.Member)
		}
	}
	t.flat = t.flat[:n+1]
	copy(t.flat[rank+1:], t.flat[rank:])
	t.flat[rank] = e
	if t.ranks != nil {
		if rank < n {
			t.ranks.shift(rank, n, 1)
		}
		t.ranks.insert(hash, rank)
	}
}

// moveFlat gives the entry at rank from the score of k.
func (t *Tree[M, S]) moveFlat(from int, k key[M, S], hash uint64) {
	to := searchFlat(t.flat, k)
	to -= bit(to > from)
	if to != from {
		moveElement(t.flat, from, to)
		if t.ranks != nil {
			t.ranks.move(hash, from, to)
		}
	}
	t.flat[to].Score = k.score
}

// deleteFlat removes the ranks [lo, hi), whose cells have left the rankTable.
func (t *Tree[M, S]) deleteFlat(lo, hi int) {
	if t.ranks != nil && hi < len(t.flat) {
		t.ranks.shift(hi, len(t.flat), lo-hi)
	}
	t.flat = slices.Delete(t.flat, lo, hi)
	if n := len(t.flat); n == 0 {
		t.flat, t.ranks = nil, nil
	} else if 3*n <= cap(t.flat) || n < 6 && cap(t.flat) > 6 {
		t.resizeFlat(n + 1)
	}
}

// resizeFlat gives t.flat the least capacity that holds n entries, and a
// rankTable if that capacity calls for one.
func (t *Tree[M, S]) resizeFlat(n int) {
	at, _ := slices.BinarySearch(flatCaps[:], n)
	size := flatCaps[at]
	if size != cap(t.flat) {
		t.flat = append(make([]Entry[M, S], 0, size), t.flat...)
	}
	if size <= scanMax {
		t.ranks = nil
	} else if t.ranks == nil {
		t.ranks = newRankTable(t.flat)
	}
}
