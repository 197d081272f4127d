package geo

import (
	"fmt"
	"math"
)

// The limits of a point in an index, in degrees either side of zero. They are
// those of the Web Mercator projection.
const (
	MaxLon = 180.0
	MaxLat = 85.05112878
)

// Point is a place on Earth, in degrees.
type Point struct {
	Lon float64 `json:"lon"`
	Lat float64 `json:"lat"`
}

// Validate returns an [ErrCoordinate] if p is past [MaxLon] or [MaxLat], or is
// not a number.
func (p Point) Validate() error {
	switch {
	case !(math.Abs(p.Lon) <= MaxLon):
		return fmt.Errorf("%w: longitude %v is not within ±%v", ErrCoordinate, p.Lon, MaxLon)
	case !(math.Abs(p.Lat) <= MaxLat):
		return fmt.Errorf("%w: latitude %v is not within ±%v", ErrCoordinate, p.Lat, MaxLat)
	}
	return nil
}

// Score returns the score that GEOADD gives p in a sorted set. The error is
// that of [Point.Validate].
func (p Point) Score() (float64, error) {
	if err := p.Validate(); err != nil {
		return 0, err
	}
	return float64(p.code(MaxLat)), nil
}

func (p Point) code(maxLat float64) code {
	return interleave(slice(p.Lon, MaxLon), slice(p.Lat, maxLat))
}

// FromScore returns the point that a score stands for, which is within half a
// meter of the one that it was made from. Every float gives a valid point, the
// same one as GEOPOS does.
func FromScore(score float64) Point {
	// Go leaves a conversion that overflows to the CPU. These are Redis's results on amd64.
	var c code
	switch {
	case score < math.MinInt64:
		c = 1 << 63
	case score < 0:
		c = code(int64(score))
	case score < 1<<64:
		c = code(score)
	}
	return c.point()
}

// Geohash returns p in the standard geohash notation, as GEOHASH does: ten
// significant characters and a 0. For a point that is not on Earth it returns "".
func (p Point) Geohash() string {
	const alphabet = "0123456789bcdefghjkmnpqrstuvwxyz"
	if !(math.Abs(p.Lon) <= MaxLon && math.Abs(p.Lat) <= 90) {
		return ""
	}
	// The top of the last slice stands for the North Pole. Longitude 180 wraps around.
	c, text := Point{p.Lon, min(p.Lat, 90-1e-9)}.code(90), []byte("00000000000")
	for i, rest := 9, c>>(2*axisBits-50); i >= 0; i, rest = i-1, rest>>5 {
		text[i] = alphabet[rest&31]
	}
	return string(text)
}

// Distance returns the great-circle distance from p to q, on the sphere that
// Redis takes the Earth for. It is NaN if either point is not on Earth.
func (p Point) Distance(q Point) Distance {
	if !(max(math.Abs(p.Lon), math.Abs(q.Lon)) <= MaxLon && max(math.Abs(p.Lat), math.Abs(q.Lat)) <= 90) {
		return Distance(math.NaN())
	}
	return newOrigin(p).distance(q)
}
