package set

import (
	"encoding/json"
	"fmt"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/table"
)

const encodingName = "set"

// MarshalBinary encodes the members, in order, with a checksum. They must be
// strings or numbers, or the error is [errors.ErrUnsupported].
func (s *Set[T]) MarshalBinary() ([]byte, error) {
	members, err := codec.ElementOf[T]()
	if err != nil {
		return nil, fmt.Errorf("set: %w", err)
	}
	body := func(w *codec.Writer) { s.table().Encode(w, members, table.Members) }
	return codec.Marshal(encodingName, body, members.Class), nil
}

// UnmarshalBinary replaces the members by those that [Set.MarshalBinary]
// encoded. An error changes nothing; damaged data is [ErrCorrupt].
func (s *Set[T]) UnmarshalBinary(data []byte) error {
	members, err := codec.ElementOf[T]()
	if err != nil {
		return fmt.Errorf("set: %w", err)
	}
	var loaded Set[T]
	body := func(r *codec.Reader) { loaded.table().Decode(r, members, table.Members) }
	if err := codec.Unmarshal(data, encodingName, body, members.Class); err != nil {
		return err
	}
	s.table().Adopt(loaded.table())
	return nil
}

// UnmarshalJSON replaces the members by the elements of a JSON array, which may
// repeat. After an error, or null, the set is unchanged.
func (s *Set[T]) UnmarshalJSON(data []byte) error {
	var members []T
	if err := json.Unmarshal(data, &members); err != nil {
		return fmt.Errorf("set: %w", err)
	}
	if members != nil {
		s.table().Adopt(Of(members...).table())
	}
	return nil
}
