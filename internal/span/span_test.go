package span_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/internal/span"
)

func TestResolve(t *testing.T) {
	for _, c := range []struct{ start, stop, length, lo, hi int }{
		{0, -1, 5, 0, 5},
		{1, 2, 5, 1, 3},
		{-2, 100, 5, 3, 5},
		{3, 2, 5, 0, 0},
		{0, -6, 5, 0, 0},
		{0, -1, 0, 0, 0},
		{math.MinInt, math.MaxInt, 5, 0, 5},
		{math.MaxInt, math.MinInt, 5, 0, 0},
	} {
		lo, hi := span.Resolve(c.start, c.stop, c.length)
		assert.Equal(t, [2]int{c.lo, c.hi}, [2]int{lo, hi}, "%+v", c)
	}
}

func TestBytesClampsAFarEndToTheFirstByte(t *testing.T) {
	lo, hi := span.Bytes(0, -100, 5)
	assert.Equal(t, [2]int64{0, 1}, [2]int64{lo, hi})
	lo, hi = span.Bytes(0, -100, 0)
	assert.Equal(t, [2]int64{0, 0}, [2]int64{lo, hi})
}
