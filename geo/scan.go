package geo

import (
	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/zset"
)

// search is the state of one search, whose results are appended from start on.
//
// It finds candidates by their codes alone, and measures them a batch at a
// time. Finding then has no branch that is hard to predict, so its waits for
// memory overlap.
type search[M zset.Member] struct {
	tree *ranktree.Tree[M, float64]
	area
	start, limit int

	batch   [batchSize]candidate[M]
	batched int
}

type candidate[M zset.Member] struct {
	member            M
	score             float64
	point             Point
	cosLat, haversine float64
	distance          Distance
}

const (
	batchSize = 32

	// patience is how many scores in a row may miss a window before a scan seeks
	// ahead. A seek costs about as much as reading that many.
	patience = 24
)

// rim holds the codes of the points on MaxLat, on MaxLon, and on both.
var rim = [...]window{{gridEnd, 2*gridEnd - 1}, {2 * gridEnd, 3*gridEnd - 1}, {3 * gridEnd, rimEnd - 1}}

func (s *search[M]) full(results []Result[M]) bool { return len(results)-s.start >= s.limit }

// rank returns how many scores are below c.
func (s *search[M]) rank(c code) int { return s.tree.CountScores(float64(c), false) }

// scan appends the members in the area, and stops soon after the limit.
func (s *search[M]) scan(results []Result[M]) []Result[M] {
	b := s.bounds()
	parts := s.appendParts(make([]part, 0, 12), b)
	if b.touchesRim() {
		for _, w := range rim {
			parts = append(parts, part{window: w})
		}
	}
	for i := range parts { // all at once, again so that waits overlap
		parts[i].rank = s.rank(parts[i].lo)
	}
	for _, p := range parts {
		for rank, more := p.rank, true; more && !s.full(results); {
			if rank, more = s.find(p.window, rank); s.batched == batchSize {
				results = s.measureBatch(results)
			}
		}
	}
	return s.measureBatch(results)
}

// find adds the members of w to the batch, from a rank on, and returns the rank
// to go on from if there may be more.
func (s *search[M]) find(w window, rank int) (next int, more bool) {
	next, end, n, misses := rank, float64(w.hi+1), s.batched, 0
	for member, score := range s.tree.Walk(ranktree.Forward, func() (lo, hi int) { return rank, s.tree.Len() }) {
		if score >= end {
			break
		}
		s.batch[n].member, s.batch[n].score = member, score
		outside := w.outside(code(int64(score)))
		next, n, misses = next+1, n+1-outside, (misses+1)*outside
		if n == batchSize || misses == patience {
			more = true
			break
		}
	}
	if s.batched = n; misses == patience {
		next = s.rank(w.next(code(int64(s.batch[n].score))))
	}
	return next, more
}

// measureBatch appends the candidates that are in the area. Each distance is a
// long chain of steps. Cut into short loops, the chains of several candidates
// run side by side in the CPU.
func (s *search[M]) measureBatch(results []Result[M]) []Result[M] {
	batch := s.batch[:s.batched]
	for i := range batch {
		batch[i].point = code(int64(batch[i].score)).point()
	}
	for i := range batch {
		batch[i].cosLat = cos(radians(batch[i].point.Lat))
	}
	for i := range batch {
		batch[i].haversine = s.haversine(batch[i].point, batch[i].cosLat)
	}
	for i := range batch {
		batch[i].distance = s.resolve(batch[i].point, batch[i].haversine)
	}
	for i := range batch {
		if c := &batch[i]; s.holds(c.point, c.cosLat, c.distance) {
			results = append(results, Result[M]{c.member, c.distance, c.point, c.score})
		}
	}
	s.batched = 0
	return results
}
