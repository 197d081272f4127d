package geo

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/zset"
)

var _ Index[string] // an instance lets importers inline what the generic code calls

func (g *Index[M]) tree() *ranktree.Tree[M, float64] { return (*ranktree.Tree[M, float64])(g.read()) }

// Search returns the members in an area around center. It takes O(log n + k)
// for k members in or near the area, and then the time to sort. The errors are
// [ErrCoordinate] and [ErrQuery]. It is GEOSEARCH with FROMLONLAT.
func (g *Index[M]) Search(center Point, q Query) ([]Result[M], error) {
	var scratch [128]Result[M] // spares most searches the cost of a growing slice
	results, err := g.AppendSearch(scratch[:0], center, q)
	return append([]Result[M](nil), results...), err
}

// SearchFrom is [Index.Search] around a member, which is among the results. If
// it is absent, the error is [ErrNoMember]. It is GEOSEARCH with FROMMEMBER.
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
	if q.Order != Unsorted || wantsNearest {
		sortByDistance(found, q.Order == FarthestFirst)
	}
	return results[:s.start+min(len(found), count)], nil
}

// crowd is how many surplus results make it cheaper to start again and visit
// only the nearest.
const crowd = 200

// search is the state of one search, whose results are appended from start on.
type search[M zset.Member] struct {
	tree *ranktree.Tree[M, float64]
	area
	start, limit int
}

func (s *search[M]) full(results []Result[M]) bool { return len(results)-s.start >= s.limit }

// scan appends the members in the area, up to the limit.
func (s *search[M]) scan(results []Result[M]) []Result[M] {
	b := s.bounds()
	for _, p := range s.appendParts(make([]part, 0, 12), b) {
		results = s.scanWindow(results, p.window)
	}
	if b.touchesRim() {
		results = s.scanWindow(results, window{gridEnd, 2*gridEnd - 1})
		results = s.scanWindow(results, window{2 * gridEnd, 3*gridEnd - 1})
		results = s.scanWindow(results, window{3 * gridEnd, 3 * gridEnd})
	}
	return results
}

// patience is how many scores in a row may miss a window before a scan seeks
// ahead. A seek costs about as much as reading that many.
const patience = 24

func (s *search[M]) scanWindow(results []Result[M], w window) []Result[M] {
	for from, more := w.lo, !s.full(results); more; {
		more = false
		misses := 0
		for member, score := range s.tree.Walk(ranktree.Forward, func() (lo, hi int) {
			return s.tree.CountScores(float64(from), false), s.tree.Len()
		}) {
			if score >= float64(rimEnd) {
				break
			}
			c := code(int64(score))
			if w.contains(c) {
				misses = 0
				p := c.point()
				if d, inside := s.measure(p); inside {
					if results = append(results, Result[M]{member, d, p, score}); s.full(results) {
						break
					}
				}
			} else if c > w.hi {
				break
			} else if misses++; misses == patience {
				from, more = w.next(c), true
				break
			}
		}
	}
	return results
}

// sortByDistance sorts results, and keeps ties in their order.
func sortByDistance[M zset.Member](results []Result[M], descending bool) {
	// Sorting plain integers is several times as fast as sorting the results.
	// Each key is a distance whose last bits give way to an index.
	indexMask, flip := uint64(1)<<bits.Len(uint(len(results)))-1, uint64(0)
	if descending {
		flip = math.MaxUint64
	}
	exact := func(r *Result[M]) uint64 { return math.Float64bits(float64(r.Distance)) ^ flip }
	keys := slices.Grow(make([]uint64, 0, 256), len(results))
	for i := range results {
		keys = append(keys, exact(&results[i])&^indexMask|uint64(i))
	}
	slices.Sort(keys)

	for first := range keys { // follow each cycle of the permutation
		held, to := results[first], first
		for from := int(keys[to] & indexMask); from != first; from = int(keys[to] & indexMask) {
			results[to], keys[to], to = results[from], uint64(to), from
		}
		results[to], keys[to] = held, uint64(to)
	}
	for i := 1; i < len(results); i++ {
		if exact(&results[i-1]) > exact(&results[i]) { // the last bits mattered
			slices.SortStableFunc(results, func(a, b Result[M]) int { return cmp.Compare(exact(&a), exact(&b)) })
			return
		}
	}
}
