package main

import (
	"maps"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/zset"
)

func init() { suites["zset"] = benchZset }

const (
	zsetMillion = 1_000_000
	zsetBatch   = 50_000 // operations in one timed run
)

func benchZset(t *measure.Table) {
	player := func(i int) string { return "player:" + strconv.Itoa(i) }
	random := func(rng *rand.Rand) float64 { return float64(rng.IntN(1e9)) }
	for _, size := range []struct {
		n           int
		rank, tenAt float64 // targets
	}{{100, 2.5, 2}, {10_000, 5, 2}, {zsetMillion, 8, 1.4}} {
		w := newZsetWorkload(t, "", size.n, player, random)
		w.add(2)
		w.reads(size.rank, size.tenAt)
		w.update(2)
		w.increment(2)
		w.delete(1.7)
		w.bytes(1.5, 1)
	}

	w := newZsetWorkload(t, ", 100 scores", zsetMillion, player, func(rng *rand.Rand) float64 { return float64(rng.IntN(100)) })
	w.add(1.5)
	w.update(1.5)
	w.increment(1.5)

	// Shapes that trip some sorted sets up.
	const n = 100_000
	clock := 0.0
	newZsetWorkload(t, ", ascending", n, player, func(*rand.Rand) float64 { clock++; return clock }).shape()
	equal := func(*rand.Rand) float64 { return 0 }
	newZsetWorkload(t, ", equal scores", n, player, equal).shape()
	prefix := strings.Repeat("tenant/eu-west/", 8)
	newZsetWorkload(t, ", equal scores, 120-byte prefix", n, func(i int) string { return prefix + player(i) }, equal).shape()
	newZsetWorkload(t, ", integer members", n, func(i int) int64 { return int64(i) << 20 }, random).shape()
	w = newZsetWorkload(t, ", 9 in 10 deleted", n, player, random)
	w.bytes(0, 10)

	zsetFive(t)
	zsetWhole(t, newZsetWorkload(t, "", zsetMillion, player, random))
}

// zsetWorkload is one size and shape of data. Members arrive in random order,
// and every later operation names them by a separate copy, as a server would.
type zsetWorkload[M zset.Member] struct {
	t       *measure.Table
	suffix  string
	n       int
	member  func(int) M
	score   func(*rand.Rand) float64
	rng     *rand.Rand
	kinds   []zsetKind[M]
	members func() []M
	full    []zsetBoard[M] // of each kind, once it is needed
}

func newZsetWorkload[M zset.Member](t *measure.Table, suffix string, n int, member func(int) M, score func(*rand.Rand) float64) *zsetWorkload[M] {
	w := &zsetWorkload[M]{t: t, suffix: suffix, n: n, member: member, score: score, rng: rand.New(rand.NewPCG(1, 2)), kinds: zsetKinds[M]()}
	w.full = make([]zsetBoard[M], len(w.kinds))
	w.members = sync.OnceValue(w.shuffled)
	return w
}

func (w *zsetWorkload[M]) shuffled() []M {
	order := w.rng.Perm(w.n)
	return generate(w.n, func(i int) M { return w.member(order[i]) })
}

func (w *zsetWorkload[M]) picks() []M {
	return generate(zsetBatch, func(int) M { return w.member(w.rng.IntN(w.n)) })
}

func (w *zsetWorkload[M]) scores(n int) []float64 {
	return generate(n, func(int) float64 { return w.score(w.rng) })
}

func (w *zsetWorkload[M]) board(kind int) zsetBoard[M] {
	if w.full[kind] == nil {
		w.full[kind] = w.kinds[kind].new()
		w.full[kind].Add(w.members(), w.scores(w.n))
	}
	return w.full[kind]
}

// time compares the kinds that have an operation. prepare is not timed, and
// returns what is.
func (w *zsetWorkload[M]) time(operation string, target float64, ranked bool, prepare func(kind int) (run func() (ops int))) {
	var contenders []measure.Contender
	for i, kind := range w.kinds {
		if _, ok := kind.new().(zsetRanker[M]); ranked && !ok {
			continue
		}
		var run func() int
		contenders = append(contenders, measure.Contender{Name: kind.name, Setup: func() { run = prepare(i) }, Run: func() int { return run() }})
	}
	w.t.Time(measure.Row{Operation: operation + w.suffix, Size: w.n, Target: target}, contenders[0], contenders[1:]...)
}

// whole times an operation on all the members of enough sets to make a batch.
// Larger sets get fewer rounds.
func (w *zsetWorkload[M]) whole(operation string, target float64, prepare func(kind int) (run func())) {
	defer func(rounds int) { w.t.Rounds = rounds }(w.t.Rounds)
	w.t.Rounds = max(min(w.t.Rounds, 6*zsetBatch/w.n), 1)
	w.time(operation, target, false, func(kind int) func() int {
		runs := generate(max(zsetBatch/w.n, 1), func(int) func() { return prepare(kind) })
		runtime.GC()
		return func() int {
			for _, run := range runs {
				run()
			}
			return len(runs) * w.n
		}
	})
}

// add gives each set scores of its own, so that no branch predictor learns them.
func (w *zsetWorkload[M]) add(target float64) {
	w.whole("add", target, func(kind int) func() {
		b, members, scores := w.kinds[kind].new(), w.members(), w.scores(w.n)
		w.full[kind] = b
		return func() { b.Add(members, scores) }
	})
}

func (w *zsetWorkload[M]) delete(target float64) {
	w.whole("delete", target, func(kind int) func() {
		b, members := w.board(kind), w.shuffled()
		w.full[kind] = nil
		return func() { b.Delete(members) }
	})
}

