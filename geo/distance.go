package geo

import (
	"fmt"
	"math"
	"strings"

	"github.com/kermes/kermes/internal/geogrid"
)

// Distance is a length in meters. As with time.Duration, multiply a unit to
// make one: 5 * geo.Kilometer.
type Distance float64

// The units. The mile is Redis's, 4 mm short of the international one.
const (
	Meter     Distance = 1
	Kilometer Distance = 1000
	Foot      Distance = 0.3048
	Mile      Distance = 1609.34
)

// ParseUnit returns the unit that Redis calls m, km, ft or mi, in either case.
// Any other name is an [ErrUnit].
func ParseUnit(name string) (Distance, error) {
	switch strings.Map(lowerASCII, name) {
	case "m":
		return Meter, nil
	case "km":
		return Kilometer, nil
	case "ft":
		return Foot, nil
	case "mi":
		return Mile, nil
	}
	return 0, fmt.Errorf("%w: %q is not m, km, ft or mi", ErrUnit, name)
}

// lowerASCII leaves alone the Kelvin sign, which Unicode lowers to k.
func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// In returns d as a number of units.
func (d Distance) In(unit Distance) float64 { return float64(d / unit) }

// String rounds d for people to read, as in 12.5m and 166.274km.
func (d Distance) String() string {
	if math.Abs(float64(d)) < 1000 {
		return fmt.Sprintf("%.6gm", float64(d))
	}
	return fmt.Sprintf("%.6gkm", d.In(Kilometer))
}

const (
	earthRadius = geogrid.EarthRadius
	degree      = float64(math.Pi) / 180
)

func radians(degrees float64) float64 { return float64(degrees * degree) }

// origin is a point that distances are measured from, in radians.
type origin struct{ lon, lat, cosLat float64 }

func newOrigin(p Point) origin {
	return origin{radians(p.Lon), radians(p.Lat), cos(radians(p.Lat))}
}

// distance is the haversine formula. The order of its operations decides the
// last digits, and so whether a point on the edge of an area is inside.
func (o origin) distance(p Point) Distance {
	return o.resolve(p, o.haversine(p, cos(radians(p.Lat))))
}

// haversine returns the squared sine of half the angle to p.
func (o origin) haversine(p Point, cosLat float64) float64 {
	along, across := sin(math.Abs(radians(p.Lat)-o.lat)/2), sin(math.Abs(radians(p.Lon)-o.lon)/2)
	return float64(along*along) + float64(o.cosLat*cosLat*across*across)
}

// resolve turns p's haversine into its distance.
func (o origin) resolve(p Point, haversine float64) Distance {
	if radians(p.Lon) == o.lon {
		return o.northing(p)
	}
	return arc(haversine)
}

// northing returns the distance to p's parallel.
func (o origin) northing(p Point) Distance {
	return Distance(earthRadius * math.Abs(radians(p.Lat)-o.lat))
}

// easting returns the distance from p to where its parallel meets o's meridian.
func (o origin) easting(p Point, cosLat float64) Distance {
	across := sin(math.Abs(radians(p.Lon)-o.lon) / 2)
	return arc(cosLat * cosLat * across * across)
}

// arc returns the distance whose angle has the given haversine.
func arc(haversine float64) Distance {
	return Distance(2 * earthRadius * asin(math.Sqrt(haversine)))
}
