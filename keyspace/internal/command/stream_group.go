package command

import (
	"cmp"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

// group reads a key and the name of a group.
func (c *Call) group() keyspace.Group { return c.stream().Group(c.next()) }

// groupFirst is streamFirst for a group.
func (c *Call) groupFirst(group keyspace.Group) error {
	_, err := group.Info()
	return cmp.Or(err, c.err)
}

func noKeyOrGroup(key, group string) resp.Error {
	return errorf("NOGROUP No such key '%s' or consumer group '%s'", whole(key), whole(group))
}

// needingGroup wraps the handler of a command that has one error for a missing stream
// and a missing group.
func needingGroup(run func(*Call, keyspace.Group) error) func(*Call) error {
	return func(c *Call) error {
		err := run(c, c.group())
		if isMissing(err) {
			return noKeyOrGroup(c.words[1], c.words[2])
		}
		return err
	}
}

// aboutGroup is needingGroup for a subcommand, which tells the two apart.
func aboutGroup(noKey resp.Error, run func(*Call, keyspace.Group) error) func(*Call) error {
	return func(c *Call) error {
		err := reword(run(c, c.group()), keyspace.ErrNoKey, noKey)
		if isMissing(err) {
			return errorf("NOGROUP No such consumer group '%s' for key name '%s'", whole(c.words[3]), whole(c.words[2]))
		}
		return err
	}
}

func xgroup(run func(*Call, keyspace.Group) error) func(*Call) error {
	return aboutGroup("ERR The XGROUP subcommand requires the key to exist. "+
		"Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.", run)
}

// groupOptions reads the options of XGROUP CREATE and SETID.
func (c *Call) groupOptions(creating bool) keyspace.GroupOptions {
	options := keyspace.GroupOptions{IfPresent: true, Idempotency: c.newStream()}
	for c.more() {
		switch {
		case creating && c.accept("mkstream"):
			options.IfPresent = false
		case c.acceptWith("entriesread", 1):
			options.EntriesRead = keyspace.Maybe[int64]{Value: c.int64(), OK: true}
			c.failIf(options.EntriesRead.Value < -1, "ERR value for ENTRIESREAD must be positive or -1")
		default:
			c.fail(c.wrongSubcommand())
		}
	}
	return options
}

// groupStart parses where a group starts, in a call of at most so many words.
func (c *Call) groupStart(word string, mostWords int, parse func(string, uint64) stream.ID) keyspace.Start {
	if len(c.words) > mostWords {
		c.fail(c.wrongSubcommand())
	}
	if word == "$" {
		return keyspace.OnlyNew()
	}
	return keyspace.AfterID(parse(word, 0))
}

func xgroupCreate(c *Call, group keyspace.Group) error {
	word, options := c.next(), c.groupOptions(true)
	if c.err != nil {
		return c.err
	}
	key, start := c.db.Stream(c.words[2]), c.groupStart(word, 8, c.parseID)
	switch {
	case c.err == nil:
		return c.replyOK(group.CreateWith(start, options))
	case options.IfPresent:
		return c.streamFirst(key)
	}
	return c.keyFirst(key.Len, nil)
}

func xgroupSetID(c *Call, group keyspace.Group) error {
	word, options := c.next(), c.groupOptions(false)
	if c.err != nil {
		return c.err
	}
	start := c.groupStart(word, 7, c.parseBound)
	if c.err != nil {
		return c.groupFirst(group)
	}
	return c.replyOK(group.SetIDWith(start, options))
}

func xgroupDestroy(c *Call, group keyspace.Group) error { return c.replyFlag(group.Drop()) }

func xgroupCreateConsumer(c *Call, group keyspace.Group) error {
	return c.replyFlag(group.CreateConsumer(c.next()))
}

func xgroupDelConsumer(c *Call, group keyspace.Group) error {
	return c.replyInt(group.DeleteConsumer(c.next()))
}

var xgroupHelp = help(
	"CREATE <key> <group> <id|$> [MKSTREAM] [ENTRIESREAD <count>]: Makes a group that reads on from an ID, and with MKSTREAM a missing stream.",
	"SETID <key> <group> <id|$> [ENTRIESREAD <count>]: Has a group read on from an ID, up to which the stream has had <count> entries.",
	"DESTROY <key> <group>: Drops a group, with its consumers and pending entries.",
	"CREATECONSUMER <key> <group> <consumer>: Adds a consumer before its first read.",
	"DELCONSUMER <key> <group> <consumer>: Drops a consumer, with the entries that are pending for it.",
)
