package redistest

import (
	"slices"
	"strings"
	"sync"

	"github.com/kermes/kermes/keyspace/server"
)

// Command is a command that a client sent. It prints as "SET greeting hello".
type Command = server.Command

// Commands returns what clients have sent, oldest first: all of it, or only the
// commands with the given names. The server keeps the latest 16 MB or so.
func (s *Server) Commands(names ...string) []Command {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return slices.DeleteFunc(slices.Concat(s.log.older, s.log.newer), func(c Command) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return isNamed(c, strings.Fields(name)) })
	})
}

// ClearCommands forgets the commands so far.
func (s *Server) ClearCommands() {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	s.log.older, s.log.newer, s.log.bytes = nil, nil, 0
}

// commandLog has two halves, and drops the older when the newer is full, so that a
// long test or benchmark does not grow without end.
type commandLog struct {
	mu           sync.Mutex
	older, newer []Command
	bytes        int // of newer
}

const (
	keptBytes    = 16 << 20
	wordOverhead = 32
)

func (l *commandLog) add(c Command) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bytes > keptBytes {
		clear(l.older)
		l.older, l.newer, l.bytes = l.newer, l.older[:0], 0
	}
	l.newer = append(l.newer, c)
	for _, word := range c.Words {
		l.bytes += len(word) + wordOverhead
	}
}
