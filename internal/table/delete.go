package table

import "unsafe"

// maxOrdered is the size up to which deletions keep the order of insertion. The
// numbers are Redis's set-max-listpack-entries and hash-max-listpack-entries.
func maxOrdered[V any]() int {
	var value V
	if unsafe.Sizeof(value) == 0 {
		return 128
	}
	return 512
}

// Delete removes key as DeleteAt does, and returns its value.
func (t *Table[K, V]) Delete(key K) (value V, ok bool) {
	hash := t.hasher.Hash(key)
	entry, pos := t.LookupHashed(hash, key)
	if entry == nil {
		return value, false
	}
	value = entry.Value
	t.remove(hash, pos, t.Len() <= maxOrdered[V]())
	return value, true
}

// DeleteAt removes the entry at pos. In a table of up to 512 entries, or 128 if
// values have no size, the later entries move down. In a larger one it is
// SwapDeleteAt.
func (t *Table[K, V]) DeleteAt(pos int) { t.remove(t.hashAt(pos), pos, t.Len() <= maxOrdered[V]()) }

// SwapDeleteAt removes the entry at pos and moves the last entry there, in O(1).
func (t *Table[K, V]) SwapDeleteAt(pos int) { t.remove(t.hashAt(pos), pos, false) }

func (t *Table[K, V]) hashAt(pos int) uint64 { return t.hasher.Hash(t.At(pos).Key) }

func (t *Table[K, V]) remove(hash uint64, pos int, keepOrder bool) {
	t.changed(uint32(pos))
	l := t.large
	if l == nil {
		t.removeSmall(hash, pos, keepOrder)
		return
	}
	last := l.len - 1
	l.index.Delete(l.owner.Mark(), hash, uint32(pos))
	switch {
	case pos == last:
	case keepOrder:
		l.index.Renumber(l.owner.Mark(), uint32(pos), -1)
		l.shift(pos)
	default:
		moved := l.at(last)
		l.refile(t.hasher.Hash(moved.Key), last, pos)
		*l.writable(pos) = *moved
	}
	l.drop()
	if l.len < minLarge {
		t.toSmall()
	}
}

// InsertAt undoes DeleteAt(pos): it puts back the entry, and every other entry
// where it was. The key must be new, and pos at most Len.
func (t *Table[K, V]) InsertAt(pos int, key K, value V) {
	if t.Len() >= maxOrdered[V]() {
		t.SwapInsertAt(pos, key, value)
		return
	}
	t.Append(key, value)
	last := t.Len() - 1
	if l := t.large; l != nil {
		hash := t.hasher.Hash(key)
		l.index.Renumber(l.owner.Mark(), uint32(pos), 1)
		l.refile(hash, last+1, pos)
	}
	for i := last; i > pos; i-- {
		t.swap(i, i-1)
	}
	if t.large == nil && pos != last {
		t.refileSmall()
	}
}

// SwapInsertAt undoes SwapDeleteAt(pos).
func (t *Table[K, V]) SwapInsertAt(pos int, key K, value V) {
	t.Append(key, value)
	last := t.Len() - 1
	if l := t.large; l != nil && pos != last {
		l.refile(t.hashAt(pos), pos, last)
		l.refile(t.hashAt(last), last, pos)
	}
	t.swap(pos, last)
	if t.large == nil && pos != last {
		t.refileSmall()
	}
}

// swap exchanges two entries, but leaves the tags or index to the caller.
func (t *Table[K, V]) swap(i, j int) {
	a, b := t.writable(i), t.writable(j)
	*a, *b = *b, *a
}

// DeleteFunc removes the entries that doomed returns true for, and counts them.
func (t *Table[K, V]) DeleteFunc(doomed func(K, V) bool) (deleted int) {
	for pos := 0; pos < t.Len(); {
		entry, before := t.At(pos), t.changes
		if doomed(entry.Key, entry.Value) && t.changes == before {
			t.DeleteAt(pos)
			deleted++
		}
		if !t.deletedSince(before, pos) {
			pos++
		}
	}
	return deleted
}
