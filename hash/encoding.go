package hash

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/kermes/kermes/internal/codec"
)

const encodingName = "hash"

// MarshalBinary encodes the entries, in order, with a checksum. Keys and values
// must be strings or numbers, or the error is [errors.ErrUnsupported].
func (m *Map[K, V]) MarshalBinary() ([]byte, error) {
	keys, values, err := elements[K, V]()
	if err != nil {
		return nil, err
	}
	body := func(w *codec.Writer) { m.table().Encode(w, keys, values) }
	return codec.Marshal(encodingName, body, keys.Class, values.Class), nil
}

// UnmarshalBinary replaces the entries by those that [Map.MarshalBinary]
// encoded. An error changes nothing; damaged data is [ErrCorrupt].
func (m *Map[K, V]) UnmarshalBinary(data []byte) error {
	keys, values, err := elements[K, V]()
	if err != nil {
		return err
	}
	var loaded Map[K, V]
	body := func(r *codec.Reader) { loaded.table().Decode(r, keys, values) }
	if err := codec.Unmarshal(data, encodingName, body, keys.Class, values.Class); err != nil {
		return err
	}
	m.table().Adopt(loaded.table())
	return nil
}

func elements[K comparable, V any]() (codec.Element[K], codec.Element[V], error) {
	keys, keysErr := codec.ElementOf[K]()
	values, valuesErr := codec.ElementOf[V]()
	err := cmp.Or(keysErr, valuesErr)
	if err != nil {
		err = fmt.Errorf("hash: %w", err)
	}
	return keys, values, err
}

// UnmarshalJSON replaces the entries by those of a JSON object, in its order.
// It accepts what a Go map would. After an error, or null, the map is unchanged.
func (m *Map[K, V]) UnmarshalJSON(data []byte) error {
	var plain map[K]V
	if err := json.Unmarshal(data, &plain); err != nil {
		return fmt.Errorf("hash: %w", err)
	}
	if plain == nil {
		return nil
	}
	// The Go map has settled what the entries are, but lost their order.
	var loaded Map[K, V]
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key K
		if key, err = nextKey[K](decoder); err == nil {
			if value, ok := plain[key]; ok {
				loaded.Set(key, value)
				delete(plain, key)
			}
		}
	}
	if err != nil {
		return fmt.Errorf("hash: %w", err)
	}
	loaded.SetAll(maps.All(plain)) // keys that never decode equal twice, such as times in a zone
	m.table().Adopt(loaded.table())
	return nil
}

// nextKey reads a member of an object and returns its name as a map key.
func nextKey[K comparable](decoder *json.Decoder) (key K, err error) {
	token, err := decoder.Token()
	if err != nil {
		return key, err
	}
	if err := decoder.Decode(new(json.RawMessage)); err != nil {
		return key, err
	}
	if key, ok := token.(K); ok {
		return key, nil
	}
	// encoding/json applies its rules for keys only to whole objects.
	object, err := json.Marshal(map[string]int{fmt.Sprint(token): 0})
	if err != nil {
		return key, err
	}
	var single map[K]int
	err = json.Unmarshal(object, &single)
	for key := range single {
		return key, nil
	}
	return key, err
}
