package command

import (
	"context"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

const (
	errInMemory resp.Error = "ERR this keyspace is kept in memory only, so there is nowhere to save it"
	errSaving   resp.Error = "ERR Background save already in progress"
)

// memorySave is the last save of a keyspace that has no files.
type memorySave struct {
	at            int64 // in Unix milliseconds; as in Redis, the start counts as one
	changes, made uint64
}

func (h *Host) lastMemorySave() memorySave {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.saved
}

// savesInMemory reports whether a save has only to be noted, by noteSave.
func (c *Call) savesInMemory() bool {
	h := c.session.host
	return h.savesInMemory && !h.db.Persistence().Durable
}

func (c *Call) noteSave() error {
	h := c.session.host
	return alone(c.db, func(op *engine.Op) {
		at, changes := op.Now(), op.Stats().Changes
		h.mu.Lock()
		defer h.mu.Unlock()
		h.saved = memorySave{at, changes, h.saved.made + 1}
	})
}

func save(c *Call) error {
	if c.savesInMemory() {
		return c.replyOK(c.noteSave())
	}
	db := c.session.host.db
	if db.Persistence().Snapshotting {
		return errSaving
	}
	return c.replyOK(reword(db.Snapshot(c.session.ctx), keyspace.ErrNotDurable, errInMemory))
}

func bgsave(c *Call) error {
	c.accept("schedule") // nothing but a snapshot is ever in the way
	if err := c.done(); err != nil {
		return err
	}
	return c.startSnapshot("Background saving", errSaving)
}

// bgrewriteaof takes a snapshot too, since that is what shortens the log.
func bgrewriteaof(c *Call) error {
	const job = "Background append only file rewriting"
	return c.startSnapshot(job, "ERR "+job+" already in progress")
}

func (c *Call) startSnapshot(job string, busy resp.Error) error {
	started, err := c.session.host.db.StartSnapshot()
	if c.savesInMemory() {
		started, err = true, c.noteSave()
	}
	switch {
	case err != nil:
		return reword(err, keyspace.ErrNotDurable, errInMemory)
	case !started:
		return busy
	case core(c.db).InTransaction():
		c.out.Status(job + " scheduled")
	default:
		c.out.Status(job + " started")
	}
	return nil
}

// lastSave is in Unix seconds.
func (h *Host) lastSave() int64 {
	if p := h.db.Persistence(); p.Durable {
		return p.LastSnapshot.Unix()
	}
	return h.lastMemorySave().at / 1000
}

func lastsave(c *Call) error { return c.replyInt64(c.session.host.lastSave(), nil) }

// awaitReplicas waits out the timeout if any are wanted, since there are none.
func (c *Call) awaitReplicas(wanted int64, timeout time.Duration) error {
	if c.err != nil || wanted <= 0 {
		return c.err
	}
	return c.block(timeout, func(ctx context.Context) error {
		_, err := core(c.db).Block(ctx, engine.Wait{Try: func(*engine.Op) (bool, error) { return false, nil }})
		return err
	})
}

func wait(c *Call) error { return c.replyInt(0, c.awaitReplicas(c.int64(), c.timeoutMilli())) }

func waitaof(c *Call) error {
	local, replicas, timeout := c.intBetween(0, 1), c.intAtLeast(0, errNotPositive), c.timeoutMilli()
	config, err := c.configuration()
	c.fail(err)
	if c.err != nil {
		return c.err
	}
	logged := config.engine.Log != nil
	c.failIf(local > 0 && !logged, "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.")
	// A transaction's writes have yet to reach the log.
	synced := logged && !core(c.db).InTransaction()
	if synced {
		c.fail(c.session.host.db.Sync())
	}
	err = c.awaitReplicas(int64(replicas), timeout)
	c.out.Array(2)
	c.out.Flag(synced)
	return c.replyInt(0, err)
}

func role(c *Call) error {
	if link, following := c.session.host.engine().Link(); following {
		c.writeReplicaRole(link)
		return nil
	}
	c.out.Array(3)
	c.out.Bulk("master")
	c.out.Int(0)
	c.out.Array(0)
	return nil
}
