package keyspace

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Key is a handle for a key of any type. Every other handle embeds one.
type Key struct {
	scope *engine.Scope
	name  string
	rules rules
}

// rules are a handle's options.
type rules struct {
	ttl   time.Duration
	limit int
	flags flags
}

type flags uint8

const (
	expiring flags = 1 << iota
	expiringOnce
	capped
	cappedLowest
	firstCome
	lowWins
	densePlaces
)

// bind fills in a new handle where it lies. A copy of one that has just been built
// stalls the processor, which is much of the cost of a read.
func (k *Key) bind(s *Scope, name string) { k.scope, k.name = s.core(), name }

// In returns the handle bound to tx, which must be a transaction of the same DB.
// It keeps its own database number and options.
func (k Key) In(tx *Tx) Key {
	if tx == nil || !k.scope.Bound() || k.scope.Engine() != tx.core().Engine() {
		k.scope = nil
		return k
	}
	db := k.scope.DB()
	if k.scope = tx.core(); k.scope.DB() != db {
		k.scope = tx.Select(db).core()
	}
	return k
}

// Name returns the key's name.
func (k Key) Name() string { return k.name }

// derive is bind for a handle that differs from another in its rules.
func (k *Key) derive(from *Key, r rules) { k.scope, k.name, k.rules = from.scope, from.name, r }

func (r *rules) withTTL(how flags, ttl time.Duration) rules {
	return rules{ttl, r.limit, r.flags&^(expiring|expiringOnce) | how}
}

func (r *rules) withCap(how flags, n int) rules {
	return rules{r.ttl, n, r.flags&^(capped|cappedLowest) | how}
}

func (r *rules) has(f flags) bool { return r.flags&f != 0 }

// checkWrite refuses a write that the handle itself rules out.
func (k *Key) checkWrite() error {
	if k.isPlain() {
		return nil
	}
	return k.checkRules()
}

// isPlain reports whether the handle has no options, and a name that can be stored.
func (k *Key) isPlain() bool { return k.rules.flags == 0 && len(k.name) <= MaxStringLen }

func (k *Key) checkRules() error {
	switch r := &k.rules; {
	case r.has(expiring|expiringOnce) && r.ttl <= 0:
		return invalid("a handle's TTL must be positive")
	case r.has(capped|cappedLowest) && r.limit <= 0:
		return invalid("a handle's cap must be positive")
	}
	return checkLen(int64(len(k.name)))
}

// applyTTL ends a write to the handle's key.
func (k *Key) applyTTL(slot *engine.Slot) {
	if !k.rules.has(expiring|expiringOnce) || !slot.Exists() {
		return
	}
	if _, has := slot.Value().Deadline(); !has || k.rules.has(expiring) {
		After(k.rules.ttl).apply(slot)
	}
}

// write runs fn as one atomic step on the key, then gives it the handle's TTL.
// If fn returns an error, what it did is undone.
func (k *Key) write(fn func(*engine.Slot) error) error {
	if k.isPlain() {
		return ignoreUnmet(k.scope.Write(k.name, fn))
	}
	if err := k.checkWrite(); err != nil {
		return err
	}
	return ignoreUnmet(k.scope.Write(k.name, func(slot *engine.Slot) error {
		err := fn(slot)
		if err == nil {
			k.applyTTL(slot)
		}
		return err
	}))
}

// writeWith is write for an fn that also opens the other keys, through slot.Op.
func (k *Key) writeWith(others []string, fn func(slot *engine.Slot) error) error {
	if err := k.checkWrite(); err != nil {
		return err
	}
	names := append(append(make([]string, 0, 8), k.name), others...)
	return ignoreUnmet(k.scope.Run(engine.Writing, names, func(op *engine.Op) error {
		slot := op.Key(k.name)
		err := fn(slot)
		if err == nil {
			k.applyTTL(slot)
		}
		return err
	}))
}

// pair is a write that takes from one handle's key and gives to another's.
type pair struct{ from, to *Key }

func (p pair) check() error {
	return cmp.Or(p.from.scope.CheckPeer(p.to.scope), p.from.checkWrite(), p.to.checkWrite())
}

// write is run as an operation of its own.
func (p pair) write(fn func(from, to *engine.Slot) (moved bool, err error)) (moved bool, err error) {
	if err := p.check(); err != nil {
		return false, err
	}
	err = p.from.scope.WritePair(p.from.name, p.to.scope.DB(), p.to.name, func(from, to *engine.Slot) (err error) {
		moved, err = p.run(from, to, fn)
		return err
	})
	return orZero(moved, err)
}

// run calls fn with the two keys, and applies both TTLs if it moved something.
func (p pair) run(from, to *engine.Slot, fn func(from, to *engine.Slot) (moved bool, err error)) (moved bool, err error) {
	if moved, err = fn(from, to); moved && err == nil {
		p.from.applyTTL(from)
		p.to.applyTTL(to)
	}
	return moved, err
}

// replace makes the handle's key the result of an operation, which put stores. An
// empty result removes the key. Only ExpiringOnce keeps its deadline.
func (k *Key) replace(slot *engine.Slot, size int, class engine.Class, event string, put func()) {
	if size == 0 {
		drop(slot)
		return
	}
	was, deadline := slot.Value().Type(), slot.Deadline()
	put()
	slot.NotifyReplaced(was)
	if k.rules.has(expiringOnce) && deadline != engine.NoDeadline {
		slot.ExpireAt(deadline)
	}
	slot.Notify(class, event)
}

// inspect runs fn as a read that needs more than the key's value, such as the time
// or randomness. It counts nothing: see [engine.Slot.Look].
func (k *Key) inspect(fn func(*engine.Slot) error) error {
	return k.scope.Peek(engine.Reading, k.name, fn)
}

// lookUp opens keys for reading, and returns what as makes of each value.
func lookUp[T any](op *engine.Op, names []string, as func(*engine.Value) (T, error)) ([]T, error) {
	found := make([]T, len(names))
	for i, name := range names {
		var err error
		if found[i], err = as(op.Look(name).Value()); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// collect reads a caller's iterator before any lock is taken. A nil one is empty.
func collect[T any](seq iter.Seq[T]) []T {
	if seq == nil {
		return nil
	}
	return slices.Collect(seq)
}

// collectPairs is collect for pairs, which join makes into one value.
func collectPairs[K, V, T any](seq iter.Seq2[K, V], join func(K, V) T) (all []T) {
	if seq != nil {
		for k, v := range seq {
			all = append(all, join(k, v))
		}
	}
	return all
}
