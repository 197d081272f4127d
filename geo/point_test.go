package geo_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/geo"
)

// The expected scores, positions and geohashes are Redis 8.8's.

func TestScores(t *testing.T) {
	for _, c := range []struct {
		given, stored geo.Point
		score         float64
		hash          string
	}{
		{geo.Point{Lon: 127.0016985, Lat: 37.5642135}, geo.Point{Lon: 127.00169831514359, Lat: 37.56421398780153}, 4077564887737104, "wydm9yrg6j0"},
		{geo.Point{}, geo.Point{Lon: 2.682209014892578e-6, Lat: 1.2673605809254695e-6}, 3377699720527872, "s0000000000"},
		{geo.Point{Lon: -180, Lat: -geo.MaxLat}, geo.Point{Lon: -179.99999731779099, Lat: -85.05112751263943}, 0, "00bh0hbj200"},
		{geo.Point{Lon: 180}, geo.Point{Lon: 180, Lat: 1.2673605809254695e-6}, 10133099161583616, "80000000000"},
		{geo.Point{Lon: 180, Lat: geo.MaxLat}, geo.Point{Lon: 180, Lat: geo.MaxLat}, 13510798882111488, "bp05b5048p0"},
	} {
		score, err := c.given.Score()
		require.NoError(t, err)
		assert.Equal(t, c.score, score)
		assert.Equal(t, c.stored, geo.FromScore(score))
		assert.Equal(t, c.hash, c.stored.Geohash())
	}
}

func TestForeignScores(t *testing.T) {
	const west, south = -179.99999731779099, -85.05112751263943
	for score, want := range map[float64]geo.Point{
		math.Inf(-1): {Lon: 180, Lat: south},
		-1e15:        {Lon: 180, Lat: geo.MaxLat},
		-0.5:         {Lon: west, Lat: south},
		1.5:          {Lon: west, Lat: -85.05112497791825},
		1e19:         {Lon: 180, Lat: geo.MaxLat},
		1e30:         {Lon: west, Lat: south},
		math.Inf(1):  {Lon: west, Lat: south},
	} {
		assert.Equal(t, want, geo.FromScore(score), score)
	}
}

func TestPositionsAreKeptClosely(t *testing.T) {
	r := newRandom(0)
	for range 20_000 {
		p := r.place()
		score, err := p.Score()
		if d := p.Distance(geo.FromScore(score)); err != nil || !(d < 0.5*geo.Meter) {
			t.Fatalf("%v moved by %v: %v", p, d, err)
		}
	}
}

func TestDistanceAgreesWithPackageMath(t *testing.T) {
	const earthRadius, degree = 6372797.560856, math.Pi / 180
	r := newRandom(0)
	for range 50_000 {
		p := r.place()
		q := r.near(p, math.Pow(10, r.between(0, 7.5)))
		along, across := math.Sin((q.Lat-p.Lat)*degree/2), math.Sin((q.Lon-p.Lon)*degree/2)
		want := along*along + math.Cos(p.Lat*degree)*math.Cos(q.Lat*degree)*across*across
		// Half chords are compared, since the arcsine magnifies errors near the antipode.
		if got := math.Sin(float64(p.Distance(q)) / earthRadius / 2); !(math.Abs(got-math.Sqrt(want)) < 2e-15) {
			t.Fatalf("from %v to %v, half the chord is %v, not %v", p, q, got, math.Sqrt(want))
		}
	}
}

// A fused multiply-add anywhere in the formula would change some of these bits.
func TestDistancesAreTheSameOnEveryCPU(t *testing.T) {
	r, sum := newRandom(0), uint64(0)
	for range 20_000 {
		score := r.Uint64N(1 << 52)
		p, q := geo.FromScore(float64(score)), geo.FromScore(float64(score^r.Uint64N(2<<r.IntN(52))))
		sum = sum*31 + math.Float64bits(float64(p.Distance(q)))
	}
	assert.Equal(t, uint64(0x8951d30f6c2d9667), sum)
}

func TestPointsOutsideTheLimits(t *testing.T) {
	for p, cause := range map[geo.Point]string{
		{Lon: 180.001}:     "longitude 180.001",
		{Lon: math.NaN()}:  "longitude NaN",
		{Lat: -90.1}:       "latitude -90.1",
		{Lat: math.Inf(1)}: "latitude +Inf",
	} {
		_, err := p.Score()
		assert.ErrorIs(t, err, geo.ErrCoordinate)
		assert.ErrorContains(t, err, cause)
		assert.Empty(t, p.Geohash())
		assert.True(t, math.IsNaN(float64(p.Distance(geo.Point{}))))
	}
	pole := geo.Point{Lat: 90}
	assert.ErrorIs(t, pole.Validate(), geo.ErrCoordinate)
	assert.Equal(t, "upbpbpbpbp0", pole.Geohash())
	assert.Equal(t, "10010.4km", pole.Distance(geo.Point{Lon: 50}).String())
}

func TestUnits(t *testing.T) {
	for name, want := range map[string]geo.Distance{"m": 1, "KM": 1000, "fT": 0.3048, "mi": 1609.34} {
		unit, err := geo.ParseUnit(name)
		require.NoError(t, err)
		assert.Equal(t, want, unit)
	}
	for _, name := range []string{"", "yd", "\u212am"} {
		_, err := geo.ParseUnit(name)
		assert.ErrorIs(t, err, geo.ErrUnit)
	}
	assert.Equal(t, "3.048m", (10 * geo.Foot).String())
}
