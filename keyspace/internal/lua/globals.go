package lua

import (
	"sync"
)

// member is a named value in a library.
type member struct {
	name  string
	value value
}

func def(name string, fn builtin) member { return member{name, newFunction(fn)} }

// newLibrary returns a read-only table.
func newLibrary(members ...member) *table {
	t := newTable(0, len(members))
	for _, member := range members {
		t.set(text(member.name), member.value)
	}
	t.readOnly = true
	return t
}

// extended returns a copy of a library, with more members.
func extended(library *table, more ...member) *table {
	var members []member
	for name, v := range library.all {
		members = append(members, member{name.String(), v})
	}
	return newLibrary(append(members, more...)...)
}

// strict makes it an error to read what t lacks.
func strict(t *table) *table {
	t.meta = newLibrary(def("__index", func(m *machine) int {
		name, ok := toText(m.arg(2))
		if !ok {
			m.fail("Second argument to luaProtectedTableError must be a string or number")
		}
		m.fail("Script attempted to access nonexistent global variable '%s'", beforeZero(name))
		return 0
	}))
	return t
}

// newGlobals returns a table of globals that has itself as _G.
func newGlobals(common *table, more ...member) *table {
	t := strict(extended(common, append(more, member{"_G", none})...))
	t.set(text("_G"), t)
	return t
}

// libraries are the tables and functions that never change.
type libraries struct {
	strings *table // the metatable of strings
	// scripts are EVAL's globals, but for _G, KEYS and ARGV.
	scripts *table
	// functions are FCALL's globals, and loading those of FUNCTION LOAD.
	functions, loading *table
	helpers            *helperSet
}

var (
	sharedOnce      sync.Once
	sharedLibraries libraries
)

// shared is no sync.OnceValue, because the builtins in it refer to it.
func shared() *libraries {
	sharedOnce.Do(func() {
		strings := stringLibrary()
		common := extended(baseLibrary(),
			member{"string", strings}, member{"table", tableLibrary()}, member{"math", mathLibrary()},
			member{"coroutine", coroutineLibrary()}, member{"os", osLibrary()}, member{"bit", bitLibrary()},
			member{"cjson", jsonLibrary(func(m *machine) *jsonSettings { return &m.json })},
			member{"cmsgpack", msgpackLibrary()}, member{"struct", structLibrary()})
		sharedLibraries = libraries{
			helpers:   newHelpers(),
			strings:   newLibrary(member{"__index", strings}),
			scripts:   extended(common, member{"redis", redisForScripts()}),
			functions: newGlobals(common, member{"redis", redisForFunctions()}),
			loading:   strict(newLibrary(member{"redis", strict(redisForLoading())})),
		}
	})
	return &sharedLibraries
}

func newScriptGlobals() *table {
	return newGlobals(shared().scripts, member{"KEYS", new(table)}, member{"ARGV", new(table)})
}
