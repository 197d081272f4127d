package durability

import (
	"context"
	"flag"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
	"github.com/kermes/kermes/keyspace/internal/workload"
)

var soakFor = flag.Duration("soak", 0, "run the soak test for this long, such as 10m")

// TestSoak runs mixed load on real files, and checks that nothing creeps.
func TestSoak(t *testing.T) {
	if *soakFor == 0 {
		t.Skip("runs with -soak")
	}
	dir, clock := t.TempDir(), new(fakeclock.Clock)
	options := &keyspace.Options{
		MemoryLimit: 4 << 20, Eviction: keyspace.EvictLRU, SnapshotLogSize: 4 << 20, Clock: clock,
		OnError: func(err error) { t.Error(err) },
	}
	db := must(keyspace.Open(dir, options))
	ctx, stop := context.WithTimeout(t.Context(), *soakFor)
	defer stop()
	var load sync.WaitGroup
	for seed := range uint64(2) {
		load.Go(func() { assert.NoError(t, soakWriter(ctx, db, seed)) })
		load.Go(func() { soakWaiter(ctx, db) })
		load.Go(func() { soakSubscriber(ctx, db) })
	}

	const samples = 120
	usage := map[string][]int64{}
	for range samples {
		time.Sleep(*soakFor / (samples + 1))
		for name, amount := range resources(dir) {
			usage[name] = append(usage[name], amount)
		}
	}
	load.Wait()

	// The first quarter warms up. Use is a sawtooth, so peaks and troughs must each agree.
	// A steady leak shows in the troughs: it triples from the second quarter's to the last's.
	for name, series := range usage {
		early, late := series[samples/4:samples/2], series[samples*3/4:]
		low, high := slices.Min(early), slices.Max(early)
		t.Logf("%s: %d to %d in the second quarter, and %d to %d in the last", name, low, high, slices.Min(late), slices.Max(late))
		assert.LessOrEqual(t, slices.Min(late), low+low/4+4, name)
		assert.LessOrEqual(t, slices.Max(late), high+high/2+4, name)
	}
	stats := db.Stats()
	t.Logf("%+v", stats)
	require.Positive(t, stats.Evicted)
	require.Positive(t, stats.Expired)

	clock.Freeze()
	live := workload.Dump(db)
	require.NoError(t, db.Close())
	db = must(keyspace.Open(dir, options))
	requireSame(t, live, workload.Dump(db))
	require.NoError(t, db.Close())
}

func soakWriter(ctx context.Context, db *keyspace.DB, seed uint64) error {
	rng := seeded(seed)
	for ctx.Err() == nil {
		name, member := strconv.Itoa(rng.IntN(50_000)), strconv.Itoa(rng.IntN(1000))
		ttl := time.Duration(1+rng.IntN(5000)) * time.Millisecond
		var err error
		switch rng.IntN(8) {
		case 0:
			err = db.Str("page:" + name).Set(strings.Repeat("x", rng.IntN(2000)))
		case 1:
			_, err = db.Str("rate:" + name).ExpiringOnce(ttl).Incr(1)
		case 2:
			err = db.ZSet("recent:" + name).Capped(5).Expiring(ttl).Bump(member)
		case 3:
			_, err = db.List("jobs").Capped(1000).PushBack(name)
		case 4:
			_, err = db.Stream("events").Capped(1000).Add(keyspace.Pair{Key: "user", Value: name})
		case 5:
			_, err = db.Hash("sessions").SetManyWith(keyspace.SetManyOptions{Expiry: keyspace.After(ttl)}, keyspace.Pair{Key: name, Value: member})
		case 6:
			err = db.Update(func(tx *keyspace.Tx) error {
				must(tx.Publish("scores", member))
				_, err := tx.ZSet("board").Incr(member, 1)
				return err
			})
		default:
			time.Sleep(100 * time.Microsecond) // lets the subscribers keep up
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// soakWaiter is served on one key, and times out on others that come and go.
func soakWaiter(ctx context.Context, db *keyspace.DB) {
	for i := 0; ctx.Err() == nil; i++ {
		wait, cancel := db.WithTimeout(ctx, time.Millisecond)
		_, _, _ = db.PopListsWait(wait, keyspace.Front, 1, "jobs", "idle:"+strconv.Itoa(i))
		cancel()
	}
}

func soakSubscriber(ctx context.Context, db *keyspace.DB) {
	for ctx.Err() == nil {
		messages, events := must(db.Subscribe("scores")), must(db.SubscribeEvents("rate:*"))
		for i := 0; i < 100 && ctx.Err() == nil; i++ {
			_, _ = messages.Receive(ctx)
			_, _ = events.Receive(ctx)
		}
		messages.Close()
		events.Close()
	}
}

func resources(dir string) map[string]int64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	files := must(os.ReadDir(dir))
	descriptors, _ := os.ReadDir("/dev/fd") // none where the system has no such list
	var disk int64
	for _, file := range files {
		if info, err := file.Info(); err == nil { // a snapshot may have removed it
			disk += info.Size()
		}
	}
	return map[string]int64{
		"heap": int64(memory.HeapAlloc), "goroutines": int64(runtime.NumGoroutine()),
		"open files": int64(len(descriptors)), "files": int64(len(files)), "disk": disk,
	}
}
