// Package pick draws uniform random positions. A nil generator stands for the
// global one; with any other, the result depends on the generator alone.
package pick

import "math/rand/v2"

// One returns a position in [0, n), where n must be positive.
func One(n int, rng *rand.Rand) int {
	if rng == nil {
		return rand.IntN(n)
	}
	return rng.IntN(n)
}

// few is the most picks that need no allocation.
const few = 16

// Distinct returns count different positions in [0, n), or all n if there are
// no more, in random order. It takes O(count) time and memory.
func Distinct(count, n int, rng *rand.Rand) []int {
	return distinct(new([few]int), count, n, rng) // inlined, so the array is on the caller's stack
}

func distinct(room *[few]int, count, n int, rng *rand.Rand) []int {
	count = min(count, n)
	if count <= 0 {
		return nil
	}
	// All three ways are the first count steps of a Fisher-Yates shuffle.
	if count <= few {
		swaps := room[:count]
		for i := range swaps {
			swaps[i] = i + One(n-i, rng)
		}
		// Follow each card back through the earlier swaps, to where it started.
		for i := count - 1; i > 0; i-- {
			for earlier := i - 1; earlier >= 0; earlier-- {
				if swaps[earlier] == swaps[i] {
					swaps[i] = earlier
				}
			}
		}
		return swaps
	}
	if n/16 <= count {
		deck := make([]int, n)
		for i := range deck {
			deck[i] = i
		}
		for i := range count {
			j := i + One(n-i, rng)
			deck[i], deck[j] = deck[j], deck[i]
		}
		return deck[:count]
	}
	picks, moved := make([]int, count), make(map[int]int, count)
	deck := func(i int) int {
		if card, ok := moved[i]; ok {
			return card
		}
		return i
	}
	for i := range picks {
		j := i + One(n-i, rng)
		picks[i], moved[j] = deck(j), deck(i)
	}
	return picks
}
