package keyspace

import (
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Options configure a DB. The zero value of each field is a good default.
type Options struct {
	// MemoryLimit bounds [Stats].Memory, in bytes. Zero means no limit.
	MemoryLimit int64
	// Eviction says which keys make room at the limit. By default none does, and
	// a write that needs more memory is [ErrOutOfMemory].
	Eviction Eviction

	// Databases is how many numbered databases there are. The default is 16, and
	// the most is 4096.
	Databases int
	// SubscriberBuffer is how many bytes of messages may wait for a subscription
	// before it is cut off. The default is 32 MB.
	SubscriberBuffer int

	// Clock replaces the system's clock.
	Clock Clock
	// Seed makes random picks the same in every run. Zero picks a random seed.
	Seed uint64

	// The rest are for [Open].

	// Sync says what a crash may take. The default is [SyncEverySecond].
	Sync SyncPolicy
	// SnapshotLogSize is the least size of the files, in bytes, that is worth a
	// snapshot. Past it, one starts when the log outgrows the last snapshot, or half
	// of the data has gone. The default is 16 MB, and a negative size means never.
	SnapshotLogSize int64
	// SnapshotRules start further snapshots. With [SnapshotsOnly], nil means Redis's
	// rules: 1 change after an hour, 100 after 5 minutes, or 10,000 after a minute.
	SnapshotRules []SnapshotRule
	// OnError hears of each failure in the background, of a snapshot or a sync, in a
	// goroutine of its own. The default prints it with package log.
	OnError func(error)
}

const (
	defaultDatabases        = 16
	maxDatabases            = engine.MaxDatabases
	defaultSubscriberBuffer = 32 << 20
)

// Clock is the source of all of a DB's time: deadlines, stream IDs, idle times
// and timeouts. Its methods are called from many goroutines, under locks, and
// must not use the DB.
type Clock interface {
	Now() time.Time
	// AfterFunc calls f once d has passed, as [time.AfterFunc] does: never before
	// it has returned, nor while it holds a lock that its methods need.
	AfterFunc(d time.Duration, f func()) (stop func() bool)
}

// Eviction is a choice of the keys to drop when memory is full. As in Redis, LRU
// and LFU drop the worst of a sample.
type Eviction uint8

// The policies, each with Redis's name for it. The last four drop only keys that
// have a TTL, and refuse growth once there are none.
const (
	NoEviction          = Eviction(engine.NoEviction)          // noeviction
	EvictLRU            = Eviction(engine.EvictLRU)            // allkeys-lru
	EvictLFU            = Eviction(engine.EvictLFU)            // allkeys-lfu
	EvictRandom         = Eviction(engine.EvictRandom)         // allkeys-random
	EvictExpiringLRU    = Eviction(engine.EvictExpiringLRU)    // volatile-lru
	EvictExpiringLFU    = Eviction(engine.EvictExpiringLFU)    // volatile-lfu
	EvictExpiringRandom = Eviction(engine.EvictExpiringRandom) // volatile-random
	EvictNearestTTL     = Eviction(engine.EvictNearestTTL)     // volatile-ttl
)

// withDefaults returns a copy of o, which may be nil, with its gaps filled.
func (o *Options) withDefaults() (filled Options) {
	if o != nil {
		filled = *o
	}
	if filled.Databases <= 0 {
		filled.Databases = defaultDatabases
	}
	filled.Databases = min(filled.Databases, maxDatabases)
	if filled.SubscriberBuffer <= 0 {
		filled.SubscriberBuffer = defaultSubscriberBuffer
	}
	if filled.Eviction > EvictNearestTTL {
		filled.Eviction = NoEviction
	}
	return filled
}

func (o *Options) engineConfig() engine.Config {
	return engine.Config{
		Clock:     o.Clock,
		Databases: o.Databases,
		Seed:      o.Seed,
		Settings:  engine.Settings{MemoryLimit: max(o.MemoryLimit, 0), Policy: engine.Policy(o.Eviction)},
	}
}
