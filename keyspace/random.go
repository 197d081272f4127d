package keyspace

import (
	"math/rand/v2"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

type random = rand.Rand

// pick reads the key's container, which as finds, and has from choose n of its
// elements with the DB's source of randomness.
func pick[C, T any](k *Key, as func(*engine.Value) (C, error), n int, from func(C, int, *random) []T) (picked []T, err error) {
	err = k.inspect(func(slot *engine.Slot) error {
		container, err := as(slot.Look().Value())
		if err == nil {
			picked = from(container, n, slot.Op().Rand())
		}
		return err
	})
	return picked, err
}

// first narrows a result of up to one element.
func first[T any](all []T, err error) (element T, ok bool, _ error) {
	if len(all) == 0 {
		return element, false, err
	}
	return all[0], true, err
}
