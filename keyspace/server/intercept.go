package server

import (
	"slices"
	"strings"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/command"
)

// Command is a command as a client sent it.
type Command struct {
	Client int64    // as CLIENT ID has it
	DB     int      // the client's numbered database
	Words  []string // the name, then the arguments
}

// Name returns the command's name in upper case.
func (c Command) Name() string {
	if len(c.Words) == 0 {
		return ""
	}
	return strings.ToUpper(c.Words[0])
}

// Keys returns those of the arguments that are keys.
func (c Command) Keys() (keys []string) {
	if len(c.Words) == 0 {
		return nil
	}
	if found, err := command.Find(c.Words); err == nil {
		for _, i := range found.KeyPositions(nil, c.Words) {
			keys = append(keys, c.Words[i])
		}
	}
	return keys
}

// String returns the name and the arguments, with spaces between.
func (c Command) String() string {
	return strings.Join(append([]string{c.Name()}, c.Words[min(1, len(c.Words)):]...), " ")
}

// Fault is what happens to a command instead of its ordinary run. The zero value is
// no fault. Delay comes first; of the others, the first that is set applies.
type Fault struct {
	// Delay holds the command back, in real time or a synctest bubble's. As on a slow
	// network, it runs even if its client has given up meanwhile.
	Delay time.Duration
	// Error is the reply, such as "LOADING try later". The command does not run, and
	// inside MULTI it spoils the transaction.
	Error string
	// Drop closes the connection before the command runs.
	Drop bool
	// LoseReply runs the command, and closes the connection instead of replying.
	LoseReply bool
}

// request is a command that is ready to run.
type request struct {
	words  []string
	fault  Fault
	faulty bool
}

func (c *client) intercept(r *request) {
	r.fault = c.server.intercept(Command{c.session.ID(), c.session.DB(), slices.Clone(r.words)})
	r.faulty = r.fault != Fault{}
}

func (c *client) executeFaulty(r *request) {
	c.session.Flush() // earlier commands have their replies
	switch {
	case r.fault.Delay > 0 && !c.sleep(r.fault.Delay):
	case r.fault.Error != "":
		c.session.Fail(r.words, resp.Error(r.fault.Error))
	case r.fault.Drop:
		c.shut()
	case r.fault.LoseReply:
		c.session.Execute(r.words)
		c.session.DropReplies()
		c.shut()
	default:
		c.session.Execute(r.words)
	}
}
