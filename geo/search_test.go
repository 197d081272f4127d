package geo_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/zset"
)

type random struct{ *rand.Rand }

func newRandom(seed int) random { return random{rand.New(rand.NewPCG(1, uint64(seed)))} }

func (r random) between(lo, hi float64) float64 { return lo + (hi-lo)*r.Float64() }

// coordinate is often on or near a limit, or the middle of the axis.
func (r random) coordinate(limit float64) float64 {
	near := limit * math.Pow(10, r.between(-8, -0.5))
	x := []float64{0, near, limit - near, limit - near, limit, r.between(0, limit), r.between(0, limit)}[r.IntN(7)]
	return math.Copysign(x, r.between(-1, 1))
}

func (r random) place() geo.Point {
	return geo.Point{Lon: r.coordinate(geo.MaxLon), Lat: r.coordinate(geo.MaxLat)}
}

// near returns a point up to about reach from center on each axis, or on a limit.
func (r random) near(center geo.Point, reach float64) geo.Point {
	degrees := reach / 111_000
	p := geo.Point{
		Lon: center.Lon + r.between(-degrees, degrees)/math.Cos(center.Lat*math.Pi/180),
		Lat: center.Lat + r.between(-degrees, degrees),
	}
	if r.IntN(10) == 0 {
		p.Lon = max(-geo.MaxLon, min(p.Lon, geo.MaxLon))
	}
	return geo.Point{Lon: math.Remainder(p.Lon, 360), Lat: max(-geo.MaxLat, min(p.Lat, geo.MaxLat))}
}

func bruteForce(g *geo.Index[int], center geo.Point, q geo.Query) (results []geo.Result[int]) {
	for member, score := range g.ZSet().All() {
		p := geo.FromScore(score)
		d, corner := center.Distance(p), geo.Point{Lon: center.Lon, Lat: p.Lat}
		if d <= q.Radius || q.Width > 0 && center.Distance(corner) <= q.Height/2 && corner.Distance(p) <= q.Width/2 {
			results = append(results, geo.Result[int]{Member: member, Distance: d, Point: p, Score: score})
		}
	}
	return results
}

func sorted(results []geo.Result[int], order geo.Order) []geo.Result[int] {
	return slices.SortedStableFunc(slices.Values(results), func(a, b geo.Result[int]) int {
		if order == geo.FarthestFirst {
			a, b = b, a
		}
		return cmp.Compare(a.Distance, b.Distance)
	})
}

func same(t *testing.T, want, got []geo.Result[int], context ...any) {
	t.Helper()
	if !slices.Equal(want, got) {
		require.Equal(t, want, got, "%+v", context)
	}
}

// checkFirst checks that got is the first count of want, give or take ties.
func checkFirst(t *testing.T, want, got []geo.Result[int], count int, context ...any) {
	t.Helper()
	require.Len(t, got, min(count, len(want)), "%+v", context)
	unused := make(map[geo.Result[int]]bool)
	for _, r := range want {
		if r.Distance <= max(got[0].Distance, got[len(got)-1].Distance) {
			unused[r] = true
		}
	}
	for i, r := range got {
		if r.Distance != want[i].Distance || !unused[r] {
			t.Fatalf("result %d is %+v, not %+v: %+v", i, r, want[i], context)
		}
		delete(unused, r)
	}
}

func checkSearches(t *testing.T, r random, g *geo.Index[int], center geo.Point, q geo.Query) (found int) {
	search := func(q geo.Query) []geo.Result[int] {
		results, err := g.Search(center, q)
		require.NoError(t, err)
		return results
	}
	unsorted := search(q)
	byScore := slices.SortedStableFunc(slices.Values(unsorted), func(a, b geo.Result[int]) int { return cmp.Compare(a.Score, b.Score) })
	same(t, bruteForce(g, center, q), byScore, center, q)

	q.Order = geo.NearestFirst + geo.Order(r.IntN(2))
	want := sorted(unsorted, q.Order)
	same(t, want, search(q), center, q)
	q.Count = 1 + r.IntN(40)
	checkFirst(t, want, search(q), q.Count, center, q)
	q.Any = true
	same(t, sorted(unsorted[:min(q.Count, len(unsorted))], q.Order), search(q), center, q)
	return len(unsorted)
}

func TestSearchEqualsBruteForce(t *testing.T) {
	for size, trials := range map[int]int{30: 1200, 1500: 70} {
		r, found := newRandom(size), 0
		for range trials {
			var g geo.Index[int]
			center, reach := r.place(), math.Pow(10, r.between(-1, 7.7))
			for member := range size {
				_, err := g.Add(member, r.near(center, reach*r.between(0.8, 2)))
				require.NoError(t, err)
			}
			edge, _ := g.Position(0)
			for _, q := range []geo.Query{
				{Radius: geo.Distance(reach)},
				{Radius: center.Distance(edge)},
				{Width: geo.Distance(reach * r.between(0.01, 3)), Height: geo.Distance(reach * r.between(0.01, 3))},
			} {
				found += checkSearches(t, r, &g, center, q)
			}
			for _, from := range []geo.Point{center, r.place()} {
				k := 1 + r.IntN(50)
				got, err := g.Nearest(from, k)
				require.NoError(t, err)
				checkFirst(t, sorted(bruteForce(&g, from, geo.Query{Radius: 1e8}), geo.NearestFirst), got, k, from, k)
			}
		}
		assert.Greater(t, found, size*trials/2)
	}
}

