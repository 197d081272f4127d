package geo

import (
	"math"
	"math/bits"
	"slices"

	"github.com/kermes/kermes/internal/ranktree"
)

// Nearest returns the k members nearest to center, however far away, with the
// nearest first. It takes about O(log n + k log k). The error is [ErrCoordinate].
func (g *Index[M]) Nearest(center Point, k int) ([]Result[M], error) {
	if err := center.Validate(); err != nil || k <= 0 {
		return nil, err
	}
	return g.Search(center, Query{Radius: g.enough(center, k), Count: k})
}

// enough returns a radius that holds k members, if there are that many. Members
// with scores near the center's are mostly near it, so it is seldom much too large.
func (g *Index[M]) enough(center Point, k int) Distance {
	tree, from := g.tree(), newOrigin(center)
	distances := make([]Distance, 0, 64)
	for _, score := range tree.Walk(ranktree.Forward, func() (lo, hi int) {
		rank := tree.CountScores(float64(center.code(MaxLat)), false)
		return rank - min(k, rank), rank + min(k, tree.Len()-rank)
	}) {
		if 0 <= score && score < float64(rimEnd) {
			distances = append(distances, from.distance(FromScore(score)))
		}
	}
	if len(distances) < k {
		return Distance(math.Inf(1))
	}
	slices.Sort(distances)
	return distances[k-1]
}

// The scores are in effect a binary tree of cells: the members from one rank to
// another lie in the cell named by what their first and last codes share, and
// the next bit cuts them in two. The search for the nearest descends that tree,
// nearer half first, and leaves out every cell that is beyond those found so far.

// branch is the members from rank lo up to hi, whose codes run from first to last.
type branch struct {
	lo, hi      int
	first, last code
	gap         Distance // no member is nearer than this
}

// leafSize is the most members that are measured without a further cut.
const leafSize = batchSize

// nearest appends members of the area, among them the nearest up to the limit.
func (s *search[M]) nearest(results []Result[M]) []Result[M] {
	lo, hi := s.rank(0), s.rank(rimEnd)
	if lo == hi {
		return results
	}
	reach, cutAt := s.halfWidth, s.limit
	if s.isBox {
		reach += s.halfHeight + Meter
	}
	stack := append(make([]branch, 0, 2*axisBits+4), branch{lo, hi, s.codeAt(lo), s.codeAt(hi - 1), 0})
	for len(stack) > 0 {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case b.gap > reach:
			continue
		case b.first == b.last: // all in one place, so the first few will do
			b.hi = b.lo + min(b.hi-b.lo, s.limit)
		case b.hi-b.lo > leafSize:
			near, far := s.cut(b)
			stack = append(stack, far, near)
			continue
		}
		for member, score := range s.tree.Walk(ranktree.Forward, func() (lo, hi int) { return b.lo, b.hi }) {
			s.batch[s.batched].member, s.batch[s.batched].score = member, score
			if s.batched++; s.batched == batchSize {
				results = s.measureBatch(results)
			}
		}
		results = s.measureBatch(results)
		if found := results[s.start:]; len(found) >= cutAt {
			sortByDistance(found, false)
			results, reach, cutAt = results[:s.start+s.limit], found[s.limit-1].Distance, s.limit+s.limit/2+1
		}
	}
	return results
}

func (s *search[M]) codeAt(rank int) code { return code(int64(s.tree.At(rank).Score)) }

func (s *search[M]) cut(b branch) (near, far branch) {
	shift := bits.Len64(uint64(b.first^b.last)) - 1
	mid := s.rank(b.last >> shift << shift)
	near, far = s.branch(b.lo, mid, b.first, s.codeAt(mid-1)), s.branch(mid, b.hi, s.codeAt(mid), b.last)
	if far.gap < near.gap {
		return far, near
	}
	return near, far
}

func (s *search[M]) branch(lo, hi int, first, last code) branch {
	free := code(1)<<bits.Len64(uint64(first^last)) - 1
	return branch{lo, hi, first, last, s.gap((first &^ free).point(), (first | free).point())}
}

// gap returns a distance that no point is nearer than, in the rectangle with
// the given south-west and north-east corners.
func (a *area) gap(sw, ne Point) Distance {
	c := a.center
	lonGap, latGap := max(sw.Lon-c.Lon, c.Lon-ne.Lon, 0), max(sw.Lat-c.Lat, c.Lat-ne.Lat, 0)
	lonGap = min(lonGap, 2*MaxLon-(ne.Lon-sw.Lon)-lonGap) // the other way round
	// This is the haversine formula with each factor at its least.
	along, across := sin(radians(latGap)/2), sin(radians(max(lonGap, 0))/2)
	haversine := float64(along * along)
	if across > 0 {
		haversine += float64(a.cosLat * cos(radians(max(-sw.Lat, ne.Lat))) * across * across)
	}
	return Distance(arc(haversine)*(1-1e-7)) - 1e-6*Meter // less a margin for rounding
}
