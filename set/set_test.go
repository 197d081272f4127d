package set_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/set"
)

// sizes lie on both sides of each change of layout.
var sizes = []int{0, 1, 8, 9, 128, 129, 1024, 1025, 3000}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// between returns the set of from to to-1.
func between(from, to int) *set.Set[int] {
	s := new(set.Set[int])
	for i := from; i < to; i++ {
		s.Add(i)
	}
	return s
}

func TestAgreesWithGoMap(t *testing.T) {
	rng := seeded()
	var sets [2]set.Set[int]
	models := [2]map[int]bool{{}, {}}
	clones := map[*set.Set[int]][]int{}
	for _, span := range []int{6, 40, 300, 6000, 200, 3} {
		for i := range sets {
			sets[i].DeleteFunc(func(member int) bool { return member >= span })
			maps.DeleteFunc(models[i], func(member int, _ bool) bool { return member >= span })
		}
		for step := range 3000 + 5*span {
			i, member := rng.IntN(2), rng.IntN(span)
			s, model := &sets[i], models[i]
			had := model[member]
			agrees := s.Contains(member) == had
			switch rng.IntN(8) {
			case 0:
				agrees = agrees && s.Delete(member) == had
				delete(model, member)
			case 1:
				popped, ok := s.Pop(rng)
				agrees = agrees && ok == (len(model) > 0) && ok == model[popped]
				delete(model, popped)
			case 2, 3:
				to := rng.IntN(2)
				if agrees = agrees && s.Move(member, &sets[to]) == had; had {
					delete(model, member)
					models[to][member] = true
				}
			default:
				agrees, model[member] = agrees && s.Add(member) != had, true
			}
			if !agrees || s.Len() != len(model) {
				t.Fatalf("step %d among %d members differs at %d", step, span, member)
			}
		}
		clones[sets[0].Clone()] = slices.Sorted(maps.Keys(models[0]))
	}
	for clone, want := range clones {
		require.Equal(t, want, slices.Sorted(clone.All()))
	}
}

func TestSmallSetKeepsInsertionOrder(t *testing.T) {
	s := between(0, 128)
	for rng := seeded(); s.Len() > 0; s.Pop(rng) {
		require.True(t, slices.IsSorted(slices.Collect(s.All())))
	}
}

func TestMoveLosesNothing(t *testing.T) {
	s := set.Of(1, 2)
	require.False(t, s.Move(1, nil))
	require.True(t, s.Move(1, s))
	require.Equal(t, "[1 2]", s.String())
}

func TestPicksDependOnTheGeneratorAlone(t *testing.T) {
	for _, n := range sizes {
		picks := func() []int {
			s, rng := between(0, n), seeded()
			one, _ := s.Random(rng)
			return slices.Concat([]int{one}, s.PopN(n/2, rng), s.Sample(5, rng), slices.Collect(s.Choices(5, rng)), slices.Collect(s.All()))
		}
		require.Equal(t, picks(), picks())
	}
}

func TestPopIsUniform(t *testing.T) {
	const n, each = 12, 500
	rng := seeded()
	var counts [3][n]int
	for range n * each {
		for place, member := range between(0, n).PopN(len(counts), rng) {
			counts[place][member]++
		}
	}
	for _, count := range slices.Concat(counts[0][:], counts[1][:], counts[2][:]) {
		require.InDelta(t, each, count, 5*math.Sqrt(each))
	}
}

func TestPopReachesMembersThatEqualNothing(t *testing.T) {
	for _, n := range sizes {
		var s set.Set[any]
		for i := range n {
			require.True(t, s.Add([]any{math.NaN(), []int{1}, i}[i%3]))
		}
		require.Equal(t, n/3, set.IntersectionLen(0, &s, &s))
		require.Empty(t, s.PopN(-1, nil))
		require.Len(t, s.PopN(math.MaxInt, nil), n)
		require.Equal(t, new(set.Set[any]).Footprint(), s.Footprint())
	}
}

func TestLoopAndScanMayDeleteTheCurrentMember(t *testing.T) {
	for _, n := range sizes {
		s, scanned, visits := between(0, n), between(0, n), 0
		for member := range s.All() {
			require.True(t, s.Delete(member))
		}
		visit := func(member int) { visits++; scanned.Delete(member) }
		for cursor := scanned.Scan(0, 7, visit); cursor != 0; {
			cursor = scanned.Scan(cursor, 7, visit)
		}
		require.Equal(t, []int{0, 0, n}, []int{s.Len(), scanned.Len(), visits})
	}
	require.Panics(t, func() {
		s := set.Of(1)
		for member := range s.All() {
			s.Add(member + 1)
		}
	})
}

func TestCloneIsReadWhileTheOriginalIsWritten(t *testing.T) {
	s := between(0, 3000)
	clone := s.Clone()
	var wg sync.WaitGroup
	wg.Go(func() { assert.True(t, between(0, 3000).Equal(clone)) })
	s.AddAll(between(3000, 4000).All())
	s.PopN(3990, seeded())
	wg.Wait()
}

func TestBinaryKeepsMembersAndOrder(t *testing.T) {
	for _, n := range sizes {
		s, loaded := between(0, n), set.Of(-1)
		s.PopN(n/5, seeded())
		data, err := s.MarshalBinary()
		require.NoError(t, err)
		require.Error(t, loaded.UnmarshalBinary(data[1:]))
		require.ErrorContains(t, new(set.Set[string]).UnmarshalBinary(data), `"set i"`)
		require.Equal(t, "[-1]", loaded.String())
		require.NoError(t, loaded.UnmarshalBinary(data))
		require.Equal(t, s.String(), loaded.String())
		require.True(t, s.Equal(loaded))
	}
	data, err := set.Of("b", "a").MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, "\x01\x05set s\x02\x01b\x01a", string(data[:len(data)-8]))
	_, err = set.Of([2]int{}).MarshalBinary()
	require.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestJSONAndFmt(t *testing.T) {
	var byName map[string]struct{ Days set.Set[uint8] } // its values are not addressable
	require.NoError(t, json.Unmarshal([]byte(`{"a":{"Days":[3,1,3]},"b":{"Days":null}}`), &byName))
	data, err := json.Marshal(byName)
	require.NoError(t, err)
	require.JSONEq(t, `{"a":{"Days":[3,1]},"b":{"Days":[]}}`, string(data))
	require.Equal(t, "map[a:{[3 1]} b:{[]}]", fmt.Sprint(byName))

	s := set.Of(7)
	require.Error(t, s.UnmarshalJSON([]byte(`[1,"x"]`)))
	require.Equal(t, "[7]", s.String())
}
