package keyspace

import (
	"context"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// PopFront removes and returns the first element. Redis: LPOP.
func (l List) PopFront() (value string, ok bool, err error) { return l.take(0, "lpop") }

// PopBack removes and returns the last element. Redis: RPOP.
func (l List) PopBack() (value string, ok bool, err error) { return l.take(-1, "rpop") }

// PopN pops up to n elements from one end. The result is nil only if the key is
// missing. Redis: LPOP and RPOP with a count.
func (l List) PopN(end End, n int) (popped []string, err error) {
	err = editList(&l, func(e engine.List) error { popped = popElements(e, end, n); return nil })
	return orZero(popped, err)
}

// PopFrontWait is PopFront, but waits as [Scope.PopListsWait] does. Redis: BLPOP.
func (l List) PopFrontWait(ctx context.Context) (value string, ok bool, err error) {
	return first(popWait(ctx, &l.Key, listPopper(Front, 1)))
}

// PopBackWait is PopBack, but waits as [Scope.PopListsWait] does. Redis: BRPOP.
func (l List) PopBackWait(ctx context.Context) (value string, ok bool, err error) {
	return first(popWait(ctx, &l.Key, listPopper(Back, 1)))
}

// PopLists pops up to n elements from the first of the named lists that has any,
// and returns its name. Redis: LMPOP.
func (s *Scope) PopLists(end End, n int, names ...string) (name string, popped []string, err error) {
	return listPopper(end, n).fromAny(s, names)
}

// PopListsWait is PopLists, but waits until one of the lists has an element or ctx
// ends, and then returns [context.Cause]. Waiters are served in order of arrival.
// One that is served as ctx ends returns its elements, so none is lost. In a
// transaction it does not wait. Redis: BLMPOP, BLPOP, BRPOP.
func (s *Scope) PopListsWait(ctx context.Context, end End, n int, names ...string) (name string, popped []string, err error) {
	return listPopper(end, n).waitForAny(ctx, s.core(), names, &Key{})
}

func listPopper(end End, n int) popper[End, string] {
	return popper[End, string]{engine.TypeList, end, n, func(slot *engine.Slot, end End, n int) ([]string, error) {
		e, err := engine.EditList(slot)
		if err != nil {
			return nil, err
		}
		return popElements(e, end, n), nil
	}}
}

func popElements(e engine.List, end End, n int) []string {
	if !e.Exists() {
		return nil
	}
	popped := make([]string, min(max(n, 0), e.Data().Len()))
	for i := range popped {
		popped[i] = popElement(e, end)
	}
	if len(popped) > 0 {
		notifyPop(e, end)
	}
	return popped
}

func popElement(e engine.List, end End) string {
	if end == Back {
		return e.Take(e.Data().Len() - 1)
	}
	return e.Take(0)
}

func notifyPop(e engine.List, end End) {
	if end == Back {
		e.Notify(engine.ClassList, "rpop")
	} else {
		e.Notify(engine.ClassList, "lpop")
	}
}

// Move pops an element from one end of this list and pushes it to an end of another
// of the same DB, or of this one. Both handles' options apply. Redis: LMOVE, RPOPLPUSH.
func (l List) Move(from End, to List, toEnd End) (value string, ok bool, err error) {
	m := listMove{source: l, target: to, from: from, to: toEnd}
	return m.atOnce()
}

// MoveWait is Move, but waits as [Scope.PopListsWait] does. Redis: BLMOVE, BRPOPLPUSH.
func (l List) MoveWait(ctx context.Context, from End, to List, toEnd End) (value string, ok bool, err error) {
	first := listMove{source: l, target: to, from: from, to: toEnd, yields: true}
	if isLive(ctx) {
		if value, ok, err = first.atOnce(); ok || err != nil {
			return value, ok, err
		}
	} else if err := first.pair().check(); err != nil {
		return "", false, err
	}
	m := &listMove{source: l, target: to, from: from, to: toEnd} // other goroutines will use it
	wait := engine.Wait{Keys: []string{l.name}, Others: []string{to.name}, Access: engine.Writing, Type: engine.TypeList, Try: m.try}
	if ok, err = l.scope.Block(ctx, wait); !ok {
		return "", false, err
	}
	return m.value, true, err
}

type listMove struct {
	source, target List
	from, to       End
	yields         bool // to the source's waiters
	value          string
}

func (m *listMove) pair() pair { return pair{&m.source.Key, &m.target.Key} }

func (m *listMove) atOnce() (value string, ok bool, err error) {
	if ok, err = m.pair().write(m.move); !ok {
		return "", false, err
	}
	return m.value, true, nil
}

func (m *listMove) try(op *engine.Op) (moved bool, err error) {
	return m.pair().run(op.Key(m.source.name), op.KeyIn(m.target.scope.DB(), m.target.name), m.move)
}

func (m *listMove) move(from, to *engine.Slot) (moved bool, err error) {
	if m.yields && from.Promised() {
		return false, nil
	}
	source, err := engine.EditList(from)
	if err != nil || !from.Exists() {
		return false, err
	}
	target, err := engine.EditList(to)
	if err != nil {
		return false, err
	}
	at := 0
	if m.value = popElement(source, m.from); m.to == Back {
		at = target.Data().Len()
	}
	target.Insert(at, m.value)
	endPush(&m.target, target, m.to)
	notifyPop(source, m.from) // after the push, as in Redis
	return true, nil
}
