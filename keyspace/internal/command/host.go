package command

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Options configure a Host.
type Options struct {
	// Password, unless empty, is what clients must give to AUTH or HELLO.
	Password string
	// OutputLimit, unless 0, is how many bytes of pushes may wait for a command of
	// their client's to end. One more closes the connection.
	OutputLimit int
	// SavesInMemory lets saves succeed on a keyspace that has no files.
	SavesInMemory bool
}

// Host is what the sessions of one server share.
//
// Locks are taken in this order: the engine's, the tracking table's or the hub's, the
// Host's, a Session's, its Peer's.
type Host struct {
	db            *keyspace.DB
	started       time.Time // on the real clock, which times commands
	startedAt     int64     // on the keyspace's, in Unix milliseconds
	heldLimit     int
	savesInMemory bool
	settings      atomic.Pointer[settings]
	blocked       atomic.Int64 // sessions that wait in a blocking command or a pause
	stats         stats
	tracking      tracking
	scripting     scripting
	pause         atomic.Pointer[pause] // nil if there is none; changed under mu

	// observer is what the engine knows of the Host. Only an exclusive Op changes it.
	observer atomic.Pointer[engine.Observer]
	closed   atomic.Bool

	mu       sync.Mutex
	sessions map[int64]*Session
	lastID   int64
	runID    string // made on first use
	saved    memorySave
}

// NewHost returns a Host for db. Close it after its sessions.
func NewHost(db *keyspace.DB, options Options) *Host {
	h := &Host{db: db, started: time.Now(), startedAt: core(&db.Scope).Now(), sessions: map[int64]*Session{}}
	h.heldLimit = cmp.Or(options.OutputLimit, math.MaxInt)
	h.savesInMemory, h.saved.at = options.SavesInMemory, h.startedAt
	initial := defaultSettings
	initial.password = options.Password
	h.settings.Store(&initial)
	return h
}

// Close detaches the Host from its keyspace, which stays open.
func (h *Host) Close() {
	h.unpause()
	if h.closed.Store(true); h.observer.Load() != nil {
		_ = alone(&h.db.Scope, h.observe) // a closed keyspace tells nobody anything
	}
}

// HasPassword reports whether new sessions must authenticate.
func (h *Host) HasPassword() bool { return h.settings.Load().password != "" }

// Blocked returns how many sessions wait in a blocking command, or for a pause to end.
func (h *Host) Blocked() int { return int(h.blocked.Load()) }

// session returns the session with that ID, or nil.
func (h *Host) session(id int64) *Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sessions[id]
}

func (h *Host) forget(s *Session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sessions, s.id)
}

// allSessions returns the sessions, oldest first.
func (h *Host) allSessions() []*Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Values(h.sessions), func(a, b *Session) int { return cmp.Compare(a.id, b.id) })
}

// now is the keyspace's time, in Unix milliseconds.
func (h *Host) now() int64 { return core(&h.db.Scope).Now() }

func (h *Host) engine() *engine.Engine { return core(&h.db.Scope).Engine() }

// core reaches what the keyspace does not show to its users.
func core(s *keyspace.Scope) *engine.Scope { return (*engine.Scope)(s) }

// alone runs fn with all other operations excluded.
func alone(s *keyspace.Scope, fn func(*engine.Op)) error {
	return core(s).RunAlone(engine.Reading, func(op *engine.Op) error { fn(op); return nil })
}
