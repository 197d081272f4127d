package engine

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/keyspace/internal/pubsub"
)

// Log takes the record of each Op that changed something.
type Log interface {
	// Append is called under the Op's locks. After an error nothing is stored.
	Append(record []byte) (position uint64, err error)
	// Confirm takes Append's place for a write that found nothing to change.
	Confirm() (position uint64, err error)
	// Await is called after the locks are released.
	Await(position uint64) error
}

// Config is how an engine starts. All but its Settings stay so.
type Config struct {
	Clock     Clock // nil for the system's
	Databases int
	Seed      uint64 // 0 for a random one
	Settings  Settings
}

// Settings are what Configure can change.
type Settings struct {
	Log         Log   // nil in memory
	MemoryLimit int64 // 0 for none
	Policy      Policy
	TrackAccess bool // keep idle times even though Policy needs none
}

// Engine is a keyspace: all of its numbered databases.
type Engine struct {
	// Every Op reads these, and only an exclusive one writes them.
	gate         atomic.Uint32
	clock        Clock
	databases    int
	seed         uint64
	reproducible bool // the caller chose the seed
	settings     Settings
	touches      bool // whether opening a key records the access
	observers    []*Observer
	classes      Class // what any observer listens to
	epoch        uint32
	shards       *[shardCount]shard
	blobs        Blobs
	blobsVersion uint64
	disk         *disk // nil in memory

	upstream atomic.Pointer[Upstream] // nil unless it follows a primary

	openCuts   atomic.Int32
	limit      atomic.Int64 // the settings' MemoryLimit, for Full
	evicts     atomic.Bool  // whether their Policy does
	starved    atomic.Bool  // the last eviction ran out of victims
	lazyFields atomic.Bool  // the sweeper is paused: see lazy.go

	_ [cacheLine]byte

	turn         sync.Mutex // held by the exclusive Op
	hold         *Hold      // set by the exclusive Op, under the turn
	closing      atomic.Bool
	exclusive    *Op
	replayed     codec.Reader  // kept, so that Replay allocates none
	transactions uint64        // how many have begun
	activeTx     atomic.Uint64 // the number of the one in progress, or 0
	used         atomic.Int64  // accounted bytes, kept only under a memory limit or with a disk
	evictionHand atomic.Uint32 // turns through the shards
	census       census
	sweeper      sweeper
	flights      flights
	done         chan struct{}

	// Hub is the pub/sub that the numbered databases share.
	Hub pubsub.Hub
}

const cacheLine = 64

// New returns an empty engine. It starts no goroutine.
func New(config Config) *Engine {
	e := &Engine{clock: config.Clock, databases: config.Databases, seed: config.Seed, shards: new([shardCount]shard)}
	if e.clock == nil {
		e.clock = newSystemClock()
	}
	if e.reproducible = e.seed != 0; !e.reproducible {
		e.seed = rand.Uint64()
	}
	e.done, e.blobs = make(chan struct{}), Blobs{}
	e.sweeper.next.Store(never)
	e.apply(config.Settings)
	return e
}

// Clock returns the engine's clock.
func (e *Engine) Clock() Clock { return e.clock }

// Databases returns how many numbered databases there are.
func (e *Engine) Databases() int { return e.databases }

// Settings returns the current settings.
func (op *Op) Settings() Settings { return op.engine.settings }

// Configure replaces the settings. The Op must be exclusive, and a rollback
// does not bring the old ones back.
func (op *Op) Configure(settings Settings) {
	e := op.engine
	e.used.Store(op.Stats().Memory - op.grown)
	e.starved.Store(false)
	e.apply(settings)
}

func (e *Engine) apply(settings Settings) {
	e.settings = settings
	e.limit.Store(settings.MemoryLimit)
	e.evicts.Store(settings.Policy != NoEviction)
	e.touches = settings.TrackAccess || settings.Policy.ranksByAccess()
}

// Close refuses all later operations, fails the blocked ones, drops the data and
// closes the directory, if there is one. Closing again does nothing.
func (e *Engine) Close() error {
	if e.disk != nil {
		return e.disk.close()
	}
	e.shutDown(func(*Op) {})
	return nil
}

// shutDown runs last with everything else excluded, and then ends the engine.
func (e *Engine) shutDown(last func(*Op)) {
	e.closing.Store(true)
	op, err := e.lockAll()
	if err != nil {
		return
	}
	op.holdAll()
	last(op)
	for i := range e.shards {
		op.failWaiters(&e.shards[i], ErrClosed)
	}
	for i := range e.shards {
		e.shards[i].parts, e.shards[i].firstPart[0] = nil, nil
	}
	e.gate.Store(gateClosed)
	e.turn.Unlock()
	close(e.done)
	e.sweeper.close()
}

// Closed reports whether Close has been called.
func (e *Engine) Closed() bool { return e.gate.Load() == gateClosed }

// Done is closed by Close.
func (e *Engine) Done() <-chan struct{} { return e.done }
