package list

import (
	"encoding/json"
	"fmt"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/tiered"
)

const encodingName = "list"

// UnmarshalJSON replaces the elements with those of a JSON array. An error, or
// null, changes nothing.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	var values []T
	if err := json.Unmarshal(data, &values); err != nil {
		return fmt.Errorf("list: %w", err)
	}
	if values == nil {
		return nil
	}
	l.vector().Replace(Of(values...).vector())
	return nil
}

// MarshalBinary encodes a list of strings or numbers, with a checksum. For
// other elements the error is [errors.ErrUnsupported].
func (l *List[T]) MarshalBinary() ([]byte, error) {
	element, err := codec.ElementOf[T]()
	if err != nil {
		return nil, fmt.Errorf("list: %w", err)
	}
	return codec.Marshal(encodingName, func(w *codec.Writer) { l.vector().Encode(w, element) }, element.Class), nil
}

// UnmarshalBinary replaces the elements with those that [List.MarshalBinary]
// encoded. An error changes nothing; damaged data is [ErrCorrupt].
func (l *List[T]) UnmarshalBinary(data []byte) error {
	element, err := codec.ElementOf[T]()
	if err != nil {
		return fmt.Errorf("list: %w", err)
	}
	var loaded tiered.Vector[T]
	if err := codec.Unmarshal(data, encodingName, func(r *codec.Reader) { loaded.Decode(r, element) }, element.Class); err != nil {
		return err
	}
	l.vector().Replace(&loaded)
	return nil
}
