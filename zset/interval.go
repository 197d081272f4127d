package zset

import "cmp"

// Bound is one end of an [Interval]. The zero value is no bound at all.
type Bound[T cmp.Ordered] struct {
	value     T
	bounded   bool
	inclusive bool
}

// Inclusive returns a bound that lets value in.
func Inclusive[T cmp.Ordered](value T) Bound[T] { return Bound[T]{value, true, true} }

// Exclusive returns a bound that keeps value out.
func Exclusive[T cmp.Ordered](value T) Bound[T] { return Bound[T]{value, true, false} }

// Interval is a range of scores or of members. The zero value holds everything.
// Min is the lower end in whichever direction it is read. An interval is empty
// if Min is above Max, or if either is NaN.
//
// The type follows the arguments, so for float64 scores write Between(1.0, 5.0)
// or Between[float64](1, 5).
type Interval[T cmp.Ordered] struct {
	Min, Max Bound[T]

	offset, count int
	limited       bool
}

// Between returns the interval from low to high, both included.
func Between[T cmp.Ordered](low, high T) Interval[T] {
	return Interval[T]{Min: Inclusive(low), Max: Inclusive(high)}
}

// AtLeast returns the interval of value and everything above it.
func AtLeast[T cmp.Ordered](value T) Interval[T] { return Interval[T]{Min: Inclusive(value)} }

// Above returns the interval of everything above value.
func Above[T cmp.Ordered](value T) Interval[T] { return Interval[T]{Min: Exclusive(value)} }

// AtMost returns the interval of value and everything below it.
func AtMost[T cmp.Ordered](value T) Interval[T] { return Interval[T]{Max: Inclusive(value)} }

// Below returns the interval of everything below value.
func Below[T cmp.Ordered](value T) Interval[T] { return Interval[T]{Max: Exclusive(value)} }

// Limit returns the interval without its first offset members, and cut to count
// members. They are counted from the top in the methods named Rev, and from the
// bottom in all others. As with Redis's LIMIT, a negative count means all the
// rest and a negative offset gives nothing. Skipping costs no time.
func (in Interval[T]) Limit(offset, count int) Interval[T] {
	in.offset, in.count, in.limited = offset, count, true
	return in
}

// ranks resolves the interval to the ranks [lo, hi) of a set of n members.
// below counts the members under a value, or also those equal to it.
func (in *Interval[T]) ranks(n int, reverse bool, below func(value T, orEqual bool) int) (lo, hi int) {
	if isNaN(in.Min.value) || isNaN(in.Max.value) || in.offset < 0 {
		return 0, 0
	}
	hi = n
	if in.Min.bounded {
		lo = below(in.Min.value, !in.Min.inclusive)
	}
	if in.Max.bounded {
		hi = below(in.Max.value, in.Max.inclusive)
	}
	count := hi - lo
	if count <= in.offset {
		return 0, 0
	}
	if count -= in.offset; in.limited && in.count >= 0 {
		count = min(count, in.count)
	}
	if reverse {
		return hi - in.offset - count, hi - in.offset
	}
	return lo + in.offset, lo + in.offset + count
}

func isNaN[T cmp.Ordered](value T) bool { return value != value }
