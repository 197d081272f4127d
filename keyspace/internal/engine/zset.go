package engine

import (
	"math"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/zset"
)

const (
	effectSetScore    = firstOwnEffect + iota // member, score; keeps the member's deadline
	effectDeleteRanks                         // first rank, count
)

// Scores is the container of a sorted set.
type Scores = zset.Set[string, float64]

type (
	scoreTree = ranktree.Tree[string, float64]
	zsetData  scoreTree
)

var (
	noScores   zsetData
	zsetEvents = memberEvents{ClassZSet, "zexpire", "zpersist", "zexpired", "zrem"}
)

func (d *zsetData) tree() *scoreTree       { return (*scoreTree)(d) }
func (d *zsetData) valueType() Type        { return TypeZSet }
func (d *zsetData) form() form             { return formZSet }
func (d *zsetData) events() *memberEvents  { return &zsetEvents }
func (d *zsetData) vanishes() bool         { return d.tree().Len() == 0 }
func (d *zsetData) footprint() int         { return d.tree().Footprint() }
func (d *zsetData) clone() container       { return (*zsetData)(d.tree().Clone()) }
func (d *zsetData) encode(w *codec.Writer) { d.tree().Encode(w, codec.Strings, codec.Floats) }
func (d *zsetData) decode(r *codec.Reader) { d.tree().Decode(r, codec.Strings, codec.Floats) }

func (d *zsetData) find(member string) (stored string, ok bool) {
	if rank, ok := d.tree().Rank(member); ok {
		return d.tree().At(rank).Member, true
	}
	return "", false
}

func (d *zsetData) weigh() (payload int64) {
	for member := range d.tree().All() {
		payload += textSize(member)
	}
	return payload
}

// adoptZSet readies a sorted set for the engine. Its cursor follows its hash
// seed, so an engine that must be reproducible fixes that.
func adoptZSet(e *Engine, scores *Scores) *zsetData {
	d := (*zsetData)(scores)
	if e.reproducible {
		d.tree().FixSeed()
	}
	return d
}

// ZSetOf returns the value's members and scores, for reading.
func ZSetOf(v *Value) (*Scores, error) {
	d, err := dataOf(v, &noScores)
	return (*Scores)(d), err
}

// ScoreMany calls found with the score of each of the members that scores has.
func ScoreMany(scores *Scores, members []string, found func(i int, score float64)) {
	var (
		batch   [ranktree.Batch]float64
		present [ranktree.Batch]bool
	)
	for start := 0; start < len(members); start += len(batch) {
		some := members[start:min(start+len(batch), len(members))]
		(*scoreTree)(scores).ScoreMany(some, &batch, &present)
		for i := range some {
			if present[i] {
				found(start+i, batch[i])
			}
		}
	}
}

// StoreZSet makes the key hold scores, which must own its strings and not be used
// again.
func StoreZSet(s *Slot, scores *Scores) { s.create(adoptZSet(s.op.engine, scores)) }

// ZSet edits a sorted set.
type ZSet struct {
	Members
	options zset.Options
}

// EditZSet returns the editor for a key that is a sorted set or missing. The options
// apply if it creates the key.
func EditZSet(s *Slot, options zset.Options) (ZSet, error) {
	return ZSet{Members{s}, options}, expect[*zsetData](s)
}

// Data returns the sorted set, for reading until the next effect.
func (z ZSet) Data() *Scores {
	scores, _ := ZSetOf(z.Value())
	return scores
}

// Put sets or increments a member's score, as mode says. It keeps any deadline.
func (z ZSet) Put(member string, score float64, mode ranktree.Mode) (result float64, outcome zset.Outcome, err error) {
	if !z.Exists() {
		if mode&ranktree.IfPresent != 0 && !math.IsNaN(score) {
			return 0, zset.Skipped, nil
		}
		StoreZSet(z.Slot, zset.New[string, float64](z.options))
	}
	o := z.writable()
	kept := ""
	put, err := o.data.(*zsetData).tree().Put(member, score, mode, func(member string) string {
		kept = Own(member)
		return kept
	})
	switch put.Outcome {
	case ranktree.Added:
		o.payload += textSize(member)
		z.rememberIn(o, revertAddScore).member = kept
	case ranktree.Updated:
		c := z.rememberIn(o, revertSetScore)
		c.member, c.stamp, c.index = member, math.Float64bits(put.Old), put.Stamp
	default:
		return put.Score, zset.Outcome(put.Outcome), err
	}
	if w := z.log(effectSetScore); w != nil {
		w.Text(member)
		w.Float(put.Score)
	}
	return put.Score, zset.Outcome(put.Outcome), nil
}

func revertAddScore(c *change) {
	c.object.data.(*zsetData).tree().Delete(c.member)
	c.object.payload -= textSize(c.member)
}

func revertSetScore(c *change) {
	c.object.data.(*zsetData).tree().Restore(c.member, math.Float64frombits(c.stamp), c.index)
}

func (d *zsetData) remove(s *Slot, o *object, member string) (held string, ok bool) {
	score, stamp, ok := d.tree().Delete(member)
	if ok {
		s.rememberRemovedScore(o, member, score, stamp)
	}
	return "", ok
}

func (s *Slot) rememberRemovedScore(o *object, member string, score float64, stamp int) {
	c := s.rememberIn(o, revertRemoveScore)
	c.member, c.stamp, c.index = member, math.Float64bits(score), stamp
	o.payload -= textSize(member)
}

func revertRemoveScore(c *change) {
	c.member = Own(c.member)
	revertSetScore(c)
	c.object.payload += textSize(c.member)
}

// DeleteRanks removes the ranks [lo, hi), which must be in range.
func (z ZSet) DeleteRanks(lo, hi int) {
	if lo >= hi {
		return
	}
	o := z.writable()
	tree := o.data.(*zsetData).tree()
	// Remembered from the top, so that they come back from the bottom.
	rank := hi
	for member, score := range (*Scores)(tree).RevRange(tree.Len()-hi, tree.Len()-lo-1) {
		rank--
		z.dropDeadline(o, member)
		z.rememberRemovedScore(o, member, score, rank)
	}
	tree.DeleteRanks(lo, hi)
	if w := z.log(effectDeleteRanks); w != nil {
		w.Count(lo)
		w.Count(hi - lo)
	}
}

func (d *zsetData) replay(s *Slot, effect effect, r *codec.Reader) {
	z := ZSet{Members: Members{s}}
	switch effect {
	case effectSetScore:
		if _, _, err := z.Put(r.Text(), r.Float(), 0); err == nil {
			return
		}
	case effectDeleteRanks:
		if lo, n := r.Count(), r.Count(); n <= d.tree().Len()-lo {
			z.DeleteRanks(lo, lo+n)
			return
		}
	}
	s.failEffect(effect, r)
}
