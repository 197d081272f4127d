package keyspace_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/workload"
)

var errChanged = errors.New("changed my mind")

// A twin that never sees the undone writes shows what a dump might not.
func TestRollbackOfEveryKindOfWrite(t *testing.T) {
	options := keyspace.Options{Databases: workload.Databases, MemoryLimit: 1 << 30}
	db, clock := frozen(t, options)
	twin, twinClock := frozen(t, options)
	g := workload.New(2)
	for round := range 8 {
		for range 400 {
			if w := g.Next(); w.Kind() != "Set.PopN" && w.Kind() != "Update" { // undone picks still use up randomness
				require.Equal(t, w.Apply(twin), w.Apply(db), w)
			}
		}
		clock.Advance(time.Second)
		twinClock.Advance(time.Second)
		before, stats := workload.Dump(twin), twin.Stats()
		events := good(db.SubscribeEvents("*"))
		for _, w := range g.Each() {
			undone := func(tx *keyspace.Tx) error {
				_ = w.ApplyIn(tx)
				for range round % 3 * 5 {
					_ = g.Next().ApplyIn(tx)
				}
				if round%2 == 0 {
					panic(errChanged)
				}
				return errChanged
			}
			if round%2 == 0 {
				require.PanicsWithValue(t, errChanged, func() { _ = db.Update(undone) })
			} else {
				require.Equal(t, errChanged, db.Update(undone))
			}
			require.Empty(t, workload.Diff(before, workload.Dump(db)), w)
		}
		assert.Empty(t, drain(events))
		after := db.Stats()
		require.Equal(t, [2]int{stats.Keys, stats.ExpiringKeys}, [2]int{after.Keys, after.ExpiringKeys})
		require.InDelta(t, stats.Memory, after.Memory, 32<<10) // a container may keep a chunk that it grew
	}
	for n := range workload.Databases {
		good(db.Select(n).Delete(good(db.Select(n).Keys("*"))...))
	}
	assert.Zero(t, db.Stats().Memory)
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	db, clock := frozen(t, keyspace.Options{Databases: workload.Databases, MemoryLimit: 60_000})
	g, refused := workload.New(3), 0
	before := workload.Dump(db)
	for i := range 1000 {
		w := g.Next()
		err := w.Apply(db)
		after := workload.Dump(db)
		if err != nil && w.Kind() != "Group.ReadWait" { // which has made its consumer before it waits
			require.Empty(t, workload.Diff(before, after), "%v: %v", w, err)
		}
		if before = after; errors.Is(err, keyspace.ErrOutOfMemory) {
			refused++
		}
		if i%100 == 0 {
			clock.Advance(time.Second)
			before = workload.Dump(db)
		}
	}
	assert.Positive(t, refused)
}

func TestPartOfATransactionIsUndoneAlone(t *testing.T) {
	db := fresh(t)
	done(db.Update(func(tx *keyspace.Tx) error {
		done(tx.Str("a").Set("kept"))
		assert.Equal(t, errChanged, tx.Update(func(tx *keyspace.Tx) error { done(tx.FlushAll()); return errChanged }))
		assert.ErrorIs(t, failure(tx.List("a").PushBack("x")), keyspace.ErrWrongType)
		return db.Select(1).Str("b").In(tx).Set("kept")
	}))
	assert.Equal(t, []string{"a"}, good(db.Keys("*")))
	assert.Equal(t, []string{"b"}, good(db.Select(1).Keys("*")))
}

func TestGoexitUndoesATransaction(t *testing.T) {
	db := fresh(t)
	var wg sync.WaitGroup
	wg.Go(func() {
		_ = db.Update(func(tx *keyspace.Tx) error { done(tx.Str("a").Set("x")); runtime.Goexit(); return nil })
	})
	wg.Wait()
	assert.Zero(t, good(db.Len()))
}

