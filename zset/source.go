package zset

import (
	"iter"
	"reflect"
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

func isNil[T any](source T) bool {
	v := reflect.ValueOf(source)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
