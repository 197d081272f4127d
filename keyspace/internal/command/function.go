package command

import (
	"maps"
	"slices"
	"time"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/lua"
)

// withFunctions runs fn with all other operations excluded, and the functions up to date.
func (c *Call) withFunctions(access engine.Access, fn func(*engine.Op, *functions) error) error {
	return core(c.db).RunAlone(access, func(op *engine.Op) error {
		f := &c.scripting().functions
		f.refresh(op)
		return fn(op, f)
	})
}

func fcall(c *Call) error {
	return c.runScript(func() (function *lua.Script, keys []string, err error) {
		name := c.next()
		err = c.withFunctions(engine.Reading, func(_ *engine.Op, f *functions) (err error) {
			function, err = f.find(name)
			return err
		})
		c.fail(err)
		n, ok := number.ParseInt(c.next())
		c.failIf(!ok, "ERR Bad number of keys provided")
		keys = c.scriptKeys(n)
		return function, keys, c.err
	})
}

func functionLoad(c *Call) error {
	replace := false
	for len(c.args) > 1 {
		if replace = c.accept("replace"); !replace {
			return errorf("ERR Unknown option given: %s", excerpt(c.next(), maxExcerpt))
		}
	}
	return c.withFunctions(engine.Writing, func(op *engine.Op, f *functions) error {
		return c.replyBulk(f.load(op, c.next(), replace))
	})
}

func functionDelete(c *Call) error {
	return c.replyOK(c.withFunctions(engine.Writing, func(op *engine.Op, f *functions) error {
		if !f.delete(op, c.next()) {
			return resp.Error("ERR Library not found")
		}
		return nil
	}))
}

func functionFlush(c *Call) error {
	if len(c.args) > 1 {
		return c.wrongSubcommand()
	}
	if _ = c.accept("sync") || c.accept("async"); c.more() {
		return resp.Error("ERR FUNCTION FLUSH only supports SYNC|ASYNC option")
	}
	return c.replyOK(core(c.db).RunAlone(engine.Writing, func(op *engine.Op) error {
		blobs, _ := op.Blobs()
		for _, name := range blobs.Names() {
			op.DeleteBlob(name)
		}
		c.scripting().functions.refresh(op)
		return nil
	}))
}

func functionList(c *Call) error {
	var withCode, filtered bool
	var pattern string
	for c.more() {
		switch {
		case !withCode && c.accept("withcode"):
			withCode = true
		case !filtered && c.accept("libraryname"):
			c.failIf(!c.more(), "ERR library name argument was not given")
			pattern, filtered = c.option(), true
		default:
			c.fail(errorf("ERR Unknown argument %s", excerpt(c.next(), maxExcerpt)))
		}
	}
	if c.err != nil {
		return c.err
	}
	return c.withFunctions(engine.Reading, func(_ *engine.Op, f *functions) error {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(f.libraries)), func(name string) bool {
			return filtered && !glob.Match(pattern, lower(name))
		})
		writeArray(c, names, func(name string) { c.writeLibrary(f.libraries[name], withCode) })
		return nil
	})
}

func (c *Call) writeLibrary(library *lua.Library, withCode bool) {
	if withCode {
		c.out.Map(4)
	} else {
		c.out.Map(3)
	}
	c.writeWords("library_name", library.Name, "engine", "LUA", "functions")
	writeArray(c, library.Functions, func(function *lua.Script) {
		c.out.Map(3)
		if c.writeWords("name", function.Name, "description"); function.Description != nil {
			c.out.Bulk(*function.Description)
		} else {
			c.out.Null()
		}
		flags := function.Flags.Names()
		c.out.Bulk("flags")
		c.out.Set(len(flags))
		for _, flag := range flags {
			c.out.Status(flag)
		}
	})
	if withCode {
		c.writeWords("library_code", library.Source)
	}
}

// writeWords writes strings that are part of a larger reply.
func (c *Call) writeWords(words ...string) {
	for _, word := range words {
		c.out.Bulk(word)
	}
}

func functionStats(c *Call) error {
	r := c.scripting().slow.Load()
	switch {
	case r == nil:
		if err := c.withFunctions(engine.Reading, func(*engine.Op, *functions) error { return nil }); err != nil {
			return err
		}
	case !r.isFunction():
		return r.busyReply()
	}
	c.out.Map(2)
	if c.out.Bulk("running_script"); r == nil {
		c.out.Null()
	} else {
		c.out.Map(3)
		c.writeWords("name", r.script.Name, "command")
		c.out.Strings(r.words...)
		c.out.Bulk("duration_ms")
		c.out.Int64(time.Since(r.timer.began).Milliseconds())
	}
	c.out.Bulk("engines")
	c.out.Map(1)
	c.out.Bulk("LUA")
	c.out.Map(2)
	c.out.Bulk("libraries_count")
	c.out.Int64(c.scripting().functions.libraryCount.Load())
	c.out.Bulk("functions_count")
	c.out.Int64(c.scripting().functions.functionCount.Load())
	return nil
}

func functionKill(c *Call) error { return c.replyOK(c.scripting().kill(true)) }

var functionHelp = help(
	"DELETE <library>: Removes a library and its functions.",
	"DUMP: Gives every library, as a payload for RESTORE.",
	"FLUSH [ASYNC|SYNC]: Removes every library.",
	"KILL: Ends the running function, unless it has written.",
	"LIST [LIBRARYNAME <pattern>] [WITHCODE]: Describes the libraries.",
	"LOAD [REPLACE] <code>: Adds a library, and returns its name.",
	"RESTORE <payload> [APPEND|REPLACE|FLUSH]: Adds the libraries of a DUMP, or none of them.",
	"STATS: Describes the running function, and counts libraries and functions.",
)
