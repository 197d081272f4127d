package command

import (
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/resp"
)

func (c *Command) has(flags Flags) bool { return c.Flags&flags != 0 }

// flagNames returns the flags that Redis shows, in its order.
func (c *Command) flagNames() []string {
	return marked(mark{"write", c.has(Write)}, mark{"readonly", c.has(ReadOnly)}, mark{"denyoom", c.has(DenyOOM)},
		mark{"admin", c.has(Admin)}, mark{"pubsub", c.has(PubSub)}, mark{"noscript", c.has(NoScript)},
		mark{"blocking", c.has(Blocking)}, mark{"loading", c.has(Loading)}, mark{"stale", c.has(Stale)},
		mark{"skip_monitor", c.has(SkipMonitor)}, mark{"skip_slowlog", c.has(SkipSlowlog)}, mark{"fast", c.has(Fast)},
		mark{"no_auth", c.has(NoAuth)}, mark{"no_mandatory_keys", c.has(NoMandatoryKeys)},
		mark{"no_async_loading", c.has(NoAsyncLoading)}, mark{"no_multi", c.has(NoMulti)},
		mark{"movablekeys", c.Keys.More != nil}, mark{"allow_busy", c.has(AllowBusy)})
}

// categories returns the command's ACL categories, in Redis's order.
func (c *Command) categories() []string {
	family, _, _ := strings.Cut(c.Name, "|")
	in := func(families ...string) bool { return slices.Contains(families, family) }
	group := c.Group
	switch {
	case c.IsContainer() && c.run == nil:
		return []string{"@slow"}
	case in("wait", "waitaof", "command"):
		group = "connection"
	case in("dbsize", "flushall", "flushdb", "swapdb"):
		group = "generic"
	}
	sorts, admin := in("sort", "sort_ro"), c.has(Admin) || in("lastsave", "role")
	return marked(mark{"@keyspace", group == "generic" && !sorts},
		mark{"@read", c.has(ReadOnly) && group != "scripting"}, mark{"@write", c.has(Write)},
		mark{"@set", group == "set" || sorts}, mark{"@sortedset", group == "sorted-set" || sorts}, mark{"@list", group == "list" || sorts},
		mark{"@" + group, slices.Contains([]string{"hash", "string", "bitmap", "hyperloglog", "geo", "stream"}, group)},
		mark{"@pubsub", c.has(PubSub)}, mark{"@admin", admin}, mark{"@fast", c.has(Fast)}, mark{"@slow", !c.has(Fast)},
		mark{"@blocking", c.has(Blocking)},
		mark{"@dangerous", admin || sorts || in("flushall", "flushdb", "swapdb", "keys", "restore", "info")},
		mark{"@connection", group == "connection"}, mark{"@transaction", group == "transactions"}, mark{"@scripting", group == "scripting"})
}

func (c *Call) writeStatuses(texts []string) {
	c.out.Set(len(texts))
	for _, text := range texts {
		c.out.Status(text)
	}
}

// writeInfo writes a command, which may be nil, as COMMAND INFO has it.
func (c *Call) writeInfo(command *Command) {
	if command == nil {
		c.out.Null()
		return
	}
	c.out.Array(10)
	c.out.Bulk(command.Name)
	c.out.Int(command.Arity)
	c.writeStatuses(command.flagNames())
	c.out.Int(command.Keys.First)
	c.out.Int(command.Keys.Last)
	c.out.Int(command.Keys.Step)
	c.writeStatuses(command.categories())
	c.out.Set(0) // tips, which are for clusters
	c.writeKeySpecs(command)
	if command.IsContainer() {
		writeArray(c, command.subcommands, c.writeInfo)
	} else {
		c.out.Set(0)
	}
}

// writeKeySpecs calls keys that move "unknown", which sends a client to COMMAND GETKEYS.
func (c *Call) writeKeySpecs(command *Command) {
	k := &command.Keys
	step := func(name, kind string, fields []string, values ...int) {
		c.out.Bulk(name)
		c.out.Map(2)
		c.writeBulks("type", kind, "spec")
		c.out.Map(len(fields))
		for i, field := range fields {
			c.out.Bulk(field)
			c.out.Int(values[i])
		}
	}
	type spec struct {
		flags       string
		first, last int // 0 if the keys move
	}
	var specs []spec
	first, others := command.keyFlags()
	if k.First > 0 && k.Last != k.First && first != others {
		specs = []spec{{first, k.First, k.First}, {others, k.First + k.Step, k.Last}}
	} else if k.First > 0 {
		specs = []spec{{first, k.First, k.Last}}
	}
	if k.More != nil {
		specs = append(specs, spec{flags: others})
	}
	c.out.Set(len(specs))
	for _, s := range specs {
		c.out.Map(3)
		c.out.Bulk("flags")
		c.writeStatuses(strings.Fields(s.flags))
		if s.first == 0 {
			step("begin_search", "unknown", nil)
			step("find_keys", "unknown", nil)
			continue
		}
		if s.last > 0 {
			s.last -= s.first
		}
		step("begin_search", "index", []string{"index"}, s.first)
		step("find_keys", "range", []string{"lastkey", "keystep", "limit"}, s.last, k.Step, 0)
	}
}

