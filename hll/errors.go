package hll

import (
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/registers"
)

// An operation that returns one of these has changed nothing.
var (
	// ErrNotSketch reports a string without a HyperLogLog's header, or a dense
	// one of the wrong length. Redis answers WRONGTYPE for it.
	ErrNotSketch = registers.ErrNotSketch

	// ErrCorrupt reports data to unmarshal that is damaged, or is that of another type.
	// For a sparse string whose registers are damaged, Redis answers INVALIDOBJ.
	ErrCorrupt = codec.ErrCorrupt
)
