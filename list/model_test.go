package list_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/tiered"
	"github.com/kermes/kermes/list"
)

func vector[T any](l *list.List[T]) *tiered.Vector[T] { return (*tiered.Vector[T])(l) }

// model makes each change to a list and to a slice.
type model struct {
	*testing.T
	rng  *rand.Rand
	list *list.List[int]
	want []int
	size int // the length that the changes tend towards
}

func (m *model) value() int { return 1 + m.rng.IntN(m.size/8+3) }

func (m *model) values() []int {
	values := make([]int, m.batch())
	for i := range values {
		values[i] = m.value()
	}
	return values
}

func (m *model) batch() int { return m.rng.IntN([]int{3, 20, m.size/2 + 1}[m.rng.IntN(3)]) }

// index returns an index of either sign, a little out of range at times, and
// its distance from the front.
func (m *model) index() (i, resolved int) {
	resolved = m.rng.IntN(len(m.want)+4) - 2
	if resolved < 0 || resolved < len(m.want) && m.rng.IntN(2) == 0 {
		return resolved - len(m.want), resolved
	}
	return resolved, resolved
}

func (m *model) span() (start, stop, lo, hi int) {
	start, lo = m.index()
	stop, hi = m.index()
	if m.rng.IntN(2) == 0 && lo >= 0 {
		stop = lo + m.batch()
		hi = stop
	}
	if lo, hi = max(lo, 0), min(hi+1, len(m.want)); lo >= hi {
		lo, hi = 0, 0
	}
	return start, stop, lo, hi
}

func (m *model) same(want, got []int) {
	if !slices.Equal(want, got) {
		require.Equal(m, want, got)
	}
}

func (m *model) grow() {
	values := m.values()
	switch m.rng.IntN(5) {
	case 0:
		m.list.PushBackAll(slices.Values(values))
		m.want = append(m.want, values...)
	case 1:
		m.list.PushFrontAll(slices.Values(values))
		slices.Reverse(values)
		m.want = append(values, m.want...)
	case 2, 3:
		i, at := m.index()
		ok := 0 <= at && at <= len(m.want)
		require.Equal(m, ok, m.list.Insert(i, values...))
		if ok {
			m.want = slices.Insert(m.want, at, values...)
		}
	case 4:
		pivot, value, after := m.value(), m.value(), m.rng.IntN(2)
		insert := []func(*list.List[int], int, int) bool{list.InsertBefore[int], list.InsertAfter[int]}[after]
		at := slices.Index(m.want, pivot)
		require.Equal(m, at >= 0, insert(m.list, pivot, value))
		if at >= 0 {
			m.want = slices.Insert(m.want, at+after, value)
		}
	}
}

func (m *model) shrink() {
	switch m.rng.IntN(8) {
	case 0:
		n := min(m.batch(), len(m.want))
		m.same(m.want[:n], popAll(m.list.PopFront, n))
		m.want = m.want[n:]
	case 1:
		n := min(m.batch(), len(m.want))
		got := popAll(m.list.PopBack, n)
		slices.Reverse(got)
		m.same(m.want[len(m.want)-n:], got)
		m.want = m.want[:len(m.want)-n]
	case 2:
		i, at := m.index()
		got, ok := m.list.DeleteAt(i)
		require.Equal(m, 0 <= at && at < len(m.want), ok)
		if ok {
			require.Equal(m, m.want[at], got)
			m.want = slices.Delete(m.want, at, at+1)
		}
	case 3:
		start, stop, lo, hi := m.span()
		require.Equal(m, hi-lo, m.list.DeleteRange(start, stop))
		m.want = slices.Delete(m.want, lo, hi)
	case 4:
		start, stop, lo, hi := m.span()
		require.Equal(m, len(m.want)-(hi-lo), m.list.Trim(start, stop))
		m.want = m.want[lo:hi]
	case 5:
		value, count := m.value(), m.rng.IntN(7)-3
		doomed := positions(m.want, value, list.Search{Rank: min(max(count, -1), 1), Count: max(count, -count)})
		require.Equal(m, len(doomed), list.Delete(m.list, value, count))
		slices.Sort(doomed)
		for _, i := range slices.Backward(doomed) {
			m.want = slices.Delete(m.want, i, i+1)
		}
	case 6:
		divisor, length := 1+m.rng.IntN(40), len(m.want)
		del := func(v int) bool { return v%divisor == 1 }
		m.want = slices.DeleteFunc(m.want, del)
		require.Equal(m, length-len(m.want), m.list.DeleteFunc(del))
	case 7:
		m.deleteAndUndo()
	}
}

