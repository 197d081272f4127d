package lua

import "testing"

// LowerLimits makes the limits that take long to reach quick, until the test ends.
func LowerLimits(t *testing.T) {
	usual := sizes
	t.Cleanup(func() { sizes = usual })
	sizes.text, sizes.heap, sizes.patternSteps = 1<<20, 16<<20, 1e6
}
