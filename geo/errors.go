package geo

import (
	"errors"

	"github.com/kermes/kermes/internal/codec"
)

var (
	// ErrCoordinate reports a longitude or latitude that an index can't hold.
	ErrCoordinate = errors.New("geo: invalid coordinate")
	// ErrQuery reports a [Query] that makes no sense.
	ErrQuery = errors.New("geo: invalid query")
	// ErrNoMember reports a search from a member that is not in the index.
	ErrNoMember = errors.New("geo: no such member")
	// ErrUnit reports a unit that [ParseUnit] does not know.
	ErrUnit = errors.New("geo: unknown unit")
	// ErrCorrupt reports data to unmarshal that is damaged, or is that of another type.
	ErrCorrupt = codec.ErrCorrupt
)
