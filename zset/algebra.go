package zset

import (
	"cmp"
	"math"
	"slices"

	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/index"
	"github.com/kermes/kermes/internal/ranktree"
)

// Aggregate is how the scores that a member has in several sets become one.
type Aggregate uint8

// The aggregates. Each applies to the scores times their weights, but for Count.
const (
	Sum Aggregate = iota
	Min
	Max
	Count // the sum of the weights of the sets that hold the member
)

// Combine holds the choices of [UnionWith] and [IntersectionWith].
//
// With floats, inf + -inf and 0 × inf give 0. An intersection follows Redis in
// one more detail: a 0 × inf in any set but the smallest makes the Sum so far 0,
// and is ignored by Min and Max. With integers, an overflow is [ErrOverflow].
type Combine[S Score] struct {
	Weights   []S // one for each set, or none to weigh each by 1
	Aggregate Aggregate
	Result    Options // of the new set, whose ties start out in member order
}

// Union returns the members that are in any of sets, with the sums of their
// scores, in O(n log n) for n members in all. Redis: ZUNION.
func Union[M Member, S Score, T Source[M, S]](sets ...T) (*Set[M, S], error) {
	return UnionWith(Combine[S]{}, sets...)
}

// UnionWith is [Union] with weights and an aggregate.
func UnionWith[M Member, S Score, T Source[M, S]](how Combine[S], sets ...T) (*Set[M, S], error) {
	inputs, err := weigh(how, sets, make([]input[M, S], 0, fewSets))
	if err != nil {
		return nil, err
	}
	room := 0
	for _, in := range inputs {
		room = min(room+in.Len(), 2*in.Len())
	}
	var (
		entries = make([]ranktree.Entry[M, S], 0, room)
		merged  = make([]bool, 0, room) // for each of entries
		merges  int
		seen    index.Index // of entries
		hasher  = hashing.New[M]()
	)
	seen.Reserve(0, room)
	for _, in := range inputs {
		all := appendEntries(entries, in.Source)
		entries = all[:len(entries)]
	members:
		for _, e := range all[len(entries):] {
			if e.Score, err = term(how.Aggregate, e.Score, in.weight); err != nil {
				return nil, err
			}
			e.Score = zeroIfNaN(e.Score)
			hash := hasher.Hash(e.Member)
			for i := range seen.Candidates(hash) {
				if old := &entries[i]; old.Member == e.Member {
					if old.Score, err = merge(how.Aggregate, old.Score, e.Score); err != nil {
						return nil, err
					}
					merged[i], merges = true, merges+1
					continue members
				}
			}
			if len(entries) == MaxLen {
				return nil, ErrFull
			}
			seen.Insert(0, hash, uint32(len(entries)))
			entries, merged = append(entries, e), append(merged, false)
		}
	}
	setAside(entries, merged, min(merges, len(entries)))
	return build(how.Result, entries, true)
}

// setAside moves the merged entries, at most count, to the end. The others are then still in the
// order of the sets that they came from, which leaves little to sort.
func setAside[M Member, S Score](entries []ranktree.Entry[M, S], merged []bool, count int) {
	rest, aside := entries[:0], slices.Grow(make([]ranktree.Entry[M, S], 0, fewEntries), count)
	for i, e := range entries {
		if merged[i] {
			aside = append(aside, e)
		} else {
			rest = append(rest, e)
		}
	}
	copy(entries[len(rest):], aside)
}

// Intersection returns the members that are in all of sets, with the sums of their
// scores. It looks each member of the smallest up in the others, and sorts the
// result. Redis: ZINTER.
func Intersection[M Member, S Score, T Source[M, S]](sets ...T) (*Set[M, S], error) {
	return IntersectionWith(Combine[S]{}, sets...)
}

// IntersectionWith is [Intersection] with weights and an aggregate.
func IntersectionWith[M Member, S Score, T Source[M, S]](how Combine[S], sets ...T) (*Set[M, S], error) {
	inputs, err := weigh(how, sets, make([]input[M, S], 0, fewSets))
	if err != nil {
		return nil, err
	} else if len(inputs) == 0 {
		return New[M, S](how.Result), nil
	}
	entries := appendEntries(make([]ranktree.Entry[M, S], 0, fewEntries), inputs[0].Source)
	failures := map[M]error{} // which matter only if the member turns out to be in every set
	for i := range entries {
		e := &entries[i]
		if e.Score, err = term(how.Aggregate, e.Score, inputs[0].weight); err != nil {
			failures[e.Member] = err
		}
		e.Score = zeroIfNaN(e.Score)
	}
	for _, in := range inputs[1:] {
		entries = sift(entries, in.Source, true, func(e ranktree.Entry[M, S], score S) S {
			if score, err = term(how.Aggregate, score, in.weight); err == nil {
				e.Score, err = merge(how.Aggregate, e.Score, score)
			}
			if err != nil && failures[e.Member] == nil {
				failures[e.Member] = err
			}
			return e.Score
		})
	}
	for i := 0; i < len(entries) && len(failures) > 0; i++ {
		if err := failures[entries[i].Member]; err != nil {
			return nil, err
		}
	}
	return build(how.Result, entries, isSet(inputs[0].Source))
}

