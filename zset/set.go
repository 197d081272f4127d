package zset

import (
	"iter"

	"golang.org/x/exp/constraints"

	"github.com/kermes/kermes/internal/ranktree"
)

// MaxLen is the most members that a set holds.
const MaxLen = ranktree.MaxLen

// Member is a type that members can have.
type Member interface{ ~string | constraints.Integer }

// Score is a type that scores can have.
type Score interface {
	constraints.Integer | constraints.Float
}

// Entry is a member and its score.
type Entry[M Member, S Score] struct {
	Member M `json:"member"`
	Score  S `json:"score"`
}

// Ties is how a set orders members that have the same score.
type Ties uint8

const (
	// ByMember sorts equal scores by member, as Redis does.
	ByMember Ties = iota
	// FirstCome gives the better place to whoever reached the score first.
	// Setting the same score again keeps a member's place.
	FirstCome
)

// Options are the choices for a new set. The zero value behaves as Redis does.
type Options struct {
	// LowWins makes the lowest score the best, as for lap times. It turns places
	// around, and leaves ranks as they are.
	LowWins bool
	// Ties orders equal scores.
	Ties Ties
	// DensePlaces makes [Set.DensePlace] take O(log n), for an index of the
	// distinct scores that every write has to keep up.
	DensePlaces bool
}

func (o Options) internal() ranktree.Options {
	return ranktree.Options{LowWins: o.LowWins, FirstCome: o.Ties == FirstCome, DensePlaces: o.DensePlaces}
}

// Set is a sorted set. The zero value is empty and ready to use. Copy one with
// [Set.Clone], never by value.
//
// Package fmt prints a set as zset[lee:85 kim:100]. Its JSON is an array such as
// [{"member":"lee","score":85}], with the infinities as "inf" and "-inf". Both
// are in ascending order.
type Set[M Member, S Score] ranktree.Tree[M, S]

// New returns an empty set with options.
func New[M Member, S Score](options Options) *Set[M, S] {
	return (*Set[M, S])(ranktree.New[M, S](options.internal()))
}

// Collect returns a set of the members and scores in seq. If a member comes
// twice, its last score counts.
func Collect[M Member, S Score](seq iter.Seq2[M, S]) (*Set[M, S], error) {
	s := new(Set[M, S])
	if seq == nil {
		return s, nil
	}
	for member, score := range seq {
		if _, err := s.Add(member, score); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Set[M, S]) tree() *ranktree.Tree[M, S] { return (*ranktree.Tree[M, S])(s) }

// Options returns the set's options.
func (s *Set[M, S]) Options() Options {
	o := s.tree().Options()
	options := Options{LowWins: o.LowWins, DensePlaces: o.DensePlaces}
	if o.FirstCome {
		options.Ties = FirstCome
	}
	return options
}

// Len returns the number of members, in O(1). Redis: ZCARD.
func (s *Set[M, S]) Len() int { return s.tree().Len() }

// Contains reports whether member is in the set, in O(1).
func (s *Set[M, S]) Contains(member M) bool {
	_, ok := s.Score(member)
	return ok
}

// Score returns member's score, in O(1). Redis: ZSCORE.
func (s *Set[M, S]) Score(member M) (score S, ok bool) { return s.tree().Score(member) }

// Rank returns how many members come before member, in O(log n). Redis: ZRANK.
func (s *Set[M, S]) Rank(member M) (rank int, ok bool) { return s.tree().Rank(member) }

// RevRank returns how many members come after member, in O(log n).
// Redis: ZREVRANK.
func (s *Set[M, S]) RevRank(member M) (rank int, ok bool) {
	if rank, ok = s.Rank(member); !ok {
		return 0, false
	}
	return s.Len() - 1 - rank, true
}

// At returns the entry at rank, which counts from the end if negative, in O(log n).
func (s *Set[M, S]) At(rank int) (entry Entry[M, S], ok bool) {
	if rank < 0 {
		rank += s.Len()
	}
	if rank < 0 || rank >= s.Len() {
		return entry, false
	}
	return Entry[M, S](s.tree().At(rank)), true
}

// Delete removes member and reports whether it was there, in O(log n).
// Redis: ZREM.
func (s *Set[M, S]) Delete(member M) bool {
	_, _, ok := s.tree().Delete(member)
	return ok
}

// DeleteFunc removes the members for which del returns true, and returns how
// many. It takes O(n), and O(log n) more for each one removed.
func (s *Set[M, S]) DeleteFunc(del func(member M, score S) bool) (deleted int) {
	for member, score := range s.All() {
		if del(member, score) && s.Delete(member) {
			deleted++
		}
	}
	return deleted
}

// PopMin removes and returns the lowest entry, in O(log n). Redis: ZPOPMIN.
func (s *Set[M, S]) PopMin() (entry Entry[M, S], ok bool) { return s.pop(0) }

// PopMax removes and returns the highest entry, in O(log n). Redis: ZPOPMAX.
func (s *Set[M, S]) PopMax() (entry Entry[M, S], ok bool) { return s.pop(s.Len() - 1) }

func (s *Set[M, S]) pop(rank int) (entry Entry[M, S], ok bool) {
	if entry, ok = s.At(rank); ok {
		s.tree().DeleteRanks(rank, rank+1)
	}
	return entry, ok
}

// Clear removes every member and keeps the options, in O(1).
func (s *Set[M, S]) Clear() { s.tree().Clear() }

// Clone returns an independent copy, in O(1). The two share memory until they
// change it. The next write to either copies a table of about n/3 bytes.
func (s *Set[M, S]) Clone() *Set[M, S] { return (*Set[M, S])(s.tree().Clone()) }

// Footprint returns about how many bytes the set takes, without the bytes of
// its strings, in O(1).
func (s *Set[M, S]) Footprint() int { return s.tree().Footprint() }

// The compiler passes a helper's body on to importers only if it was inlined in
// this package. Without one instantiation here, a user's would have to call
// every one-line helper of the internal packages.
var _ Set[string, float64]
