package geo

import (
	"cmp"
	"math"
	"slices"

	"github.com/kermes/kermes/internal/geogrid"
)

// area is a circle or box on the sphere.
type area struct {
	origin
	center                Point
	halfWidth, halfHeight Distance // both the radius, for a circle
	isBox                 bool
}

func newArea(center Point, q Query) area {
	if q.isBox() {
		return area{newOrigin(center), center, q.Width / 2, q.Height / 2, true}
	}
	return area{newOrigin(center), center, q.Radius, q.Radius, false}
}

// holds reports whether a holds p, which is d from the center.
func (a *area) holds(p Point, cosLat float64, d Distance) bool {
	if a.isBox {
		return a.northing(p) <= a.halfHeight && a.easting(p, cosLat) <= a.halfWidth
	}
	return d <= a.halfWidth
}

// bounds is a rectangle of slices, ends included. Across the date line, west
// is negative or east is past the last slice. A side that reaches the rim ends
// at axisSlices or more.
type bounds struct{ west, east, south, north int }

// bounds returns a rectangle that holds a, with half a slice to spare for rounding.
func (a *area) bounds() bounds {
	height := min(float64(a.halfHeight)/earthRadius, math.Pi)
	width := min(float64(a.halfWidth)/earthRadius, math.Pi)
	const almostOne = 1 - 1e-6 // beyond it, asin is too steep to trust
	lonReach := math.Pi
	if a.isBox {
		// A box spans the most longitude on its side nearest to a pole.
		if ratio := sin(width/2) / cos(min(math.Abs(a.lat)+height, radians(MaxLat))); ratio < almostOne {
			lonReach = 2 * asin(ratio)
		}
	} else if ratio := sin(width) / a.cosLat; ratio < almostOne && width < halfPi {
		lonReach = asin(ratio)
	}
	var b bounds
	b.west, b.east = span(a.center.Lon, lonReach, MaxLon)
	b.south, b.north = span(a.center.Lat, height, MaxLat)
	if b.east-b.west >= axisSlices {
		b.west, b.east = 0, axisSlices
	}
	return b
}

// span returns the slices within an angle, in radians, of a coordinate.
func span(degrees, angle, limit float64) (lo, hi int) {
	at, reach := int(slice(degrees, limit)), int(angle/radians(2*limit)*axisSlices)+1
	return at - reach, at + reach
}

func (b bounds) touchesRim() bool { return b.west <= 0 || max(b.east, b.north) >= axisSlices }

// Unsorted results come in Redis's order, which also decides what Any finds.
// On the grid that geogrid gives, Redis reads the center's cell and then its eight
// neighbours, each by score. Where those nine are too few, the others come last.

// neighbours lists the steps east and north to the nine cells, in order.
var neighbours = [...][2]int{{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

// part is what one cell has of an area's bounds.
type part struct {
	window
	turn int // when it is read
	rank int // where it starts in the set
}

// appendParts appends the parts of b, in the order in which they are read.
func (a *area) appendParts(parts []part, b bounds) []part {
	shift := axisBits - geogrid.New(a.center.Lon, a.center.Lat, float64(a.halfWidth), float64(a.halfHeight), a.isBox).Bits
	last, size := axisSlices>>shift-1, 1<<shift
	homeX, homeY := int(slice(a.center.Lon, MaxLon))>>shift, int(slice(a.center.Lat, MaxLat))>>shift

	firstX, lastX := b.west>>shift, b.east>>shift
	if lastX-firstX > last { // the two ends meet in one cell
		b.west, b.east, firstX, lastX = 0, axisSlices-1, 0, last
	}
	for y := max(b.south>>shift, 0); y <= min(b.north>>shift, last); y++ {
		south, north := max(b.south, y*size), min(b.north, y*size+size-1)
		for x := firstX; x <= lastX; x++ {
			west, east := max(b.west, x*size)&(axisSlices-1), min(b.east, x*size+size-1)&(axisSlices-1)
			turn := 0
			for turn < len(neighbours) && (homeX+neighbours[turn][0]-x)&last|(homeY+neighbours[turn][1]-y)&last != 0 {
				turn++
			}
			parts = append(parts, part{window{interleave(uint32(west), uint32(south)), interleave(uint32(east), uint32(north))}, turn, 0})
		}
	}
	slices.SortStableFunc(parts, func(p, q part) int { return cmp.Compare(p.turn, q.turn) })
	return parts
}
