package lua

import (
	"strings"

	"github.com/kermes/kermes/internal/resp"
)

// Library is what FUNCTION LOAD makes of source text. Its functions share its locals, so
// only one of them may run at a time.
type Library struct {
	Name, Source string
	Functions    []*Script // in the order in which they were registered

	names map[string]bool
}

// Load compiles a library and runs its body.
func Load(source string, poller Poller) (*Library, error) {
	name, body, err := cutLibraryHeader(source)
	if err != nil {
		return nil, err
	}
	fn, err := compile(body, "@user_function", nil)
	if err != nil {
		return nil, errorf("ERR Error compiling function: %v", err)
	}
	library := &Library{Name: name, Source: source, names: map[string]bool{}}
	m := newMachine(poller)
	defer m.release()
	m.globals, m.loading = shared().loading, library
	m.state.Push(fn)
	if thrown := m.try(1); thrown != nil {
		return nil, "ERR Error registering functions: " + m.failure(thrown).Reply
	}
	if m.state.SetTop(0); len(library.Functions) == 0 {
		return nil, resp.Error("ERR No functions registered")
	}
	return library, nil
}

func registerFunction(m *machine) int {
	if m.loading == nil {
		m.refuse("redis.register_function can only be called on FUNCTION LOAD command")
	}
	s := &Script{Flags: Declared, inLibrary: true}
	var ok bool
	switch m.args() {
	case 1:
		m.readRegistration(s)
	case 2:
		if s.Name, ok = toText(m.arg(1)); !ok {
			m.refuse("first argument to redis.register_function must be a string")
		}
		if s.body, ok = m.arg(2).(*function); !ok {
			m.refuse("second argument to redis.register_function must be a function")
		}
	default:
		m.refuse("wrong number of arguments to redis.register_function")
	}
	if !isName(s.Name) {
		m.raise(errorTable(string(errName)))
	}
	if m.loading.names[s.Name] {
		m.refuse("Function already exists in the library")
	}
	m.loading.names[s.Name] = true
	m.loading.Functions = append(m.loading.Functions, s)
	return 0
}

// readRegistration reads the named arguments of redis.register_function.
func (m *machine) readRegistration(s *Script) {
	arguments, ok := m.arg(1).(*table)
	if !ok {
		m.refuse("calling redis.register_function with a single argument is only applicable to Lua table (representing named arguments).")
	}
	named := false
	for key, v := range arguments.all {
		name, ok := toText(key)
		if !ok {
			m.refuse("named argument key given to redis.register_function is not a string")
		}
		switch strings.ToLower(name) {
		case "function_name":
			if s.Name, named = toText(v); !named {
				m.refuse("function_name argument given to redis.register_function must be a string")
			}
		case "description":
			description, ok := toText(v)
			if s.Description = &description; !ok {
				m.refuse("description argument given to redis.register_function must be a string")
			}
		case "callback":
			if s.body, ok = v.(*function); !ok {
				m.refuse("callback argument given to redis.register_function must be a function")
			}
		case "flags":
			m.readFlags(s, v)
		default:
			m.refuse("unknown argument given to redis.register_function")
		}
	}
	if !named {
		m.refuse("redis.register_function must get a function name argument")
	}
	if s.body == nil {
		m.refuse("redis.register_function must get a callback argument")
	}
}

func (m *machine) readFlags(s *Script, v value) {
	flags, ok := v.(*table)
	if !ok {
		m.refuse("flags argument to redis.register_function must be a table representing function flags")
	}
	for i := range flags.countFromOne() {
		if name, _ := toText(flags.at(i + 1)); !s.Flags.add(strings.ToLower(name)) {
			m.refuse("unknown flag given")
		}
	}
}
