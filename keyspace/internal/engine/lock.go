package engine

import (
	"math/bits"
	"math/rand/v2"
	"sync"

	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/inline"
)

// An exclusive Op does not lock every shard. It takes the engine's turn and
// shuts the gate, which every other Op checks once it has its locks. Before it
// first touches a shard, it waits there for whichever Op passed the gate
// earlier. It so pays only for the shards that it uses.
const (
	gateOpen = iota
	gateShut
	gateClosed
)

const shardCount = 64

// shardSet has a bit for each shard.
type shardSet uint64

// allShards asks for an exclusive Op.
const allShards = ^shardSet(0)

// shard is two cache lines: one that Ops write, and one that they rarely do. That
// holds even if the allocator puts a word of header before the shards.
type shard struct {
	mu           sync.Mutex
	hits, misses uint64
	changes      uint64
	lastAccess   uint64
	removed      [removals]uint64

	parts     []*partition  // by database; short or nil where unused
	firstPart [1]*partition // holds parts while that is short, and saves a miss
	listeners map[keyID]*listeners
	rng       *rand.Rand // for each Op whose first lock is this one
	counted   shardSet   // its own bit, while the census is current for it
	_         uint64
}

var (
	// shardHasher has a fixed seed, so that the order of keys is the same in every run.
	shardHasher = hashing.Seeded[string](0)
	// nameHasher has a secret one, so that chosen names can't flood a dictionary.
	// All dictionaries share it, and a name is hashed before its shard is locked.
	nameHasher = hashing.New[string]()
)

func shardOf(name string) int { return shardAt(shardHasher.Hash(name)) }

func shardAt(hash uint64) int { return int(hash >> 32 % shardCount) }

// address returns a name's shard, and its hash in the dictionaries there.
func address(name string) (shard int, hash uint64) {
	inline.Call(func() bool {
		fixed, secret := hashing.Both(shardHasher, nameHasher, name)
		shard, hash = shardAt(fixed), secret
		return true
	})
	return shard, hash
}

func shardsOf(names []string) shardSet {
	var set shardSet
	for _, name := range names {
		set |= 1 << shardOf(name)
	}
	return max(set, 1) // an Op draws its random numbers from a shard
}

func (set shardSet) first() int { return bits.TrailingZeros64(uint64(set)) % shardCount }

// lock starts an Op that holds the given shards. The caller may be nil.
func (e *Engine) lock(set shardSet, caller *Caller) (*Op, error) {
	if set == allShards {
		return e.lockAllFor(caller)
	}
	if err := e.enter(set, caller); err != nil {
		return nil, err
	}
	op := spareOps.Get().(*Op)
	op.engine, op.held = e, set
	return op, nil
}

// enter locks some of the shards, and passes the gate.
func (e *Engine) enter(set shardSet, caller *Caller) error {
	e.lockShards(set)
	if e.gate.Load() != gateOpen {
		return e.relockInTurn(set, caller)
	}
	return nil
}

// spareOps keeps an Op for each processor, where it stays in the cache. One for
// each shard would move between the processors with every lock.
var spareOps = sync.Pool{New: func() any { return newOp() }}

// relockInTurn queues behind the exclusive Op. Locking while it has the turn
// means that a stream of exclusive Ops can't starve it.
func (e *Engine) relockInTurn(set shardSet, caller *Caller) error {
	e.unlockShards(set)
	if err := e.takeTurn(caller); err != nil {
		return err
	}
	defer e.turn.Unlock()
	e.lockShards(set)
	return nil
}

// lockShards goes in ascending order, so that two Ops can't deadlock.
func (e *Engine) lockShards(set shardSet) {
	for ; set != 0; set &= set - 1 {
		e.shards[set.first()].mu.Lock()
	}
}

func (e *Engine) unlockShards(set shardSet) {
	for ; set != 0; set &= set - 1 {
		e.shards[set.first()].mu.Unlock()
	}
}

// lockAll starts an exclusive Op.
func (e *Engine) lockAll() (*Op, error) { return e.lockAllFor(nil) }

func (e *Engine) lockAllFor(caller *Caller) (*Op, error) {
	if err := e.takeTurn(caller); err != nil {
		return nil, err
	}
	e.gate.Store(gateShut)
	if e.exclusive == nil {
		e.exclusive = newOp()
		e.exclusive.engine, e.exclusive.exclusive = e, true
	}
	e.exclusive.held, e.exclusive.caller = 0, nil
	return e.exclusive, nil
}

func (op *Op) isExclusive() bool { return op.exclusive }

// unlock ends the Op, which must not be used again.
func (op *Op) unlock() {
	e := op.engine
	if !op.isExclusive() {
		e.unlockShards(op.held)
		op.recycle()
		return
	}
	if e.hold != nil {
		op.endHold()
	}
	e.gate.Store(gateOpen)
	e.turn.Unlock()
}

func (op *Op) recycle() {
	op.engine, op.caller = nil, nil
	spareOps.Put(op)
}

// shard returns shard i, ready to use.
func (op *Op) shard(i int) *shard {
	if op.held&(1<<i) == 0 {
		op.hold(i)
	}
	return &op.engine.shards[i]
}

func (op *Op) hold(i int) {
	if !op.isExclusive() {
		panic("keyspace: an operation opened a key that it did not lock")
	}
	sh := &op.engine.shards[i]
	sh.mu.Lock()
	op.held |= 1 << i
	sh.mu.Unlock()
}

func (op *Op) holdAll() {
	for set := ^op.held; set != 0; set &= set - 1 {
		op.hold(set.first())
	}
}
