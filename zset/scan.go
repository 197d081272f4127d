package zset

import (
	"iter"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/ranktree"
)

// Scan visits about count members, in no particular order, and returns the cursor
// to pass next. Start with 0, and stop when it returns 0. The set may change in
// any way meanwhile, even inside visit: a member that is there from start to end
// is visited at least once. A call takes O(count), and visits a small set all at
// once. A cursor from another set, or from before the contents were replaced,
// starts the scan over. Redis: ZSCAN.
func (s *Set[M, S]) Scan(cursor uint64, count int, visit func(member M, score S)) (next uint64) {
	var buf [32]ranktree.Entry[M, S]
	batch, next := s.tree().Scan(cursor, count, buf[:0])
	for _, e := range batch {
		visit(e.Member, e.Score)
	}
	return next
}

// Match yields the members of s that match a Redis glob pattern, in ascending
// order. It looks at every member. Redis: ZSCAN with MATCH.
func Match[M ~string, S Score](s *Set[M, S], pattern string) iter.Seq2[M, S] {
	return func(yield func(M, S) bool) {
		if s == nil {
			return
		}
		for member, score := range s.All() {
			if glob.Match(pattern, string(member)) && !yield(member, score) {
				return
			}
		}
	}
}
