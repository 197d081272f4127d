package command

import (
	"sync"
	"sync/atomic"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Options configure a Host.
type Options struct {
	// Password, unless empty, is what clients must give to AUTH or HELLO.
	Password string
}

// Host is what the sessions of one server share.
type Host struct {
	db       *keyspace.DB
	password atomic.Pointer[string]
	blocked  atomic.Int64 // sessions that wait in a blocking command

	mu       sync.Mutex
	sessions map[int64]*Session
	lastID   int64
}

// NewHost returns a Host for db.
func NewHost(db *keyspace.DB, options Options) *Host {
	h := &Host{db: db, sessions: map[int64]*Session{}}
	h.password.Store(&options.Password)
	return h
}

// HasPassword reports whether new sessions must authenticate.
func (h *Host) HasPassword() bool { return *h.password.Load() != "" }

// Blocked returns how many sessions wait in a blocking command.
func (h *Host) Blocked() int { return int(h.blocked.Load()) }

func (h *Host) engine() *engine.Engine { return core(&h.db.Scope).Engine() }

// core reaches what the keyspace does not show to its users.
func core(s *keyspace.Scope) *engine.Scope { return (*engine.Scope)(s) }
