package geo

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/kermes/kermes/zset"
)

// sortByDistance sorts results, and keeps ties in their order.
func sortByDistance[M zset.Member](results []Result[M], descending bool) {
	// Sorting plain integers is several times as fast as sorting the results.
	// Each key is a distance whose last bits give way to an index.
	indexMask, flip := uint64(1)<<bits.Len(uint(len(results)))-1, uint64(0)
	if descending {
		flip = math.MaxUint64
	}
	exact := func(r *Result[M]) uint64 { return math.Float64bits(float64(r.Distance)) ^ flip }
	keys := slices.Grow(make([]uint64, 0, 256), len(results))
	for i := range results {
		keys = append(keys, exact(&results[i])&^indexMask|uint64(i))
	}
	slices.Sort(keys)

	for first := range keys { // follow each cycle of the permutation
		held, to := results[first], first
		for from := int(keys[to] & indexMask); from != first; from = int(keys[to] & indexMask) {
			results[to], keys[to], to = results[from], uint64(to), from
		}
		results[to], keys[to] = held, uint64(to)
	}
	for i := 1; i < len(results); i++ {
		if exact(&results[i-1]) > exact(&results[i]) { // the last bits mattered
			slices.SortStableFunc(results, func(a, b Result[M]) int { return cmp.Compare(exact(&a), exact(&b)) })
			return
		}
	}
}
