package hash

import "errors"

var (
	// ErrOverflow reports an integer sum that the value type cannot hold.
	ErrOverflow = errors.New("hash: increment would overflow")

	// ErrNotFinite reports a floating-point sum that is NaN or infinite.
	ErrNotFinite = errors.New("hash: increment would produce NaN or infinity")
)