// IntersectionLen returns how many members are in all of sets, without building a
// set. A positive limit stops the count there. Redis: ZINTERCARD.
func IntersectionLen[M Member, S Score, T Source[M, S]](limit int, sets ...T) (n int) {
	inputs, _ := weigh(Combine[S]{}, sets, nil) // the defaults are valid
	if limit <= 0 {
		limit = math.MaxInt
	}
	switch {
	case len(inputs) == 0:
	case inputs[0].Len() <= fewEntries:
		n = countCommon(appendEntries(make([]ranktree.Entry[M, S], 0, fewEntries), inputs[0].Source), inputs[1:])
	default:
		n = countInBatches(limit, inputs)
	}
	return min(n, limit)
}

func countInBatches[M Member, S Score](limit int, inputs []input[M, S]) (n int) {
	batch := make([]ranktree.Entry[M, S], 0, ranktree.Batch)
	for member := range inputs[0].All() {
		if batch = append(batch, ranktree.Entry[M, S]{Member: member}); len(batch) == cap(batch) {
			if n, batch = n+countCommon(batch, inputs[1:]), batch[:0]; n >= limit {
				break
			}
		}
	}
	return n + countCommon(batch, inputs[1:])
}

func countCommon[M Member, S Score](entries []ranktree.Entry[M, S], inputs []input[M, S]) int {
	for _, in := range inputs {
		entries = sift(entries, in.Source, true, nil)
	}
	return len(entries)
}

// Difference returns the members of the first set that are in none of the others,
// with their scores and the default [Options]. It takes O(n log n) for n members
// in all. Only a [Source] that is no Set can cause an error, with a NaN.
// Redis: ZDIFF.
func Difference[M Member, S Score, T Source[M, S]](sets ...T) (*Set[M, S], error) {
	if len(sets) == 0 || isNil(sets[0]) {
		return new(Set[M, S]), nil
	}
	entries := appendEntries[M, S](make([]ranktree.Entry[M, S], 0, fewEntries), sets[0])
	if slices.ContainsFunc(entries, func(e ranktree.Entry[M, S]) bool { return ranktree.IsNaN(e.Score) }) {
		return nil, ErrNaN
	}
	// Looking in a small set for each member of the first costs more than
	// reading it once, which matters when there are many.
	excluded := map[M]bool{}
	for _, other := range sets[1:] {
		switch {
		case isNil(other):
		case other.Len() > sets[0].Len()/8:
			entries = sift(entries, other, false, nil)
		default:
			for _, e := range appendEntries[M, S](nil, other) {
				excluded[e.Member] = true
			}
		}
	}
	if len(excluded) > 0 {
		entries = slices.DeleteFunc(entries, func(e ranktree.Entry[M, S]) bool { return excluded[e.Member] })
	}
	return build(Options{}, entries, isSet[M, S](sets[0]))
}

// So many sets, and entries, are worked on without allocating.
const (
	fewSets    = 4
	fewEntries = 16
)

// input is a set and its weight.
type input[M Member, S Score] struct {
	Source[M, S]
	weight S
}

// weigh checks how, and fills inputs from the smallest to the largest.
// Redis adds scores up in that order, which decides how floats round.
func weigh[M Member, S Score, T Source[M, S]](how Combine[S], sets []T, inputs []input[M, S]) ([]input[M, S], error) {
	switch {
	case how.Aggregate > Count:
		return nil, ErrAggregate
	case len(how.Weights) > 0 && len(how.Weights) != len(sets):
		return nil, ErrWeights
	case slices.ContainsFunc(how.Weights, ranktree.IsNaN):
		return nil, ErrNaN
	}
	for i, set := range sets {
		inputs = append(inputs, input[M, S]{set, 1})
		if isNil(set) {
			inputs[i].Source = new(Set[M, S])
		}
		if len(how.Weights) > 0 {
			inputs[i].weight = how.Weights[i]
		}
	}
	slices.SortStableFunc(inputs, func(a, b input[M, S]) int { return cmp.Compare(a.Len(), b.Len()) })
	return inputs, nil
}

// term returns what one score contributes. It is NaN for 0 × inf.
func term[S Score](aggregate Aggregate, score, weight S) (S, error) {
	if ranktree.IsNaN(score) {
		return 0, ErrNaN
	}
	if aggregate == Count {
		return weight, nil
	}
	product, ok := ranktree.Product(score, weight)
	if !ok {
		return 0, ErrOverflow
	}
	return product, nil
}

// merge takes one more term into a total.
func merge[S Score](aggregate Aggregate, total, term S) (S, error) {
	switch {
	case aggregate == Sum || aggregate == Count:
		sum, ok := ranktree.Sum(total, term)
		if !ok {
			return 0, ErrOverflow
		}
		return zeroIfNaN(sum), nil
	case aggregate == Min && term < total, aggregate == Max && term > total:
		return term, nil
	}
	return total, nil
}

func zeroIfNaN[S Score](score S) S {
	if ranktree.IsNaN(score) {
		return 0
	}
	return score
}

// build sorts entries into a set. Unless they are known to be distinct, it checks that.
func build[M Member, S Score](options Options, entries []ranktree.Entry[M, S], distinct bool) (*Set[M, S], error) {
	ranktree.Sort(entries)
	tree, err := ranktree.Build(options.internal(), entries, distinct)
	return (*Set[M, S])(tree), err
}
