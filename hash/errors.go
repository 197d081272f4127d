package hash

import (
	"errors"

	"github.com/kermes/kermes/internal/codec"
)

var (
	// ErrOverflow reports an integer sum that the value type cannot hold.
	ErrOverflow = errors.New("hash: increment would overflow")

	// ErrNotFinite reports a floating-point sum that is NaN or infinite.
	ErrNotFinite = errors.New("hash: increment would produce NaN or infinity")

	// ErrCorrupt reports data to unmarshal that is damaged, or is that of another type.
	ErrCorrupt = codec.ErrCorrupt
)
