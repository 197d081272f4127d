package engine

import (
	"math/rand/v2"
	"slices"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/inline"
)

// Op is one atomic operation in progress. It and its Slots are valid only until
// its function returns.
type Op struct {
	engine *Engine
	held   shardSet
	db     int
	caller *Caller
	now    int64
	hasNow bool
	// exclusive may open any key. The engine has one such Op.
	exclusive bool
	// replaying applies recorded effects: nothing expires, and no limit holds.
	replaying bool
	unlimited bool
	// nestedWrite is set once an Op nested in this one has opened a key to write it.
	nestedWrite bool

	slots   []*Slot // the open ones; those past the length wait to be reused
	undo    []change
	grown   int64  // accounted bytes gained
	moves   []move // the keys that came and went, if it is exclusive
	changes uint64 // counted as it commits

	journal   interface{ Reset() } // a *journal, which undo records point into
	journaled bool                 // the journal is in use
	record    codec.Writer
	logged    *Slot // the key that the record's next effect applies to
	notices   []notice
	mentioned []string // the fields for the next event of a hash
	ready     []keyID  // keys whose waiters may now be served

	rng *rand.Rand // if it is exclusive

	// What a small Op needs lies in it, and shares no cache line with another's.
	firstSlot    Slot
	firstSlots   [1]*Slot
	firstChanges [4]change
}

func newOp() *Op {
	op := new(Op)
	op.startSmall()
	return op
}

func (op *Op) startSmall() {
	op.firstSlots[0] = &op.firstSlot
	op.slots, op.undo, op.notices, op.moves = op.firstSlots[:0], op.firstChanges[:0], nil, nil
}

// change undoes one effect. What the fields hold is up to its revert function.
type change struct {
	revert func(*change)
	slot   *Slot
	object *object
	member string
	text   string
	index  int
	number int64
	stamp  uint64
}

// savepoint is how far an Op had come.
type savepoint struct {
	slots, undo, record, notices int
	grown                        int64
}

// What an Op keeps for reuse, so that one huge operation pins no memory.
const (
	keptChanges     = 256
	keptRecordBytes = 32 << 10
	// There is one exclusive Op, and batches go through it.
	exclusiveKeepsMore = 16
)

// DB returns the number of the Op's database.
func (op *Op) DB() int { return op.db }

// Rand returns the source of the Op's random choices.
func (op *Op) Rand() *rand.Rand {
	if op.isExclusive() {
		return op.engine.random(&op.rng, shardCount)
	}
	return op.engine.randomOf(op.held.first())
}

// randomOf returns the source of a shard, which must be locked.
func (e *Engine) randomOf(shard int) *rand.Rand { return e.random(&e.shards[shard].rng, shard) }

// random returns *rng, which it starts on first use.
func (e *Engine) random(rng **rand.Rand, stream int) *rand.Rand {
	if *rng == nil {
		*rng = rand.New(rand.NewPCG(e.seed, uint64(stream)))
	}
	return *rng
}

// remember pushes a change for the caller to fill in.
func (op *Op) remember(revert func(*change)) *change {
	return inline.Call(func() *change {
		if len(op.undo) == cap(op.undo) {
			op.growUndo()
		}
		n := len(op.undo)
		op.undo = op.undo[:n+1]
		c := &op.undo[n] // cleared when it was dropped
		c.revert = revert
		return c
	})
}

//go:noinline
func (op *Op) growUndo() {
	op.undo = slices.Grow(op.undo, 1)
	clear(op.firstChanges[:]) // the copies left there would pin old values
}

func (op *Op) savepoint() savepoint {
	return savepoint{len(op.slots), len(op.undo), len(op.record.Buffered()), len(op.notices), op.grown}
}

// conclude keeps what was done since start, or undoes it if outcome is an error
// or there is no room for it.
func (op *Op) conclude(start *savepoint, access Access, outcome error) error {
	if outcome == nil && len(op.undo) > start.undo {
		opened := op.slots[start.slots:]
		for _, slot := range opened {
			if slot.unsettled {
				slot.finish(len(opened) == 1)
			}
		}
		if op.engine.settings.MemoryLimit > 0 && access == Writing && !op.fits(start) {
			outcome = ErrOutOfMemory
		}
	}
	if outcome != nil {
		op.rollback(start)
	}
	return outcome
}

