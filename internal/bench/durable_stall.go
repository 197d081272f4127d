package main

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/keyspace"
)

const durableRate = 15_000 // writes a second

// stall overwrites random elements during a snapshot, with the log on, and takes
// the median over the rounds. Our extra memory is all that the process allocates
// meanwhile, as if none were collected; Redis's is what it reports as copied.
func (b durableBench) stall(data durableData) {
	stall := measure.Row{Operation: "longest write during a snapshot, " + data.name, Size: durableSize, Target: 2}
	memory := measure.Row{Operation: "extra memory during a snapshot, " + data.name, Size: durableSize}
	if !b.Wants(stall) && !b.Wants(memory) {
		return
	}
	ctx, names, n := context.Background(), durableNames(durableSize), durableSize
	rng := rand.New(rand.NewPCG(3, 4))
	longestDuring := func(snapshot func(), write func(name string, n int) error) float64 {
		done := make(chan struct{})
		go func() { time.Sleep(5 * time.Millisecond); snapshot(); close(done) }()
		longest, previous := time.Duration(0), time.Now()
		for next := time.Now(); ; next = next.Add(time.Second / durableRate) {
			select {
			case <-done:
				return longest.Seconds() * 1000
			default:
			}
			time.Sleep(time.Until(next))
			n++
			check(write(names[rng.IntN(durableSize)], n))
			// From when it was due, or could start, so that a starved writer counts.
			now := time.Now()
			longest = max(longest, min(now.Sub(next), now.Sub(previous)))
			previous = now
		}
	}
	medians := func(round func() (stall, memory float64)) (stall, memory float64) {
		stalls, memories := make([]float64, b.Rounds), make([]float64, b.Rounds)
		for i := range b.Rounds {
			stalls[i], memories[i] = round()
		}
		slices.Sort(stalls)
		slices.Sort(memories)
		return stalls[b.Rounds/2], memories[b.Rounds/2]
	}

	var db *keyspace.DB
	dir := b.dir()
	check(data.fillKermes(dir, &keyspace.Options{Sync: keyspace.SnapshotsOnly}).Close())
	live := measure.Heap(func() *keyspace.DB { db = must(keyspace.Open(dir, nil)); return db })
	ourStall, ourMemory := medians(func() (float64, float64) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		longest := longestDuring(
			func() { check(db.Snapshot(ctx)) },
			func(name string, n int) error { return data.kermes(&db.Scope, name, n) })
		runtime.ReadMemStats(&after)
		return longest, 100 * float64(after.TotalAlloc-before.TotalAlloc) / live
	})
	check(db.Close())

	r := startDurableRedis(b.dir(), "--appendonly", "yes", "--auto-aof-rewrite-percentage", "0")
	defer r.stop()
	data.fillRedis(r)
	redisStall, redisMemory := medians(func() (float64, float64) {
		longest := longestDuring(
			func() {
				check(r.BgRewriteAOF(ctx).Err())
				r.awaitRewrite()
			},
			func(name string, n int) error { return data.redis(r, name, n) })
		return longest, 100 * r.info("Persistence", "aof_last_cow_size") / r.info("Memory", "used_memory")
	})
	b.Compare(stall, "ms", ourStall, measure.Result{Name: "Redis", Cost: redisStall})
	b.Compare(memory, "%", ourMemory, measure.Result{Name: "Redis", Cost: redisMemory})
}
