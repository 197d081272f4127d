package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"github.com/tidwall/rtree"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/internal/bench/measure"
)

func init() { suites["geo"] = benchGeo }

// The members are spread evenly over a square of geoSide degrees at 45° north.
// The peer is an R-tree, beside a map that says where each member is.
const (
	geoPeer   = "tidwall/rtree"
	geoSide   = 2.0
	geoEarth  = 6372797.560856
	geoDegree = math.Pi / 180
)

type geoTree struct {
	tree rtree.RTreeG[string]
	at   map[string][2]float64
}

func (t *geoTree) add(member string, p geo.Point) {
	at := [2]float64{p.Lon, p.Lat}
	if old, ok := t.at[member]; ok {
		t.tree.Delete(old, old, member)
	}
	t.at[member] = at
	t.tree.Insert(at, at, member)
}

func geoHaversine(center geo.Point, cosLat float64, at [2]float64) float64 {
	along, across := math.Sin((at[1]-center.Lat)*geoDegree/2), math.Sin((at[0]-center.Lon)*geoDegree/2)
	return along*along + cosLat*math.Cos(at[1]*geoDegree)*across*across
}

func geoResult(member string, at [2]float64, haversine float64) geo.Result[string] {
	d := 2 * geoEarth * math.Asin(math.Sqrt(haversine))
	return geo.Result[string]{Member: member, Distance: geo.Distance(d), Point: geo.Point{Lon: at[0], Lat: at[1]}}
}

func (t *geoTree) search(results []geo.Result[string], center geo.Point, q geo.Query) []geo.Result[string] {
	angle, cosLat := float64(q.Radius)/geoEarth, math.Cos(center.Lat*geoDegree)
	lat, lon, limit := angle/geoDegree, math.Asin(math.Sin(angle)/cosLat)/geoDegree, math.Sin(angle/2)*math.Sin(angle/2)
	t.tree.Search([2]float64{center.Lon - lon, center.Lat - lat}, [2]float64{center.Lon + lon, center.Lat + lat},
		func(at, _ [2]float64, member string) bool {
			if h := geoHaversine(center, cosLat, at); h <= limit {
				results = append(results, geoResult(member, at, h))
			}
			return true
		})
	if q.Order == geo.NearestFirst {
		slices.SortFunc(results, func(a, b geo.Result[string]) int { return cmp.Compare(a.Distance, b.Distance) })
	}
	return results
}

// nearest ranks on a flat map, which is cheaper than the sphere and close enough here.
func (t *geoTree) nearest(center geo.Point, k int) []geo.Result[string] {
	results, cosLat := make([]geo.Result[string], 0, k), math.Cos(center.Lat*geoDegree)
	t.tree.Nearby(func(lo, hi [2]float64, _ string, _ bool) float64 {
		x, y := max(lo[0]-center.Lon, center.Lon-hi[0], 0)*cosLat, max(lo[1]-center.Lat, center.Lat-hi[1], 0)
		return x*x + y*y
	}, func(at, _ [2]float64, member string, _ float64) bool {
		results = append(results, geoResult(member, at, geoHaversine(center, cosLat, at)))
		return len(results) < k
	})
	return results
}

func geoPoints(seed uint64, n int) []geo.Point {
	rng, points := rand.New(rand.NewPCG(seed, 0)), make([]geo.Point, n)
	for i := range points {
		points[i] = geo.Point{Lon: 7 + geoSide*rng.Float64(), Lat: 44 + geoSide*rng.Float64()}
	}
	return points
}

// geoPair is the two contenders, with the same members.
type geoPair struct {
	ours    geo.Index[string]
	peer    geoTree
	members []string
}

func newGeoPair(size int) *geoPair {
	p := &geoPair{peer: geoTree{at: map[string][2]float64{}}}
	for i, point := range geoPoints(1, size) {
		member := "driver:" + strconv.Itoa(i)
		p.members = append(p.members, member)
		_, _ = p.ours.Add(member, point)
		p.peer.add(member, point)
	}
	return p
}

