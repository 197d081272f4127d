package keyspace

import (
	"context"
	"slices"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// popper takes up to count elements from whichever list or sorted set has some.
type popper[T any] struct {
	from  engine.Type
	count int
	pop   func(*engine.Slot) ([]T, error)
}

func (p popper[T]) check(names []string) error {
	if p.count <= 0 || len(names) == 0 {
		return invalid("a pop needs a key and a positive count")
	}
	return nil
}

// try pops from the first key that has anything, and returns that key.
func (p popper[T]) try(op *engine.Op, names []string) (from *engine.Slot, popped []T, err error) {
	for _, name := range names {
		from = op.Key(name)
		if popped, err = p.pop(from); len(popped) > 0 || err != nil {
			break
		}
	}
	return from, popped, err
}

func (p popper[T]) fromAny(s *Scope, names []string) (name string, popped []T, err error) {
	if err := p.check(names); err != nil {
		return "", nil, err
	}
	err = s.core().Run(engine.Writing, names, func(op *engine.Op) (err error) {
		var from *engine.Slot
		from, popped, err = p.try(op, names)
		name = from.Name()
		return err
	})
	if err != nil || len(popped) == 0 {
		return "", nil, err
	}
	return name, popped, nil
}

// waitForAny applies the TTL of handle, if there is one, to the key it pops from.
func (p popper[T]) waitForAny(ctx context.Context, s *engine.Scope, names []string, handle *Key) (name string, popped []T, err error) {
	if err := p.check(names); err != nil {
		return "", nil, err
	}
	names = slices.Clone(names) // other goroutines read it while we wait
	done, err := s.Block(ctx, engine.Wait{Keys: names, Access: engine.Writing, Type: p.from, Try: func(op *engine.Op) (done bool, err error) {
		var from *engine.Slot
		if from, popped, err = p.try(op, names); len(popped) > 0 && handle != nil {
			handle.applyTTL(from)
		}
		name = from.Name()
		return len(popped) > 0, err
	}})
	if !done {
		return "", nil, err
	}
	return name, popped, err
}

func popWait[T any](ctx context.Context, k *Key, p popper[T]) ([]T, error) {
	if err := k.checkWrite(); err != nil {
		return nil, err
	}
	_, popped, err := p.waitForAny(ctx, k.scope, []string{k.name}, k)
	return popped, err
}
