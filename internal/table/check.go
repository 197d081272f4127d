package table

import (
	"fmt"
	"math/bits"

	"github.com/kermes/kermes/internal/hashing"
)

// Check returns an error if an invariant is broken. It is for tests.
func (t *Table[K, V]) Check() error {
	findable := 0
	for pos := range t.Len() {
		key := t.At(pos).Key
		if t.hasher.Hash(key) == hashing.Unequal {
			continue
		}
		findable++
		if found, ok := t.Find(key); !ok || found != pos {
			return fmt.Errorf("table: Find returns %d, %t for the key %v at %d", found, ok, key, pos)
		}
	}
	l := t.large
	switch {
	case l == nil && len(t.small) > maxSmall:
		return fmt.Errorf("table: %d entries are in the small form", len(t.small))
	case t.buckets != nil && t.index().len() != findable:
		return fmt.Errorf("table: the small index has %d entries for %d keys", t.index().len(), findable)
	case l == nil:
		return nil
	case l.len < minLarge || len(t.small) > 0 || t.buckets != nil:
		return fmt.Errorf("table: %d entries are in the large form and %d in the small", l.len, len(t.small))
	case l.index.Len() != findable:
		return fmt.Errorf("table: the index has %d entries for %d keys", l.index.Len(), findable)
	}
	return l.index.Check()
}

func (x smallIndex) len() (n int) {
	for _, b := range x {
		n += bits.OnesCount64(b.tags & highBits)
	}
	return n
}
