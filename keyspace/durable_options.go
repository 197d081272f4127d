package keyspace

import (
	"cmp"
	"log"
	"math"
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/persist"
)

// SyncPolicy says what a crash may take from a DB that came from [Open]. It can
// differ from one Open to the next, and runs in real time whatever the Clock.
type SyncPolicy int

const (
	// SyncEverySecond loses nothing in a crash of the process, and at most the
	// last second in a power failure. Redis: appendfsync everysec.
	SyncEverySecond = SyncPolicy(persist.SyncEverySecond)
	// SyncAlways loses nothing in either: a write returns once it is on the disk,
	// and concurrent writers share each sync. Redis: appendfsync always.
	SyncAlways = SyncPolicy(persist.SyncAlways)
	// SyncNever loses nothing in a crash of the process, and in a power failure
	// what the system had not written yet. Redis: appendfsync no.
	SyncNever = SyncPolicy(persist.SyncNever)
	// SnapshotsOnly keeps no log, so either takes all since the last snapshot.
	// Close takes one. It suits caches. Redis: appendonly no.
	SnapshotsOnly = SyncPolicy(persist.SnapshotsOnly)
)

// SnapshotRule starts a snapshot once there have been so many changes since the
// last, and so much time has passed on the DB's clock. An operation makes one
// change for each key that it writes or removes. Redis: the setting "save".
type SnapshotRule struct {
	Changes int
	After   time.Duration
}

const defaultSnapshotLogSize = 16 << 20

var defaultSnapshotRules = []SnapshotRule{{1, time.Hour}, {100, 5 * time.Minute}, {10_000, time.Minute}}

func (o *Options) diskConfig() (engine.DiskConfig, error) {
	config := engine.DiskConfig{
		Policy:     persist.SyncPolicy(o.Sync),
		MinLogSize: cmp.Or(o.SnapshotLogSize, defaultSnapshotLogSize),
		OnError:    o.OnError,
	}
	if o.Sync < SyncEverySecond || o.Sync > SnapshotsOnly {
		return config, invalid("there is no such sync policy")
	}
	if config.MinLogSize < 0 {
		config.MinLogSize = math.MaxInt64
	}
	if config.OnError == nil {
		config.OnError = func(err error) { log.Print("keyspace: ", err) }
	}
	rules := o.SnapshotRules
	if rules == nil && o.Sync == SnapshotsOnly {
		rules = defaultSnapshotRules
	}
	for _, rule := range rules {
		if rule.Changes <= 0 || rule.After < 0 {
			return config, invalid("a snapshot rule needs at least one change, and a time that is not negative")
		}
		config.Rules = append(config.Rules, engine.SnapshotRule(rule))
	}
	return config, nil
}
