//nolint:errcheck // these scores are valid, and the results are checked
package zset_test

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/ranktree"
	"github.com/kermes/kermes/zset"
)

func tree[M zset.Member, S zset.Score](s *zset.Set[M, S]) *ranktree.Tree[M, S] {
	return (*ranktree.Tree[M, S])(s)
}

func entries[M zset.Member, S zset.Score](seq iter.Seq2[M, S]) (all []zset.Entry[M, S]) {
	for member, score := range seq {
		all = append(all, zset.Entry[M, S]{Member: member, Score: score})
	}
	return all
}

func reversed[T any](s []T) []T {
	s = slices.Clone(s)
	slices.Reverse(s)
	return s
}

// model is a sorted set done the plain way, beside the real one.
type model[M zset.Member, S zset.Score] struct {
	t       *testing.T
	rng     *rand.Rand
	set     *zset.Set[M, S]
	options zset.Options
	sorted  []zset.Entry[M, S]
	member  func() M
	score   func() S
}

// same is require.Equal without its cost on the happy path.
func same[T comparable](t *testing.T, want, got T) {
	if want != got {
		require.Equal(t, want, got)
	}
}

func (m *model[M, S]) yields(want []zset.Entry[M, S], seq iter.Seq2[M, S]) {
	if got := entries(seq); !slices.Equal(want, got) {
		require.Equal(m.t, want, got)
	}
}

func (m *model[M, S]) find(member M) int {
	return slices.IndexFunc(m.sorted, func(e zset.Entry[M, S]) bool { return e.Member == member })
}

func (m *model[M, S]) someMember() M {
	if len(m.sorted) > 0 && m.rng.IntN(4) > 0 {
		return m.sorted[m.rng.IntN(len(m.sorted))].Member
	}
	return m.member()
}

func (m *model[M, S]) put(member M, score S, c zset.Condition, incr bool) (S, zset.Outcome) {
	at, outcome := m.find(member), zset.Added
	if at < 0 && c&zset.IfPresent != 0 {
		return 0, zset.Skipped
	}
	if at >= 0 {
		old := m.sorted[at].Score
		if incr {
			score += old
		}
		if c&zset.IfAbsent != 0 || c&zset.IfGreater != 0 && score <= old || c&zset.IfLess != 0 && score >= old {
			return old, zset.Skipped
		}
		if score == old {
			return old, zset.Unchanged
		}
		m.sorted, outcome = slices.Delete(m.sorted, at, at+1), zset.Updated
	}
	at, _ = slices.BinarySearchFunc(m.sorted, score, func(e zset.Entry[M, S], score S) int {
		tie := cmp.Compare(e.Member, member)
		if m.options.Ties == zset.FirstCome {
			if tie = 1; m.options.LowWins {
				tie = -1
			}
		}
		return cmp.Or(cmp.Compare(e.Score, score), tie)
	})
	m.sorted = slices.Insert(m.sorted, at, zset.Entry[M, S]{Member: member, Score: score})
	return score, outcome
}

func (m *model[M, S]) add(member M) {
	score := m.score()
	_, outcome := m.put(member, score, 0, false)
	added, err := m.set.Add(member, score)
	same(m.t, nil, err)
	same(m.t, outcome == zset.Added, added)
}

func (m *model[M, S]) update() {
	conditions := []zset.Condition{0, zset.IfAbsent, zset.IfPresent, zset.IfGreater, zset.IfLess, zset.IfPresent | zset.IfGreater, zset.IfPresent | zset.IfLess}
	member, c := m.someMember(), conditions[m.rng.IntN(len(conditions))]
	switch delta := S(m.rng.IntN(5)) - 2; m.rng.IntN(4) {
	case 0:
		m.add(member)
	case 1:
		score := m.score()
		_, want := m.put(member, score, c, false)
		got, err := m.set.AddIf(member, score, c)
		same(m.t, nil, err)
		same(m.t, want, got)
	case 2:
		want, _ := m.put(member, delta, 0, true)
		got, err := m.set.Incr(member, delta)
		same(m.t, nil, err)
		same(m.t, want, got)
	default:
		want, wantOutcome := m.put(member, delta, c, true)
		got, outcome, err := m.set.IncrIf(member, delta, c)
		same(m.t, nil, err)
		same(m.t, want, got)
		same(m.t, wantOutcome, outcome)
	}
}

