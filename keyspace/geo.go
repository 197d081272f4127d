package keyspace

import (
	"iter"
	"time"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/zset"
)

// Geo is a handle for a sorted set whose scores are positions. Package [geo]
// explains points, distances and queries.
type Geo struct{ Key }

// Located is a member of a geo index, with its position.
type Located struct {
	Member string
	Point  geo.Point
}

// Nearby is a member that a search found.
type Nearby = geo.Result[string]

// In returns the handle bound to tx.
func (g Geo) In(tx *Tx) Geo { return Geo{g.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (g Geo) Expiring(ttl time.Duration) (with Geo) {
	with.derive(&g.Key, g.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none.
func (g Geo) ExpiringOnce(ttl time.Duration) (with Geo) {
	with.derive(&g.Key, g.rules.withTTL(expiringOnce, ttl))
	return with
}

// ZSet returns the same key as a sorted set, which can also scan it and give its
// members deadlines.
func (g Geo) ZSet() ZSet { return ZSet(g) }

func readGeo(g *Geo, fn func(*geo.Index[string])) error {
	return readZSet((*ZSet)(g), func(s *engine.Scores) { fn(geo.Over(s)) })
}

// Len returns the number of members. Redis: ZCARD.
func (g Geo) Len() (int, error) { return g.ZSet().Len() }

// Contains reports whether member is in the index.
func (g Geo) Contains(member string) (bool, error) { return g.ZSet().Contains(member) }

// Delete removes members, and returns how many were there. Redis: ZREM.
func (g Geo) Delete(members ...string) (int, error) { return g.ZSet().Delete(members...) }

// Add puts member at p, and reports whether it is new. Redis: GEOADD.
func (g Geo) Add(member string, p geo.Point) (added bool, err error) {
	score, err := p.Score()
	if err != nil {
		return false, err
	}
	return g.ZSet().Add(member, score)
}

// AddMany is Add for several members, under the condition 0, [zset.IfAbsent] or
// [zset.IfPresent]. It returns how many are new, and how many others moved. Redis:
// GEOADD with NX, XX and CH.
func (g Geo) AddMany(condition zset.Condition, members ...Located) (added, moved int, err error) {
	if condition&^(zset.IfAbsent|zset.IfPresent) != 0 {
		return 0, 0, zset.ErrCondition
	}
	entries := make([]Scored, len(members))
	for i, m := range members {
		score, err := m.Point.Score()
		if err != nil {
			return 0, 0, err
		}
		entries[i] = scoredOf(m.Member, score)
	}
	return g.ZSet().AddMany(condition, entries...)
}

// AddAll is Add for each pair of an iterator, which it reads to its end first. It
// returns how many members are new.
func (g Geo) AddAll(seq iter.Seq2[string, geo.Point]) (added int, err error) {
	added, _, err = g.AddMany(0, collectPairs(seq, func(member string, p geo.Point) Located { return Located{member, p} })...)
	return added, err
}

// Position returns where member is. Redis: GEOPOS.
func (g Geo) Position(member string) (p geo.Point, ok bool, err error) {
	err = readGeo(&g, func(index *geo.Index[string]) { p, ok = index.Position(member) })
	return p, ok, err
}

// PositionMany returns where each member is. [geo.Point.Geohash] spells a position.
// Redis: GEOPOS, GEOHASH.
func (g Geo) PositionMany(members ...string) (points []Maybe[geo.Point], err error) {
	err = readZSet((*ZSet)(&g), func(s *engine.Scores) {
		points = make([]Maybe[geo.Point], len(members))
		engine.ScoreMany(s, members, func(i int, score float64) { points[i] = maybe(geo.FromScore(score), true) })
	})
	return points, err
}

// Distance returns how far apart two members are. Redis: GEODIST.
func (g Geo) Distance(from, to string) (d geo.Distance, ok bool, err error) {
	err = readGeo(&g, func(index *geo.Index[string]) { d, ok = index.Distance(from, to) })
	return d, ok, err
}

// Search returns the members in an area around center. Redis: GEOSEARCH, GEORADIUS.
func (g Geo) Search(center geo.Point, q geo.Query) ([]Nearby, error) {
	return searchGeo(&g, around(center, q))
}

// SearchFrom is Search around a member. If the key exists without it, that is
// [geo.ErrNoMember]. Redis: GEOSEARCH, GEORADIUSBYMEMBER.
func (g Geo) SearchFrom(member string, q geo.Query) ([]Nearby, error) {
	return searchGeo(&g, aroundMember(member, q))
}

// Nearest returns the k members nearest to center, however far, the nearest first.
func (g Geo) Nearest(center geo.Point, k int) ([]Nearby, error) {
	return searchGeo(&g, func(index *geo.Index[string]) ([]Nearby, error) { return index.Nearest(center, k) })
}

type geoSearch func(*geo.Index[string]) ([]Nearby, error)

func around(center geo.Point, q geo.Query) geoSearch {
	return func(index *geo.Index[string]) ([]Nearby, error) { return index.Search(center, q) }
}

func aroundMember(member string, q geo.Query) geoSearch {
	return func(index *geo.Index[string]) ([]Nearby, error) {
		if index.Len() == 0 {
			return nil, q.Validate()
		}
		return index.SearchFrom(member, q)
	}
}

func searchGeo(g *Geo, search geoSearch) (found []Nearby, err error) {
	if readErr := readGeo(g, func(index *geo.Index[string]) { found, err = search(index) }); readErr != nil {
		return nil, readErr
	}
	return found, err
}

// StoreSearch replaces the key, whatever it holds, by what [Geo.Search] finds in
// source, and returns how many members that is. With a unit of 0 their scores are
// their positions, and otherwise their distances in that unit. Redis: GEOSEARCHSTORE.
func (g Geo) StoreSearch(source string, center geo.Point, q geo.Query, unit geo.Distance) (int, error) {
	return storeNearby(&g, source, around(center, q), unit)
}

// StoreSearchFrom is StoreSearch for [Geo.SearchFrom]. Redis: GEOSEARCHSTORE.
func (g Geo) StoreSearchFrom(source, member string, q geo.Query, unit geo.Distance) (int, error) {
	return storeNearby(&g, source, aroundMember(member, q), unit)
}

func storeNearby(g *Geo, source string, search geoSearch, unit geo.Distance) (int, error) {
	return storeEntries((*ZSet)(g), source, "geosearchstore", func(s *engine.Scores) ([]Scored, error) {
		found, err := search(geo.Over(s))
		entries := make([]Scored, len(found))
		for i, near := range found {
			if entries[i] = scoredOf(near.Member, near.Score); unit != 0 {
				entries[i].Score = near.Distance.In(unit)
			}
		}
		return entries, err
	})
}
