package zset

import (
	"cmp"
	"iter"
	"slices"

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
	inputs, err := weigh(how, sets)
	if err != nil {
		return nil, err
	}
	largest := 0
	for _, in := range inputs {
		largest = max(largest, in.Len())
	}
	entries, seen := make([]ranktree.Entry[M, S], 0, largest), make(map[M]int, largest)
	for _, in := range inputs {
		for member, score := range in.All() {
			if score, err = term(how.Aggregate, score, in.weight); err != nil {
				return nil, err
			}
			score = zeroIfNaN(score)
			if i, ok := seen[member]; !ok {
				seen[member] = len(entries)
				entries = append(entries, ranktree.Entry[M, S]{Member: member, Score: score})
			} else if entries[i].Score, err = merge(how.Aggregate, entries[i].Score, score); err != nil {
				return nil, err
			}
		}
	}
	return build(how.Result, entries)
}

// Intersection returns the members that are in all of sets, with the sums of their
// scores. It looks each member of the smallest up in the others, and sorts the
// result. Redis: ZINTER.
func Intersection[M Member, S Score, T Source[M, S]](sets ...T) (*Set[M, S], error) {
	return IntersectionWith(Combine[S]{}, sets...)
}

// IntersectionWith is [Intersection] with weights and an aggregate.
func IntersectionWith[M Member, S Score, T Source[M, S]](how Combine[S], sets ...T) (*Set[M, S], error) {
	inputs, err := weigh(how, sets)
	if err != nil {
		return nil, err
	}
	var entries []ranktree.Entry[M, S]
	for member, scores := range common(inputs) {
		var total S
		for i, score := range scores {
			if score, err = term(how.Aggregate, score, inputs[i].weight); err != nil {
				return nil, err
			}
			if i == 0 {
				total = zeroIfNaN(score)
			} else if total, err = merge(how.Aggregate, total, score); err != nil {
				return nil, err
			}
		}
		entries = append(entries, ranktree.Entry[M, S]{Member: member, Score: total})
	}
	return build(how.Result, entries)
}

// IntersectionLen returns how many members are in all of sets, without building a
// set. A positive limit stops the count there. Redis: ZINTERCARD.
func IntersectionLen[M Member, S Score, T Source[M, S]](limit int, sets ...T) (n int) {
	inputs, _ := weigh(Combine[S]{}, sets) // the defaults are valid
	for range common(inputs) {
		if n++; n == limit {
			break
		}
	}
	return n
}

// Difference returns the members of the first set that are in none of the others,
// with their scores and the default [Options]. It takes O(n log n) for n members
// in all. Only a [Source] that is no Set can cause an error, with a NaN.
// Redis: ZDIFF.
func Difference[M Member, S Score, T Source[M, S]](sets ...T) (*Set[M, S], error) {
	if len(sets) == 0 || isNil(sets[0]) {
		return new(Set[M, S]), nil
	}
	// Looking in a small set for each member of the first costs more than
	// reading it once, which matters when there are many.
	var large []T
	excluded := map[M]bool{}
	for _, other := range sets[1:] {
		switch {
		case isNil(other):
		case other.Len() > sets[0].Len()/8:
			large = append(large, other)
		default:
			for member := range other.All() {
				excluded[member] = true
			}
		}
	}
	var entries []ranktree.Entry[M, S]
	for member, score := range sets[0].All() {
		if ranktree.IsNaN(score) {
			return nil, ErrNaN
		}
		holds := func(other T) bool { _, ok := other.Score(member); return ok }
		if !excluded[member] && !slices.ContainsFunc(large, holds) {
			entries = append(entries, ranktree.Entry[M, S]{Member: member, Score: score})
		}
	}
	return build(Options{}, entries)
}

// input is a set and its weight.
type input[M Member, S Score] struct {
	Source[M, S]
	weight S
}

// weigh checks how, and returns the inputs from the smallest to the largest.
// Redis adds scores up in that order, which decides how floats round.
func weigh[M Member, S Score, T Source[M, S]](how Combine[S], sets []T) ([]input[M, S], error) {
	switch {
	case how.Aggregate > Count:
		return nil, ErrAggregate
	case len(how.Weights) > 0 && len(how.Weights) != len(sets):
		return nil, ErrWeights
	case slices.ContainsFunc(how.Weights, ranktree.IsNaN):
		return nil, ErrNaN
	}
	inputs := make([]input[M, S], len(sets))
	for i, set := range sets {
		inputs[i] = input[M, S]{set, 1}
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

// common yields the members that are in every input, with their score in each.
func common[M Member, S Score](inputs []input[M, S]) iter.Seq2[M, []S] {
	return func(yield func(M, []S) bool) {
		if len(inputs) == 0 {
			return
		}
		scores := make([]S, len(inputs))
		for member, score := range inputs[0].All() {
			scores[0] = score
			ok := true
			for i := 1; ok && i < len(inputs); i++ {
				scores[i], ok = inputs[i].Score(member)
			}
			if ok && !yield(member, scores) {
				return
			}
		}
	}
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

// build sorts entries, whose members all differ, into a set.
func build[M Member, S Score](options Options, entries []ranktree.Entry[M, S]) (*Set[M, S], error) {
	slices.SortFunc(entries, func(a, b ranktree.Entry[M, S]) int {
		switch {
		case a.Score < b.Score:
			return -1
		case a.Score > b.Score:
			return 1
		}
		return cmp.Compare(a.Member, b.Member)
	})
	tree, err := ranktree.Build(options.internal(), entries)
	return (*Set[M, S])(tree), err
}
