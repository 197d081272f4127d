package list

import (
	"errors"

	"github.com/kermes/kermes/internal/codec"
)

var (
	// ErrLimit reports a capped push whose limit is zero or less.
	ErrLimit = errors.New("list: the limit must be at least 1")

	// ErrCorrupt reports bytes that MarshalBinary did not write.
	ErrCorrupt = codec.ErrCorrupt
)
