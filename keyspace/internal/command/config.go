package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

func (h *Host) configuration(op *engine.Op) *configuration {
	return &configuration{*h.settings.Load(), op.Settings(), h.db}
}

// configuration returns the settings of the Host and the engine at one instant.
func (c *Call) configuration() (config *configuration, err error) {
	err = alone(c.db, func(op *engine.Op) { config = c.session.host.configuration(op) })
	return config, err
}

func configGet(c *Call) error {
	config, err := c.configuration()
	if err != nil {
		return err
	}
	var found []string
	seen := map[string]bool{"": true}
	for _, pattern := range c.rest() {
		folded := lower(pattern)
		for _, p := range parameters {
			for _, name := range [...]string{p.name, p.alias} {
				if seen[name] || !glob.Match(folded, name) {
					continue
				}
				if seen[name] = true; name == folded {
					name = pattern // as the client spelled it
				}
				found = append(found, name, p.get(config))
			}
		}
	}
	c.out.Map(len(found) / 2)
	c.writeBulks(found...)
	return nil
}

// configSet changes all of its parameters, or none.
func configSet(c *Call) error {
	if len(c.args)%2 != 0 {
		return errSyntax
	}
	h := c.session.host
	err := core(c.db).RunAlone(engine.Reading, func(op *engine.Op) error {
		config := h.configuration(op)
		if err := config.set(c.args); err != nil {
			return err
		}
		h.settings.Store(&config.settings)
		op.Configure(config.engine)
		h.observe(op)
		h.tracking.limit(config.trackedKeys)
		return nil
	})
	if err == nil {
		// The end of any write evicts down to the limit. If it can't, nor can a later one.
		_ = core(c.db).Run(engine.Writing, nil, func(*engine.Op) error { return nil })
	}
	return c.replyOK(err)
}

// set takes names and values in turn.
func (c *configuration) set(args []string) error {
	failed := func(name, complaint string) error {
		return errorf("ERR CONFIG SET failed (possibly related to argument '%s') - %s", name, complaint)
	}
	var names []string
	var setters []setter
	for arg := range slices.Chunk(args, 2) {
		name := lower(arg[0])
		i := slices.IndexFunc(parameters, func(p parameter) bool { return name == p.name || name == p.alias })
		switch {
		case i < 0 || name == "":
			return errorf("ERR Unknown option or number of arguments for CONFIG SET - '%s'", excerpt(arg[0], maxExcerpt))
		case slices.Contains(names, name):
			return failed(arg[0], "duplicate parameter")
		}
		names, setters = append(names, name), append(setters, parameters[i].set)
	}
	shared := c.inert
	c.inert = map[string]string{}
	maps.Copy(c.inert, shared)
	for i, set := range setters {
		if complaint := set(c, args[2*i+1]); complaint != "" {
			return failed(names[i], complaint)
		}
	}
	return nil
}

func configResetStat(c *Call) error {
	c.session.settle()
	return c.replyOK(alone(c.db, func(op *engine.Op) { c.session.host.stats.reset(op.Stats()) }))
}

func configRewrite(*Call) error { return resp.Error("ERR The server is running without a config file") }

// help returns a HELP handler. Each entry is a subcommand's form, a colon, and what it does.
func help(entries ...string) func(*Call) error {
	return func(c *Call) error {
		lines := []string{strings.ToUpper(c.words[0]) + " <subcommand> [<arg> ...], where the subcommand is one of:"}
		for _, entry := range append(slices.Clip(entries), "HELP: Shows this text.") {
			form, meaning, _ := strings.Cut(entry, ": ")
			lines = append(lines, form, "    "+meaning)
		}
		return c.replyHelp(lines...)
	}
}

var configHelp = help(
	"GET <pattern> [<pattern> ...]: Gives the settings whose names match, with their values.",
	"SET <name> <value> [<name> <value> ...]: Changes all of these settings, or none.",
	"RESETSTAT: Sets INFO's counters back to zero.",
	"REWRITE: Fails, since this server has no configuration file.",
)
