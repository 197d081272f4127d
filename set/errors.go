package set

import "github.com/kermes/kermes/internal/codec"

// ErrCorrupt reports data to unmarshal that is damaged, or is that of another type.
var ErrCorrupt = codec.ErrCorrupt
