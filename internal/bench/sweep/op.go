package main

import (
	"iter"
	"slices"
	"strings"
)

// family is a kind of collection, and the operations that are timed on it.
type family struct {
	label string
	// load adds an element. The words after a "+" are repeated, for many at once.
	load string
	// then runs once for each key, after its elements are in.
	then string
	// put and finish do the same to a container.
	put, finish func(*call)
	// ofKeys says that the elements are the keys of a database.
	ofKeys bool
	// compact says that even its linear operations are quick, and need long batches.
	compact bool
	// hasValues says that it is timed with 100 KB values too.
	hasValues bool
	// entries run in order. At a million elements, each finds what the last left.
	entries []entry
}

// entry is an operation in its three forms. Its text has the form
//
//	[UNTIMED => ]COMMAND[; COMMAND][ | ALTERNATIVE][ # label]
//
// where each alternative is a row of its own. For the $words, see call.expand.
type entry struct {
	text      string
	pick      pick
	growth    growth
	keyspace  func(*call)
	container func(*call)
}

// pick says which element a call is about.
type pick int

const (
	present pick = iota // one that was loaded, for a call that can be repeated
	victim              // one that was loaded, and that no earlier call had
	absent              // a new one
	planted             // a new one, added before the clock starts
	churned             // a new one, with the oldest beside it, in many more calls
	oldest              // the first that no earlier call had
)

// growth is an operation's documented cost, in the size of the collection.
type growth int

const (
	flat     growth = iota // constant or logarithmic
	linear                 // or n log n
	emptying               // linear, and leaves nothing for a second call
)

// op is one alternative of an entry.
type op struct {
	entry
	label         string
	before, timed [][]string
}

func (e entry) ops() (ops []op) {
	text, label, _ := strings.Cut(e.text, " # ")
	before, alternatives, found := strings.Cut(text, " => ")
	if !found {
		before, alternatives = "", text
	}
	for timed := range strings.SplitSeq(alternatives, " | ") {
		o := op{entry: e, before: parseCommands(before), timed: parseCommands(timed)}
		names := strings.ReplaceAll(strings.ToUpper(strings.Join(o.commands(), "+")), "|", " ")
		o.label = strings.TrimSpace(names + " " + label)
		ops = append(ops, o)
	}
	return ops
}

func parseCommands(text string) (commands [][]string) {
	for command := range strings.SplitSeq(text, "; ") {
		if command != "" {
			commands = append(commands, strings.Fields(command))
		}
	}
	return commands
}

// commands returns the timed commands, named as INFO commandstats has them.
func (o op) commands() (names []string) {
	for _, words := range o.timed {
		name := strings.ToLower(words[0])
		if slices.Contains([]string{"memory", "object", "pubsub", "xgroup", "xinfo"}, name) {
			name += "|" + strings.ToLower(words[1])
		}
		names = append(names, name)
	}
	return names
}

func (o op) mentions(word string) bool {
	return slices.Contains(slices.Concat(slices.Concat(o.before, o.timed)...), word)
}

// What follows takes a call's results, which the compiler could otherwise drop
// with the call. An error is a mistake in the table.

func must(err error) {
	if err != nil {
		panic(err)
	}
}

//go:noinline
func must1[A any](a A, err error) A {
	must(err)
	return a
}

//go:noinline
func must2[A, B any](_ A, _ B, err error) { must(err) }

//go:noinline
func use1[A any](A) {}

//go:noinline
func use2[A, B any](A, B) {}

func drain1[A any](seq iter.Seq[A]) {
	for a := range seq {
		use1(a)
	}
}

func drain2[A, B any](seq iter.Seq2[A, B]) {
	for a, b := range seq {
		use2(a, b)
	}
}
