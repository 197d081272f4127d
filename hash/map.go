package hash

import (
	"iter"

	"github.com/kermes/kermes/internal/table"
)

// Map maps keys to values. The zero value is an empty map, ready to use. A Map
// must not be copied by value: use [Map.Clone].
//
// It has the methods String and MarshalJSON, so fmt and encoding/json show it
// as they do a Go map, even as a field held by value. fmt keeps the order of
// iteration; JSON sorts the keys.
type Map[K comparable, V any] table.Table[K, V]

// Entry is a key with its value.
type Entry[K comparable, V any] struct {
	Key   K `json:"key"`
	Value V `json:"value"`
}

func (m *Map[K, V]) table() *table.Table[K, V] { return (*table.Table[K, V])(m) }

// An instance here makes the compiler export the bodies of the internal helpers,
// so that they inline in the packages that instantiate Map.
var _ Map[string, int]

// Collect returns a map of the pairs in seq. A key's last value wins.
func Collect[K comparable, V any](seq iter.Seq2[K, V]) *Map[K, V] {
	m := new(Map[K, V])
	m.SetAll(seq)
	return m
}

// Len returns the number of entries in O(1). Redis: HLEN.
func (m *Map[K, V]) Len() int { return m.table().Len() }

// Get returns the value of key in O(1). Redis: HGET.
func (m *Map[K, V]) Get(key K) (value V, ok bool) {
	t := m.table()
	if entry, _ := t.LookupHashed(t.Hash(key), key); entry != nil {
		return entry.Value, true
	}
	return value, false
}

// Contains reports whether key is present in O(1). Redis: HEXISTS.
func (m *Map[K, V]) Contains(key K) bool {
	t := m.table()
	entry, _ := t.LookupHashed(t.Hash(key), key)
	return entry != nil
}

// Set gives key a value in O(1) and reports whether key is new. Redis: HSET.
func (m *Map[K, V]) Set(key K, value V) (added bool) {
	slot, added := m.table().Slot(key)
	*slot = value
	return added
}

// SetIfAbsent is [Map.Set], but leaves a present key alone. Redis: HSETNX.
func (m *Map[K, V]) SetIfAbsent(key K, value V) (added bool) {
	pos, added := m.table().Put(key)
	if added {
		*m.table().Mutable(pos) = value
	}
	return added
}

// SetAll sets each pair in seq, and returns how many keys were new.
func (m *Map[K, V]) SetAll(seq iter.Seq2[K, V]) (added int) {
	if seq == nil {
		return 0
	}
	for key, value := range seq {
		if m.Set(key, value) {
			added++
		}
	}
	return added
}

// Delete removes key and reports whether it was present. It takes O(1), except
// that a map of up to 512 entries moves the later ones down to keep their order.
// Redis: HDEL.
func (m *Map[K, V]) Delete(key K) bool {
	_, _, ok := m.table().Delete(key)
	return ok
}

// Take is [Map.Delete], but also returns the value. Redis: HGETDEL.
func (m *Map[K, V]) Take(key K) (value V, ok bool) {
	entry, _, ok := m.table().Delete(key)
	return entry.Value, ok
}

// DeleteFunc removes the entries for which del returns true, in O(n), and
// returns how many there were.
func (m *Map[K, V]) DeleteFunc(del func(K, V) bool) int { return m.table().DeleteFunc(del) }

// Clear removes every entry and lets go of the memory, in O(1).
func (m *Map[K, V]) Clear() { m.table().Clear() }

// Clone returns a copy in O(1). Above a thousand or so entries, the two maps
// share memory until they write, and then copy a few kilobytes at a time.
// Keys and values are copied by assignment.
func (m *Map[K, V]) Clone() *Map[K, V] { return (*Map[K, V])(m.table().Clone()) }

// Footprint returns the heap bytes of the map in O(1), not counting what its
// keys and values point to.
func (m *Map[K, V]) Footprint() int { return m.table().Footprint() }
