package keyspace

import (
	"math/rand/v2"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

type random = rand.Rand

// pick calls fn with the key's container, which as finds, and the DB's source of
// randomness.
func pick[C any](k *Key, as func(*engine.Value) (C, error), fn func(C, *random)) error {
	return k.inspect(func(slot *engine.Slot) error {
		container, err := as(slot.Look().Value())
		if err == nil {
			fn(container, slot.Op().Rand())
		}
		return err
	})
}

// choices returns n results of one, which fails only on an empty container.
func choices[C, T any](k *Key, as func(*engine.Value) (C, error), n int, one func(C, *random) (T, bool)) (chosen []T, err error) {
	if err := checkChoices(n); err != nil {
		return nil, err
	}
	err = pick(k, as, func(container C, rng *random) {
		for i := range n {
			element, ok := one(container, rng)
			if !ok {
				return
			} else if i == 0 {
				chosen = make([]T, n)
			}
			chosen[i] = element
		}
	})
	return chosen, err
}

// first narrows a result of up to one element.
func first[T any](all []T, err error) (element T, ok bool, _ error) {
	if len(all) == 0 {
		return element, false, err
	}
	return all[0], true, err
}
