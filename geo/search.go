package geo

import (
	"cmp"
	"fmt"
	"math"

	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/zset"
)

var _ Index[string] // an instance lets importers inline what the generic code calls

func (g *Index[M]) tree() *ranktree.Tree[M, float64] { return (*ranktree.Tree[M, float64])(g.read()) }

// Search returns the members in an area around center. It takes O(log n + k) for k
// members in or near the area, and then the time to sort. The errors are
// [ErrCoordinate] and [ErrQuery]. Redis: GEOSEARCH with FROMLONLAT.
func (g *Index[M]) Search(center Point, q Query) ([]Result[M], error) {
	var scratch [128]Result[M] // spares most searches the cost of a growing slice
	results, err := g.AppendSearch(scratch[:0], center, q)
	return append([]Result[M](nil), results...), err
}

// SearchFrom is [Index.Search] around a member, which is among the results. If it
// is absent, the error is [ErrNoMember]. Redis: GEOSEARCH with FROMMEMBER.
func (g *Index[M]) SearchFrom(member M, q Query) ([]Result[M], error) {
	center, ok := g.Position(member)
	if !ok {
		return nil, fmt.Errorf("%w: %#v", ErrNoMember, member)
	}
	return g.Search(center, q)
}

// AppendSearch is [Index.Search] that appends to results, so that one slice can
// serve many searches.
func (g *Index[M]) AppendSearch(results []Result[M], center Point, q Query) ([]Result[M], error) {
	if err := cmp.Or(center.Validate(), q.Validate()); err != nil {
		return results, err
	}
	count, limit := cmp.Or(q.Count, math.MaxInt), math.MaxInt
	wantsNearest := q.Count > 0 && !q.Any && q.Order != FarthestFirst
	if q.Any {
		limit = count
	} else if wantsNearest {
		limit = 2*min(count, zset.MaxLen/2) + crowd
	}

	s := search[M]{tree: g.tree(), area: newArea(center, q), start: len(results), limit: limit}
	results = s.scan(results)
	if wantsNearest && s.full(results) {
		s.limit = count
		results = s.nearest(results[:s.start])
	}
	found := results[s.start:]
	if q.Any {
		found = found[:min(len(found), count)]
	}
	if q.Order != Unsorted || wantsNearest {
		sortByDistance(found, q.Order == FarthestFirst)
	}
	return results[:s.start+min(len(found), count)], nil
}

// crowd is how many surplus results make it cheaper to start again and visit
// only the nearest.
const crowd = 200
