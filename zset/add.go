package zset

import (
	"iter"

	"github.com/kermes/kermes/internal/ranktree"
)

// Condition limits when [Set.AddIf] and [Set.IncrIf] write. Zero is always.
// IfPresent can be combined with IfGreater or IfLess, using |.
type Condition uint8

// The conditions. Neither IfGreater nor IfLess stops a new member.
const (
	IfAbsent  = Condition(ranktree.IfAbsent)  // NX: only add
	IfPresent = Condition(ranktree.IfPresent) // XX: only update
	IfGreater = Condition(ranktree.IfGreater) // GT: only raise a score
	IfLess    = Condition(ranktree.IfLess)    // LT: only lower a score
)

// Validate returns [ErrCondition] if c combines conditions that exclude each other.
func (c Condition) Validate() error {
	if comparison := c &^ IfPresent; c == IfAbsent || comparison == 0 || comparison == IfGreater || comparison == IfLess {
		return nil
	}
	return ErrCondition
}

// Outcome is what a conditional write did.
type Outcome uint8

// The outcomes.
const (
	Skipped   = Outcome(ranktree.Skipped)   // the condition did not hold, or there was an error
	Unchanged = Outcome(ranktree.Unchanged) // the member had that score already
	Updated   = Outcome(ranktree.Updated)   // the member has another score now
	Added     = Outcome(ranktree.Added)     // the member is new
)

// Changed reports whether the set changed, which is what ZADD CH counts.
func (o Outcome) Changed() bool { return o == Updated || o == Added }

// String returns the outcome's name in lower case.
func (o Outcome) String() string {
	if o > Added {
		return "unknown"
	}
	return [...]string{Skipped: "skipped", Unchanged: "unchanged", Updated: "updated", Added: "added"}[o]
}

// Add sets member's score and reports whether the member is new, in O(log n). A
// NaN score is [ErrNaN]. Redis: ZADD.
func (s *Set[M, S]) Add(member M, score S) (added bool, err error) {
	change, err := s.tree().Put(member, score, 0, nil)
	return change.Outcome == ranktree.Added, err
}

// AddIf is [Set.Add] under a condition. Redis: ZADD with NX, XX, GT or LT.
func (s *Set[M, S]) AddIf(member M, score S, condition Condition) (Outcome, error) {
	_, outcome, err := s.putIf(member, score, condition, 0)
	return outcome, err
}

// Incr adds delta to member's score, or to zero for a new member, and returns the
// result, in O(log n). A result that is NaN or overflows an integer is [ErrNaN] or
// [ErrOverflow]. Redis: ZINCRBY.
func (s *Set[M, S]) Incr(member M, delta S) (score S, err error) {
	change, err := s.tree().Put(member, delta, ranktree.Increment, nil)
	return change.Score, err
}

// IncrIf is [Set.Incr] under a condition. It returns the score that the member is
// left with, or zero if it stays absent. Redis: ZADD with INCR.
func (s *Set[M, S]) IncrIf(member M, delta S, condition Condition) (score S, outcome Outcome, err error) {
	return s.putIf(member, delta, condition, ranktree.Increment)
}

func (s *Set[M, S]) putIf(member M, score S, condition Condition, mode ranktree.Mode) (S, Outcome, error) {
	if err := condition.Validate(); err != nil {
		return 0, Skipped, err
	}
	change, err := s.tree().Put(member, score, mode|ranktree.Mode(condition), nil)
	return change.Score, Outcome(change.Outcome), err
}

// AddAll adds every member and score in seq, and returns how many members are new.
// It reads seq to its end first, so seq may range over s, and a NaN anywhere
// changes nothing. Redis: ZADD with several members.
func (s *Set[M, S]) AddAll(seq iter.Seq2[M, S]) (added int, err error) {
	if seq == nil {
		return 0, nil
	}
	var entries []Entry[M, S]
	for member, score := range seq {
		if ranktree.IsNaN(score) {
			return 0, ErrNaN
		}
		entries = append(entries, Entry[M, S]{member, score})
	}
	target, before := s, s.Len()
	if len(entries) > MaxLen-before { // it may fill up half way
		target = s.Clone()
	}
	for _, e := range entries {
		if _, err := target.Add(e.Member, e.Score); err != nil {
			return 0, err
		}
	}
	if target != s {
		s.tree().Adopt(target.tree())
	}
	return s.Len() - before, nil
}
