package keyspace

import (
	"context"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/zset"
)

// Extreme is an end of a sorted set.
type Extreme bool

// The ends.
const (
	Min Extreme = false
	Max Extreme = true
)

// PopMin removes and returns the lowest entry. Redis: ZPOPMIN.
func (z ZSet) PopMin() (Scored, bool, error) { return popScore(&z, Min) }

// PopMax removes and returns the highest entry. Redis: ZPOPMAX.
func (z ZSet) PopMax() (Scored, bool, error) { return popScore(&z, Max) }

func popScore(z *ZSet, end Extreme) (entry Scored, ok bool, err error) {
	err = editZSet(z, func(e engine.ZSet) error {
		rank := 0
		if end == Max {
			rank = -1
		}
		if entry, ok = e.Data().At(rank); ok {
			dropEnd(e, end, 1)
		}
		return nil
	})
	if err != nil {
		return Scored{}, false, err
	}
	return entry, ok, nil
}

// PopN pops up to n entries from one end. Redis: ZPOPMIN and ZPOPMAX with a count.
func (z ZSet) PopN(end Extreme, n int) (popped []Scored, err error) {
	err = editZSet(&z, func(e engine.ZSet) error { popped = popScores(e, end, n); return nil })
	return orZero(popped, err)
}

// PopMinWait is PopMin, but waits as [Scope.PopListsWait] does. Redis: BZPOPMIN.
func (z ZSet) PopMinWait(ctx context.Context) (Scored, bool, error) {
	return first(popWait(ctx, &z.Key, zsetPopper(Min, 1)))
}

// PopMaxWait is PopMax, but waits as [Scope.PopListsWait] does. Redis: BZPOPMAX.
func (z ZSet) PopMaxWait(ctx context.Context) (Scored, bool, error) {
	return first(popWait(ctx, &z.Key, zsetPopper(Max, 1)))
}

// PopZSets pops up to n entries from the first of the named sorted sets that has
// any, and returns its name. Redis: ZMPOP.
func (s *Scope) PopZSets(end Extreme, n int, names ...string) (name string, popped []Scored, err error) {
	return zsetPopper(end, n).fromAny(s, names)
}

// PopZSetsWait is PopZSets, but waits as [Scope.PopListsWait] does. Redis: BZMPOP,
// BZPOPMIN, BZPOPMAX.
func (s *Scope) PopZSetsWait(ctx context.Context, end Extreme, n int, names ...string) (name string, popped []Scored, err error) {
	return zsetPopper(end, n).waitForAny(ctx, s.core(), names, &Key{})
}

func zsetPopper(end Extreme, n int) popper[Extreme, Scored] {
	return popper[Extreme, Scored]{engine.TypeZSet, end, n, func(slot *engine.Slot, end Extreme, n int) ([]Scored, error) {
		e, err := engine.EditZSet(slot, zset.Options{})
		if err != nil {
			return nil, err
		}
		return popScores(e, end, n), nil
	}}
}

func popScores(e engine.ZSet, end Extreme, n int) []Scored {
	if n <= 0 {
		return nil
	}
	popped := ranked(e.Data(), 0, n-1, end == Max)
	dropEnd(e, end, len(popped))
	return popped
}

func dropEnd(e engine.ZSet, end Extreme, n int) {
	if size := e.Data().Len(); end == Max {
		deleteRanks(e, size-n, size, "zpopmax")
	} else {
		deleteRanks(e, 0, n, "zpopmin")
	}
}