func (m *model) deleteAndUndo() {
	var indexes []int
	_, _, lo, hi := m.span()
	for i, step := lo, 1+m.batch(); i < hi; i += 1 + m.rng.IntN(step) {
		indexes = append(indexes, i)
	}
	require.True(m, vector(m.list).DeleteIndexes(indexes))
	require.Equal(m, len(m.want)-len(indexes), m.list.Len())
	require.NoError(m, tiered.Check(vector(m.list)))
	require.True(m, vector(m.list).InsertIndexes(indexes, func(k int) int { return m.want[indexes[k]] }))
}

func (m *model) setAndRead() {
	i, at := m.index()
	value, inRange := m.value(), 0 <= at && at < len(m.want)
	require.Equal(m, inRange, m.list.Set(i, value))
	got, ok := m.list.At(i)
	require.Equal(m, inRange, ok)
	if ok {
		m.want[at] = value
		require.Equal(m, value, got)
	}

	start, stop, lo, hi := m.span()
	m.same(m.want[lo:hi], slices.Collect(m.list.Range(start, stop)))
	backward := slices.Collect(m.list.RevRange(start, stop))
	slices.Reverse(backward)
	m.same(m.want[len(m.want)-hi:len(m.want)-lo], backward)

	search := list.Search{Rank: m.rng.IntN(7) - 3, Count: m.rng.IntN(3), MaxLen: m.batch()}
	m.same(positions(m.want, value, search), slices.Collect(list.Positions(m.list, value, search)))
}

func popAll(pop func() (int, bool), n int) (values []int) {
	for range n {
		if value, ok := pop(); ok {
			values = append(values, value)
		}
	}
	return values
}

func positions(values []int, value int, search list.Search) (found []int) {
	for k := range values {
		i := k
		if search.Rank < 0 {
			i = len(values) - 1 - k
		}
		if values[i] == value && (search.MaxLen == 0 || k < search.MaxLen) {
			found = append(found, i)
		}
	}
	found = found[min(max(search.Rank, -search.Rank, 1)-1, len(found)):]
	if search.Count > 0 {
		found = found[:min(search.Count, len(found))]
	}
	return found
}

func TestAgainstASlice(t *testing.T) {
	for _, run := range []struct{ size, steps int }{{5, 4000}, {100, 4000}, {2500, 2500}, {9000, 1200}, {40000, 400}} {
		m := &model{T: t, rng: rand.New(rand.NewPCG(1, uint64(run.size))), list: new(list.List[int]), size: run.size}
		frozen, frozenWant := m.list.Clone(), []int(nil)
		for range run.steps {
			if m.rng.IntN(2*m.size) >= len(m.want) {
				m.grow()
			} else {
				m.shrink()
			}
			if m.rng.IntN(3) == 0 {
				m.setAndRead()
			}
			require.NoError(t, tiered.Check(vector(m.list)))
			m.same(m.want, slices.AppendSeq(make([]int, 0, len(m.want)), m.list.Values()))

			if m.rng.IntN(10) == 0 {
				require.NoError(t, tiered.Check(vector(frozen)))
				m.same(frozenWant, slices.Collect(frozen.Values()))
				frozen, frozenWant = m.list.Clone(), slices.Clone(m.want)
				if m.rng.IntN(2) == 0 {
					frozen, m.list = m.list, frozen
				}
			}
		}
	}
}
