// Package zset is a sorted set, as in Redis: unique members, each with a score,
// kept in score order and found by member, by score or by rank.
//
//	var board zset.Set[string, float64]
//	board.Add("kim", 100)
//	board.Incr("lee", 85)
//	for member, score := range board.Top(10) {
//		fmt.Println(member, score)
//	}
//
// Members are strings or integers. Scores are floats, or integers, which are
// exact at any size. NaN and integer overflow are errors that change nothing;
// the infinities are scores like any other, and -0 is 0.
//
// # Ranks and places
//
// A rank is Redis's: it counts from 0 at the lowest score, or in the methods
// named Rev at the highest. A range of ranks includes both ends, counts from the
// end if negative, and is clamped. A range of scores or members is an [Interval].
//
// A place is a leaderboard's: it counts from 1 at the best score, and equal
// scores share it. [Set.Top], [Set.Around], [Set.KeepTop], [Set.Place] and
// [Set.DensePlace] start from the best score, which is the highest unless
// [Options] says that low wins. Options can also break ties by who got there first.
//
// # Loops and goroutines
//
// Ranges are iterators that don't allocate. A loop may delete the current
// member. Any other change to the set, a new score included, makes the loop
// panic; to change a set freely, loop over its [Set.Clone].
//
// Any number of goroutines may read or clone a set while none writes to it. A
// clone is independent, and may be used while the original is written.
package zset
