package keyspace

import (
	"context"
	"io"
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/persist"
)

// Open returns the DB that is kept in dir, which it creates if need be. The
// options may be nil. A write that has returned then survives a crash of the
// process, and a power failure takes at most the last second: see [SyncPolicy].
// Time that passed while the DB was closed counts against TTLs.
//
// Open cuts off a write that a crash left incomplete, and [DB.Recovery] says so.
// It refuses anything else that would lose data, and leaves the files as they are:
// [ErrCorrupt], [ErrMissingFile] and [ErrNewerFormat], each in a
// *[persist.DataError] with the file and offset; [ErrLocked]; and [ErrNoDatabase]
// for keys in a database past Options.Databases. It loads every key, whatever
// Options.MemoryLimit is.
func Open(dir string, options *Options) (*DB, error) {
	o := options.withDefaults()
	disk, err := o.diskConfig()
	if err != nil {
		return nil, err
	}
	e, err := engine.Open(dir, o.engineConfig(), disk)
	if err != nil {
		return nil, err
	}
	return &DB{Scope(e.Scope()), &o}, nil
}

// Repair makes a directory that [Open] refuses as damaged fit to open. It keeps
// what precedes the first damage, sets the originals aside, and says what it
// dropped. It changes nothing in a sound directory.
func Repair(dir string) (persist.Repairs, error) { return engine.Repair(dir) }

// Recovery says what [Open] found: whether the DB had crashed, and what was cut off.
func (db *DB) Recovery() persist.Recovery { return db.core().Engine().Recovery() }

// Sync returns once every write so far is on the disk, as if it had been made
// under [SyncAlways]. Without a log it is [ErrNotDurable].
func (db *DB) Sync() error { return db.core().Engine().Sync() }

// Snapshot writes one instant of all numbered databases to the directory, and
// deletes the log up to there, in O(n). Writers go on meanwhile. Snapshots also
// run by themselves; if one is running, this one follows it. A failure loses
// nothing.
//
// Inside a transaction it can only wait for ctx to end: use [DB.StartSnapshot].
// Redis: SAVE.
func (db *DB) Snapshot(ctx context.Context) error { return db.core().Engine().Snapshot(ctx) }

// StartSnapshot starts a [DB.Snapshot] in the background, unless one is under way.
// [DB.Persistence] has the outcome. Called inside a transaction, the snapshot
// follows it. Redis: BGSAVE, BGREWRITEAOF.
func (db *DB) StartSnapshot() (started bool, err error) { return db.core().Engine().StartSnapshot() }

// Backup writes one instant of all numbered databases to w, in the format of a
// snapshot file, in O(n). Writers go on meanwhile, however slow w is. It works on
// a DB in memory too. Inside a transaction it can only wait for ctx to end.
func (db *DB) Backup(ctx context.Context, w io.Writer) error {
	if w == nil {
		return invalid("the writer is nil")
	}
	return db.core().Engine().Backup(ctx, w)
}

// Restore replaces all numbered databases by a backup, or by a snapshot file, in
// one step. Watchers and blocked calls hear of it as they would of a flush and
// new writes. It needs memory for both sets of data.
//
// Other operations go on while r is read. In a durable DB they then wait while the
// data is written, and it is on the disk when Restore returns.
//
// After an error the DB is as it was, though after [ErrSyncFailed] the next Open
// may find either state. Inside a transaction it can only wait for ctx to end.
func (db *DB) Restore(ctx context.Context, r io.Reader) error {
	if r == nil {
		return invalid("the reader is nil")
	}
	e := db.core().Engine()
	stage, err := e.LoadBackup(ctx, r)
	if err != nil {
		return err
	}
	return e.Replace(ctx, stage)
}

// Persistence is the state of a DB's files. It is zero for a DB in memory.
type Persistence struct {
	Durable               bool
	LogSize, SnapshotSize int64  // in bytes
	Changes               uint64 // since the instant of the last snapshot: see [SnapshotRule]

	Snapshotting     bool
	Snapshots        uint64    // how many have succeeded since Open
	LastSnapshot     time.Time // when the last of them ended, or else when Open did
	LastSnapshotTook time.Duration

	// SnapshotErr is why the last snapshot failed, until one succeeds. SyncErr
	// matches [ErrSyncFailed] once a sync has failed.
	SnapshotErr, SyncErr error
}

// Persistence returns the state of the DB's files, in O(1). It may be called
// inside a transaction. Redis: INFO persistence, LASTSAVE.
func (db *DB) Persistence() Persistence { return Persistence(db.core().Engine().DiskStatus()) }
