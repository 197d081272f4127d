// Package geotest checks package geo against a real Redis.
package geotest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/internal/resptest"
)

var units = []string{"m", "km", "ft", "mi"}

// pair holds the same members in an index and in Redis's key "g".
type pair struct {
	*testing.T
	redis *resptest.Client
	index geo.Index[string]
	rng   *rand.Rand
}

func newPair(t *testing.T) *pair {
	return &pair{T: t, redis: resptest.Dial(t, redisproc.StartForTest(t, redisproc.Redis()).Addr), rng: rand.New(rand.NewPCG(1, 2))}
}

func (p *pair) float(reply resp.Reply) float64 {
	f, err := strconv.ParseFloat(reply.Text, 64)
	require.NoError(p, err)
	return f
}

func (p *pair) point(reply resp.Reply) geo.Point {
	return geo.Point{Lon: p.float(reply.Items[0]), Lat: p.float(reply.Items[1])}
}

// fill replaces the members by points, named by their indexes.
func (p *pair) fill(points []geo.Point) {
	p.index.Clear()
	p.redis.Call("DEL", "g")
	args := []any{"GEOADD", "g"}
	for i, point := range points {
		_, err := p.index.Add(strconv.Itoa(i), point)
		require.NoError(p, err)
		args = append(args, point.Lon, point.Lat, i)
	}
	p.redis.Call(args...)
}

func (p *pair) between(lo, hi float64) float64 { return lo + (hi-lo)*p.rng.Float64() }

// place returns a point anywhere, often near a limit or a seam of the grid.
func (p *pair) place() geo.Point {
	coordinate := func(limit float64) float64 {
		x := p.between(0, limit)
		if near := limit * math.Pow(10, p.between(-8, -0.5)); p.rng.IntN(3) == 0 {
			x = []float64{near, limit - near}[p.rng.IntN(2)]
		}
		return math.Copysign(x, p.between(-1, 1))
	}
	return geo.Point{Lon: coordinate(geo.MaxLon), Lat: coordinate(geo.MaxLat)}
}

// near returns a point up to about reach from center on each axis.
func (p *pair) near(center geo.Point, reach geo.Distance) geo.Point {
	degrees := min(reach.In(111*geo.Kilometer), 170)
	for {
		lon := center.Lon + p.between(-degrees, degrees)/math.Cos(center.Lat*math.Pi/180)
		point := geo.Point{Lon: math.Remainder(lon, 360), Lat: center.Lat + p.between(-degrees, degrees)}
		if point.Validate() == nil {
			return point
		}
	}
}

func (p *pair) checkMember(member string) {
	position, _ := p.index.Position(member)
	hash, _ := p.index.Geohash(member)
	score, _ := p.index.ZSet().Score(member)
	require.Equal(p, p.float(p.redis.Call("ZSCORE", "g", member)), score)
	require.Equal(p, p.point(p.redis.Call("GEOPOS", "g", member).Items[0]), position, "score %v", score)
	require.Equal(p, p.redis.Call("GEOHASH", "g", member).Items[0].Text, hash, "score %v", score)
}

func TestScoresPositionsHashesAndDistances(t *testing.T) {
	p := newPair(t)
	var points []geo.Point
	for _, lon := range []float64{-geo.MaxLon, -90, 0, 13.3, math.Nextafter(geo.MaxLon, 0), geo.MaxLon} {
		for _, lat := range []float64{-geo.MaxLat, -45, 0, 38.1, math.Nextafter(geo.MaxLat, 0), geo.MaxLat} {
			points = append(points, geo.Point{Lon: lon, Lat: lat})
		}
	}
	for range 2000 {
		point := p.place()
		points = append(points, point, p.near(point, geo.Distance(math.Pow(10, p.between(0, 7)))))
	}
	p.fill(points)
	for i := range points {
		from, to := strconv.Itoa(i), strconv.Itoa(max(i-1, 0))
		p.checkMember(from)
		name := units[p.rng.IntN(len(units))]
		unit, err := geo.ParseUnit(name)
		require.NoError(t, err)
		d, _ := p.index.Distance(from, to)
		require.Equal(t, p.redis.Call("GEODIST", "g", from, to, name).Text, fmt.Sprintf("%.4f", d.In(unit)), "%v", points[max(i-1, 0):i+1])
	}
}

func TestScoresFromZAdd(t *testing.T) {
	p := newPair(t)
	// Beyond these, what Redis makes of a score depends on its CPU.
	scores := []float64{0, 0.5, 1.5, 3479099956230698.5, 1<<52 - 0.5, 1 << 52, 1 << 53, 1e17, 1e19}
	for range 200 {
		scores = append(scores, math.Pow(2, p.between(0, 63)))
	}
	for i, score := range scores {
		p.redis.Call("ZADD", "g", score, i)
		_, err := p.index.ZSet().Add(strconv.Itoa(i), score)
		require.NoError(t, err)
		p.checkMember(strconv.Itoa(i))
	}
}