func (m *model[M, S]) cut(lo, hi, deleted int) {
	same(m.t, hi-lo, deleted)
	m.sorted = slices.Delete(m.sorted, lo, hi)
}

func (m *model[M, S]) remove() {
	n := len(m.sorted)
	switch op := m.rng.IntN(40); {
	case op < 3 && n > 0:
		e, _ := m.set.PopMin()
		same(m.t, m.sorted[0], e)
		m.cut(0, 1, 1)
	case op < 6 && n > 0:
		e, _ := m.set.PopMax()
		same(m.t, m.sorted[n-1], e)
		m.cut(n-1, n, 1)
	case op == 6:
		lo := m.rng.IntN(n + 1)
		hi := min(lo+1+m.rng.IntN(8), n)
		m.cut(lo, hi, m.set.DeleteRange(lo, hi-1))
	case op == 7:
		in, lo, hi := m.interval()
		m.cut(lo, min(lo+5, hi), m.set.DeleteByScore(in.Limit(0, 5)))
	case op == 8 && m.options.LowWins:
		m.cut(max(n-2, 0), n, m.set.KeepTop(n-2))
	case op == 8:
		m.cut(0, min(2, n), m.set.KeepTop(n-2))
	default:
		member := m.someMember()
		at := m.find(member)
		if same(m.t, at >= 0, m.set.Delete(member)); at >= 0 {
			m.cut(at, at+1, 1)
		}
	}
}

// interval returns a random interval and the ranks in it.
func (m *model[M, S]) interval() (in zset.Interval[S], lo, hi int) {
	low, high := m.score(), m.score()
	lowKind, highKind := m.rng.IntN(3), m.rng.IntN(3)
	in.Min = []zset.Bound[S]{{}, zset.Inclusive(low), zset.Exclusive(low)}[lowKind]
	in.Max = []zset.Bound[S]{{}, zset.Inclusive(high), zset.Exclusive(high)}[highKind]
	for _, e := range m.sorted {
		if lowKind == 1 && e.Score < low || lowKind == 2 && e.Score <= low {
			lo++
		}
		if highKind == 0 || highKind == 1 && e.Score <= high || e.Score < high {
			hi++
		}
	}
	return in, lo, max(lo, hi)
}

func page[T any](s []T, offset, count int) []T {
	s = s[min(offset, len(s)):]
	return s[:min(count, len(s))]
}

func (m *model[M, S]) read() {
	s, n, member := m.set, len(m.sorted), m.someMember()
	backward := reversed(m.sorted)
	best := backward
	if m.options.LowWins {
		best = m.sorted
	}
	offset, count := m.rng.IntN(n+2), 1+m.rng.IntN(70)
	m.yields(page(m.sorted, offset, count), s.Range(offset, offset+count-1))
	m.yields(page(backward, offset, count), s.RevRange(offset, offset+count-1))
	m.yields(page(best, 0, count), s.Top(count))

	in, lo, hi := m.interval()
	same(m.t, hi-lo, s.CountByScore(in))
	offset = m.rng.IntN(hi - lo + 2)
	m.yields(page(m.sorted[lo:hi], offset, count), s.RangeByScore(in.Limit(offset, count)))
	m.yields(page(backward[n-hi:n-lo], offset, count), s.RevRangeByScore(in.Limit(offset, count)))
	m.yields(page(m.sorted[lo:hi], offset, count), s.Range(s.RanksByScore(in.Limit(offset, count))))

	at := m.find(member)
	rank, ok := s.Rank(member)
	if same(m.t, at >= 0, ok); !ok {
		same(m.t, false, s.Contains(member))
		m.yields(nil, s.Around(member, 2))
		return
	}
	same(m.t, at, rank)
	rank, _ = s.RevRank(member)
	same(m.t, n-1-at, rank)
	score, _ := s.Score(member)
	same(m.t, m.sorted[at].Score, score)

	at = slices.Index(best, m.sorted[at])
	m.yields(best[max(at-3, 0):min(at+4, n)], s.Around(member, 3))
	better := best[:slices.IndexFunc(best, func(e zset.Entry[M, S]) bool { return e.Score == score })]
	place, _ := s.Place(member)
	same(m.t, len(better)+1, place)
	place, _ = s.DensePlace(member)
	same(m.t, len(slices.CompactFunc(slices.Clone(better), func(a, b zset.Entry[M, S]) bool { return a.Score == b.Score }))+1, place)
}

