package hll

import (
	"encoding/json"
	"fmt"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/registers"
	"github.com/kermes/kermes/internal/vector"
)

// FromBytes reads a HyperLogLog as Redis keeps it, sparse or dense: the reply to
// a GET of its key. It fails with ErrNotSketch or ErrCorrupt. The count that
// Redis caches in the header is ignored.
func FromBytes(data []byte) (*Sketch, error) {
	s := new(Sketch)
	if err := s.bank().LoadRedis(data); err != nil {
		return nil, err
	}
	return s, nil
}

// FromString is [FromBytes] for a string.
func FromString(data string) (*Sketch, error) { return FromBytes(vector.View(data)) }

// Bytes returns s as Redis keeps it: SET a key to this, and PFCOUNT, PFADD and
// PFMERGE work on it. A dense sketch is 12,304 bytes.
func (s *Sketch) Bytes() []byte { return s.bank().AppendRedis(nil) }

const encodingName = "hll"

// MarshalBinary returns a checksummed encoding. For one that Redis reads, see
// [Sketch.Bytes].
func (s *Sketch) MarshalBinary() ([]byte, error) {
	return codec.Marshal(encodingName, s.bank().Encode), nil
}

// UnmarshalBinary replaces s with what MarshalBinary wrote. An error changes
// nothing; damaged data is [ErrCorrupt].
func (s *Sketch) UnmarshalBinary(data []byte) error {
	var loaded registers.Bank
	if err := codec.Unmarshal(data, encodingName, loaded.Decode); err != nil {
		return err
	}
	s.bank().Take(&loaded)
	return nil
}

// UnmarshalJSON replaces s with the sketch whose Bytes a string holds in base64.
// On an error, and for null, s is unchanged.
func (s *Sketch) UnmarshalJSON(data []byte) error {
	var raw []byte
	if err := json.Unmarshal(data, &raw); err != nil {
		return fmt.Errorf("hll: %w", err)
	}
	if raw == nil {
		return nil
	}
	return s.bank().LoadRedis(raw)
}
