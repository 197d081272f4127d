package bitmap

import (
	"errors"

	"github.com/kermes/kermes/internal/codec"
)

// An operation that returns one of these has changed nothing.
var (
	// ErrOffset reports an offset or length that is malformed or negative, or
	// that passes the limit.
	ErrOffset = errors.New("bitmap: offset out of range")

	// ErrFieldType reports a bit field that is not i1 to i64 or u1 to u63, or an
	// unknown Overflow.
	ErrFieldType = errors.New("bitmap: invalid bit field type")

	// ErrOverflow reports a value that does not fit its field, under Fail.
	ErrOverflow = errors.New("bitmap: value does not fit the bit field")

	// ErrCorrupt reports data to unmarshal that is damaged, or is that of another type.
	ErrCorrupt = codec.ErrCorrupt
)