func (w *zsetWorkload[M]) update(target float64) {
	w.time("update", target, false, func(kind int) func() int {
		b, members, scores := w.board(kind), w.picks(), w.scores(zsetBatch)
		return func() int { b.Add(members, scores); return zsetBatch }
	})
}

// increment moves members by about a hundredth of the range of scores, or less.
func (w *zsetWorkload[M]) increment(target float64) {
	w.time("increment", target, false, func(kind int) func() int {
		b, members := w.board(kind), w.picks()
		deltas := generate(zsetBatch, func(int) float64 { return float64(1 + int(w.score(w.rng))/100) })
		return func() int { b.Incr(members, deltas); return zsetBatch }
	})
}

func (w *zsetWorkload[M]) reads(rankTarget, tenAtTarget float64) {
	w.time("score", 0.9, false, func(kind int) func() int {
		b, members := w.board(kind), w.picks()
		return func() int { b.Score(members); return zsetBatch }
	})
	w.time("rank", rankTarget, true, func(kind int) func() int {
		b, members := w.board(kind).(zsetRanker[M]), w.picks()
		return func() int { b.Rank(members); return zsetBatch }
	})
	w.time("10 at a rank", tenAtTarget, true, func(kind int) func() int {
		b, ranks := w.board(kind).(zsetRanker[M]), generate(zsetBatch, func(int) int { return w.rng.IntN(w.n - 9) })
		return func() int { b.TenAt(ranks); return zsetBatch }
	})
	w.time("top 10", 0.9, false, func(kind int) func() int {
		b := w.board(kind)
		return func() int { b.Top10(zsetBatch); return zsetBatch }
	})
}

// bytes compares the heap, members included, once all but one in keepOneIn are deleted.
func (w *zsetWorkload[M]) bytes(target float64, keepOneIn int) {
	row := measure.Row{Operation: "bytes per member" + w.suffix, Size: w.n, Target: target}
	if !w.t.Wants(row) {
		return
	}
	clear(w.full)
	sets, kept := max(zsetBatch/w.n, 1), w.n/keepOneIn
	results := generate(len(w.kinds), func(kind int) measure.Result {
		heap := measure.Heap(func() []zsetBoard[M] {
			return generate(sets, func(int) zsetBoard[M] {
				b, members := w.kinds[kind].new(), w.shuffled()
				b.Add(members, w.scores(w.n))
				b.Delete(members[kept:])
				return b
			})
		})
		return measure.Result{Name: w.kinds[kind].name, Cost: heap / float64(sets*kept)}
	})
	w.t.Compare(row, "B", results[0].Cost, results[1:]...)
}

func (w *zsetWorkload[M]) shape() {
	w.add(0)
	w.delete(0)
	w.bytes(0, 1)
}

// zsetFive compares sets that are trimmed to five after each add, without their strings.
func zsetFive(t *measure.Table) {
	row := measure.Row{Operation: "bytes per set, strings apart", Size: 5}
	if !t.Wants(row) {
		return
	}
	const sets = 10_000
	members, scores := strings.Fields("a b c d e f g h"), []float64{1, 2, 3, 4, 5, 6, 7, 8}
	kinds := zsetKinds[string]()
	results := generate(len(kinds), func(kind int) measure.Result {
		boards := make([]zsetBoard[string], sets)
		heap := measure.Heap(func() []zsetBoard[string] {
			for i := range boards {
				boards[i] = kinds[kind].new()
				for j := range members {
					boards[i].Add(members[j:j+1], scores[j:])
					boards[i].Delete(members[max(j-5, 0):max(j-4, 0)])
				}
			}
			return boards
		})
		return measure.Result{Name: kinds[kind].name, Cost: heap / sets}
	})
	t.Compare(row, "B", results[0].Cost, results[1:]...)
}

// zsetWhole times copying and loading a whole set, beside a map of as many members.
func zsetWhole(t *measure.Table, w *zsetWorkload[string]) {
	set := func() *zset.Set[string, float64] { return &w.board(0).(*zsetOurs[string]).set }
	plain := sync.OnceValue(func() map[string]float64 { return maps.Collect(set().All()) })
	mapClone := measure.Contender{Name: "maps.Clone", Setup: func() { plain() }, Run: func() int { sink += len(maps.Clone(plain())); return 1 }}
	ready := func() { set() }

	t.Time(measure.Row{Operation: "clone", Size: w.n, Target: 100},
		measure.Contender{Setup: ready, Run: func() int { sink += set().Clone().Len(); return 1 }}, mapClone)
	t.Time(measure.Row{Operation: "clone and first write", Size: w.n},
		measure.Contender{Setup: ready, Run: func() int { _, _ = set().Clone().Incr("player:1", 1e6); return 1 }}, mapClone)

	encoded := sync.OnceValue(func() []byte { data, _ := set().MarshalBinary(); return data })
	t.Time(measure.Row{Operation: "load, per member", Size: w.n},
		measure.Contender{Setup: func() { encoded() }, Run: func() int {
			var loaded zset.Set[string, float64]
			check(loaded.UnmarshalBinary(encoded()))
			return loaded.Len()
		}},
		measure.Contender{Name: "filling a map alone", Setup: func() { w.members() }, Run: func() int {
			members := w.members()
			loaded := make(map[string]float64, len(members))
			for i, member := range members {
				loaded[strings.Clone(member)] = float64(i)
			}
			return len(loaded)
		}})
}
