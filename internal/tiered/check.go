package tiered

import (
	"errors"
	"fmt"
	"slices"
)

// Check returns an error if v breaks an invariant. It is for tests.
func Check[T comparable](v *Vector[T]) error {
	t := v.tiers
	if t == nil {
		if size := len(v.flat); size&(size-1) != 0 || size > chunkSize || size < v.len {
			return fmt.Errorf("a flat ring of %d slots holds %d elements", size, v.len)
		}
		return checkZero(v, v.len, len(v.flat))
	}
	before, after := v.head-t.start, t.end-v.head-uint(v.len)
	switch {
	case v.flat != nil:
		return errors.New("both a flat ring and chunks")
	case before >= chunkSize || after >= chunkSize:
		return fmt.Errorf("%d empty slots at the front and %d at the back", before, after)
	case t.first != *t.chunk(t.start) || t.last != *t.chunk(t.end - 1):
		return errors.New("the copies of the end chunks are out of date")
	case v.len < int(v.lowWater) || v.lowWater == 0:
		return fmt.Errorf("chunks for %d elements, with low water at %d", v.len, v.lowWater)
	}
	for k := range len(t.chunks) {
		if present := t.chunk(t.start+uint(k)*chunkSize).items != nil; present != (k < t.used()) {
			return fmt.Errorf("chunk %d of %d is present: %t", k, t.used(), present)
		}
	}
	if slices.ContainsFunc(t.spares, func(items *[chunkSize]T) bool { return *items != [chunkSize]T{} }) {
		return errors.New("a spare chunk is not zero")
	}
	return errors.Join(checkZero(v, -int(before), 0), checkZero(v, v.len, v.len+int(after)))
}

func checkZero[T comparable](v *Vector[T], lo, hi int) error {
	var zero T
	for i := lo; i < hi; i++ {
		if *v.slot(i) != zero {
			return fmt.Errorf("the empty slot at index %d holds %v", i, *v.slot(i))
		}
	}
	return nil
}
