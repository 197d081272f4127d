package keyspace

import "fmt"

// Limits on input. Past them, an operation is [ErrTooLarge].
const (
	// MaxStringLen is the most bytes in a key, a value or an element, as in Redis.
	MaxStringLen = 512 << 20
	// MaxChoices is the most random picks, with repeats, that one call returns.
	MaxChoices = 1 << 24
	// MaxSortResults is the most values that a sort with several Get patterns returns.
	MaxSortResults = 1 << 26
	// MaxLCSCells is the largest product of two lengths that LCS compares.
	MaxLCSCells = 1 << 27
)

func checkLen(n int64) error {
	if n > MaxStringLen {
		return tooLong(n)
	}
	return nil
}

func tooLong(n int64) error {
	return fmt.Errorf("%w: a string of %d bytes, where the limit is %d", ErrTooLarge, n, MaxStringLen)
}

func checkLens(texts ...string) error {
	for _, text := range texts {
		if len(text) > MaxStringLen {
			return tooLong(int64(len(text)))
		}
	}
	return nil
}

func checkChoices(n int) error {
	if n > MaxChoices {
		return fmt.Errorf("%w: %d random picks, where the limit is %d", ErrTooLarge, n, MaxChoices)
	}
	return nil
}

func invalid(reason string) error { return fmt.Errorf("%w: %s", ErrInvalid, reason) }
