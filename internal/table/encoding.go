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
	count, distinct := r.Count(), true
	if count <= maxSmall {
		loaded.Reserve(r.Plausible(count))
		for loaded.Len() < count && distinct && r.Err() == nil {
			var value *V
			value, distinct = loaded.Slot(keys.Read(r))
			*value = values.Read(r)
		}
	} else {
		// The entries come first, so that the index is sized by what has arrived
		// and not by what the input claims.
		loaded.large = newLarge[K, V]()
		for loaded.Len() < count && r.Err() == nil {
			entry := loaded.large.push(hashing.Unequal)
			entry.Key = keys.Read(r)
			entry.Value = values.Read(r)
		}
		distinct = r.Err() == nil && loaded.fileAll()
	}
	if !distinct {
		r.Failf("a key occurs twice")
	}
	if r.Err() == nil {
		t.Adopt(&loaded)
	}
}

// Fill gives a new table keys that all differ, with zero values. It is quicker than
// appending them, because the index is made once.
func (t *Table[K, V]) Fill(keys []K) {
	t.seed()
	if len(keys) <= maxSmall {
		t.Reserve(len(keys))
		for _, key := range keys {
			t.push(t.hasher.Hash(key), key)
		}
		return
	}
	t.large = newLarge[K, V]()
	for _, key := range keys {
		t.large.push(hashing.Unequal).Key = key
	}
	t.fileAll()
}

// fileAll builds the index of a large table that has none, and reports whether
// its keys are distinct.
func (t *Table[K, V]) fileAll() bool {
	l, mark := t.large, t.large.owner.Mark()
	l.index.Reserve(mark, l.len)
	var batch [32]uint64
	for start := 0; start < l.len; start += len(batch) {
		hashes := batch[:min(len(batch), l.len-start)]
		for i := range hashes {
			hashes[i] = t.hasher.Hash(l.at(start + i).Key)
		}
		l.index.Prefetch(hashes)
		for i, hash := range hashes {
			if entry, _ := t.LookupHashed(hash, l.at(start+i).Key); entry != nil {
				return false
			}
			if hash != hashing.Unequal {
				l.index.Insert(mark, hash, uint32(start+i))
			}
		}
	}
	return true
}
