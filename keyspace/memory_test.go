package keyspace_test

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/workload"
	"github.com/kermes/kermes/stream"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAccountedMemoryFollowsTheHeap(t *testing.T) {
	writes := map[string]func(db *keyspace.DB, name, text string){
		"string": func(db *keyspace.DB, _, text string) { done(db.Str(text).Set(text)) },
		"ttl":    func(db *keyspace.DB, _, text string) { done(db.Str(text).Expiring(time.Hour).Set(text)) },
		"append": func(db *keyspace.DB, name, text string) { good(db.Str(name).Append(strings.Repeat(text, 4))) },
		"hll":    func(db *keyspace.DB, name, text string) { good(db.HLL(name + text[len(text)-2:]).Add(text)) },
		"list":   func(db *keyspace.DB, name, text string) { good(db.List(name).PushBack(text)) },
		"hash":   func(db *keyspace.DB, name, text string) { good(db.Hash(name).Set(text, text)) },
		"set":    func(db *keyspace.DB, name, text string) { good(db.Set(name).Add(text)) },
		"zset":   func(db *keyspace.DB, name, text string) { done(db.ZSet(name).Bump(text)) },
		"deadlines": func(db *keyspace.DB, name, text string) {
			good(db.Hash(name).SetManyWith(keyspace.SetManyOptions{Expiry: keyspace.After(time.Hour)}, field(text, text)))
		},
		"stream": func(db *keyspace.DB, name, text string) { good(db.Stream(name).Add(field(text, text))) },
		"group": func(db *keyspace.DB, name, text string) {
			options := keyspace.StreamAddOptions{AddOptions: stream.AddOptions{Producer: text, Key: text}}
			found(db.Stream(name).AddWith(options, field("f", "v")))
			_ = db.Stream(name).Group(name).Create(keyspace.Start{})
			good(db.Stream(name).Group(name).Read(text, 1))
		},
	}
	const elements = 10_000
	for kind, write := range writes {
		for _, keys := range []int{elements / 4, 2} {
			db := fresh(t)
			for i := range 1000 { // what each shard keeps for its operations belongs to no key
				write(db, strconv.Itoa(i), "warm"+strconv.Itoa(i))
			}
			done(db.FlushAll())
			base := liveHeap()
			for i := range elements {
				// Each string is a small part of a buffer that nothing else keeps.
				name, text := "key:"+strconv.Itoa(i%keys), "element:"+strconv.Itoa(1e6+i)
				buffer := name + text + strings.Repeat(" ", 200)
				write(db, buffer[:len(name)], buffer[len(name):][:len(text)])
			}
			assert.InEpsilon(t, liveHeap()-base, db.Stats().Memory, 0.25, "%s in %d keys", kind, keys)
			done(db.Close())
		}
	}
}

var kilobyte = strings.Repeat("x", 1000)

func TestAFullKeyspaceRefusesGrowthAndDropsNothing(t *testing.T) {
	const limit = 100_000
	for _, policy := range []keyspace.Eviction{keyspace.NoEviction, keyspace.EvictExpiringLRU, keyspace.EvictNearestTTL} {
		db, _ := frozen(t, keyspace.Options{MemoryLimit: limit, Eviction: policy})
		stored := 0
		for db.Str(strconv.Itoa(stored)).Set(kilobyte) == nil {
			stored++
		}
		assert.ErrorIs(t, failure(db.List("l").PushBack(kilobyte, kilobyte)), keyspace.ErrOutOfMemory)
		assert.Equal(t, stored, good(db.Len()))
		assert.InDelta(t, limit, db.Stats().Memory, 1200)
		done(db.Str("0").Set(kilobyte))
		good(db.Delete("1", "2"))
		done(db.Str("new").Set(kilobyte))
	}
}

func TestWritersCannotPassTheLimitTogether(t *testing.T) {
	db, _ := frozen(t, keyspace.Options{MemoryLimit: 1500})
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Go(func() {
			for range 3000 {
				if s := db.Str(strconv.Itoa(i)); s.Set(kilobyte) == nil {
					assert.Equal(t, 1, good(db.Exists("0", "1", "2", "3")))
					good(s.Drop())
				}
			}
		})
	}
	wg.Wait()
}

func TestEvictionPolicies(t *testing.T) {
	const limit, hot, cold = 300_000, 20, 1000
	for policy, keepsHot := range map[keyspace.Eviction]bool{
		keyspace.EvictLRU: true, keyspace.EvictLFU: true, keyspace.EvictRandom: false, keyspace.EvictNearestTTL: true,
		keyspace.EvictExpiringLRU: true, keyspace.EvictExpiringLFU: true, keyspace.EvictExpiringRandom: false,
	} {
		db, clock := frozen(t, keyspace.Options{MemoryLimit: limit, Eviction: policy})
		evicted := good(db.Select(1).SubscribeEvents("*", "evicted"))
		var hotKeys []string
		for i := range hot {
			hotKeys = append(hotKeys, "hot"+strconv.Itoa(i))
			done(db.Str(hotKeys[i]).Expiring(2 * time.Hour).Set(kilobyte))
			done(db.Str("lasting" + strconv.Itoa(i)).Set(kilobyte))
		}
		for i := range cold {
			clock.Advance(time.Millisecond)
			good(db.Touch(hotKeys...))
			done(db.Select(1).Str(strconv.Itoa(i)).Expiring(time.Hour).Set(kilobyte))
			require.LessOrEqual(t, db.Stats().Memory, int64(limit))
		}
		stats := db.Stats()
		assert.Greater(t, stats.Memory, int64(limit-2000))
		assert.Equal(t, 2*hot+cold, stats.Keys+int(stats.Evicted))
		assert.Len(t, drain(evicted), cold-good(db.Select(1).Len()))
		assert.Equal(t, keepsHot, good(db.Exists(hotKeys...)) == hot, "policy %d", policy)
		assert.Equal(t, policy >= keyspace.EvictExpiringLRU, len(good(db.Keys("lasting*"))) == hot, "policy %d", policy)

		assert.ErrorIs(t, db.Str("huge").Set(strings.Repeat("x", limit)), keyspace.ErrOutOfMemory)
		assert.Equal(t, stats.Keys, db.Stats().Keys)
	}
}

func TestAFullKeyspaceCanAlwaysBeEmptied(t *testing.T) {
	db, g := fresh(t), workload.New(6)
	setLimit := func(limit int64) {
		done((*engine.Scope)(&db.Scope).RunAlone(engine.Reading, func(op *engine.Op) error {
			op.Configure(engine.Settings{MemoryLimit: limit})
			return nil
		}))
	}
	removes := regexp.MustCompile(`Delete|Drop|Pop|Trim|Take|KeepTop|Ack|Persist|Flush|Swap`)
	for range 5000 {
		w := g.Next()
		if !removes.MatchString(w.Kind()) {
			_ = w.Apply(db)
			continue
		}
		setLimit(1)
		assert.NotErrorIs(t, w.Apply(db), keyspace.ErrOutOfMemory, w)
		setLimit(0)
	}

	// Removals from a large stream rebuild its trees.
	s := db.Stream("large")
	done(s.Group("g").Create(keyspace.Start{}))
	var ids []stream.ID
	for range 2000 {
		ids = append(ids, good(s.Add(field("f", "v"))))
	}
	good(s.Group("g").Read("ann", 0))
	setLimit(1)
	for i := range ids {
		assert.Equal(t, 1, good(s.Group("g").Ack(ids[i*7%len(ids)])))
	}
}