// named returns the command with a name such as "client|list", or nil.
func named(name string) *Command {
	name, sub, isSub := strings.Cut(name, "|")
	c := lookUp(name)
	if c != nil && isSub {
		return c.subcommand(sub)
	}
	return c
}

// commandsAsked reads names of commands. None means all that are no subcommands.
func (c *Call) commandsAsked() (commands []*Command) {
	if len(c.args) == 0 {
		return topLevel()
	}
	for c.more() {
		commands = append(commands, named(c.next()))
	}
	return commands
}

func topLevel() []*Command {
	return slices.DeleteFunc(All(), func(c *Command) bool { return c.depth > 1 })
}

func commandCount(c *Call) error { return c.replyInt(len(topLevel()), nil) }

func commandInfo(c *Call) error {
	writeArray(c, c.commandsAsked(), c.writeInfo)
	return nil
}

func commandDocs(c *Call) error {
	c.writeDocs(slices.DeleteFunc(c.commandsAsked(), func(command *Command) bool { return command == nil }))
	return nil
}

func (c *Call) writeDocs(commands []*Command) {
	c.out.Map(len(commands))
	for _, command := range commands {
		summary := "As in Redis " + redisVersion + "."
		if command.Native != "" {
			summary += " In Go: " + command.Native + "."
		}
		c.out.Bulk(command.Name)
		c.out.Map(2 + min(len(command.subcommands), 1))
		c.writeBulks("summary", summary, "group", command.Group)
		if command.IsContainer() {
			c.out.Bulk("subcommands")
			c.writeDocs(command.subcommands)
		}
	}
}

func commandList(c *Call) error {
	wanted := func(*Command) bool { return true }
	if len(c.args) == 3 && c.accept("filterby") {
		switch filter, value := c.option(), c.option(); filter {
		case "module":
			wanted = func(*Command) bool { return false }
		case "aclcat":
			wanted = func(command *Command) bool { return slices.Contains(command.categories(), "@"+value) }
		case "pattern":
			wanted = func(command *Command) bool { return glob.Match(value, command.Name) }
		default:
			return errSyntax
		}
	}
	var names []string
	for _, command := range All() {
		if wanted(command) {
			names = append(names, command.Name)
		}
	}
	return c.replyStrings(names, c.done())
}

func commandGetKeys(withFlags bool) func(*Call) error {
	return func(c *Call) error {
		words := c.rest()
		command, err := Find(words)
		switch {
		case command == nil:
			return resp.Error("ERR Invalid command specified")
		case command.Keys.First == 0 && command.Keys.More == nil || command.has(PubSub):
			return resp.Error("ERR The command has no key arguments")
		case err != nil:
			return resp.Error("ERR Invalid number of arguments specified for command")
		}
		positions := command.KeyPositions(nil, words)
		c.failIf(len(positions) == 0 && !command.has(NoMandatoryKeys), "ERR Invalid arguments specified for command")
		flags, others := command.keyFlagsFor(words)
		writeArray(c, positions, func(i int) {
			if withFlags {
				c.out.Array(2)
			}
			if c.out.Bulk(words[i]); withFlags {
				c.writeStatuses(strings.Fields(flags))
				flags = others
			}
		})
		return c.err
	}
}

var commandHelp = help(
	"(no subcommand): Is INFO for every command.",
	"COUNT: Counts the commands.",
	"DOCS [<command> ...]: Gives each command's group and native Go call.",
	"GETKEYS <command> [<arg> ...]: Picks the keys out of a command's words.",
	"GETKEYSANDFLAGS <command> [<arg> ...]: Is GETKEYS, with what the command may do to each key.",
	"INFO [<command> ...]: Gives each command's arity, flags and key positions.",
	"LIST [FILTERBY MODULE <name> | ACLCAT <category> | PATTERN <pattern>]: Lists the commands' names.",
)
