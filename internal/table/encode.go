package table

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/hashing"
)

// Members encodes the values of a set, as no bytes.
var Members = codec.Element[Member]{
	Write: func(*codec.Writer, Member) {},
	Read:  func(*codec.Reader) Member { return Member{} },
}

// Encode writes the stored form of a table: the number of entries, then each
// key and its value, by position. Nothing else affects later results.
func (t *Table[K, V]) Encode(w *codec.Writer, keys codec.Element[K], values codec.Element[V]) {
	w.Count(t.Len())
	for pos := 0; pos < t.Len() && w.Err() == nil; pos++ {
		entry := t.At(pos)
		keys.Write(w, entry.Key)
		values.Write(w, entry.Value)
	}
}

// Decode replaces the entries by those that Encode wrote, and keeps the hasher.
// If r fails, or a key occurs twice, r has the error and t is unchanged.
func (t *Table[K, V]) Decode(r *codec.Reader, keys codec.Element[K], values codec.Element[V]) {
	var loaded Table[K, V]
	if loaded.hasher = t.hasher; t.hasher.IsZero() {
		loaded.hasher = hashing.New[K]()
	}
	count := r.Count()
	if count > maxSmall {
		loaded.large = new(large[K, V])
	} else {
		loaded.reserveSmall(r.Plausible(count))
	}
	// The entries come first, so that the index is sized by what has arrived
	// and not by what the input claims.
	for loaded.Len() < count && r.Err() == nil {
		var entry *Entry[K, V]
		if loaded.large != nil {
			entry = loaded.large.extend()
		} else {
			entry = loaded.extendSmall(0)
		}
		entry.Key = keys.Read(r)
		entry.Value = values.Read(r)
	}
	if r.Err() == nil && !loaded.fileAll() {
		r.Failf("a key occurs twice")
	}
	if r.Err() == nil {
		t.Adopt(&loaded)
	}
}

// fileAll gives loaded entries their tags or index, and reports whether their
// keys are distinct.
func (t *Table[K, V]) fileAll() bool {
	l := t.large
	if l == nil {
		for pos, entry := range t.small {
			hash := t.hasher.Hash(entry.Key)
			t.setTag(pos, byte(hash))
			if first, ok := t.FindHashed(hash, entry.Key); ok && first != pos {
				return false
			}
		}
		return true
	}
	l.index.Reserve(l.owner.Mark(), l.len)
	for pos := range l.len {
		key := l.at(pos).Key
		hash := t.hasher.Hash(key)
		if _, ok := t.FindHashed(hash, key); ok {
			return false
		}
		l.file(hash, pos)
	}
	return true
}
