package lua

import (
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/resp"
)

// Flags are what a script declares about itself.
type Flags uint8

// The flags, in the order of their names.
const (
	NoWrites Flags = 1 << iota
	AllowOOM
	AllowStale
	NoCluster
	AllowCrossSlotKeys
	// Declared is set for a function, and for a script with a #! line. Others are found
	// to write only when they do.
	Declared
)

var flagNames = []string{"no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"}

// Names returns the flags as scripts spell them.
func (f Flags) Names() (names []string) {
	for i, name := range flagNames {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// add sets a flag, and reports whether there is one of that name.
func (f *Flags) add(name string) bool {
	i := slices.Index(flagNames, name)
	if i >= 0 {
		*f |= 1 << i
	}
	return i >= 0
}

// cutHeader returns the words of a #! line, or nil if its quotes are wrong. The body keeps
// the line's end, so that lines keep their numbers.
func cutHeader(source string) (words []string, body string, ended bool) {
	end := strings.IndexByte(beforeZero(source), '\n')
	if end < 0 {
		return nil, "", false
	}
	words, _ = resp.SplitInline(source[:end])
	return words, source[end:], true
}

func cutScriptHeader(source string) (flags Flags, body string, err error) {
	if !strings.HasPrefix(source, "#!") {
		return 0, source, nil
	}
	words, body, ended := cutHeader(source)
	switch {
	case !ended:
		return 0, "", resp.Error("ERR Invalid script shebang")
	case words == nil:
		return 0, "", resp.Error("ERR Invalid engine in script shebang")
	case words[0] != "#!lua":
		return 0, "", errorf("ERR Unexpected engine in script shebang: %s", words[0])
	}
	for _, option := range words[1:] {
		names, ok := strings.CutPrefix(option, "flags=")
		if !ok {
			return 0, "", errorf("ERR Unknown lua shebang option: %s", option)
		}
		for name := range strings.SplitSeq(names, ",") {
			if names != "" && !flags.add(name) {
				return 0, "", errorf("ERR Unexpected flag in script shebang: %s", name)
			}
		}
	}
	return flags | Declared, body, nil
}

// LibraryName returns the name that a library's #! line gives it.
func LibraryName(source string) (string, error) {
	name, _, err := cutLibraryHeader(source)
	return name, err
}

const errName resp.Error = "ERR Library names can only contain letters, numbers, or underscores(_) and must be at least one character long"

func cutLibraryHeader(source string) (name, body string, err error) {
	if !strings.HasPrefix(source, "#!") {
		return "", "", resp.Error("ERR Missing library metadata")
	}
	words, body, _ := cutHeader(source)
	if words == nil {
		return "", "", resp.Error("ERR Invalid library metadata")
	}
	for i, option := range words[1:] {
		if !hasPrefixFold(option, "name=") {
			return "", "", errorf("ERR Invalid metadata value given: %s", option)
		}
		if i > 0 {
			return "", "", resp.Error("ERR Invalid metadata value, name argument was given multiple times")
		}
		name = option[len("name="):]
	}
	switch engine := words[0][len("#!"):]; {
	case len(words) == 1:
		return "", "", resp.Error("ERR Library name was not given")
	case !isName(name):
		return "", "", errName
	case !strings.EqualFold(engine, "lua"):
		return "", "", errorf("ERR Engine '%s' not found", engine)
	}
	return name, body, nil
}

func isName(s string) bool {
	return s != "" && skip(s, 0, func(b byte) bool { return isLetter(b) || isDigit(b) || b == '_' }) == len(s)
}
