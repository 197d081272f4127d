package table

import (
	"runtime"
	"unsafe"
)

// maxOrdered is the size up to which deletions keep the order of insertion. The
// numbers are Redis's set-max-listpack-entries and hash-max-listpack-entries.
func maxOrdered[V any]() int {
	var value V
	if unsafe.Sizeof(value) == 0 {
		return 128
	}
	return minLarge - 1
}

// Delete removes key as DeleteAt does, and returns its entry and where that was.
func (t *Table[K, V]) Delete(key K) (deleted Entry[K, V], pos int, ok bool) {
	hash := t.hasher.Hash(key)
	lastHash := t.prepareRemoval(hash)
	entry, pos := t.LookupHashed(hash, key)
	if entry == nil {
		return deleted, 0, false
	}
	deleted = *entry
	t.remove(hash, lastHash, pos, t.Len() <= maxOrdered[V]())
	return deleted, pos, true
}

// DeleteAt removes the entry at pos. In a table of up to 512 entries, or 128 if
// values have no size, the later entries move down. In a larger one it is
// SwapDeleteAt.
func (t *Table[K, V]) DeleteAt(pos int) {
	hash := t.hashAt(pos)
	t.remove(hash, t.prepareRemoval(hash), pos, t.Len() <= maxOrdered[V]())
}

// SwapDeleteAt removes the entry at pos, whose key has hash, and moves the last entry
// there, in O(1).
func (t *Table[K, V]) SwapDeleteAt(pos int, hash uint64) {
	t.remove(hash, t.prepareRemoval(hash), pos, false)
}

func (t *Table[K, V]) hashAt(pos int) uint64 { return t.hasher.Hash(t.At(pos).Key) }

// prepareRemoval hashes the last key of a large table, which will fill the gap, and
// starts to load its place in the index along with that of the key that goes.
func (t *Table[K, V]) prepareRemoval(hash uint64) (lastHash uint64) {
	if l := t.large; l != nil {
		touched := l.index.Touch(hash)
		lastHash = t.hasher.Hash(l.at(l.len - 1).Key)
		runtime.KeepAlive(touched + l.index.Touch(lastHash))
	}
	return lastHash
}

func (t *Table[K, V]) remove(hash, lastHash uint64, pos int, keepOrder bool) {
	t.changed(uint32(pos))
	l := t.large
	if l == nil {
		t.removeSmall(hash, pos, keepOrder)
		return
	}
	mark := l.owner.Mark()
	l.index.Delete(mark, hash, uint32(pos))
	if last := l.len - 1; pos != last {
		*l.writable(pos) = *l.at(last)
		l.index.Replace(mark, lastHash, uint32(last), uint32(pos))
	}
	l.drop()
	if l.len < minLarge {
		t.toSmall()
	}
}

// refile makes a search for the key with hash lead to another position. The
// caller moves the entry.
func (t *Table[K, V]) refile(hash uint64, from, to int) {
	switch {
	case t.large != nil:
		t.large.index.Replace(t.large.owner.Mark(), hash, uint32(from), uint32(to))
	case t.buckets != nil:
		t.index().refile(hash, from, to)
	default:
		t.tags = t.tags&^(0xff<<(to*8)) | tagOf(hash)<<(to*8)
	}
}

// InsertAt undoes DeleteAt(pos): it puts back the entry, and every other entry
// where it was. The key must be new, and pos at most Len.
func (t *Table[K, V]) InsertAt(pos int, key K, value V) {
	if t.Len() >= maxOrdered[V]() || pos == t.Len() {
		t.SwapInsertAt(pos, key, value)
		return
	}
	t.Append(key, value)
	copy(t.small[pos+1:], t.small[pos:])
	t.small[pos] = Entry[K, V]{value, key}
	t.refileSmall()
}

// SwapInsertAt undoes SwapDeleteAt(pos).
func (t *Table[K, V]) SwapInsertAt(pos int, key K, value V) {
	t.Append(key, value)
	last := t.Len() - 1
	if pos == last {
		return
	}
	a, b := t.writable(pos), t.writable(last)
	*a, *b = *b, *a
	if t.large == nil && t.buckets == nil {
		t.refileSmall()
		return
	}
	// An index tells similar hashes apart by position alone, so no two entries
	// may have the same one, even for a moment.
	t.refile(t.hashAt(pos), last, last+1)
	t.refile(t.hashAt(last), pos, last)
	t.refile(t.hashAt(pos), last+1, pos)
}

// DeleteFunc removes the entries that doomed returns true for, and counts them.
func (t *Table[K, V]) DeleteFunc(doomed func(K, V) bool) (deleted int) {
	for pos := 0; pos < t.Len(); {
		entry, before := t.At(pos), t.changes
		if doomed(entry.Key, entry.Value) && t.changes == before {
			t.DeleteAt(pos)
			deleted++
		}
		if !t.DeletedSince(before, pos) {
			pos++
		}
	}
	return deleted
}
