package registers

import (
	"math"

	"github.com/kermes/kermes/internal/vector"
)

// The estimator is the improved one of Otmar Ertl's "New cardinality estimation
// algorithms for HyperLogLog sketches" (2017). To agree with Redis to the digit,
// each step must round as it does there. The float64 conversions of products
// forbid a fused multiply-add.

// Estimate returns the number of distinct elements. It does not write to b.
func (b *Bank) Estimate() uint64 { return b.estimate() }

func (c *contents) estimate() uint64 {
	if c.stale {
		return estimate(vector.TallyOf(c.dense[:]), c.dense)
	}
	return estimate(c.tally, c.dense)
}

// estimate reads registers only if some are too high for the tally.
func estimate(tally vector.Tally, registers *[Count]byte) uint64 {
	if tally.Filled == 0 {
		return 0
	}
	// This sum has at most 46 bits, so no order of adding it up could round.
	z := float64(tally.Weight) / (1 << vector.MaxWeighed)
	if tally.High > 0 {
		counts := vector.Histogram(registers[:])
		z = float64(Count * tau(float64(Count-counts[valueBits+1])/Count))
		for value := valueBits; value > 0; value-- {
			z = float64((z + float64(counts[value])) / 2)
		}
	}
	z += float64(Count * sigma(float64(Count-tally.Filled)/Count))
	const alpha = 1 / (2 * math.Ln2)
	// Only forged registers reach the cap.
	return uint64(min(math.Round(alpha*Count*Count/z), 1<<63))
}

// sigma corrects for the share x, below 1, of registers that are zero.
func sigma(x float64) float64 {
	for y, z := 1.0, x; ; y += y {
		x *= x
		next := z + float64(x*y)
		if next == z {
			return z
		}
		z = next
	}
}

// tau corrects for saturated registers; x is the share of the others.
func tau(x float64) float64 {
	if x == 0 || x == 1 {
		return 0
	}
	for y, z := 0.5, 1-x; ; y /= 2 {
		x = math.Sqrt(x)
		next := z - float64((1-x)*(1-x)*y)
		if next == z {
			return z / 3
		}
		z = next
	}
}
