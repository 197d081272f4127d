// Package table is the hash table under hash.Map, set.Set and the keyspace.
//
// Entries fill positions 0 to Len-1 of a dense array, and their order depends
// on the operations alone, never on the hash seed. So iteration is a walk over
// an array, a uniform random pick is one random number, and both can be
// reproduced. A new entry goes to the end. A deletion closes its gap by moving
// entries down: all that follow while the table is small enough to keep its
// order, and only the last one after that. As no entry ever moves up, a cursor
// that runs down the positions misses none.
//
// The small form, up to 1,024 entries, is one slice, which a clone copies. Up to
// eight entries have a tag byte each, taken from the hash, and one word
// operation searches them all; more have a [smallIndex]. The large form keeps
// the array in chunks of about 4 KB, which clones share until they write, and
// finds positions through an [index.Index]. No change moves more than the small
// form holds.
//
// A key that is not equal to itself (see [hashing.Unequal]) has a position like
// any other, but no search finds it, as with NaN in a Go map.
package table

import (
	"slices"
	"unsafe"

	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/index"
	"github.com/kermes/kermes/internal/inline"
)

// Table maps keys to values and to dense positions. The zero value is ready.
// A position, or a pointer to an entry, is valid until the next change.
type Table[K comparable, V any] struct {
	_ noCopy
	contents[K, V]
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// contents is apart from Table for the sake of its methods: see format.go.
type contents[K comparable, V any] struct {
	small   []Entry[K, V]
	tags    uint64       // by position from the low byte up, unless there is an index
	buckets *bucket      // see index
	large   *large[K, V] // nil in the small form
	hasher  hashing.Hasher[K]

	// With these a loop tells the deletion of its current entry from other changes.
	changes uint32
	deleted uint32 // the position that the last change deleted, or noPosition
}

// Entry is a key and its value. The value comes first, because Go pads a last
// field that has no size.
type Entry[K comparable, V any] struct {
	Value V
	Key   K
}

// Member is the value type of a table that holds a set.
type Member struct{}

// An instance here makes the compiler export the bodies of other packages'
// helpers, so that they inline in the packages that instantiate Table.
var _ Table[string, int]

// UseHasher gives an empty table its hasher, in place of a random one.
func (t *Table[K, V]) UseHasher(hasher hashing.Hasher[K]) { t.hasher = hasher }

// Len returns the number of entries.
func (t *Table[K, V]) Len() int {
	if t.large != nil {
		return t.large.len
	}
	return len(t.small)
}

// At returns the entry at pos, for reading only: clones may share it.
func (t *Table[K, V]) At(pos int) *Entry[K, V] {
	return inline.Call(func() *Entry[K, V] {
		if t.large != nil {
			return t.large.at(pos)
		}
		return &t.small[pos]
	})
}

// Mutable returns the value at pos, for writing.
func (t *Table[K, V]) Mutable(pos int) *V { return &t.writable(pos).Value }

// ReplaceKey stores key at pos in place of the equal key that is there.
func (t *Table[K, V]) ReplaceKey(pos int, key K) { t.writable(pos).Key = key }

func (t *Table[K, V]) writable(pos int) *Entry[K, V] {
	if t.large != nil {
		return t.large.writable(pos)
	}
	return &t.small[pos]
}

// Hash returns the hash of key, for a search.
func (t *Table[K, V]) Hash(key K) uint64 { return t.hasher.Hash(key) }

// Find returns the position of key.
func (t *Table[K, V]) Find(key K) (pos int, ok bool) {
	entry, pos := t.LookupHashed(t.hasher.Hash(key), key)
	return pos, entry != nil
}

// Lookup returns the entry of key, as At would, and its position, or nil.
func (t *Table[K, V]) Lookup(key K) (entry *Entry[K, V], pos int) {
	return t.LookupHashed(t.hasher.Hash(key), key)
}

// LookupHashed is Lookup with the key's hash from the hasher given to UseHasher.
func (t *Table[K, V]) LookupHashed(hash uint64, key K) (entry *Entry[K, V], pos int) {
	return inline.Call2(func() (*Entry[K, V], int) {
		if hash == hashing.Unequal {
			return nil, 0
		}
		l := t.large
		if l == nil {
			return t.lookupSmall(hash, key)
		}
		// Nine searches in ten end at the first look. Settling them in straight-line
		// code lets the processor overlap the cache misses of successive searches.
		if ref := l.index.Look(hash); ref >= 0 {
			if entry := l.at(int(ref)); t.hasher.Equal(key, entry.Key) {
				return entry, int(ref)
			}
		} else if ref == index.Absent {
			return nil, 0
		}
		return l.search(hash, key)
	})
}

// Guess returns the entry that a search for hash would try first. It reads no key,
// so the entry may be another's. Without one, pos is [index.Absent] if the search
// would find nothing.
func (t *Table[K, V]) Guess(hash uint64) (entry *Entry[K, V], pos int) {
	return inline.Call2(func() (*Entry[K, V], int) {
		if l := t.large; l != nil {
			ref := l.index.Look(hash)
			if ref < 0 {
				return nil, int(ref)
			}
			return l.at(int(ref)), int(ref)
		}
		var pos int
		if t.buckets != nil {
			x := t.index()
			b := &x[home(hash, len(x))]
			m := match(b.tags, hash)
			if m == 0 && full(b.tags) {
				return nil, index.Unknown
			} else if m == 0 {
				return nil, index.Absent
			}
			pos = int(b.positions[first(m)])
		} else if m := match(t.tags, hash); m != 0 {
			pos = first(m)
		} else {
			return nil, index.Absent
		}
		return &t.small[pos], pos
	})
}

// Put returns the position of key. If key is new, it goes to the end with the
// zero value.
func (t *Table[K, V]) Put(key K) (pos int, added bool) {
	t.seed()
	return t.PutHashed(t.hasher.Hash(key), key)
}

// PutHashed is Put with the key's hash from the hasher given to UseHasher.
func (t *Table[K, V]) PutHashed(hash uint64, key K) (pos int, added bool) {
	if entry, pos := t.LookupHashed(hash, key); entry != nil {
		return pos, false
	}
	t.push(hash, key)
	return t.Len() - 1, true
}

// Slot is Put followed by Mutable.
func (t *Table[K, V]) Slot(key K) (value *V, added bool) {
	t.seed()
	hash := t.hasher.Hash(key)
	if entry, pos := t.LookupHashed(hash, key); entry != nil {
		return t.Mutable(pos), false
	}
	return &t.push(hash, key).Value, true
}

// Append adds a key that the caller knows to be new.
func (t *Table[K, V]) Append(key K, value V) {
	t.seed()
	t.AppendHashed(t.hasher.Hash(key), key, value)
}

// AppendHashed is Append with the key's hash from the hasher given to UseHasher.
func (t *Table[K, V]) AppendHashed(hash uint64, key K, value V) { t.push(hash, key).Value = value }

// seed gives t a hasher before its first entry.
func (t *Table[K, V]) seed() {
	if t.hasher.IsZero() {
		t.hasher = hashing.New[K]()
	}
}

// push adds an entry at the end and returns it, writable.
func (t *Table[K, V]) push(hash uint64, key K) (entry *Entry[K, V]) {
	t.changed(noPosition)
	if len(t.small) == maxSmall {
		t.toLarge()
	}
	if t.large != nil {
		entry = t.large.push(hash)
	} else {
		entry = t.extendSmall(hash)
	}
	entry.Key = key
	return entry
}

// Clear deletes every entry and lets go of all memory. It keeps the hasher.
func (t *Table[K, V]) Clear() { t.Adopt(&Table[K, V]{contents: contents[K, V]{hasher: t.hasher}}) }

// Adopt replaces t's entries and hasher by those of from, which must not be
// used again.
func (t *Table[K, V]) Adopt(from *Table[K, V]) {
	from.changes = t.changes
	t.contents = from.contents
	t.changed(noPosition)
}

// Clone returns a table with the same entries, order and hasher, in O(1). It is
// safe beside reads and other clones.
func (t *Table[K, V]) Clone() *Table[K, V] {
	clone := &Table[K, V]{contents: t.contents}
	clone.small = append(make([]Entry[K, V], 0, cap(t.small)), t.small...)
	if t.buckets != nil {
		clone.buckets = &slices.Clone(t.index())[0]
	}
	if t.large != nil {
		clone.large = t.large.clone()
	}
	return clone
}

// Footprint returns the heap bytes of t, its own struct included, but not of
// what keys and values point to.
func (t *Table[K, V]) Footprint() int {
	size := int(unsafe.Sizeof(*t)) + cap(t.small)*entrySize[K, V]()
	if t.buckets != nil {
		size += len(t.index()) * int(unsafe.Sizeof(bucket{}))
	}
	if t.large != nil {
		size += t.large.footprint()
	}
	return size
}

func entrySize[K comparable, V any]() int { return int(unsafe.Sizeof(Entry[K, V]{})) }
