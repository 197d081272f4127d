package command

import (
	"errors"
	"maps"
	"slices"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/lua"
	"github.com/kermes/kermes/keyspace/internal/rdbfile"
)

func functionDump(c *Call) error {
	return core(c.db).RunAlone(engine.Reading, func(op *engine.Op) error {
		blobs, _ := op.Blobs()
		return c.replyBulk(string(rdbfile.DumpLibraries(blobs)), nil)
	})
}

func functionRestore(c *Call) error {
	if len(c.args) > 2 {
		return c.wrongSubcommand()
	}
	payload, policy := c.next(), "append"
	if c.more() {
		policy = c.option()
	}
	if policy != "append" && policy != "replace" && policy != "flush" {
		return resp.Error("ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.")
	}
	sources, err := librariesIn(payload)
	if err != nil {
		return err
	}
	return c.replyOK(c.withFunctions(engine.Writing, func(op *engine.Op, f *functions) error {
		// All that are to go do so first, since a function may have moved between them.
		blobs, _ := op.Blobs()
		for _, name := range blobs.Names() {
			switch _, restored := sources[name]; {
			case restored && policy == "append":
				return errorf("ERR Library %s already exists", name)
			case restored || policy == "flush":
				f.delete(op, name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			if _, err := f.load(op, sources[name], false); err != nil {
				return err
			}
		}
		return nil
	}))
}

// librariesIn returns a payload's sources by name.
func librariesIn(payload string) (map[string]string, error) {
	sources, err := rdbfile.RestoreLibraries(payload)
	switch {
	case errors.Is(err, rdbfile.ErrFooter):
		return nil, errPayloadFooter
	case errors.Is(err, rdbfile.ErrNotLibrary):
		return nil, resp.Error("ERR given type is not a function")
	case errors.Is(err, rdbfile.ErrEarlyLibrary):
		return nil, resp.Error("ERR Pre-GA function format not supported")
	case err != nil:
		return nil, errPayloadData
	}
	byName := make(map[string]string, len(sources))
	for _, source := range sources {
		name, err := lua.LibraryName(source)
		if err != nil {
			return nil, err
		}
		if _, twice := byName[name]; twice {
			return nil, errorf("ERR Library '%s' already exists", name)
		}
		byName[name] = source
	}
	return byName, nil
}
