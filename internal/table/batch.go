package table

import "runtime"

// Batch is the most keys that Warm and LookupMany take.
const Batch = 16

// cached is about how many entries fit, with their keys, in a core's own cache.
const cached = 1 << 12

// IsCold reports whether t is too large to stay in the cache, so that Warm has work to do.
func (t *Table[K, V]) IsCold() bool { return t.large != nil && t.large.len > cached }

// Warm hashes keys and loads what searches for them will read. It takes them all
// through one step at a time, so that their cache misses overlap.
func (t *Table[K, V]) Warm(keys []K, hashes *[Batch]uint64) {
	for i := range keys {
		hashes[i] = t.hasher.Hash(keys[i])
	}
	if !t.IsCold() {
		return
	}
	l, touched := t.large, byte(0)
	l.index.Prefetch(hashes[:len(keys)])
	for _, hash := range hashes[:len(keys)] {
		if ref := l.index.Look(hash); ref >= 0 {
			touched += t.hasher.Touch(&l.at(int(ref)).Key)
		}
	}
	runtime.KeepAlive(touched)
}

// LookupMany returns the entry of each key, as Lookup would.
func (t *Table[K, V]) LookupMany(keys []K, entries *[Batch]*Entry[K, V]) {
	var hashes [Batch]uint64
	t.Warm(keys, &hashes)
	for i := range keys {
		entries[i], _ = t.LookupHashed(hashes[i], keys[i])
	}
}

// LookupEach is LookupMany for any number of keys, and calls found for those that are there.
func (t *Table[K, V]) LookupEach(keys []K, found func(i int, entry *Entry[K, V])) {
	var entries [Batch]*Entry[K, V]
	for start := 0; start < len(keys); start += Batch {
		batch := keys[start:min(start+Batch, len(keys))]
		t.LookupMany(batch, &entries)
		for i, entry := range entries[:len(batch)] {
			if entry != nil {
				found(start+i, entry)
			}
		}
	}
}
