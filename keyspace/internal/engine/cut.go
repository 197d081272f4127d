package engine

import (
	"context"
	"iter"
	"maps"

	"github.com/kermes/kermes/internal/table"
)

// Cut is the engine's data at one instant. Reading it takes no lock, and writers
// go on meanwhile. Until Close, they copy what they would overwrite. A sorted set in
// it may only be read in order: a writer may have taken its index of members.
type Cut struct {
	engine *Engine
	// Time is the instant, in Unix milliseconds. Keys and members that were due
	// by then, but not yet removed, are in the Cut.
	Time  int64
	Parts []CutPart // by database, then by shard
	Blobs Blobs
}

// CutPart is some of the keys of one database.
type CutPart struct {
	DB, Shard int
	keys      *table.Table[string, Value]
}

// Cut fixes the present instant. The Op must be exclusive and have changed
// nothing, since a rollback would write to what the Cut reads.
func (op *Op) Cut() *Cut {
	e := op.engine
	op.holdAll()
	cut := &Cut{engine: e, Blobs: maps.Clone(e.blobs)}
	for db := range e.usedDatabases() {
		for i := range e.shards {
			if part := e.shards[i].existing(db); part.len() > 0 {
				cut.Parts = append(cut.Parts, CutPart{db, i, part.keys.Clone()})
			}
		}
	}
	cut.Time = op.Now()
	e.epoch++
	e.openCuts.Add(1)
	return cut
}

// TakeCut is Op.Cut in an Op of its own. It stops waiting for that when ctx ends.
func (e *Engine) TakeCut(ctx context.Context) (cut *Cut, err error) {
	err = e.alone(ctx, func(op *Op) error {
		cut = op.Cut()
		return nil
	})
	return cut, err
}

// unshare gives the key an object that no Cut reads.
func (s *Slot) unshare(v Value) {
	const worthAnHeir = 4096 // members, beside a pass over the undo records
	old, epoch := v.object, s.op.engine.epoch
	scores, ok := old.data.(*zsetData)
	if !ok || scores.tree().Len() < worthAnHeir {
		v.object = old.clone(epoch)
		s.store(v)
		return
	}
	v.object = old.with((*zsetData)(scores.tree().Heir()), epoch)
	s.store(v)
	// The old one has lost its index, so a rollback must not bring it back.
	for i := range s.op.undo {
		if c := &s.op.undo[i]; c.object == old {
			c.object = v.object
		}
	}
}

// Close ends the Cut. Nothing read from it may be used afterwards.
func (c *Cut) Close() {
	c.Parts = nil
	c.engine.openCuts.Add(-1)
}

// Release lets go of a part that has been read, so that what writers have
// replaced since can be collected before the Cut ends.
func (p *CutPart) Release() { p.keys = nil }

// Len returns how many keys the part has.
func (p *CutPart) Len() int { return p.keys.Len() }

// All yields the part's keys and values.
func (p *CutPart) All() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		for pos := range p.keys.Len() {
			if entry := p.keys.At(pos); !yield(entry.Key, &entry.Value) {
				return
			}
		}
	}
}
