package stream

import (
	"encoding/json"
	"fmt"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/streamlog"
)

const encodingName = "stream"

// UnmarshalJSON replaces the whole stream, groups included, with the entries of
// an array like [{"id":"1-0","value":"a"}]. An error or null changes nothing.
func (s *Stream[T]) UnmarshalJSON(data []byte) error {
	var entries []Entry[T]
	if err := json.Unmarshal(data, &entries); err != nil {
		return fmt.Errorf("stream: %w", err)
	}
	if entries == nil {
		return nil
	}
	var loaded Stream[T]
	for _, e := range entries {
		if err := loaded.AddID(e.ID, e.Value); err != nil {
			return fmt.Errorf("%w: %v", err, e.ID)
		}
	}
	s.log().Replace(loaded.log())
	return nil
}

// MarshalBinary encodes the whole stream: entries, counters, groups and
// producers' keys. The payload must be of a string or number type, or the error
// is [errors.ErrUnsupported].
func (s *Stream[T]) MarshalBinary() ([]byte, error) {
	element, err := codec.ElementOf[T]()
	if err != nil {
		return nil, fmt.Errorf("stream: %w", err)
	}
	return codec.Marshal(encodingName, func(w *codec.Writer) { s.log().Encode(w, element) }, element.Class), nil
}

// UnmarshalBinary replaces the stream with what [Stream.MarshalBinary] encoded.
// An error changes nothing; damaged data is [ErrCorrupt].
func (s *Stream[T]) UnmarshalBinary(data []byte) error {
	element, err := codec.ElementOf[T]()
	if err != nil {
		return fmt.Errorf("stream: %w", err)
	}
	var loaded *streamlog.Log[T]
	err = codec.Unmarshal(data, encodingName, func(r *codec.Reader) { loaded = streamlog.Decode(r, element) }, element.Class)
	if err == nil {
		s.log().Replace(loaded)
	}
	return err
}
