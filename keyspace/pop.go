package keyspace

import (
	"context"
	"slices"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// popper takes up to count elements from whichever list or sorted set has some.
type popper[End, T any] struct {
	from  engine.Type
	end   End
	count int
	pop   func(slot *engine.Slot, end End, count int) ([]T, error) // no closure, which a wait would put on the heap
}

// popping is one call of a popper.
type popping[End, T any] struct {
	popper[End, T]
	handle Key  // whose TTL the key gets
	yields bool // to a key's waiters

	name   string
	popped []T
}

// tryKey reports whether the later keys are to be left alone.
func (p *popping[End, T]) tryKey(slot *engine.Slot) (stop bool, err error) {
	if p.yields && slot.Promised() {
		return true, nil
	}
	if p.popped, err = p.pop(slot, p.end, p.count); len(p.popped) == 0 {
		return err != nil, err
	}
	p.handle.applyTTL(slot)
	p.name = slot.Name()
	return true, err
}

// try pops from the first key that has anything.
func (p *popping[End, T]) try(op *engine.Op, names []string) (err error) {
	for i, stop := 0, false; i < len(names) && !stop; i++ {
		stop, err = p.tryKey(op.Key(names[i]))
	}
	return err
}

func (p *popping[End, T]) atOnce(s *engine.Scope, names []string) (name string, popped []T, err error) {
	if len(names) == 1 {
		err = s.Write(names[0], func(slot *engine.Slot) error { _, err := p.tryKey(slot); return err })
	} else {
		err = s.Run(engine.Writing, names, func(op *engine.Op) error { return p.try(op, names) })
	}
	if err != nil || len(p.popped) == 0 {
		return "", nil, err
	}
	return p.name, p.popped, nil
}

func (p popper[End, T]) check(names []string) error {
	if p.count <= 0 || len(names) == 0 {
		return invalid("a pop needs a key and a positive count")
	}
	return nil
}

func (p popper[End, T]) fromAny(s *Scope, names []string) (name string, popped []T, err error) {
	if err := p.check(names); err != nil {
		return "", nil, err
	}
	call := popping[End, T]{popper: p}
	return call.atOnce(s.core(), names)
}

// waitForAny applies the TTL of handle, which may be zero, to the key it pops from.
func (p popper[End, T]) waitForAny(ctx context.Context, s *engine.Scope, names []string, handle *Key) (name string, popped []T, err error) {
	if err := p.check(names); err != nil {
		return "", nil, err
	}
	if isLive(ctx) {
		first := popping[End, T]{popper: p, handle: *handle, yields: true}
		if name, popped, err = first.atOnce(s, names); len(popped) > 0 || err != nil {
			return name, popped, err
		}
	}
	// Other goroutines use these while we wait.
	call, keys := &popping[End, T]{popper: p, handle: *handle}, slices.Clone(names)
	done, err := s.Block(ctx, engine.Wait{Keys: keys, Access: engine.Writing, Type: p.from, Try: func(op *engine.Op) (done bool, err error) {
		err = call.try(op, keys)
		return len(call.popped) > 0, err
	}})
	if !done {
		return "", nil, err
	}
	return call.name, call.popped, err
}

// isLive reports whether a blocking call may look for data before it prepares to wait,
// which takes several allocations. Otherwise Block says what is wrong with ctx.
func isLive(ctx context.Context) bool { return ctx != nil && ctx.Err() == nil }

func popWait[End, T any](ctx context.Context, k *Key, p popper[End, T]) ([]T, error) {
	if err := k.checkWrite(); err != nil {
		return nil, err
	}
	_, popped, err := p.waitForAny(ctx, k.scope, []string{k.name}, k)
	return popped, err
}
