package command

import (
	"math"

	"github.com/kermes/kermes/internal/number"
	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Call is one command being run: its arguments, and where its reply goes.
type Call struct {
	session *Session
	db      *keyspace.Scope
	out     *resp.Writer
	replyAt int // where in out the reply starts
	command *Command
	words   []string // all of them, names included
	args    []string // those not yet read
	err     error    // the first that parsing met
	// errorCounted is set if the error is that of a command inside this one.
	errorCounted bool
}

// fail notes an error in the arguments, unless there is one already.
func (c *Call) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// failIf is fail under a condition.
func (c *Call) failIf(wrong bool, err resp.Error) {
	if wrong {
		c.fail(err)
	}
}

// more reports whether arguments are left, and all so far were right.
func (c *Call) more() bool { return len(c.args) > 0 && c.err == nil }

// done returns the first error. An argument that is left over is one.
func (c *Call) done() error {
	c.failIf(len(c.args) > 0, errSyntax)
	return c.err
}

// next reads an argument. A missing one is a syntax error.
func (c *Call) next() string {
	if len(c.args) == 0 {
		c.fail(errSyntax)
		return ""
	}
	arg := c.args[0]
	c.args = c.args[1:]
	return arg
}

// take reads n arguments.
func (c *Call) take(n int) []string {
	if n < 0 || n > len(c.args) {
		c.fail(errSyntax)
		return nil
	}
	taken := c.args[:n:n]
	c.args = c.args[n:]
	return taken
}

// rest reads all the arguments that are left.
func (c *Call) rest() []string { return c.take(len(c.args)) }

// option reads an argument in lower case.
func (c *Call) option() string { return lower(c.next()) }

// accept reads the next argument if it is this option, given in lower case.
func (c *Call) accept(option string) bool {
	if len(c.args) == 0 || len(c.args[0]) != len(option) || lower(c.args[0]) != option {
		return false
	}
	c.args = c.args[1:]
	return true
}

// pairs reads the rest as names and values. An odd number is a wrong arity.
func (c *Call) pairs() []keyspace.Pair {
	if len(c.args)%2 != 0 {
		c.fail(c.command.wrongArity())
	}
	return pairsOf(c.rest())
}

func pairsOf(words []string) []keyspace.Pair {
	pairs := make([]keyspace.Pair, len(words)/2)
	for i := range pairs {
		pairs[i] = keyspace.Pair{Key: words[2*i], Value: words[2*i+1]}
	}
	return pairs
}

// parseInt parses an argument that has been read.
func (c *Call) parseInt(arg string) int64 {
	n, ok := number.ParseInt(arg)
	c.failIf(!ok, errNotInteger)
	return n
}

// int64 reads an integer.
func (c *Call) int64() int64 { return c.parseInt(c.next()) }

// int reads an index or a count.
func (c *Call) int() int { return clampInt(c.int64()) }

// clampInt matters only where an int has 32 bits, and no collection is longer.
func clampInt(n int64) int { return int(max(min(n, math.MaxInt), math.MinInt)) }

// intBetween reads an integer within limits, with Redis's usual errors.
func (c *Call) intBetween(lo, hi int64) int {
	n := c.int64()
	if n < lo || n > hi {
		c.fail(errorf("ERR value is out of range, value must between %d and %d", lo, hi))
	}
	return clampInt(n)
}

// intAtLeast reads an integer, with one error for whatever is wrong with it.
func (c *Call) intAtLeast(least int64, wrong resp.Error) int {
	n, ok := number.ParseInt(c.next())
	c.failIf(!ok || n < least, wrong)
	return clampInt(n)
}

// float reads a number, with the given error if it is none.
func (c *Call) float(wrong resp.Error) float64 {
	f, ok := number.ParseFloat(c.next())
	c.failIf(!ok, wrong)
	return f
}

// keyFirst is for a call with a wrong argument, where Redis looks at the key first.
// Given the key's length, it returns its type error, or has ifMissing reply, or else
// returns the argument's error. ifMissing may be nil.
func (c *Call) keyFirst(length func() (int, error), ifMissing func() error) error {
	var n int
	var err error
	if c.command.Flags&Write == 0 || !c.lacksFirstKey() {
		n, err = length()
	}
	switch {
	case err != nil:
		return err
	case n == 0 && ifMissing != nil:
		return ifMissing()
	}
	return c.err
}

// lacksFirstKey looks as a write does, which counts no miss.
func (c *Call) lacksFirstKey() (missing bool) {
	if k := &c.command.Keys; k.First > 0 && k.First == k.Last && k.More == nil {
		name := c.words[k.First]
		_ = core(c.db).Run(engine.Reading, []string{name}, func(op *engine.Op) error { // the next look fails too
			missing = !op.Peek(name).Exists()
			return nil
		})
	}
	return missing
}
