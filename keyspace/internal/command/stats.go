package command

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// stats are the counters that INFO shows and CONFIG RESETSTAT clears.
type stats struct {
	// commands is by a command's id, in pages that are made on first use, so that
	// a new Host is small.
	commands       [maxCommands / statsPage]atomic.Pointer[[statsPage]commandStats]
	connections    atomic.Int64
	evictedScripts atomic.Int64

	mu           sync.Mutex
	errors       map[string]int64 // by code
	errorReplies int64
	before       engine.Stats // at the last reset
}

const (
	statsPage = 16
	// maxErrorCodes bounds the codes that scripts can make up.
	maxErrorCodes = 128
)

type commandStats struct{ calls, nanos, rejected, failed atomic.Int64 }

func (s *stats) of(command *Command) *commandStats {
	page := &s.commands[command.id/statsPage]
	for {
		if p := page.Load(); p != nil {
			return &p[command.id%statsPage]
		}
		page.CompareAndSwap(nil, new([statsPage]commandStats))
	}
}

func (s *stats) countError(reply resp.Error) {
	code, _, _ := strings.Cut(string(reply), " ")
	if len(code) > 32 || !isPlain(code) || strings.Contains(code, ":") {
		code = "ERR"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.errorReplies++; s.errors == nil {
		s.errors = map[string]int64{}
	}
	if s.errors[code] > 0 || len(s.errors) < maxErrorCodes {
		s.errors[strings.Clone(code)]++
	}
}

func (s *stats) reset(now engine.Stats) {
	for i := range s.commands {
		s.commands[i].Store(nil)
	}
	s.connections.Store(0)
	s.evictedScripts.Store(0)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.errors, s.errorReplies, s.before = nil, 0, now
}

// tally is a session's latest calls of one command. Adding them to the Host's counters
// in one go keeps a pipeline off memory that other processors write.
type tally struct {
	command *Command
	calls   int64
	took    time.Duration
}

// elapsed reads the clock that times commands.
func (h *Host) elapsed() time.Duration { return time.Since(h.started) }

// count records a call that has just ended.
func (s *Session) count(command *Command, began time.Duration) {
	if s.tally.command != command {
		s.settle()
		s.tally.command = command
	}
	s.lap = s.host.elapsed()
	s.tally.calls++
	s.tally.took += max(s.lap-began-s.waited, 0)
}

// settle adds the session's tally to the Host's counters.
func (s *Session) settle() {
	if t := &s.tally; t.calls > 0 {
		total := s.host.stats.of(t.command)
		total.calls.Add(t.calls)
		total.nanos.Add(int64(t.took))
		s.commands += t.calls
		t.calls, t.took = 0, 0
	}
}