func (p *pair) redisSearch(center geo.Point, args []any) (results []string) {
	args = append([]any{"GEOSEARCH", "g", "FROMLONLAT", center.Lon, center.Lat, "WITHDIST", "WITHHASH", "WITHCOORD"}, args...)
	for _, reply := range p.redis.Call(args...).Items {
		r := reply.Items
		results = append(results, fmt.Sprint(r[0].Text, " ", r[1].Text, " ", r[2].Int(), p.point(r[3])))
	}
	return results
}

func (p *pair) search(center geo.Point, q geo.Query, unit geo.Distance) (results []string) {
	found, err := p.index.Search(center, q)
	require.NoError(p, err)
	for _, r := range found {
		results = append(results, fmt.Sprintf("%s %.4f %d %v", r.Member, r.Distance.In(unit), int64(r.Score), r.Point))
	}
	return results
}

func TestSearch(t *testing.T) {
	p := newPair(t)
	const trials = 3000
	found, overlooked := 0, 0
	for range trials {
		center, reach := p.place(), geo.Distance(math.Pow(10, p.between(0.5, 7.5)))
		points := make([]geo.Point, 40)
		for i := range points {
			points[i] = p.near(center, reach*1.2)
		}
		p.fill(points)

		name := units[p.rng.IntN(len(units))]
		unit, _ := geo.ParseUnit(name)
		q, shape := geo.Query{Radius: geo.Distance(reach.In(unit)) * unit}, []any{"BYRADIUS", reach.In(unit), name}
		if p.rng.IntN(2) == 0 {
			width, height := reach.In(unit)*p.between(0.1, 2), reach.In(unit)*p.between(0.1, 2)
			q, shape = geo.Query{Width: geo.Distance(width) * unit, Height: geo.Distance(height) * unit}, []any{"BYBOX", width, height, name}
		}
		want, got := p.redisSearch(center, shape), p.search(center, q, unit)
		found += len(want)
		if len(got) > len(want) { // package geo's own tests show that the extra members belong
			overlooked++
			assert.Greater(t, math.Abs(center.Lat)+reach.In(111*geo.Kilometer), 80.0, "%v %v", center, shape)
			got = slices.DeleteFunc(got, func(r string) bool { return !slices.Contains(want, r) })
			assert.Equal(t, fmt.Sprint(want), fmt.Sprint(got), "%v %v", center, shape)
			continue
		}
		require.Equal(t, want, got, "%v %v", center, shape)

		q.Order, q.Count = geo.Order(p.rng.IntN(3)), p.rng.IntN(6)
		if q.Order != geo.Unsorted {
			shape = append(shape, map[geo.Order]string{geo.NearestFirst: "ASC", geo.FarthestFirst: "DESC"}[q.Order])
		}
		if q.Count > 0 {
			shape = append(shape, "COUNT", q.Count)
			if q.Any = p.rng.IntN(2) == 0; q.Any {
				shape = append(shape, "ANY")
			}
		}
		want, got = p.redisSearch(center, shape), p.search(center, q, unit)
		if q.Count > 0 && !q.Any && reach < 500*geo.Meter { // a count makes Redis's order of ties arbitrary
			want, got = distances(want), distances(got)
		}
		require.Equal(t, want, got, "%v %v", center, shape)
	}
	t.Logf("%d results; Redis overlooked members in %d of %d searches", found, overlooked, trials)
	assert.Greater(t, found, 10*trials)
}

func distances(results []string) []string {
	for i, r := range results {
		results[i] = strings.Fields(r)[1]
	}
	return results
}

func TestStoredDistancesAgreeToTheLastDigits(t *testing.T) {
	p := newPair(t)
	for _, reach := range []geo.Distance{100, 10_000, 500_000, 3_000_000} {
		exact, total := 0, 0
		for range 20 {
			center, points := p.place(), make([]geo.Point, 100)
			for i := range points {
				points[i] = p.near(center, reach)
			}
			p.fill(points)
			p.redis.Call("GEOSEARCHSTORE", "d", "g", "FROMLONLAT", center.Lon, center.Lat, "BYRADIUS", float64(reach), "m", "STOREDIST")
			for stored := range slices.Chunk(p.redis.Call("ZRANGE", "d", 0, -1, "WITHSCORES").Items, 2) {
				position, _ := p.index.Position(stored[0].Text)
				want, got := p.float(stored[1]), float64(center.Distance(position))
				require.InEpsilon(t, want, got, 1e-15)
				if total++; got == want {
					exact++
				}
			}
		}
		t.Logf("within %v, %d of %d distances have the same bits", reach, exact, total)
		assert.Greater(t, exact, total*3/4)
	}
}
