package engine

import (
	"math/bits"
	"sync"

	"github.com/cespare/xxhash/v2"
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

type shard struct {
	mu           sync.Mutex
	parts        []*partition // by database; short or nil where unused
	op           *Op          // reused by each Op whose first lock is this one
	hits, misses uint64
	listeners    map[keyID]*listeners

	lastAccess                uint64
	expired, evicted, changes uint64
	expiredMembers            uint64
	_                         [cacheLine - 5*8]byte
}

// shardOf is unseeded, so that the order of keys is the same in every run.
func shardOf(name string) int { return int(xxhash.Sum64String(name) % shardCount) }

func shardsOf(names []string) shardSet {
	var set shardSet
	for _, name := range names {
		set |= 1 << shardOf(name)
	}
	return max(set, 1) // an Op borrows its memory from a shard
}

func (set shardSet) first() int { return bits.TrailingZeros64(uint64(set)) % shardCount }

// lock starts an Op that holds the given shards.
func (e *Engine) lock(set shardSet) (*Op, error) {
	if set == allShards {
		return e.lockAll()
	}
	e.lockShards(set)
	if e.gate.Load() != gateOpen {
		if err := e.relockInTurn(set); err != nil {
			return nil, err
		}
	}
	first := &e.shards[set.first()]
	if first.op == nil {
		first.op = &Op{engine: e, id: set.first()}
	}
	first.op.held = set
	return first.op, nil
}

// relockInTurn queues behind the exclusive Op. Locking while it has the turn
// means that a stream of exclusive Ops can't starve it.
func (e *Engine) relockInTurn(set shardSet) error {
	e.unlockShards(set)
	e.turn.Lock()
	defer e.turn.Unlock()
	if e.gate.Load() == gateClosed {
		return ErrClosed
	}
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
func (e *Engine) lockAll() (*Op, error) {
	e.turn.Lock()
	if e.gate.Load() == gateClosed {
		e.turn.Unlock()
		return nil, ErrClosed
	}
	e.gate.Store(gateShut)
	if e.exclusive == nil {
		e.exclusive = &Op{engine: e, id: shardCount}
	}
	e.exclusive.held, e.exclusive.caller = 0, nil
	return e.exclusive, nil
}

func (op *Op) isExclusive() bool { return op.id == shardCount }

func (op *Op) unlock() {
	e := op.engine
	if !op.isExclusive() {
		e.unlockShards(op.held)
		return
	}
	e.gate.Store(gateOpen)
	e.turn.Unlock()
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
	for i := range shardCount {
		op.shard(i)
	}
}
