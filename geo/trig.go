package geo

import "math"

// Package math's sine and cosine round differently on CPUs that fuse
// multiplication with addition. These Taylor series give the same bits
// everywhere, and are several times as fast at the small angles of a search.

const (
	halfPi     = float64(math.Pi / 2)
	halfPiTail = 6.123233995736766e-17 // π/2 - halfPi
	smallAngle = 1.0 / 256             // where three terms are enough
)

// sin returns the sine of x, from 0 to π.
func sin(x float64) float64 {
	switch {
	case x < smallAngle:
		z := x * x
		return x + float64(x*z*(float64(z*(1.0/120))-1.0/6))
	case x <= math.Pi/4:
		return sinSeries(x, 0)
	case x <= 3*math.Pi/4:
		return cosSeries(halfPi-x, halfPiTail)
	}
	return sinSeries(2*halfPi-x, 2*halfPiTail)
}

// cos returns the cosine of x, from -3π/4 to 3π/4.
func cos(x float64) float64 {
	if x = math.Abs(x); x <= math.Pi/4 {
		return cosSeries(x, 0)
	}
	return sinSeries(halfPi-x, halfPiTail)
}

// The coefficients after the leading terms: reciprocals of factorials.
var (
	sinTerms = [8]float64{-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
		1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000}
	cosTerms = [8]float64{1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600,
		-1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000}
)

// sinSeries returns the sine of x+tail, where tail is below x's last bit.
func sinSeries(x, tail float64) float64 {
	z := float64(x * x)
	return x + (float64(x*z*polynomial(&sinTerms, z)) + float64(tail*(1-float64(z/2))))
}

// cosSeries is sinSeries for the cosine.
func cosSeries(x, tail float64) float64 {
	z := x * x
	half := float64(z / 2)
	head := 1 - half
	lost := (1 - head) - half
	return head + (lost + (float64(z*z*polynomial(&cosTerms, z)) - float64(x*tail)))
}

// polynomial sums c[i]·z^i in pairs, which the CPU can work on side by side.
func polynomial(c *[8]float64, z float64) float64 {
	z2 := z * z
	low := c[0] + (float64(z*c[1]) + float64(z2*(c[2]+float64(z*c[3]))))
	high := c[4] + float64(z*c[5]) + float64(z2*(c[6]+float64(z*c[7])))
	return low + float64(z2*z2*high)
}

// asinTerms are the coefficients of x^3, x^5 and so on: enough for x up to 1/2.
var asinTerms = func() (terms [25]float64) {
	ratio := 1.0
	for i := range terms {
		odd := float64(2*i + 1)
		ratio *= odd / (odd + 1)
		terms[i] = ratio / (odd + 2)
	}
	return terms
}()

// asin returns the arcsine of x, from 0 to 1, or π/2 for a little more.
func asin(x float64) float64 {
	z := x * x
	switch {
	case x < smallAngle:
		return x + float64(x*z*(1.0/6+float64(z*(3.0/40+float64(z*(5.0/112))))))
	case x > 0.5:
		return halfPi - (float64(2*asin(math.Sqrt(max(1-x, 0)/2))) - halfPiTail)
	}
	sum := 0.0
	for i := len(asinTerms) - 1; i >= 0; i-- {
		sum = asinTerms[i] + float64(z*sum)
	}
	return x + float64(x*z*sum)
}
