package main

import (
	"cmp"
	"sort"

	bytedance "github.com/bytedance/gopkg/collection/zset"
	google "github.com/google/btree"
	tidwall "github.com/tidwall/btree"

	"github.com/kermes/kermes/zset"
)

// zsetBoard is a sorted set. Each method takes a batch, so that the interface
// call is outside the timed loop.
type zsetBoard[M zset.Member] interface {
	Add(members []M, scores []float64)
	Incr(members []M, deltas []float64)
	Delete(members []M)
	Score(members []M)
	Top10(times int)
}

// zsetRanker is a zsetBoard that knows ranks.
type zsetRanker[M zset.Member] interface {
	Rank(members []M)
	TenAt(ranks []int)
}

type zsetKind[M zset.Member] struct {
	name string
	new  func() zsetBoard[M]
}

// zsetKinds returns ours and then the peers.
func zsetKinds[M zset.Member]() []zsetKind[M] {
	less := func(a, b zsetItem[M]) bool {
		return a.score < b.score || a.score == b.score && cmp.Less(a.member, b.member)
	}
	kinds := []zsetKind[M]{
		{"kermes", func() zsetBoard[M] { return new(zsetOurs[M]) }},
		{"map + tidwall/btree", func() zsetBoard[M] {
			return &zsetTidwall[M]{map[M]float64{}, tidwall.NewBTreeGOptions(less, tidwall.Options{NoLocks: true})}
		}},
		{"map + google/btree", func() zsetBoard[M] { return &zsetGoogle[M]{map[M]float64{}, google.NewG(32, less)} }},
	}
	if _, ok := any(zsetBytedance{}).(zsetBoard[M]); ok { // it has only string members
		kinds = append(kinds, zsetKind[M]{"bytedance/gopkg", func() zsetBoard[M] {
			return any(zsetBytedance{bytedance.NewFloat64()}).(zsetBoard[M])
		}})
	}
	return kinds
}

// zsetSum takes scores that the compiler would otherwise optimise away.
var zsetSum float64 //nolint:unused // only ever written

type zsetOurs[M zset.Member] struct{ set zset.Set[M, float64] }

func (z *zsetOurs[M]) Add(members []M, scores []float64) {
	for i, m := range members {
		_, _ = z.set.Add(m, scores[i])
	}
}

func (z *zsetOurs[M]) Incr(members []M, deltas []float64) {
	for i, m := range members {
		_, _ = z.set.Incr(m, deltas[i])
	}
}

func (z *zsetOurs[M]) Delete(members []M) {
	for _, m := range members {
		z.set.Delete(m)
	}
}

func (z *zsetOurs[M]) Score(members []M) {
	for _, m := range members {
		score, _ := z.set.Score(m)
		zsetSum += score
	}
}

func (z *zsetOurs[M]) Rank(members []M) {
	for _, m := range members {
		rank, _ := z.set.Rank(m)
		sink += rank
	}
}

func (z *zsetOurs[M]) Top10(times int) {
	for range times {
		for member, score := range z.set.Top(10) {
			zsetSee(member, score)
		}
	}
}

func (z *zsetOurs[M]) TenAt(ranks []int) {
	for _, rank := range ranks {
		for member, score := range z.set.Range(rank, rank+9) {
			zsetSee(member, score)
		}
	}
}

// zsetSee uses an entry of a range, at the least cost.
func zsetSee[M zset.Member](member M, score float64) {
	var none M
	if member == none && score < 0 {
		sink++
	}
}

type zsetItem[M zset.Member] struct {
	score  float64
	member M
}

type zsetTidwall[M zset.Member] struct {
	scores map[M]float64
	tree   *tidwall.BTreeG[zsetItem[M]]
}

func (z *zsetTidwall[M]) move(m M, old float64, present bool, score float64) {
	if present {
		if old == score {
			return
		}
		z.tree.Delete(zsetItem[M]{old, m})
	}
	z.scores[m] = score
	z.tree.Set(zsetItem[M]{score, m})
}

func (z *zsetTidwall[M]) Add(members []M, scores []float64) {
	for i, m := range members {
		old, ok := z.scores[m]
		z.move(m, old, ok, scores[i])
	}
}

