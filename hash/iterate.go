package hash

import (
	"iter"

	"github.com/kermes/kermes/internal/glob"
)

// All yields every key with its value. Redis: HGETALL.
func (m *Map[K, V]) All() iter.Seq2[K, V] { return m.table().All() }

// Backward is [Map.All] in reverse.
func (m *Map[K, V]) Backward() iter.Seq2[K, V] { return m.table().Backward() }

// Keys yields every key in the order of [Map.All]. Redis: HKEYS.
func (m *Map[K, V]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) {
		for key := range m.All() {
			if !yield(key) {
				return
			}
		}
	}
}

// Values yields every value in the order of [Map.All]. Redis: HVALS.
func (m *Map[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range m.All() {
			if !yield(value) {
				return
			}
		}
	}
}

// Match yields the entries whose keys match a Redis glob pattern, in O(n). A
// pattern has *, ?, [abc], [^a-c] and \ escapes. Redis: HSCAN with MATCH.
func Match[K ~string, V any](m *Map[K, V], pattern string) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, value := range m.All() {
			if glob.Match(pattern, string(key)) && !yield(key, value) {
				return
			}
		}
	}
}

// Scan visits count entries (at least one) in O(count) and returns the cursor for
// the next call. Start at 0, and stop when it returns 0. As in Redis, the first
// call visits the whole of a map of up to 512 entries. Redis: HSCAN.
//
// The map may change in any way between calls: a key that is present from the
// first call to the last is visited at least once. visit may change what the
// body of a loop may.
func (m *Map[K, V]) Scan(cursor uint64, count int, visit func(K, V)) (next uint64) {
	return m.table().Scan(cursor, count, visit)
}