func TestExtremeQueries(t *testing.T) {
	r, g := newRandom(0), new(geo.Index[int])
	for member := range 500 {
		_, err := g.Add(member, r.place())
		require.NoError(t, err)
	}
	sizes := []geo.Distance{math.SmallestNonzeroFloat64, 1, 4e7, math.MaxFloat64, geo.Distance(math.Inf(1))}
	for member := range 8 {
		center, _ := g.Position(member)
		assert.Positive(t, checkSearches(t, r, g, center, geo.Query{}))
		for _, a := range sizes {
			checkSearches(t, r, g, center, geo.Query{Radius: a})
			for _, b := range sizes {
				checkSearches(t, r, g, center, geo.Query{Width: a, Height: b})
			}
		}
	}
	all, err := g.Search(geo.Point{}, geo.Query{Radius: 1e8, Count: math.MaxInt})
	require.NoError(t, err)
	assert.Len(t, all, 500)
	for k, want := range map[int]int{math.MinInt: 0, 0: 0, 500: 500, math.MaxInt: 500} {
		nearest, err := g.Nearest(geo.Point{}, k)
		require.NoError(t, err)
		assert.Len(t, nearest, want)
	}
}

func TestManyMembersInOnePlace(t *testing.T) {
	var g geo.Index[int]
	for member := range 1000 {
		_, err := g.Add(member, geo.Point{Lon: 1, Lat: 2})
		require.NoError(t, err)
	}
	found, err := g.SearchFrom(700, geo.Query{Count: 3})
	require.NoError(t, err)
	assert.Equal(t, []int{0, 1, 2}, members(found))
}

func members[M zset.Member](results []geo.Result[M]) (names []M) {
	for _, r := range results {
		names = append(names, r.Member)
	}
	return names
}

func TestSearchesPassOverForeignScores(t *testing.T) {
	var set zset.Set[int, float64]
	for member, score := range []float64{1.5, 3479099956230698.5, math.Inf(-1), -1, -0.5, 1e17, 1e30, math.Inf(1)} {
		_, err := set.Add(member, score)
		require.NoError(t, err)
	}
	g := geo.Over(&set)
	for member := range set.Len() {
		found, err := g.SearchFrom(member, geo.Query{Radius: 1e8})
		require.NoError(t, err)
		assert.ElementsMatch(t, []int{0, 1}, members(found))
	}
	found, err := g.Nearest(geo.Point{}, 8)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 0}, members(found))
}

func TestInvalidSearches(t *testing.T) {
	g, nan := sicily(t), geo.Distance(math.NaN())
	for q, cause := range map[geo.Query]string{
		{Radius: -1}:          "radius is negative",
		{Radius: nan}:         "radius is negative or not a number",
		{Width: -1}:           "width or height",
		{Height: nan}:         "width or height",
		{Radius: 1, Width: 1}: "both",
		{Order: 3}:            "order",
		{Count: -1}:           "count is negative",
		{Any: true}:           "Any needs a count",
	} {
		_, err := g.Search(geo.Point{}, q)
		assert.ErrorIs(t, err, geo.ErrQuery)
		assert.ErrorContains(t, err, cause)
	}
	_, err := g.SearchFrom("Rome", geo.Query{})
	assert.ErrorIs(t, err, geo.ErrNoMember)
	_, err = g.Search(geo.Point{Lat: 86}, geo.Query{})
	assert.ErrorIs(t, err, geo.ErrCoordinate)
	_, err = g.Nearest(geo.Point{Lon: 181}, 1)
	assert.ErrorIs(t, err, geo.ErrCoordinate)
}

func TestAppendSearchKeepsWhatWasThereAndDoesNotAllocate(t *testing.T) {
	r, center := newRandom(0), geo.Point{Lon: 5, Lat: 50}
	var set zset.Set[int, float64]
	for member := range 2000 {
		_, err := geo.Over(&set).Add(member, r.near(center, 1000))
		require.NoError(t, err)
	}
	for _, q := range []geo.Query{{Radius: 300, Order: geo.FarthestFirst}, {Radius: 900, Count: 5}, {Width: 900, Height: 900, Count: 5, Any: true}} {
		want, err := geo.Over(&set).Search(center, q)
		require.NoError(t, err)
		results := []geo.Result[int]{{Member: -1, Distance: 200}}
		assert.Zero(t, testing.AllocsPerRun(5, func() { results, err = geo.Over(&set).AppendSearch(results[:1], center, q) }))
		require.NoError(t, err)
		assert.Equal(t, append([]geo.Result[int]{{Member: -1, Distance: 200}}, want...), results)
	}
}