func (z *zsetTidwall[M]) Incr(members []M, deltas []float64) {
	for i, m := range members {
		old, ok := z.scores[m]
		z.move(m, old, ok, old+deltas[i])
	}
}

func (z *zsetTidwall[M]) Delete(members []M) {
	for _, m := range members {
		if old, ok := z.scores[m]; ok {
			delete(z.scores, m)
			z.tree.Delete(zsetItem[M]{old, m})
		}
	}
}

func (z *zsetTidwall[M]) Score(members []M) {
	for _, m := range members {
		zsetSum += z.scores[m]
	}
}

// Rank bisects, because the tree goes from rank to item but not back.
func (z *zsetTidwall[M]) Rank(members []M) {
	for _, m := range members {
		want := zsetItem[M]{z.scores[m], m}
		sink += sort.Search(z.tree.Len(), func(rank int) bool {
			item, _ := z.tree.GetAt(rank)
			return !z.tree.Less(item, want)
		})
	}
}

func (z *zsetTidwall[M]) Top10(times int) {
	for range times {
		left := 10
		z.tree.Reverse(func(item zsetItem[M]) bool {
			zsetSee(item.member, item.score)
			left--
			return left > 0
		})
	}
}

func (z *zsetTidwall[M]) TenAt(ranks []int) {
	for _, rank := range ranks {
		first, _ := z.tree.GetAt(rank)
		left := 10
		z.tree.Ascend(first, func(item zsetItem[M]) bool {
			zsetSee(item.member, item.score)
			left--
			return left > 0
		})
	}
}

type zsetGoogle[M zset.Member] struct {
	scores map[M]float64
	tree   *google.BTreeG[zsetItem[M]]
}

func (z *zsetGoogle[M]) move(m M, old float64, present bool, score float64) {
	if present {
		if old == score {
			return
		}
		z.tree.Delete(zsetItem[M]{old, m})
	}
	z.scores[m] = score
	z.tree.ReplaceOrInsert(zsetItem[M]{score, m})
}

func (z *zsetGoogle[M]) Add(members []M, scores []float64) {
	for i, m := range members {
		old, ok := z.scores[m]
		z.move(m, old, ok, scores[i])
	}
}

func (z *zsetGoogle[M]) Incr(members []M, deltas []float64) {
	for i, m := range members {
		old, ok := z.scores[m]
		z.move(m, old, ok, old+deltas[i])
	}
}

func (z *zsetGoogle[M]) Delete(members []M) {
	for _, m := range members {
		if old, ok := z.scores[m]; ok {
			delete(z.scores, m)
			z.tree.Delete(zsetItem[M]{old, m})
		}
	}
}

func (z *zsetGoogle[M]) Score(members []M) {
	for _, m := range members {
		zsetSum += z.scores[m]
	}
}

func (z *zsetGoogle[M]) Top10(times int) {
	for range times {
		left := 10
		z.tree.Descend(func(item zsetItem[M]) bool {
			zsetSee(item.member, item.score)
			left--
			return left > 0
		})
	}
}

type zsetBytedance struct{ set *bytedance.Float64Set }

func (z zsetBytedance) Add(members []string, scores []float64) {
	for i, m := range members {
		z.set.Add(scores[i], m)
	}
}

func (z zsetBytedance) Incr(members []string, deltas []float64) {
	for i, m := range members {
		z.set.IncrBy(deltas[i], m)
	}
}

func (z zsetBytedance) Delete(members []string) {
	for _, m := range members {
		z.set.Remove(m)
	}
}

func (z zsetBytedance) Score(members []string) {
	for _, m := range members {
		score, _ := z.set.Score(m)
		zsetSum += score
	}
}

func (z zsetBytedance) Rank(members []string) {
	for _, m := range members {
		sink += z.set.Rank(m)
	}
}

func (z zsetBytedance) Top10(times int) {
	for range times {
		sink += len(z.set.RevRange(0, 9))
	}
}

func (z zsetBytedance) TenAt(ranks []int) {
	for _, rank := range ranks {
		sink += len(z.set.Range(rank, rank+9))
	}
}
