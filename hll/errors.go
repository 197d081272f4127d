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

	// ErrCorrupt reports a sparse string whose registers are damaged, for which
	// Redis answers INVALIDOBJ, or damaged input to UnmarshalBinary.
	ErrCorrupt = codec.ErrCorrupt
)
