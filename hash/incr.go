package hash

import "golang.org/x/exp/constraints"

// Number is a value type that [Incr] can add to.
type Number interface {
	constraints.Integer | constraints.Float
}

// Incr adds delta to the value of key in O(1) and returns the sum. A missing key
// counts as 0. If the sum overflows an integer ([ErrOverflow]), or is NaN or
// infinite ([ErrNotFinite]), nothing changes. Redis: HINCRBY and HINCRBYFLOAT.
func Incr[K comparable, V Number](m *Map[K, V], key K, delta V) (V, error) {
	// With a finite delta a new key cannot fail, so it is safe to add it first.
	if !finite(delta) {
		return 0, ErrNotFinite
	}
	value, _ := m.table().Slot(key)
	sum := *value + delta
	switch {
	case !finite(sum):
		return 0, ErrNotFinite
	case delta > 0 && sum < *value, delta < 0 && sum > *value:
		return 0, ErrOverflow
	}
	*value = sum
	return sum, nil
}

// finite relies on zero times NaN or an infinity being NaN.
func finite[V Number](v V) bool { return v*0 == 0 }
