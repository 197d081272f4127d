package geo

import (
	"iter"
	"sync/atomic"

	"github.com/kermes/kermes/zset"
)

// Index holds members and their positions. The zero value is empty and ready to
// use. Copy one with [Index.Clone], never by value.
//
// Package fmt prints an index as geo[Rome:{12.5 41.9}]. Its JSON is an array
// such as [{"member":"Rome","lon":12.5,"lat":41.9}].
type Index[M zset.Member] struct {
	_ [0]atomic.Bool // has go vet report copies
	contents[M]
}

// contents is a type of its own so that String and MarshalJSON can have value
// receivers, which fmt and encoding/json find on a field held by value.
type contents[M zset.Member] struct {
	set *zset.Set[M, float64] // nil until the first write
}

// read returns the set, without creating it.
func (c contents[M]) read() *zset.Set[M, float64] {
	if c.set == nil {
		return new(zset.Set[M, float64])
	}
	return c.set
}

// Over returns an index that keeps its members in set, so a change to either
// shows in both. It copies nothing. The set may hold any scores: see [FromScore].
// As in Redis, searches pass over scores below or above those of any point.
func Over[M zset.Member](set *zset.Set[M, float64]) *Index[M] {
	return &Index[M]{contents: contents[M]{set}}
}

// ZSet returns the sorted set that g keeps its members in. It counts as a write.
func (g *Index[M]) ZSet() *zset.Set[M, float64] {
	if g.set == nil {
		g.set = new(zset.Set[M, float64])
	}
	return g.set
}

// Collect returns an index of the members and points in seq. If a member comes
// twice, its last point counts.
func Collect[M zset.Member](seq iter.Seq2[M, Point]) (*Index[M], error) {
	g := new(Index[M])
	if seq == nil {
		return g, nil
	}
	for member, p := range seq {
		if _, err := g.Add(member, p); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Add puts member at p and reports whether it is new, in O(log n). An invalid
// point is an [ErrCoordinate]. Redis: GEOADD.
func (g *Index[M]) Add(member M, p Point) (added bool, err error) {
	score, err := p.Score()
	if err != nil {
		return false, err
	}
	return g.ZSet().Add(member, score)
}

// AddIf is [Index.Add] under the condition [zset.IfAbsent] or [zset.IfPresent].
// Redis: GEOADD with NX or XX.
func (g *Index[M]) AddIf(member M, p Point, condition zset.Condition) (zset.Outcome, error) {
	score, err := p.Score()
	if err != nil {
		return zset.Skipped, err
	}
	return g.ZSet().AddIf(member, score, condition)
}

// AddAll adds every member and point in seq, and returns how many members are new.
// It reads seq to its end first, so an invalid point changes nothing.
// Redis: GEOADD with several members.
func (g *Index[M]) AddAll(seq iter.Seq2[M, Point]) (added int, err error) {
	if seq == nil {
		return 0, nil
	}
	var entries []zset.Entry[M, float64]
	for member, p := range seq {
		score, err := p.Score()
		if err != nil {
			return 0, err
		}
		entries = append(entries, zset.Entry[M, float64]{Member: member, Score: score})
	}
	return g.ZSet().AddAll(func(yield func(M, float64) bool) {
		for _, e := range entries {
			if !yield(e.Member, e.Score) {
				return
			}
		}
	})
}

// Position returns where member is, in O(1). Redis: GEOPOS.
func (g *Index[M]) Position(member M) (p Point, ok bool) {
	score, ok := g.read().Score(member)
	if !ok {
		return Point{}, false
	}
	return FromScore(score), true
}

// Geohash returns the [Point.Geohash] of member's position, in O(1).
// Redis: GEOHASH.
func (g *Index[M]) Geohash(member M) (hash string, ok bool) {
	p, ok := g.Position(member)
	if !ok {
		return "", false
	}
	return p.Geohash(), true
}

// Distance returns how far apart two members are, in O(1). Redis: GEODIST.
func (g *Index[M]) Distance(from, to M) (d Distance, ok bool) {
	// Both lookups come first, so that their cache misses overlap.
	p, hasFrom := g.read().Score(from)
	q, hasTo := g.read().Score(to)
	if !hasFrom || !hasTo {
		return 0, false
	}
	return newOrigin(FromScore(p)).distance(FromScore(q)), true
}

// Len returns the number of members, in O(1). Redis: ZCARD.
func (g *Index[M]) Len() int { return g.read().Len() }

// Contains reports whether member is in the index, in O(1).
func (g *Index[M]) Contains(member M) bool { return g.read().Contains(member) }

// Delete removes member and reports whether it was there, in O(log n).
// Redis: ZREM.
func (g *Index[M]) Delete(member M) bool { return g.read().Delete(member) }

// DeleteFunc removes the members for which del returns true, and returns how
// many. It takes O(n), and O(log n) more for each one removed.
func (g *Index[M]) DeleteFunc(del func(member M, p Point) bool) (deleted int) {
	return g.read().DeleteFunc(func(member M, score float64) bool { return del(member, FromScore(score)) })
}

// Clear removes every member, in O(1).
func (g *Index[M]) Clear() { g.read().Clear() }

// Clone returns an independent copy, at the cost of [zset.Set.Clone].
func (g *Index[M]) Clone() *Index[M] { return Over(g.read().Clone()) }

// Footprint returns about how many bytes the index takes, without the bytes of
// its strings, in O(1).
func (g *Index[M]) Footprint() int {
	const pointerSize = 8
	return pointerSize + g.read().Footprint()
}

// All yields every member and its position, in the order of their scores.
func (g *Index[M]) All() iter.Seq2[M, Point] {
	return func(yield func(M, Point) bool) {
		g.read().All()(func(member M, score float64) bool { return yield(member, FromScore(score)) })
	}
}

// Backward is [Index.All] in reverse.
func (g *Index[M]) Backward() iter.Seq2[M, Point] {
	return func(yield func(M, Point) bool) {
		g.read().Backward()(func(member M, score float64) bool { return yield(member, FromScore(score)) })
	}
}
