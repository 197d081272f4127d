package command

import (
	"slices"
	"strings"

	"github.com/kermes/kermes/internal/number"
)

// Command is a row of the table.
type Command struct {
	// Name is in lower case. A subcommand's is like "client|list".
	Name string
	// Arity counts the words, names included. If negative, it is the least.
	Arity int
	Flags Flags
	Keys  Keys
	// Native is the Go call that does the same, such as "Str.Get", if there is one.
	Native string
	run    func(*Call) error // nil for a command that needs a subcommand

	// Set when the table is built.
	Group       string
	id          int
	depth       int // how many words name it
	subcommands []*Command
}

// Flags are properties of a command, as COMMAND INFO has them.
type Flags uint32

// The flags.
const (
	Write Flags = 1 << iota
	ReadOnly
	DenyOOM
	Admin
	PubSub
	NoScript
	Blocking
	Loading
	Stale
	SkipMonitor
	SkipSlowlog
	Fast
	NoAuth
	NoMulti
	AllowBusy
	NoMandatoryKeys
	NoAsyncLoading
	// MayReplicate commands wait out CLIENT PAUSE WRITE, though they are no writes.
	MayReplicate
	// Immediate commands run at once inside MULTI, where others are queued.
	Immediate
	// WhileSubscribed commands are the only ones for a RESP2 subscriber.
	WhileSubscribed
)

// Keys says which of a command's words are keys.
type Keys struct {
	// First, Last and Step give fixed positions. A negative Last counts from the end.
	First, Last, Step int
	// More appends the positions that depend on the other words.
	More func(positions []int, words []string) []int
}

var (
	oneKey  = Keys{First: 1, Last: 1, Step: 1}
	twoKeys = Keys{First: 1, Last: 2, Step: 1}
	allKeys = Keys{First: 1, Last: -1, Step: 1}
)

// counted finds keys that follow their number, which is word at.
func counted(at, step int) func([]int, []string) []int {
	return func(positions []int, words []string) []int {
		n, ok := number.ParseInt(words[at])
		if !ok || n > int64(len(words)-at-1)/int64(step) {
			return positions
		}
		for i := range int(max(n, 0)) {
			positions = append(positions, at+1+i*step)
		}
		return positions
	}
}

// after finds a key that follows the last of the given options, from word from on.
func after(from int, options ...string) func([]int, []string) []int {
	return func(positions []int, words []string) []int {
		last := 0
		for i := from; i < len(words)-1; i++ {
			switch option := lower(words[i]); {
			case slices.Contains(options, option):
				i++
				last = i
			case option == "by", option == "get":
				i++ // SORT's pattern is no option, whatever it spells
			}
		}
		if last == 0 {
			return positions
		}
		return append(positions, last)
	}
}

// KeyPositions appends the positions of the keys among words, which fit the arity.
func (c *Command) KeyPositions(positions []int, words []string) []int {
	if k := &c.Keys; k.First > 0 {
		last := k.Last
		if last < 0 {
			last += len(words)
		}
		for i := k.First; i <= last; i += k.Step {
			positions = append(positions, i)
		}
	}
	if c.Keys.More != nil {
		return c.Keys.More(positions, words)
	}
	return positions
}

func (c *Command) accepts(words int) bool {
	return words == c.Arity || c.Arity < 0 && words >= -c.Arity
}

// IsContainer reports whether the command has subcommands.
func (c *Command) IsContainer() bool { return c.subcommands != nil }

// maxCommands leaves at least half of byName empty.
const maxCommands = 512

var (
	// table has every command and subcommand, by id.
	table []*Command
	// byName is a hash table with linear probing. Unlike a map, it needs no
	// lower-case copy of the name.
	byName [2 * maxCommands]*Command
)

// register adds a group's rows to the table. A command comes before its subcommands.
func register(group string, rows []Command) {
	for i := range rows {
		c := &rows[i]
		c.Group, c.id, c.depth = group, len(table), 1
		if table = append(table, c); len(table) > maxCommands {
			panic("command: the table has outgrown maxCommands")
		}
		if name, _, isSub := strings.Cut(c.Name, "|"); isSub {
			parent := lookUp(name)
			c.depth, parent.subcommands = 2, append(parent.subcommands, c)
		} else {
			*placeOf(name) = c
		}
	}
}

// All returns every command and subcommand, in order of name.
func All() []*Command {
	return slices.SortedFunc(slices.Values(table), func(a, b *Command) int { return strings.Compare(a.Name, b.Name) })
}

// Find returns the command that words call. If the error is only about their
// number, the command comes with it.
func Find(words []string) (*Command, error) {
	c := lookUp(words[0])
	if c == nil {
		return nil, unknownCommand(words)
	}
	if c.subcommands != nil && len(words) > 1 {
		if c = c.subcommand(words[1]); c == nil {
			return nil, errorf("ERR unknown subcommand '%s'. Try %s HELP.", excerpt(words[1], maxExcerpt), strings.ToUpper(words[0]))
		}
	}
	if !c.accepts(len(words)) {
		return c, c.wrongArity()
	}
	return c, nil
}

// lookUp returns the command with a name in any case, or nil.
func lookUp(name string) *Command { return *placeOf(name) }

func placeOf(name string) **Command {
	const longestName = 32
	var hash uint32
	for i := range min(len(name), longestName) {
		hash = hash*31 + uint32(name[i]|0x20)
	}
	for hash = hash * 0x9e3779b1 >> 16; ; hash++ {
		if place := &byName[hash%uint32(len(byName))]; *place == nil || spells(name, (*place).Name) {
			return place
		}
	}
}

func (c *Command) subcommand(name string) *Command {
	for _, sub := range c.subcommands {
		if spells(name, sub.Name[len(c.Name)+len("|"):]) {
			return sub
		}
	}
	return nil
}

// spells reports whether word, in any case, is name.
func spells(word, name string) bool {
	if len(word) != len(name) {
		return false
	}
	for i := range len(word) {
		if lowerByte(word[i]) != name[i] {
			return false
		}
	}
	return true
}

func lowerByte(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b | 0x20
	}
	return b
}

// lower folds ASCII letters alone, as Redis does: the Kelvin sign is no K.
func lower(word string) string {
	for i := range len(word) {
		if lowerByte(word[i]) != word[i] {
			folded := []byte(word)
			for j := i; j < len(folded); j++ {
				folded[j] = lowerByte(folded[j])
			}
			return string(folded)
		}
	}
	return word
}
