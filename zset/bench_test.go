//nolint:errcheck // these scores are valid, and the results are checked
package zset_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/kermes/kermes/zset"
)

// These are for profiling. The comparison with other libraries is internal/bench.

func eachSize(b *testing.B, run func(b *testing.B, members []string)) {
	for _, n := range []int{100, 10_000, 1_000_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			members := make([]string, n)
			for i, id := range rand.Perm(n) {
				members[i] = "player:" + strconv.Itoa(id)
			}
			run(b, members)
		})
	}
}

func BenchmarkAdd(b *testing.B) {
	eachSize(b, func(b *testing.B, members []string) {
		var s zset.Set[string, float64]
		for b.Loop() {
			if s.Len() == len(members) {
				s.Clear()
			}
			s.Add(members[s.Len()], rand.Float64())
		}
	})
}

func BenchmarkUpdate(b *testing.B) {
	eachSize(b, func(b *testing.B, members []string) {
		var s zset.Set[string, float64]
		for _, member := range members {
			s.Add(member, rand.Float64())
		}
		for b.Loop() {
			s.Add(members[rand.IntN(len(members))], rand.Float64())
		}
	})
}
