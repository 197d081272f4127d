package keyspace

import (
	"cmp"
	"math"
	"strconv"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Incr adds delta to the integer that the key holds, or to 0, and keeps its
// deadline. The errors are [ErrNotInteger] and [ErrOverflow]. Redis: INCR, INCRBY,
// DECR, DECRBY.
func (s Str) Incr(delta int64) (sum int64, err error) {
	err = s.write(func(slot *engine.Slot) error {
		old, err := textOf(slot)
		if err != nil {
			return err
		}
		if sum, err = addInts(old, delta); err == nil {
			rewrite(slot, formatInt(sum), "incrby")
		}
		return err
	})
	return orZero(sum, err)
}

// IncrFloat is IncrDecimal with the shortest decimal that spells delta, so that
// 0.1 plus 0.2 is 0.3. Redis: INCRBYFLOAT.
func (s Str) IncrFloat(delta float64) (float64, error) {
	return parseSum(s.IncrDecimal(formatFloat(delta)))
}

// IncrDecimal is Incr for decimal numbers. As Redis does, it adds in 80-bit floats
// and keeps up to 17 decimals. The errors are [ErrNotFloat] and [ErrOverflow].
// Redis: INCRBYFLOAT.
func (s Str) IncrDecimal(delta string) (sum string, err error) {
	err = s.write(func(slot *engine.Slot) error {
		old, err := textOf(slot)
		if err != nil {
			return err
		}
		if sum, err = addDecimals(old, delta); err == nil {
			rewrite(slot, sum, "incrbyfloat")
		}
		return err
	})
	return orZero(sum, err)
}

func textOf(slot *engine.Slot) (Maybe[string], error) {
	text, ok, err := slot.Value().Text()
	return maybe(text, ok), err
}

// rewrite replaces a string, and keeps its deadline.
func rewrite(slot *engine.Slot, text, event string) {
	slot.SetText(text, slot.Deadline())
	slot.Notify(engine.ClassString, event)
}

// IncrOptions bound an increment. T is int64, or string for decimals.
type IncrOptions[T int64 | string] struct {
	Min, Max Maybe[T]
	// Saturate stores the bound that the sum would pass. Without it, such an
	// increment changes nothing, not even the deadline.
	Saturate bool
	// Expiry changes the deadline if ExpireIf holds. By default the handle's TTL applies.
	Expiry   Expiry
	ExpireIf ExpireIf
}

// IncrWith is Incr within bounds. It returns the value that the key is left with,
// and how much was added. Redis: INCREX.
func (s Str) IncrWith(delta int64, options IncrOptions[int64]) (value, applied int64, err error) {
	lo, hi := options.Min.or(math.MinInt64), options.Max.or(math.MaxInt64)
	if lo > hi {
		return 0, 0, invalid("the lower bound is above the upper")
	}
	err = s.rewriteWith("incrby", options.Expiry, options.ExpireIf, func(old Maybe[string]) (_ string, err error) {
		if value, err = addInts(old, 0); err != nil {
			return "", err
		}
		sum, fits := addChecked(value, delta)
		switch {
		case fits && lo <= sum && sum <= hi:
		case !options.Saturate:
			return "", errUnmet
		case fits:
			sum = min(max(sum, lo), hi)
		case delta > 0:
			sum = hi
		default:
			sum = lo
		}
		if applied = sum - value; (applied < 0) != (sum < value) {
			return "", ErrOverflow
		}
		value = sum
		return formatInt(sum), nil
	})
	if err != nil {
		return 0, 0, err
	}
	return value, applied, nil
}

// IncrDecimalWith is IncrWith for decimals. Redis: INCREX with BYFLOAT.
func (s Str) IncrDecimalWith(delta string, options IncrOptions[string]) (value, applied string, err error) {
	step, stepErr := parseLong(delta)
	lo, loErr := parseBound(options.Min, number.MaxLong.Neg())
	hi, hiErr := parseBound(options.Max, number.MaxLong)
	if err := cmp.Or(stepErr, loErr, hiErr); err != nil {
		return "", "", err
	}
	if lo.Cmp(hi) > 0 {
		return "", "", invalid("the lower bound is above the upper")
	}
	err = s.rewriteWith("incrbyfloat", options.Expiry, options.ExpireIf, func(old Maybe[string]) (string, error) {
		start, err := parseLong(old.or("0"))
		if err != nil {
			return "", err
		}
		if start.IsInf() || step.IsInf() {
			return "", ErrOverflow
		}
		sum, finite := start.Add(step)
		switch {
		case finite && lo.Cmp(sum) <= 0 && sum.Cmp(hi) <= 0:
		case !options.Saturate:
			value, applied = start.String(), "0"
			return "", errUnmet
		case sum.Cmp(lo) < 0:
			sum = lo
		default:
			sum = hi
		}
		moved, finite := sum.Add(start.Neg())
		if !finite {
			return "", ErrOverflow
		}
		value, applied = sum.String(), moved.String()
		return value, nil
	})
	if err != nil {
		return "", "", err
	}
	return value, applied, nil
}

func (s *Str) rewriteWith(event string, expiry Expiry, when ExpireIf, fn func(old Maybe[string]) (string, error)) error {
	if err := s.checkWrite(); err != nil {
		return err
	}
	return ignoreUnmet(s.scope.Write(s.name, func(slot *engine.Slot) error {
		old, err := textOf(slot)
		if err != nil {
			return err
		}
		text, err := fn(old)
		if err != nil {
			return err
		}
		at, timed := expiry.deadline(slot.Op())
		expires := when.allows(maybe(at, timed), maybe(slot.Value().Deadline()))
		if expires && timed && slot.Op().Passed(at) {
			drop(slot)
			return nil
		}
		if rewrite(slot, text, event); expires {
			s.applyExpiry(slot, expiry)
		}
		return nil
	}))
}

func (m Maybe[T]) or(fallback T) T {
	if m.OK {
		return m.Value
	}
	return fallback
}

func addChecked(a, b int64) (sum int64, ok bool) {
	sum = a + b
	return sum, (sum < a) == (b < 0)
}

func addInts(old Maybe[string], delta int64) (int64, error) {
	n, ok := number.ParseInt(old.or("0"))
	if !ok {
		return 0, ErrNotInteger
	}
	if n, ok = addChecked(n, delta); !ok {
		return 0, ErrOverflow
	}
	return n, nil
}

func addDecimals(old Maybe[string], delta string) (string, error) {
	a, oldErr := parseLong(old.or("0"))
	b, deltaErr := parseLong(delta)
	if err := cmp.Or(oldErr, deltaErr); err != nil {
		return "", err
	}
	sum, ok := a.Add(b)
	if !ok {
		return "", ErrOverflow
	}
	return sum.String(), nil
}

func parseLong(text string) (number.Long, error) {
	x, ok := number.ParseLong(text)
	if !ok {
		return x, ErrNotFloat
	}
	return x, nil
}

func parseBound(text Maybe[string], otherwise number.Long) (number.Long, error) {
	if !text.OK {
		return otherwise, nil
	}
	return parseLong(text.Value)
}

func formatInt(n int64) string { return strconv.FormatInt(n, 10) }

func formatFloat(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }

// parseSum narrows a stored sum. One past the range of a float64 reads as infinite.
func parseSum(sum string, err error) (float64, error) {
	f, _ := strconv.ParseFloat(sum, 64)
	return f, err
}
