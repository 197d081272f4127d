package ranktree

// minRun is the least that Sort puts in order by insertion before it merges.
const minRun = 16

func (e *Entry[M, S]) precedes(other *Entry[M, S]) bool {
	if e.Score != other.Score {
		return e.Score < other.Score
	}
	return e.Member < other.Member
}

// Sort orders entries, which have no NaN, for Build. What comes out of other trees
// is mostly in order, so it merges the runs that it finds: r runs take O(n log r).
func Sort[M Member, S Score](entries []Entry[M, S]) {
	ends := make([]int, 0, 8)
	for lo, hi := 0, 0; lo < len(entries); lo = hi {
		for hi = lo + 1; hi < len(entries); hi++ {
			if !entries[hi].precedes(&entries[hi-1]) {
				continue
			}
			if hi-lo >= minRun {
				break
			}
			e, to := entries[hi], hi
			for ; to > lo && e.precedes(&entries[to-1]); to-- {
				entries[to] = entries[to-1]
			}
			entries[to] = e
		}
		ends = append(ends, hi)
	}
	var spare []Entry[M, S]
	for len(ends) > 1 {
		merged, lo := ends[:0], 0
		for i := 0; i < len(ends); i += 2 {
			mid, hi := ends[i], ends[min(i+1, len(ends)-1)]
			if mid < hi {
				spare = append(spare[:0], entries[lo:mid]...)
				mergeRuns(entries[lo:hi], spare)
			}
			merged, lo = append(merged, hi), hi
		}
		ends = merged
	}
}

// mergeRuns sorts two runs that lie side by side in both, given a copy of the first.
func mergeRuns[M Member, S Score](both, first []Entry[M, S]) {
	i, j, to := 0, len(first), 0
	for ; i < len(first) && j < len(both); to++ {
		heads := [2]*Entry[M, S]{&first[i], &both[j]}
		side := bit(heads[1].precedes(heads[0]))
		both[to] = *heads[side]
		i, j = i+1-side, j+side
	}
	copy(both[to:], first[i:])
}