func (op *Op) rollback(to *savepoint) {
	for i := len(op.undo) - 1; i >= to.undo; i-- {
		c := &op.undo[i]
		c.revert(c)
	}
	for _, slot := range op.slots[to.slots:] {
		slot.settle()
	}
	// A miss is not a change, so it stands.
	kept := *to
	kept.notices += len(slices.DeleteFunc(op.notices[to.notices:], func(n notice) bool { return n.event.Class != ClassMiss }))
	op.forget(&kept)
}

// forget drops the Op's memory of what came after a savepoint.
func (op *Op) forget(to *savepoint) {
	for i := to.undo; i < len(op.undo); i++ {
		op.undo[i] = change{}
	}
	op.undo = op.undo[:to.undo]
	for _, slot := range op.slots[to.slots:] {
		*slot = Slot{}
	}
	op.slots = op.slots[:to.slots]
	if len(op.notices) > to.notices {
		clear(op.notices[to.notices:])
		op.notices = op.notices[:to.notices]
	}
	if op.mentioned != nil {
		op.mentioned = nil
	}
	op.record.Truncate(to.record)
	op.logged = nil
}

// releaseUnchanged frees the slots that a nested Op only read, so that a long
// transaction's memory follows its writes.
func (op *Op) releaseUnchanged(from int) {
	n := len(op.slots)
	for ; n > from && !op.slots[n-1].remembered; n-- {
		*op.slots[n-1] = Slot{}
	}
	op.slots = op.slots[:n]
	op.logged = nil // a Slot that is reused is another key
}

// commit concludes the Op's work, logs it and makes it known. The Op keeps its
// locks, and is ready for more. The position is 0 if there is nothing to await.
func (op *Op) commit(access Access, outcome error) (position uint64, err error) {
	var start savepoint
	e := op.engine
	if err = op.conclude(&start, access, outcome); err == nil && e.settings.MemoryLimit > 0 && access == Writing && !op.reserve() {
		err = ErrOutOfMemory
		op.rollback(&start)
	}
	if len(op.undo) > 0 && e.refuses(op.caller) {
		op.takeBack()
	}
	if record := op.record.Buffered(); len(record) > 0 {
		if position, err = e.settings.Log.Append(record); err != nil {
			op.rollback(&start)
		}
		if access != Writing || op.Obeys() {
			position = 0
		}
		if access == Reading {
			err = nil
		}
	} else if e.settings.Log != nil && access == Writing && err == nil && (len(op.slots) > 0 || op.nestedWrite) {
		// What it found in place may be another's write that is not yet safe.
		if position, err = e.settings.Log.Confirm(); err != nil {
			op.rollback(&start)
		}
	}
	if len(op.undo) > 0 || len(op.notices) > 0 {
		op.announce()
	}
	if len(op.moves) > 0 {
		op.reseat()
	}
	if op.grown != 0 && (e.settings.MemoryLimit > 0 || e.disk != nil) {
		e.used.Add(op.grown)
	}
	if e.disk != nil && (op.changes > 0 || len(op.record.Buffered()) > 0) { // the log also grows by what counts as no change
		e.disk.changed(op.changes)
	}
	op.grown, op.changes, op.hasNow, op.unlimited, op.nestedWrite = 0, 0, false, false, false
	op.forget(&start)
	op.shed()
	return position, err
}

func (op *Op) shed() {
	if op.journaled {
		op.journal.Reset()
		op.journaled = false
	}
	scale := 1
	if op.isExclusive() {
		scale = exclusiveKeepsMore
	}
	if max(cap(op.undo), cap(op.slots), cap(op.notices)) > keptChanges*scale {
		op.startSmall()
	}
	if cap(op.record.Buffered()) > keptRecordBytes*scale {
		op.record = codec.Writer{}
	}
}

// end commits the Op, releases its locks, and does what had to wait for that.
func (op *Op) end(access Access, outcome error) error {
	e := op.engine
	position, err := op.commit(access, outcome)
	var ready []keyID
	if len(op.ready) > 0 {
		if op.isExclusive() {
			op.serveWaiters()
		}
		ready, op.ready = op.ready, nil
	}
	log := e.settings.Log
	overLimit := e.settings.MemoryLimit > 0 && access == Writing && e.mustEvict()
	op.unlock()

	if len(ready) > 0 {
		e.serveWaiters(ready)
	}
	if overLimit {
		e.evict()
	}
	if position != 0 {
		return log.Await(position)
	}
	return err
}
