package zset

import (
	"errors"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/ranktree"
)

var (
	// ErrNaN reports a score, a weight or the result of an increment that is not a number.
	ErrNaN = ranktree.ErrNaN
	// ErrOverflow reports a sum or product that does not fit an integer score.
	ErrOverflow = ranktree.ErrOverflow
	// ErrFull reports a new member for a set that holds [MaxLen] already.
	ErrFull = ranktree.ErrFull
	// ErrCondition reports conditions that exclude each other.
	ErrCondition = errors.New("zset: conditions exclude each other")
	// ErrWeights reports a number of weights other than the number of sets.
	ErrWeights = errors.New("zset: weights and sets differ in number")
	// ErrAggregate reports an [Aggregate] that is none of the constants.
	ErrAggregate = errors.New("zset: unknown aggregate")
	// ErrCorrupt reports data to unmarshal that is damaged, or is that of another type.
	ErrCorrupt = codec.ErrCorrupt
)
