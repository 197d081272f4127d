package table

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/kermes/kermes/internal/pick"
)

const noPosition = math.MaxUint32

// ChangedInLoop is the panic of a loop whose table changed under it.
const ChangedInLoop = "hash or set: changed during a loop, other than by deleting the current element"

// Changes counts additions, deletions and replacements of the whole contents.
func (t *Table[K, V]) Changes() uint32 { return t.changes }

// changed records a change of shape.
func (t *Table[K, V]) changed(deleted uint32) {
	t.changes++
	t.deleted = deleted
}

// DeletedSince reports whether the entry at pos was deleted since Changes returned
// before. It panics after any other change of shape.
func (t *Table[K, V]) DeletedSince(before uint32, pos int) bool {
	if t.changes == before {
		return false
	}
	if t.changes != before+1 || t.deleted != uint32(pos) {
		panic(ChangedInLoop)
	}
	return true
}

// All yields the entries by position. The loop may write values and delete its
// current entry; any other change panics.
func (t *Table[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for pos := 0; pos < t.Len(); {
			entry, before := t.At(pos), t.changes
			if !yield(entry.Key, entry.Value) {
				return
			}
			if !t.DeletedSince(before, pos) {
				pos++
			}
		}
	}
}

// Backward is All from the last position down.
func (t *Table[K, V]) Backward() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for pos := t.Len() - 1; pos >= 0; pos-- {
			entry, before := t.At(pos), t.changes
			if !yield(entry.Key, entry.Value) {
				return
			}
			t.DeletedSince(before, pos)
		}
	}
}

// Scan is ScanDown, except that a table small enough to keep its order is
// visited whole and in that order by the first call, as in Redis.
func (t *Table[K, V]) Scan(cursor uint64, count int, visit func(K, V)) (next uint64) {
	if cursor != 0 || t.Len() > maxOrdered[V]() {
		return t.ScanDown(cursor, count, visit)
	}
	for key, value := range t.All() {
		visit(key, value)
	}
	return 0
}

// ScanDown visits count entries (at least one) at the positions below cursor,
// downward, and returns the cursor to go on from. Both the first cursor and the
// last are 0. An entry that stays for a whole scan is visited at least once.
// visit may change what a loop over All may.
func (t *Table[K, V]) ScanDown(cursor uint64, count int, visit func(K, V)) (next uint64) {
	start := t.Len()
	if cursor != 0 && cursor < uint64(start) {
		start = int(cursor)
	}
	end := max(start-max(count, 1), 0)
	for pos := start - 1; pos >= end; pos-- {
		entry, before := t.At(pos), t.changes
		visit(entry.Key, entry.Value)
		t.DeletedSince(before, pos)
	}
	return uint64(end)
}

// Choices yields n entries, each picked uniformly from all that are then in the
// table. The loop may change what a loop over All may.
func (t *Table[K, V]) Choices(n int, rng *rand.Rand) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for i := 0; i < n && t.Len() > 0; i++ {
			pos := pick.One(t.Len(), rng)
			entry, before := t.At(pos), t.changes
			if !yield(entry.Key, entry.Value) {
				return
			}
			t.DeletedSince(before, pos)
		}
	}
}