func benchGeo(t *measure.Table) {
	for _, size := range []int{1000, 30_000, 1_000_000} {
		pair := sync.OnceValue(func() *geoPair { return newGeoPair(size) })
		// row times two functions, each over the same fresh points in a round.
		row := func(operation string, target float64, ops int, ours, peer func(p *geoPair, i int, at geo.Point)) {
			var points []geo.Point
			seed := uint64(1)
			run := func(do func(*geoPair, int, geo.Point)) func() int {
				return func() int {
					p := pair()
					for i, at := range points {
						do(p, i, at)
					}
					return ops
				}
			}
			t.Time(measure.Row{Operation: operation, Size: size, Target: target},
				measure.Contender{Setup: func() { pair(); seed++; points = geoPoints(seed, ops) }, Run: run(ours)},
				measure.Contender{Name: geoPeer, Run: run(peer)})
		}
		geoSearches(size, row)
		geoMoves(size, row)

		if memory := (measure.Row{Operation: "bytes per member", Size: size}); size == 30_000 && t.Wants(memory) {
			ours := measure.Heap(func() *geo.Index[string] { return newGeoPair(size).ours.Clone() })
			peer := measure.Heap(func() *geoTree { return new(newGeoPair(size).peer) })
			t.Compare(memory, "B", ours/float64(size), measure.Result{Name: geoPeer, Cost: peer / float64(size)})
		}
	}
}

type geoRow func(operation string, target float64, ops int, ours, peer func(p *geoPair, i int, at geo.Point))

func geoSearches(size int, row geoRow) {
	var results []geo.Result[string]
	search := func(operation string, target float64, hits int, order geo.Order) {
		share := float64(hits) / float64(size) * math.Cos(45*geoDegree) / math.Pi
		q := geo.Query{Radius: geo.Distance(geoSide * geoDegree * geoEarth * math.Sqrt(share)), Order: order}
		row(operation, target, 200_000/(hits+20),
			func(p *geoPair, _ int, at geo.Point) { results, _ = p.ours.AppendSearch(results[:0], at, q) },
			func(p *geoPair, _ int, at geo.Point) { results = p.peer.search(results[:0], at, q) })
	}
	search("circle of 5 hits", 0, 5, geo.Unsorted)
	search("circle of 100 hits", 1, 100, geo.Unsorted)
	search("circle of 100 hits, sorted", 1, 100, geo.NearestFirst)
	if size > 1000 {
		search("circle of 5000 hits", 0, 5000, geo.Unsorted)
	}
	row("nearest 10", 0, 2000,
		func(p *geoPair, _ int, at geo.Point) { results, _ = p.ours.Nearest(at, 10) },
		func(p *geoPair, _ int, at geo.Point) { results = p.peer.nearest(at, 10) })
}

func geoMoves(size int, row geoRow) {
	member := func(p *geoPair, i int) string { return p.members[i*7919%size] }
	// step turns a random point into a move of up to 100 m.
	step := func(from, random geo.Point) geo.Point {
		return geo.Point{Lon: from.Lon + (random.Lon-8)/1000, Lat: from.Lat + (random.Lat-45)/1000}
	}
	homes := sync.OnceValue(func() []geo.Point { return geoPoints(1, size) })
	row("move up to 100 m", 2, 30_000,
		func(p *geoPair, i int, at geo.Point) { _, _ = p.ours.Add(member(p, i), step(homes()[i*7919%size], at)) },
		func(p *geoPair, i int, at geo.Point) { p.peer.add(member(p, i), step(homes()[i*7919%size], at)) })
	row("move anywhere", 2, 30_000,
		func(p *geoPair, i int, at geo.Point) { _, _ = p.ours.Add(member(p, i), at) },
		func(p *geoPair, i int, at geo.Point) { p.peer.add(member(p, i), at) })
}
