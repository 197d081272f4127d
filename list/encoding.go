package list

import (
	"encoding/json"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/tiered"
)

const formatName = "list"

// UnmarshalJSON replaces the elements with those of a JSON array. An error, or
// null, changes nothing.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	var values []T
	if err := json.Unmarshal(data, &values); err != nil || values == nil {
		return err
	}
	l.vector().Replace(Of(values...).vector())
	return nil
}

// MarshalBinary encodes a list of strings or numbers, with a checksum. For
// other elements the error is [errors.ErrUnsupported].
func (l *List[T]) MarshalBinary() ([]byte, error) {
	element, err := codec.ElementOf[T]()
	if err != nil {
		return nil, err
	}
	return codec.Marshal(formatName, func(w *codec.Writer) { l.vector().Encode(w, element) }, element.Class), nil
}

// UnmarshalBinary replaces the elements with those that [List.MarshalBinary]
// encoded. An error changes nothing; damaged data is [ErrCorrupt].
func (l *List[T]) UnmarshalBinary(data []byte) error {
	element, err := codec.ElementOf[T]()
	if err != nil {
		return err
	}
	var loaded tiered.Vector[T]
	if err := codec.Unmarshal(data, formatName, func(r *codec.Reader) { loaded.Decode(r, element) }, element.Class); err != nil {
		return err
	}
	l.vector().Replace(&loaded)
	return nil
}
