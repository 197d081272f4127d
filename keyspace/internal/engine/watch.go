package engine

import (
	"container/list"
	"sync/atomic"
)

type keyID struct {
	db   int
	name string
}

// listeners are those who wait for one key to change.
type listeners struct {
	key     keyID
	watches map[*Watch]struct{}
	waiters list.List // of *waiter, in order of arrival
	eager   int       // how many of them care that the key is gone
	ready   bool      // the key has changed, and its waiters have yet to be served
}

func (sh *shard) listenTo(key keyID) *listeners {
	l := sh.listeners[key]
	if l == nil {
		if sh.listeners == nil {
			sh.listeners = map[keyID]*listeners{}
		}
		l = &listeners{key: keyID{key.db, Own(key.name)}}
		sh.listeners[l.key] = l
	}
	return l
}

func (sh *shard) dropIfUnused(l *listeners) {
	if len(l.watches) > 0 || l.waiters.Len() > 0 {
		return
	}
	if delete(sh.listeners, l.key); len(sh.listeners) == 0 {
		sh.listeners = nil // a Go map never shrinks
	}
}

// alert tells a key's listeners, if any, that it changed, or else that somebody
// meant to delete it while it was missing.
func (op *Op) alert(l *listeners, changed bool) {
	if l == nil {
		return
	}
	for w := range l.watches {
		if changed || w.MissedDeletes {
			w.tripped.Store(true)
		}
	}
	if changed {
		op.wake(l)
	}
}

// wake has a key's waiters, if any, try again.
func (op *Op) wake(l *listeners) {
	if l != nil && l.waiters.Len() > 0 && !l.ready {
		l.ready = true
		op.ready = append(op.ready, l.key)
	}
}

func (s *Slot) noteMissedDelete() {
	if len(s.shard.listeners) > 0 {
		op, sh, key := s.op, s.shard, keyID{s.db, s.name}
		op.AtCommit(func() { op.alert(sh.listeners[key], false) })
	}
}

// Watch tells whether any of some keys has changed, as Redis's WATCH does. The
// zero value watches none. Only Tripped is safe for concurrent use.
type Watch struct {
	// MissedDeletes also counts deleting or flushing a key that is missing,
	// which is how a cache is told that a load in progress is stale.
	MissedDeletes bool

	keys    []keyID
	tripped atomic.Bool
}

// Add starts to watch a key of s's database.
func (w *Watch) Add(s *Scope, name string) error {
	// A key that has already expired goes first, so that its going is no change.
	shard := shardOf(name)
	if err := s.run(Reading, 1<<shard, func(op *Op) error { op.Peek(name); return nil }); err != nil {
		return err
	}
	return s.run(Reading, 1<<shard, func(op *Op) error {
		l := op.shard(shard).listenTo(keyID{s.db, name})
		if _, watching := l.watches[w]; watching {
			return nil
		}
		if l.watches == nil {
			l.watches = map[*Watch]struct{}{}
		}
		l.watches[w] = struct{}{}
		w.keys = append(w.keys, l.key)
		return nil
	})
}

// Len returns how many keys are watched.
func (w *Watch) Len() int { return len(w.keys) }

// Tripped reports whether a change to a watched key has been committed.
func (w *Watch) Tripped() bool { return w.tripped.Load() }

// Changed is Tripped for an Op that holds the watched keys and has changed none
// of them. It also counts one that has just expired.
func (w *Watch) Changed(op *Op) bool {
	for _, key := range w.keys {
		if op.open(key.db, key.name).changed {
			return true
		}
	}
	return w.Tripped()
}

// Clear stops watching, and makes w ready for reuse. It does not wait for a Hold.
func (w *Watch) Clear(s *Scope) {
	patient := s.For(nil)
	for _, key := range w.keys {
		forget := func(op *Op) {
			sh := op.shard(shardOf(key.name))
			l := sh.listeners[key]
			delete(l.watches, w)
			sh.dropIfUnused(l)
			w.tripped.Store(false)
		}
		if !s.leaveToHold(forget) {
			// It fails only once the engine is closed, when nothing is left to undo.
			_ = patient.run(Reading, 1<<shardOf(key.name), func(op *Op) error { forget(op); return nil })
		}
	}
	w.keys = nil
	w.tripped.Store(false)
}
