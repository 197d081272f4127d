package redistest

import (
	"slices"
	"strings"
	"sync"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/keyspace/server"
)

// Fault is what goes wrong with a command: a delay, an error reply, a dropped
// connection, or a reply that is lost after the command has run.
type Fault = server.Fault

// Target says which commands meet a fault. The zero value is all of them, for good,
// those with which a client starts a connection too.
type Target struct {
	Command string // a name in any case, such as "SET"; or with its subcommand, "CLIENT ID"
	Key     string // a glob pattern that one of the command's keys must match
	Times   int    // how many commands meet the fault; 0 is all, until it is removed
}

// Inject gives a fault to the commands of clients that match target, and returns a
// function that removes it. Where several match, the earliest applies. A command that
// a script calls meets none.
func (s *Server) Inject(target Target, fault Fault) (remove func()) {
	rule := &rule{target, strings.Fields(target.Command), fault}
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.rules = append(s.faults.rules, rule)
	return func() {
		s.faults.mu.Lock()
		defer s.faults.mu.Unlock()
		s.faults.remove(rule)
	}
}

type rule struct {
	Target
	name  []string
	fault Fault
}

type faults struct {
	mu    sync.Mutex
	rules []*rule
}

func (f *faults) remove(gone *rule) {
	f.rules = slices.DeleteFunc(f.rules, func(r *rule) bool { return r == gone })
}

func (f *faults) match(c Command) Fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.rules {
		if !isNamed(c, r.name) || r.Key != "" && !slices.ContainsFunc(c.Keys(), func(key string) bool { return glob.Match(r.Key, key) }) {
			continue
		}
		if r.Times == 1 {
			f.remove(r)
		} else if r.Times > 1 {
			r.Times--
		}
		return r.fault
	}
	return Fault{}
}

func isNamed(c Command, name []string) bool {
	return len(c.Words) >= len(name) && slices.EqualFunc(c.Words[:len(name)], name, strings.EqualFold)
}
