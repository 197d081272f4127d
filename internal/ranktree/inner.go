package ranktree

const (
	innerCap = 63 // one short of the arrays, so that counts has a place for the total
	innerMin = innerCap / 4
)

// inner routes searches and counts ranks. scores[i] and members[i] are the
// separator of child i: nothing under the child sorts before it, and nothing
// under earlier children after it. A search ignores the first, which repeats
// the node's own separator. Unused scores are the highest possible.
type inner[M Member, S Score] struct {
	members  [innerCap + 1]M
	n        uint8
	height   uint8    // 1 if the children are leaves
	_        [54]byte // starts scores on a cache line
	scores   [innerCap + 1]S
	children [innerCap + 1]nodeID
	counts   counts
}

// branch is a child of an inner node, unpacked so that it is easy to move.
type branch[M Member, S Score] struct {
	separator Entry[M, S]
	child     nodeID
	size      uint32
}

func (in *inner[M, S]) len() int { return int(in.n) }

func (in *inner[M, S]) size(child int) int {
	return in.counts.before(child+1) - in.counts.before(child)
}

// below is leaf.below for the separators after the first.
func (in *inner[M, S]) below(score S) int {
	s := &in.scores
	child := 8 * (bit(s[8] < score) + bit(s[16] < score) + bit(s[24] < score) + bit(s[32] < score) +
		bit(s[40] < score) + bit(s[48] < score) + bit(s[56] < score))
	g := (*[8]S)(s[child&56:])
	return child + bit(g[1] < score) + bit(g[2] < score) + bit(g[3] < score) + bit(g[4] < score) +
		bit(g[5] < score) + bit(g[6] < score) + bit(g[7] < score)
}

// search returns the child that k belongs under.
func (in *inner[M, S]) search(k key[M, S]) (child int) {
	s := &in.scores
	if vectorsFit[S]() {
		child = countBelow(s, k.score) - bit(s[0] < k.score)
	} else {
		child = in.below(k.score)
	}
	if s[(child+1)&innerCap] != k.score || k.tie == beforeTies {
		return child
	}
	end := in.len()
	if s[(end-1)&innerCap] > k.score {
		end = partition(child+1, end, func(i int) int { return bit(s[i&innerCap] <= k.score) })
	}
	if k.tie == afterTies {
		return end - 1
	}
	warm(in.members[child:end])
	return searchTies(in.members[:], &slotsInOrder, child+1, end, k.member) - 1
}

// unpack appends the node's branches to branches.
func (in *inner[M, S]) unpack(branches []branch[M, S]) []branch[M, S] {
	before := 0
	for i := range in.len() {
		after := in.counts.before(i + 1)
		branches = append(branches, branch[M, S]{Entry[M, S]{in.members[i], in.scores[i]}, in.children[i], uint32(after - before)})
		before = after
	}
	return branches
}

// pack replaces the node's branches and returns the entries under them.
func (in *inner[M, S]) pack(branches []branch[M, S]) (total int) {
	in.n = uint8(len(branches))
	for i := range branches {
		b := &branches[i]
		in.members[i], in.scores[i], in.children[i] = b.separator.Member, b.separator.Score, b.child
		in.counts.set(i, total)
		total += int(b.size)
	}
	clear(in.members[in.n:])
	for i, unused := in.len(), highest[S](); i < len(in.scores); i++ {
		in.scores[i] = unused
		in.counts.set(i, total)
	}
	return total
}
