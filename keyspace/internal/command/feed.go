package command

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
)

// Feed repeats a primary's commands on a keyspace that follows it. It is for one
// goroutine, and needs no Close.
type Feed struct {
	session  Session
	inMulti  bool
	queued   []queuedCommand
	revivals revivals
}

// FeedError is a command of the primary that failed, and so changed nothing.
type FeedError struct {
	Command, Key string
	Err          error
}

func (e *FeedError) Error() string {
	if e.Key == "" {
		return fmt.Sprintf("%q: %v", e.Command, e.Err)
	}
	return fmt.Sprintf("%q on the key %q: %v", e.Command, e.Key, e.Err)
}

func (e *FeedError) Unwrap() error { return e.Err }

var (
	errUnknown      = errors.New("a keyspace has no such command; keep what needs it on a server that is not followed")
	errUnrepeatable = errors.New("a primary should send its effects, since to run it again could have others")
	errMisplaced    = errors.New("MULTI and EXEC are not in pairs")
	// A primary sends only a trim that removed something.
	errNothingTrimmed = errors.New("it removed entries on the primary, and would remove none here")
)

// NewFeed returns a Feed that starts in a numbered database.
func NewFeed(db *keyspace.DB, selected int) *Feed {
	f := new(Feed)
	s := &f.session
	s.host, s.ctx = NewHost(db, Options{}), context.Background()
	s.caller = engine.Caller{Primary: true, Unlimited: true}
	s.scope = keyspace.Scope(core(&db.Scope).For(&s.caller))
	s.selectDB(selected)
	return f
}

// Expect says which kind of server the commands come from.
func (f *Feed) Expect(dialect engine.Dialect) { f.session.caller.Dialect = dialect }

// Tick comes before a run of commands. It reads the time for keys' idle times.
func (f *Feed) Tick() { f.session.caller.Now = f.session.host.now() }

// InTransaction reports whether commands wait for EXEC.
func (f *Feed) InTransaction() bool { return f.inMulti }

// Discard forgets the commands that wait for EXEC.
func (f *Feed) Discard() { f.inMulti, f.queued = false, nil }

// Apply runs a command, or keeps it for EXEC. It keeps none of the slice. An error is a
// *FeedError, and undoes the whole of a transaction.
func (f *Feed) Apply(words []string) error {
	if changesNoData(words) {
		if spells(words[0], "ping") {
			f.revivals.age()
		}
		return nil
	}
	if spells(words[0], "restore-asking") { // a key that moves here within a cluster
		words[0] = "restore"
	}
	command, err := Find(words)
	switch {
	case command == nil:
		return feedError(nil, words, errUnknown)
	case err != nil:
		return feedError(nil, words, err)
	case command.Name == "multi" && !f.inMulti:
		f.inMulti = true
		return nil
	case command.Name == "exec" && f.inMulti:
		return f.exec()
	case command.Name == "multi", command.Name == "exec":
		return feedError(command, words, errMisplaced)
	case !command.isRepeatable():
		return feedError(command, words, errUnrepeatable)
	case f.inMulti:
		f.queued = append(f.queued, queuedCommand{command, slices.Clone(words)})
		return nil
	}
	return f.run(command, words)
}

// changesNoData is true of what a primary sends about the link, its script cache, the
// owner of a slot, or how it holds a HyperLogLog.
func changesNoData(words []string) bool {
	name := words[0]
	return spells(name, "ping") || spells(name, "replconf") || spells(name, "script") || spells(name, "pfdebug") ||
		spells(name, "cluster") && len(words) > 1 && spells(words[1], "setslot")
}

// isRepeatable is false of scripts, waits and random pops. A primary sends their effects.
func (c *Command) isRepeatable() bool {
	return c.Name == "select" || c.Flags&(Write|MayReplicate) != 0 && c.Flags&Blocking == 0 && c.Name != "spop"
}

func (f *Feed) exec() error {
	defer f.Discard()
	err := f.session.atomically(func() error {
		for i, q := range f.queued {
			if err := f.checkRefill(f.queued[i:]); err != nil {
				return err
			}
			if err := f.run(q.command, q.words); err != nil {
				return err
			}
		}
		return nil
	})
	if _, named := errors.AsType[*FeedError](err); err != nil && !named {
		return &FeedError{Command: "EXEC", Err: err}
	}
	return err
}

// run is Session.run with no reply and no statistics, and keeps the native error.
func (f *Feed) run(command *Command, words []string) (err error) {
	s := &f.session
	s.call = Call{session: s, db: &s.scope, out: &s.out, command: command, words: words, args: words[command.depth:]}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		if recycle(&s.out); err != nil {
			err = feedError(command, words, err)
		}
	}()
	if err := f.check(&s.call); err != nil {
		return err
	}
	return command.run(&s.call)
}

// feedError names the command and its key, but none of its values. The command may be nil.
func feedError(command *Command, words []string, err error) error {
	failure := &FeedError{Command: excerpt(words[0], maxExcerpt), Err: err}
	if command != nil {
		if keys := command.KeyPositions(nil, words); len(keys) > 0 {
			failure.Key = excerpt(words[keys[0]], maxExcerpt)
		}
	}
	return failure
}

// fromPrimary reports whether the call comes through a Feed.
func (c *Call) fromPrimary() bool { return c.session.caller.Primary }

// fromValkey reports whether it does, and the primary is Valkey.
func (c *Call) fromValkey() bool { return c.session.caller.Dialect == engine.Valkey }

var errForgotten = errors.New("the producer's key is forgotten")

// countRepeat is XADD with an open ID from a primary, which sends that only if it found the
// producer's key and added nothing. By now the key may have aged out here.
func countRepeat(c *Call, key keyspace.Stream, options keyspace.StreamAddOptions, fields []keyspace.Pair) error {
	if options.Producer == "" {
		return errUnrepeatable
	}
	err := c.db.Update(func(tx *keyspace.Tx) error {
		_, added, err := key.In(tx).AddWith(options, fields...)
		if added || errors.Is(err, stream.ErrIDExhausted) {
			return errForgotten
		}
		return err
	})
	if errors.Is(err, errForgotten) {
		return nil
	}
	return err
}

// What clients see of a keyspace that follows.

func splitAddr(addr string) (host string, port int) {
	host, text, err := net.SplitHostPort(addr)
	if err != nil {
		return addr, 0
	}
	port, _ = strconv.Atoi(text)
	return host, port
}

func (h *Host) roleName() string {
	if h.engine().Following() {
		return "replica"
	}
	return "master"
}

func (c *Call) writeReplicaRole(link engine.Link) {
	host, port := splitAddr(link.Addr)
	c.out.Array(5)
	c.writeBulks("slave", host)
	c.out.Int(port)
	switch {
	case link.Up:
		c.out.Bulk("connected")
	case link.Syncing:
		c.out.Bulk("sync")
	default:
		c.out.Bulk("connecting")
	}
	c.out.Int64(link.Offset)
}

func (r *report) replica(link engine.Link) {
	host, port := splitAddr(link.Addr)
	status, syncing := "down", 0
	if link.Up {
		status = "up"
	}
	if link.Syncing {
		syncing = 1
	}
	r.field("role", "slave")
	r.field("master_host", host)
	r.field("master_port", port)
	r.field("master_link_status", status)
	r.field("master_sync_in_progress", syncing)
	r.field("slave_repl_offset", link.Offset)
	r.field("slave_read_only", 1)
}
