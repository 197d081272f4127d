package keyspace

import "github.com/kermes/kermes/keyspace/internal/engine"

// GetMany returns the values of several keys at one instant. A key of another type
// reads as missing. Redis: MGET.
func (s *Scope) GetMany(names ...string) (values []Maybe[string], err error) {
	err = s.core().Run(engine.Reading, names, func(op *engine.Op) error {
		texts := textReader{op: op}
		values = make([]Maybe[string], len(names))
		for i, name := range names {
			values[i] = maybe(texts.read(name))
		}
		return nil
	})
	return values, err
}

// textReader reads strings for one operation. Reading a bitmap may copy it, so a long
// string is read once, however often it is named.
type textReader struct {
	doubt error // why a primary may have read something else
	op    *engine.Op
	long  map[string]string
}

// read takes a key of another type for missing.
func (r *textReader) read(name string) (text string, ok bool) {
	const short = 1024
	v := r.op.Look(name).Value()
	if text, ok = r.long[name]; ok {
		return text, true
	}
	if r.doubt == nil {
		r.doubt = r.op.CheckBytes(v)
	}
	if text, ok, _ = v.Text(); len(text) > short {
		if r.long == nil {
			r.long = map[string]string{}
		}
		r.long[name] = text
	}
	return text, ok
}

// SetMany is [Str.Set] for several keys, as one atomic step. Redis: MSET.
func (s *Scope) SetMany(pairs ...Pair) error {
	_, err := s.SetManyWith(SetManyOptions{}, pairs...)
	return err
}

// SetManyWith sets all of the keys or none, and reports which. Redis: MSETNX, MSETEX.
func (s *Scope) SetManyWith(options SetManyOptions, pairs ...Pair) (written bool, err error) {
	if err := options.check(); err != nil {
		return false, err
	}
	if len(pairs) == 1 && options.Expiry == (Expiry{}) {
		return s.Str(pairs[0].Key).SetIf(pairs[0].Value, options.If)
	}
	names := make([]string, 0, 16) // on the stack
	for _, pair := range pairs {
		names = append(names, pair.Key)
	}
	err = s.core().Run(engine.Writing, names, func(op *engine.Op) error {
		if !options.If.allowsAll(pairs, func(name string) bool { return op.Peek(name).Exists() }) {
			return errUnmet
		}
		for _, pair := range pairs {
			if err := checkLens(pair.Key, pair.Value); err != nil {
				return err
			}
			setOneOfMany(op.Key(pair.Key), engine.Own(pair.Value), options.Expiry)
		}
		written = true
		return nil
	})
	return orZero(written, ignoreUnmet(err))
}

// setOneOfMany is setText with the events of MSETEX: the deadline's comes first, and a
// key whose deadline has passed is stored, to expire in the usual way.
func setOneOfMany(slot *engine.Slot, owned string, expiry Expiry) {
	at, timed := expiry.deadline(slot.Op())
	if !timed {
		setText(slot, owned, expiry)
		return
	}
	was := slot.Value().Type()
	slot.SetText(owned, min(at, engine.NoDeadline-1))
	slot.NotifyReplaced(was)
	slot.Notify(engine.ClassGeneric, "expire")
	slot.Notify(engine.ClassString, "set")
}