func TestViewWritesNothing(t *testing.T) {
	db, g := fresh(t), workload.New(4)
	g.Fill(db, 500)
	before := workload.Dump(db)
	done(db.View(func(tx *keyspace.Tx) error {
		for _, w := range g.Each() {
			_ = w.ApplyIn(tx)
		}
		assert.ErrorIs(t, tx.Str("a").Set("x"), keyspace.ErrReadOnly)
		return nil
	}))
	assert.Empty(t, workload.Diff(before, workload.Dump(db)))
}

func TestConcurrentWritesOfEveryKind(t *testing.T) {
	db := keyspace.New(&keyspace.Options{MemoryLimit: 100_000, Eviction: keyspace.EvictLRU})
	defer db.Close()
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			defer good(db.SubscribeEvents("*")).Close()
			workload.New(seed).Fill(db, 2000)
		})
	}
	wg.Wait()
	for n := range workload.Databases {
		good(db.Select(n).Delete(good(db.Select(n).Keys("*"))...))
	}
	assert.Zero(t, db.Stats().Memory)
}

func TestLinearizable(t *testing.T) {
	type counters = [3]int64
	type call struct{ kind, a, b int }
	names := []string{"x", "y", "z"}
	read := func(s *keyspace.Scope, i int) int64 {
		n, _ := strconv.ParseInt(found(s.Str(names[i]).Get()).Value, 10, 64)
		return n
	}
	run := func(db *keyspace.DB, c call) (out counters) {
		a, b := db.Str(names[c.a]), db.Str(names[c.b])
		switch c.kind {
		case 0:
			out[0] = good(a.Incr(1))
		case 1:
			out[0] = read(&db.Scope, c.a)
		case 2:
			done(db.SetMany(field(a.Name(), "7"), field(b.Name(), "7")))
		case 3:
			for i, v := range good(db.GetMany(names...)) {
				out[i], _ = strconv.ParseInt(v.Value, 10, 64)
			}
		case 4, 5:
			_ = db.Update(func(tx *keyspace.Tx) error {
				out[0] = good(a.In(tx).Incr(-1))
				runtime.Gosched()
				out[1] = good(b.In(tx).Incr(1))
				return []error{nil, errChanged}[c.kind-4]
			})
		case 6:
			done(db.View(func(tx *keyspace.Tx) error {
				for i := range out {
					out[i] = read(&tx.Scope, i)
					runtime.Gosched()
				}
				return nil
			}))
		case 7:
			good(db.Delete(a.Name(), b.Name()))
		}
		return out
	}
	model := porcupine.Model{
		Init: func() any { return counters{} },
		Step: func(state, input, output any) (bool, any) {
			s, c, want := state.(counters), input.(call), counters{}
			switch c.kind {
			case 0, 1:
				s[c.a] += int64(1 - c.kind)
				want[0] = s[c.a]
			case 2:
				s[c.a], s[c.b] = 7, 7
			case 3, 6:
				want = s
			case 4, 5:
				s[c.a]--
				want[0] = s[c.a]
				s[c.b]++
				if want[1] = s[c.b]; c.kind == 5 {
					s = state.(counters)
				}
			case 7:
				s[c.a], s[c.b] = 0, 0
			}
			return want == output, s
		},
	}
	for round := range uint64(20) {
		db, histories := fresh(t), make([][]porcupine.Operation, 4)
		var ticks atomic.Int64
		var wg sync.WaitGroup
		for client := range histories {
			wg.Go(func() {
				rng := rand.New(rand.NewPCG(round, uint64(client)))
				for range 200 {
					c, start := call{rng.IntN(8), rng.IntN(3), rng.IntN(3)}, ticks.Add(1)
					out := run(db, c)
					histories[client] = append(histories[client], porcupine.Operation{Input: c, Call: start, Output: out, Return: ticks.Add(1)})
				}
			})
		}
		wg.Wait()
		var all []porcupine.Operation
		for _, history := range histories {
			all = append(all, history...)
		}
		require.True(t, porcupine.CheckOperations(model, all), fmt.Sprint("round ", round))
	}
}