func (m *model[M, S]) check() {
	require.NoError(m.t, tree(m.set).Check())
	same(m.t, len(m.sorted), m.set.Len())
	m.yields(m.sorted, m.set.All())
	m.yields(reversed(m.sorted), m.set.Backward())
}

// run takes the set to each size in turn, through every kind of operation.
// Clones from along the way are changed too, and must not affect each other.
func (m *model[M, S]) run(sizes ...int) {
	var clones []*model[M, S]
	for _, size := range sizes {
		for len(m.sorted) != size {
			switch op := m.rng.IntN(10); {
			case op < 2:
				m.update()
			case op < 9 == (len(m.sorted) < size):
				m.add(m.member())
			default:
				m.remove()
			}
			if m.rng.IntN(len(m.sorted)/100+1) == 0 {
				m.read()
			}
			if m.rng.IntN(len(m.sorted)/4+1) == 0 {
				m.check()
				clone := *m
				clone.set, clone.sorted = m.set.Clone(), slices.Clone(m.sorted)
				if m.rng.IntN(2) == 0 {
					m.set, clone.set = clone.set, m.set
				}
				if clones = append(clones, &clone); len(clones) > 2 {
					clones[0].check()
					clones = clones[1:]
				}
				clones[0].update()
				clones[0].remove()
			}
		}
		m.check()
		data, err := m.set.MarshalBinary()
		require.NoError(m.t, err)
		m.set = new(zset.Set[M, S])
		require.NoError(m.t, m.set.UnmarshalBinary(data))
		same(m.t, m.options, m.set.Options())
		m.check()
	}
}

func newModel[M zset.Member, S zset.Score](t *testing.T, seed uint64, options zset.Options) *model[M, S] {
	return &model[M, S]{t: t, rng: rand.New(rand.NewPCG(seed, 1)), set: zset.New[M, S](options), options: options}
}

var everyOrder = []zset.Options{
	{},
	{LowWins: true, DensePlaces: true},
	{Ties: zset.FirstCome, DensePlaces: true},
	{Ties: zset.FirstCome, LowWins: true},
}

func TestModel(t *testing.T) {
	for seed, options := range everyOrder {
		t.Run(fmt.Sprintf("strings and floats %+v", options), func(t *testing.T) {
			t.Parallel()
			m := newModel[string, float64](t, uint64(seed), options)
			m.member = func() string { return fmt.Sprint("m", m.rng.IntN(1e4)) }
			m.score = func() float64 {
				if m.rng.IntN(10) == 0 {
					return math.Inf(m.rng.IntN(2) - 1)
				}
				return float64(m.rng.IntN(40)-20) / 2
			}
			m.run(12, 0, 130, 30, 600, 0)
		})
		t.Run(fmt.Sprintf("integers %+v", options), func(t *testing.T) {
			t.Parallel()
			m := newModel[uint64, int64](t, uint64(seed), options)
			m.member = m.rng.Uint64
			m.score = func() int64 { return 1<<60 + m.rng.Int64N(int64(3)<<(seed*4)) }
			m.run(3500, 0)
		})
	}
}

// TestDeepTree grows and shrinks sets that are too large for the model, in each
// order that has a path of its own. The ascending one has three levels of inner nodes.
func TestDeepTree(t *testing.T) {
	for name, scoreOf := range map[string]func(uint64) int64{
		"ascending":  func(i uint64) int64 { return int64(i) },
		"descending": func(i uint64) int64 { return -int64(i) },
		"scattered":  func(i uint64) int64 { return int64(i * 0x9e3779b97f4a7c15) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := map[string]uint64{"ascending": 120_000, "descending": 20_000, "scattered": 40_000}[name]
			var s zset.Set[uint64, int64]
			for i := range n {
				s.Add(i, scoreOf(i))
			}
			clone := s.Clone()
			for i := uint64(0); i < n; i += 10 {
				s.Add(i, scoreOf(n+i))
			}
			for i := range n {
				if i%50 != 0 {
					same(t, true, s.Delete(i))
				}
			}
			require.NoError(t, tree(&s).Check())
			require.Equal(t, int(n/50), s.Len())
			require.Less(t, s.Footprint(), clone.Footprint()/15)
			for member, score := range s.All() {
				same(t, scoreOf(n+member), score)
			}
			require.NoError(t, tree(clone).Check())
			for member, score := range clone.All() {
				same(t, scoreOf(member), score)
			}
		})
	}
}
