package hash

import (
	"iter"
	"math/rand/v2"

	"github.com/kermes/kermes/internal/pick"
)

// Random returns a uniformly random entry in O(1). A nil rng stands for the global
// generator, here and in [Map.Sample] and [Map.Choices]. Redis: HRANDFIELD.
func (m *Map[K, V]) Random(rng *rand.Rand) (entry Entry[K, V], ok bool) {
	if m.Len() == 0 {
		return entry, false
	}
	return m.at(pick.One(m.Len(), rng)), true
}

func (m *Map[K, V]) at(pos int) Entry[K, V] {
	entry := m.table().At(pos)
	return Entry[K, V]{entry.Key, entry.Value}
}

// Sample returns n different entries, or all if there are no more, uniformly and
// in random order. It takes O(n). Redis: HRANDFIELD with a positive count.
func (m *Map[K, V]) Sample(n int, rng *rand.Rand) []Entry[K, V] {
	positions := pick.Distinct(n, m.Len(), rng)
	sample := make([]Entry[K, V], len(positions))
	for i, pos := range positions {
		sample[i] = m.at(pos)
	}
	return sample
}

// Choices yields n uniformly random entries, which may repeat, each in O(1). An
// empty map yields none. Redis: HRANDFIELD with a negative count.
func (m *Map[K, V]) Choices(n int, rng *rand.Rand) iter.Seq2[K, V] {
	return m.table().Choices(n, rng)
}
