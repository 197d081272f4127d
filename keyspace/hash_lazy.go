package keyspace

import (
	"slices"

	"github.com/kermes/kermes/internal/inline"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// An expired field is normally gone before any operation sees its hash. A server's
// DEBUG SET-ACTIVE-EXPIRE 0 asks for what Redis does without its sweeper: the field
// stays until an operation names it, and meanwhile counts in Len and Delete but is in
// no result. Otherwise nothing here does anything.

// reap removes those of the fields that have expired.
func (h *Hash) reap(fields ...string) {
	inline.Do(func() {
		if h.scope.LazyFields() {
			h.whileLazy(func(slot *engine.Slot) { slot.Reap(fields) })
		}
	})
}

func (h *Hash) reapPairs(fields []Pair) {
	inline.Do(func() {
		if h.scope.LazyFields() {
			h.reap(namesOf(fields)...)
		}
	})
}

// reapAll removes every field that has expired.
func (h *Hash) reapAll() {
	if h.scope.LazyFields() {
		h.whileLazy((*engine.Slot).ReapAll)
	}
}

// unexpired leaves the expired fields out of a page.
func (h *Hash) unexpired(page []Pair) []Pair {
	if h.scope.LazyFields() {
		h.whileLazy(func(slot *engine.Slot) {
			page = slices.DeleteFunc(page, func(field Pair) bool { return slot.HasExpired(field.Key) })
		})
	}
	return page
}

func (h *Hash) whileLazy(fn func(*engine.Slot)) {
	// The operation that this is a part of meets any error too.
	_ = h.inspect(func(slot *engine.Slot) error { fn(slot); return nil })
}

// readUnexpired is readHash for an fn that must see no expired field.
func readUnexpired(h *Hash, fn func(*engine.Fields)) error {
	if !h.scope.LazyFields() {
		return readHash(h, fn)
	}
	return h.inspect(func(slot *engine.Slot) error {
		fields, err := engine.HashOf(slot.Look().Value())
		if err == nil {
			fields = fields.Clone()
			fields.DeleteFunc(func(field, _ string) bool { return slot.HasExpired(field) })
			fn(fields)
		}
		return err
	})
}
