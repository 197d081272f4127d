package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/kermes/kermes/internal/hashing"
)

// fmt and encoding/json see only the value methods of a container that is a
// field of a struct passed by value, and go vet allows a container none. So
// these two belong to contents, and reach hash.Map and set.Set by embedding.
// Any other exported method of contents would become public too.

// String formats a set like a slice and any other table like a map, in the
// order of iteration.
func (c contents[K, V]) String() string {
	t := Table[K, V]{contents: c}
	parts := make([]string, 0, t.Len())
	for key, value := range t.All() {
		if isSet[V]() {
			parts = append(parts, fmt.Sprint(key))
		} else {
			parts = append(parts, fmt.Sprintf("%v:%v", key, value))
		}
	}
	list := "[" + strings.Join(parts, " ") + "]"
	if isSet[V]() {
		return list
	}
	return "map" + list
}

// MarshalJSON encodes a set as an array, in the order of iteration, and any
// other table as encoding/json does a map.
func (c contents[K, V]) MarshalJSON() ([]byte, error) {
	t := Table[K, V]{contents: c}
	if isSet[V]() {
		// Pointers, because a slice of bytes would become a base64 string.
		members := make([]*K, t.Len())
		for pos := range members {
			members[pos] = new(t.At(pos).Key)
		}
		return json.Marshal(members)
	}
	plain := make(map[K]V, t.Len())
	for key, value := range t.All() {
		if t.hasher.Hash(key) == hashing.Unequal {
			return nil, fmt.Errorf("hash: %w: JSON cannot hold the key %v", errors.ErrUnsupported, key)
		}
		plain[key] = value
	}
	return json.Marshal(plain)
}

func isSet[V any]() bool {
	_, ok := any((*V)(nil)).(*Member)
	return ok
}
