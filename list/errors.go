package list

import (
	"errors"

	"github.com/kermes/kermes/internal/codec"
)

var (
	// ErrLimit reports a capped push whose limit is zero or less.
	ErrLimit = errors.New("list: the limit must be at least 1")

	// ErrCorrupt reports data to unmarshal that is damaged, or is that of another type.
	ErrCorrupt = codec.ErrCorrupt
)
