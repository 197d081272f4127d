// Package span converts Redis's index ranges to Go's.
package span

// Resolve turns the inclusive range start..stop over length elements into the
// half-open range [lo, hi). Negative indexes count from the end, and both ends
// are clamped. An empty range comes back as 0, 0.
func Resolve(start, stop, length int) (lo, hi int) {
	if start < 0 {
		start = max(start+length, 0)
	}
	if stop < 0 {
		stop += length
	}
	stop = min(stop, length-1)
	if start > stop {
		return 0, 0
	}
	return start, stop + 1
}

// Bytes is Resolve for ranges of bytes and bits, where Redis clamps an end far
// below zero to the first element instead of emptying the range.
func Bytes(start, stop, length int64) (lo, hi int64) {
	if start < 0 {
		start = max(start+length, 0)
	}
	if stop < 0 {
		stop = max(stop+length, 0)
	}
	stop = min(stop, length-1)
	if start > stop {
		return 0, 0
	}
	return start, stop + 1
}
