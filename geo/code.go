package geo

import "math/bits"

// Each axis is cut into 2^26 slices, and a code interleaves the bits of a
// point's two slice numbers, longitude first. The code is the point's score.
// Codes that share their first 2n bits form a cell of a 2^n by 2^n grid, so a
// cell is one range of scores.
//
// A point exactly on MaxLon or MaxLat falls in slice 2^26, one past the last.
// That gives it a code from gridEnd up to rimEnd, outside every cell: the rim.
//
// Here and in the trigonometry, float64(x*y) keeps the compiler from fusing the
// product with a sum. Fused, it would round differently from one CPU to the next.
type code uint64

const (
	axisBits   = 26
	axisSlices = 1 << axisBits

	gridEnd code = 1 << (2 * axisBits)
	rimEnd  code = 3*gridEnd + 2 // the float after the last code

	latBits code = 0x5555555555555555
	lonBits      = latBits << 1
)

// slice returns the slice that holds degrees, on an axis from -limit to limit.
func slice(degrees, limit float64) uint32 {
	return uint32((degrees + limit) / (2 * limit) * axisSlices)
}

// edge returns where slice n starts.
func edge(n, limit float64) float64 { return float64(n/axisSlices*(2*limit)) - limit }

func middle(n uint32, limit float64) float64 {
	degrees := (edge(float64(n), limit) + edge(float64(n)+1, limit)) / 2
	if degrees > limit {
		return limit
	}
	return degrees
}

func (c code) point() Point {
	return Point{middle(gather(c>>1), MaxLon), middle(gather(c), MaxLat)}
}

func interleave(lon, lat uint32) code { return spread(lon)<<1 | spread(lat) }

// spread puts a zero before each bit of n.
func spread(n uint32) code {
	c := code(n)
	c = (c | c<<16) & 0x0000ffff0000ffff
	c = (c | c<<8) & 0x00ff00ff00ff00ff
	c = (c | c<<4) & 0x0f0f0f0f0f0f0f0f
	c = (c | c<<2) & 0x3333333333333333
	return (c | c<<1) & latBits
}

// gather undoes spread.
func gather(c code) uint32 {
	c &= latBits
	c = (c | c>>1) & 0x3333333333333333
	c = (c | c>>2) & 0x0f0f0f0f0f0f0f0f
	c = (c | c>>4) & 0x00ff00ff00ff00ff
	c = (c | c>>8) & 0x0000ffff0000ffff
	return uint32(c | c>>16)
}

// window is a rectangle of slices, named by the codes of its south-west and
// north-east corners. All its codes lie between those two, among many others.
type window struct{ lo, hi code }

// outside returns 0 if w holds c, and otherwise 1, without a branch.
func (w window) outside(c code) int {
	lon, lat := c&lonBits, c&latBits
	return int(((lon - w.lo&lonBits) | (w.hi&lonBits - lon) | (lat - w.lo&latBits) | (w.hi&latBits - lat)) >> 63)
}

// next returns the first code of w that is c or more. There must be one.
func (w window) next(c code) code {
	for w.lo < c {
		// Cut w in two at the first bit in which its corners differ.
		shift := bits.Len64(uint64(w.lo^w.hi)) - 1
		bit, rest := code(1)<<shift, lonBits>>(63-shift)>>2
		if hi := w.hi&^bit | rest; c <= hi {
			w.hi = hi
		} else {
			w.lo = w.lo&^rest | bit
		}
	}
	return w.lo
}
