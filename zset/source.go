package zset

import (
	"iter"
	"reflect"
	"slices"

	"github.com/kermes/kermes/internal/ranktree"
)

// Source is an input to a union, an intersection or a difference. A *[Set] is
// one, and [Unscored] makes one of a plain set. A nil Source reads as empty.
type Source[M Member, S Score] interface {
	Len() int
	Score(member M) (score S, ok bool)
	All() iter.Seq2[M, S] // each member once, in any order
}

// PlainSet is a set without scores, such as a *set.Set.
type PlainSet[M Member] interface {
	Len() int
	Contains(member M) bool
	All() iter.Seq[M]
}

// Unscored presents a plain set as a Source in which every score is 1, as Redis
// does. It copies nothing.
func Unscored[S Score, M Member](set PlainSet[M]) Source[M, S] {
	if isNil(set) {
		return new(Set[M, S])
	}
	return unscored[M, S]{set}
}

type unscored[M Member, S Score] struct{ PlainSet[M] }

func (u unscored[M, S]) Score(member M) (score S, ok bool) {
	if !u.Contains(member) {
		return 0, false
	}
	return 1, true
}

func (u unscored[M, S]) All() iter.Seq2[M, S] {
	return func(yield func(M, S) bool) {
		for member := range u.PlainSet.All() {
			if !yield(member, 1) {
				return
			}
		}
	}
}

func isSet[M Member, S Score](source Source[M, S]) bool {
	_, ok := source.(*Set[M, S])
	return ok
}

// appendEntries appends all that source holds.
func appendEntries[M Member, S Score](entries []ranktree.Entry[M, S], source Source[M, S]) []ranktree.Entry[M, S] {
	s, ok := source.(*Set[M, S])
	if !ok { // a loop over an unknown iterator puts whatever it touches on the heap
		foreign := make([]ranktree.Entry[M, S], 0, source.Len())
		for member, score := range source.All() {
			foreign = append(foreign, ranktree.Entry[M, S]{Member: member, Score: score})
		}
		return append(entries, foreign...)
	}
	entries = slices.Grow(entries, s.Len())
	for member, score := range s.All() {
		entries = append(entries, ranktree.Entry[M, S]{Member: member, Score: score})
	}
	return entries
}

// sift keeps the entries whose members source has or, unless shared, lacks. If meet
// is not nil, it makes a new score of each that is kept and its score in source.
func sift[M Member, S Score](entries []ranktree.Entry[M, S], source Source[M, S], shared bool, meet func(ranktree.Entry[M, S], S) S) []ranktree.Entry[M, S] {
	var (
		members [ranktree.Batch]M
		scores  [ranktree.Batch]S
		found   [ranktree.Batch]bool
	)
	kept := 0
	for start := 0; start < len(entries); start += ranktree.Batch {
		batch := entries[start:min(start+ranktree.Batch, len(entries))]
		for i := range batch {
			members[i] = batch[i].Member
		}
		if s, ok := source.(*Set[M, S]); ok {
			s.tree().ScoreMany(members[:len(batch)], &scores, &found)
		} else {
			for i := range batch {
				scores[i], found[i] = source.Score(members[i])
			}
		}
		for i := range batch {
			if found[i] != shared {
				continue
			}
			if meet != nil {
				batch[i].Score = meet(batch[i], scores[i])
			}
			entries[kept] = batch[i]
			kept++
		}
	}
	return entries[:kept]
}

func isNil[T any](source T) bool {
	v := reflect.ValueOf(source)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
