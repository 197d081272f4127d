// Package geogrid says where Redis looks for the members of an area.
//
// Redis picks a grid whose cells are about as large as the area. It reads the
// center's cell, and those of its eight neighbours that meet a rectangle around
// the area. Near a pole the nine cells can be too few, and the rectangle too narrow.
package geogrid

import "math"

// The extent of the map in degrees, the bits of its finest grid per axis, and Redis's Earth in meters.
const (
	MaxLon      = 180
	MaxLat      = 85.05112878
	MaxBits     = 26
	EarthRadius = 6372797.560856
)

const degree = float64(math.Pi) / 180

// Plan is what Redis reads for one search.
type Plan struct {
	Bits     int // per axis
	lon, lat axis
}

// axis is one coordinate of the center, and how many degrees the rectangle extends from it.
type axis struct{ center, reach, limit float64 }

// New returns the plan for a box, or for a circle whose radius is both halves. They are in meters.
func New(lon, lat, halfWidth, halfHeight float64, isBox bool) Plan {
	const halfEquator = 20037726.37 // on Redis's map
	latReach := halfHeight / EarthRadius / degree
	lonReach := halfWidth / EarthRadius / math.Cos((math.Abs(lat)+latReach)*degree) / degree
	p := Plan{MaxBits, axis{lon, lonReach, MaxLon}, axis{lat, latReach, MaxLat}}
	radius := halfWidth
	if isBox {
		radius = math.Sqrt(float64(halfWidth*halfWidth) + float64(halfHeight*halfHeight))
	}
	if radius == 0 {
		return p
	}
	n := -1
	for ; radius < halfEquator && n < MaxBits+2; radius *= 2 {
		n++
	}
	if lat := math.Abs(lat); lat > 80 {
		n -= 2
	} else if lat > 66 {
		n--
	}
	p.Bits = max(min(n, MaxBits), 1)
	if p.Bits > 1 && (!p.lon.threeCellsReach(p.Bits) || !p.lat.threeCellsReach(p.Bits)) {
		p.Bits--
	}
	return p
}

// Reads reports whether Redis is sure to read the cell of a point.
func (p Plan) Reads(lon, lat float64) bool {
	return p.lon.reads(lon, p.Bits) && p.lat.reads(lat, p.Bits)
}

// cell is 2^bits, one past the last, for a coordinate at the limit.
func (a axis) cell(degrees float64, bits int) int {
	return int((degrees + a.limit) / (2 * a.limit) * float64(int(1)<<bits))
}

func (a axis) edge(cell, bits int) float64 {
	return float64(float64(cell)/float64(int(1)<<bits)*(2*a.limit)) - a.limit
}

// threeCellsReach reports whether the center's cell and the two beside it, on an axis
// that wraps around, hold the rectangle.
func (a axis) threeCellsReach(bits int) bool {
	home, last := a.cell(a.center, bits), 1<<bits-1
	return a.edge((home-1)&last, bits) <= a.center-a.reach && a.center+a.reach <= a.edge((home+1)&last+1, bits)
}

func (a axis) reads(degrees float64, bits int) bool {
	const slack = 1e-9 // of a degree, for another library's cosine
	home, cell, last := a.cell(a.center, bits), a.cell(degrees, bits), 1<<bits-1
	switch {
	case max(home, cell) > last:
		return false
	case cell == home || bits == 1:
		return true
	case cell == (home-1)&last:
		return a.center-a.reach+slack < a.edge(home, bits)
	case cell == (home+1)&last:
		return a.center+a.reach-slack > a.edge(home+1, bits)
	}
	return false
}
