package keyspace

import (
	"slices"

	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/zset"
)

// Combine holds the weights and the aggregate of a union or an intersection of
// sorted sets. The zero value sums the scores.
type Combine struct {
	Weights   []float64 // one for each set, or none to weigh each by 1
	Aggregate zset.Aggregate
}

type (
	scoreSource = zset.Source[string, float64]
	// combiner builds a sorted set, with the given options, out of others.
	combiner func(zset.Options, []scoreSource) (*engine.Scores, error)
)

func (c Combine) with(result zset.Options) zset.Combine[float64] {
	return zset.Combine[float64]{Weights: c.Weights, Aggregate: c.Aggregate, Result: result}
}

func union(c Combine) combiner {
	return func(options zset.Options, sets []scoreSource) (*engine.Scores, error) {
		return zset.UnionWith(c.with(options), sets...)
	}
}

func intersection(c Combine) combiner {
	return func(options zset.Options, sets []scoreSource) (*engine.Scores, error) {
		return zset.IntersectionWith(c.with(options), sets...)
	}
}

func difference(options zset.Options, sets []scoreSource) (*engine.Scores, error) {
	result, err := zset.Difference(sets...)
	if err != nil || result.Options() == options {
		return result, err
	}
	return union(Combine{})(options, []scoreSource{result})
}

// asScoreSource lets a plain set take part, with every score 1.
func asScoreSource(v *engine.Value) (scoreSource, error) {
	if v.Type() == engine.TypeSet {
		members, err := engine.SetOf(v)
		return zset.Unscored[float64](members), err
	}
	return engine.ZSetOf(v)
}

// ZSetUnion returns the members that are in any of the named sorted sets, in
// ascending order. A plain set takes part with every score 1. Redis: ZUNION.
func (s *Scope) ZSetUnion(how Combine, names ...string) ([]Scored, error) {
	return combineZSets(s, names, union(how))
}

// ZSetIntersection is ZSetUnion for the members that are in all. Redis: ZINTER.
func (s *Scope) ZSetIntersection(how Combine, names ...string) ([]Scored, error) {
	return combineZSets(s, names, intersection(how))
}

// ZSetDifference returns the entries of the first sorted set whose members are in
// none of the others. Redis: ZDIFF.
func (s *Scope) ZSetDifference(names ...string) ([]Scored, error) {
	return combineZSets(s, names, difference)
}

// ZSetIntersectionLen returns the size of the intersection. A positive limit stops
// the count there. Redis: ZINTERCARD.
func (s *Scope) ZSetIntersectionLen(limit int, names ...string) (n int, err error) {
	err = readMany(s, names, asScoreSource, func(sets []scoreSource) error {
		n = zset.IntersectionLen(limit, sets...)
		return nil
	})
	return n, err
}

func combineZSets(s *Scope, names []string, combine combiner) (entries []Scored, err error) {
	err = readMany(s, names, asScoreSource, func(sets []scoreSource) error {
		result, err := combine(zset.Options{}, sets)
		if err == nil {
			entries = gather(result.All(), result.Len())
		}
		return err
	})
	return entries, err
}

// StoreUnion replaces the key, whatever it holds, by [Scope.ZSetUnion], and returns
// the size that it is left with. The key may be one of the inputs. Redis: ZUNIONSTORE.
func (z ZSet) StoreUnion(how Combine, names ...string) (int, error) {
	return storeCombined(&z, names, "zunionstore", union(how))
}

// StoreIntersection is StoreUnion for the intersection. Redis: ZINTERSTORE.
func (z ZSet) StoreIntersection(how Combine, names ...string) (int, error) {
	return storeCombined(&z, names, "zinterstore", intersection(how))
}

// StoreDifference is StoreUnion for the difference. Redis: ZDIFFSTORE.
func (z ZSet) StoreDifference(names ...string) (int, error) {
	return storeCombined(&z, names, "zdiffstore", difference)
}

// StoreRange is StoreUnion for a selection of one sorted set. Redis: ZRANGESTORE.
func (z ZSet) StoreRange(source string, selection Selection) (int, error) {
	return storeEntries(&z, source, "zrangestore", func(s *engine.Scores) ([]Scored, error) { return selected(&selection, s), nil })
}

func storeCombined(z *ZSet, names []string, event string, combine combiner) (int, error) {
	return storeZSet(z, names, event, func(op *engine.Op) (*engine.Scores, error) {
		sets, err := lookUp(op, names, asScoreSource)
		if err != nil {
			return nil, err
		}
		return combine(z.rules.zsetOptions(), sets)
	})
}

// storeEntries stores the entries that choose makes of the sorted set at source.
func storeEntries(z *ZSet, source, event string, choose func(*engine.Scores) ([]Scored, error)) (int, error) {
	return storeZSet(z, []string{source}, event, func(op *engine.Op) (*engine.Scores, error) {
		scores, err := engine.ZSetOf(op.Look(source).Value())
		if err != nil {
			return nil, err
		}
		entries, err := choose(scores)
		if err != nil {
			return nil, err
		}
		return newZSet(z.rules.zsetOptions(), entries)
	})
}

// newZSet returns a sorted set of entries whose members differ, as if they were added in turn.
func newZSet(options zset.Options, entries []Scored) (*engine.Scores, error) {
	result := zset.New[string, float64](options)
	tree := (*ranktree.Tree[string, float64])(result)
	all := slices.Grow(make([]ranktree.Entry[string, float64], 0, 16), len(entries))
	for _, e := range entries {
		all = append(all, ranktree.Entry[string, float64](e))
	}
	return result, tree.Fill(all)
}

func storeZSet(z *ZSet, names []string, event string, build func(*engine.Op) (*engine.Scores, error)) (size int, err error) {
	err = z.writeWith(names, func(slot *engine.Slot) error {
		result, err := build(slot.Op())
		if err != nil {
			return err
		}
		z.replace(slot, result.Len(), engine.ClassZSet, event, func() { engine.StoreZSet(slot, result) })
		e, err := engine.EditZSet(slot, zset.Options{})
		capZSet(z, e)
		size = e.Data().Len()
		return err
	})
	return orZero(size, err)
}
