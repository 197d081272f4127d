package keyspace

import (
	"iter"
	"time"

	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// HLL is a handle for a string that is a HyperLogLog, in Redis's format. Any other
// string is [hll.ErrNotSketch] or [hll.ErrCorrupt].
type HLL struct{ Key }

// In returns the handle bound to tx.
func (h HLL) In(tx *Tx) HLL { return HLL{h.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (h HLL) Expiring(ttl time.Duration) (with HLL) {
	with.derive(&h.Key, h.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none.
func (h HLL) ExpiringOnce(ttl time.Duration) (with HLL) {
	with.derive(&h.Key, h.rules.withTTL(expiringOnce, ttl))
	return with
}

// Add counts elements, and reports whether the sketch changed or was created.
// Redis: PFADD.
func (h HLL) Add(elements ...string) (changed bool, err error) {
	err = h.write(func(slot *engine.Slot) error {
		changed = !slot.Exists()
		e, err := slot.HLL()
		if err != nil {
			return err
		}
		for _, element := range elements {
			changed = e.Add(element) || changed
		}
		if changed {
			e.Notify(engine.ClassString, "pfadd")
		}
		return nil
	})
	return orZero(changed, err)
}

// AddAll is Add from an iterator, which it reads to its end first, in constant memory.
func (h HLL) AddAll(seq iter.Seq[string]) error {
	more := new(hll.Sketch)
	if seq != nil {
		more.AddAll(seq)
	}
	return h.write(func(slot *engine.Slot) error { return merge(slot, more) })
}

// Count estimates the number of distinct elements. Redis: PFCOUNT.
func (h HLL) Count() (n uint64, err error) {
	err = h.scope.Read(h.name, func(v *engine.Value) error {
		sketch, err := v.Sketch()
		if err == nil {
			n = sketch.Count()
		}
		return err
	})
	return n, err
}

// Merge adds the elements of the named sketches to this one. Redis: PFMERGE.
func (h HLL) Merge(names ...string) error {
	return h.writeWith(names, func(slot *engine.Slot) error {
		// As in Redis, the target is checked first.
		sketches, err := lookUp(slot.Op(), append([]string{h.name}, names...), (*engine.Value).Sketch)
		if err != nil {
			return err
		}
		return merge(slot, sketches[1:]...)
	})
}

func merge(slot *engine.Slot, others ...*engine.Sketch) error {
	e, err := slot.HLL()
	if err == nil {
		e.Merge(others...)
		e.Notify(engine.ClassString, "pfadd")
	}
	return err
}

// HLLCountUnion estimates the number of distinct elements in the named sketches
// together. Redis: PFCOUNT with several keys.
func (s *Scope) HLLCountUnion(names ...string) (n uint64, err error) {
	err = readMany(s, names, (*engine.Value).Sketch, func(sketches []*engine.Sketch) error {
		n = hll.CountUnion(sketches...)
		return nil
	})
	return n, err
}
