package command

import (
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/lua"
)

// functions are the loaded form of the engine's blobs, each of which is a library's source
// under its name. The blobs are what is undone, logged and replicated, and this follows
// them. Only an exclusive Op uses it, but for the counts.
type functions struct {
	version   uint64 // of the blobs
	libraries map[string]*lua.Library
	byName    map[string]libraryFunction // in lower case
	broken    error                      // why a blob is not among the libraries

	libraryCount, functionCount atomic.Int64
}

type libraryFunction struct {
	*lua.Script
	library string
}

const (
	loadTimeout = 500 * time.Millisecond
	// reloadTimeout is for a library that has loaded before, perhaps on a faster machine.
	reloadTimeout = 10 * time.Second
)

// loadDeadline ends a library's body that runs for too long.
type loadDeadline struct {
	timer scriptTimer
	limit time.Duration
}

func (d *loadDeadline) Poll(steps int64) error {
	if d.timer.began.IsZero() { // compiling does not count
		d.timer.began = time.Now()
	}
	if d.timer.elapsed(steps) > d.limit {
		return resp.Error("ERR FUNCTION LOAD timeout")
	}
	return nil
}

// refresh catches up with blobs that changed otherwise than through f: by a restart, a
// rollback, or another server. A library whose source is the same keeps its state.
func (f *functions) refresh(op *engine.Op) {
	blobs, version := op.Blobs()
	if version == f.version && (f.libraries != nil || len(blobs) == 0) {
		return
	}
	old := f.libraries
	f.libraries, f.byName, f.broken = map[string]*lua.Library{}, map[string]libraryFunction{}, nil
	for _, name := range blobs.Names() {
		library := old[name]
		if library == nil || library.Source != blobs[name] {
			var err error
			if library, err = lua.Load(blobs[name], &loadDeadline{limit: reloadTimeout}); err != nil {
				f.broken = errorf("ERR Function not found, and library '%s' does not load: %s", name, withoutERR(asReply(err)))
				continue
			}
		}
		f.add(library)
	}
	f.caughtUp(op)
}

func (f *functions) caughtUp(op *engine.Op) {
	_, f.version = op.Blobs()
	f.libraryCount.Store(int64(len(f.libraries)))
	f.functionCount.Store(int64(len(f.byName)))
}

func (f *functions) add(library *lua.Library) {
	if f.libraries == nil {
		f.libraries, f.byName = map[string]*lua.Library{}, map[string]libraryFunction{}
	}
	f.libraries[library.Name] = library
	for _, function := range library.Functions {
		f.byName[lower(function.Name)] = libraryFunction{function, library.Name}
	}
}

func (f *functions) find(name string) (*lua.Script, error) {
	switch function, ok := f.byName[lower(name)]; {
	case ok:
		return function.Script, nil
	case f.broken != nil:
		return nil, f.broken
	}
	return nil, resp.Error("ERR Function not found")
}

// load adds a library, and returns its name.
func (f *functions) load(op *engine.Op, source string, replace bool) (string, error) {
	source = engine.Own(source)
	name, err := lua.LibraryName(source)
	if err != nil {
		return "", err
	}
	if f.libraries[name] != nil && !replace {
		return "", errorf("ERR Library '%s' already exists", name)
	}
	library, err := lua.Load(source, &loadDeadline{limit: loadTimeout})
	if err != nil {
		return "", err
	}
	for _, function := range library.Functions {
		if other, taken := f.byName[lower(function.Name)]; taken && other.library != name {
			return "", errorf("ERR Function %s already exists", function.Name)
		}
	}
	f.delete(op, name)
	op.SetBlob(name, source)
	f.add(library)
	f.caughtUp(op)
	return name, nil
}

// delete removes a library, and reports whether there was one.
func (f *functions) delete(op *engine.Op, name string) bool {
	existed := op.DeleteBlob(name)
	if library := f.libraries[name]; library != nil {
		for _, function := range library.Functions {
			delete(f.byName, lower(function.Name))
		}
		delete(f.libraries, name)
	} else if existed {
		f.broken = nil
	}
	f.caughtUp(op)
	return existed
}
