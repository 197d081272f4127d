package keyspace

import (
	"time"

	"github.com/kermes/kermes/internal/span"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Str is a handle for a string: any bytes, up to [MaxStringLen].
type Str struct{ Key }

// In returns the handle bound to tx.
func (s Str) In(tx *Tx) Str { return Str{s.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (s Str) Expiring(ttl time.Duration) (with Str) {
	with.derive(&s.Key, s.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none, and
// otherwise keep it.
func (s Str) ExpiringOnce(ttl time.Duration) (with Str) {
	with.derive(&s.Key, s.rules.withTTL(expiringOnce, ttl))
	return with
}

// Get returns the value, in O(1). One that was written by SetRange, as a bitmap or as
// a HyperLogLog may have to be copied. Redis: GET.
func (s Str) Get() (value string, ok bool, err error) {
	err = s.scope.Read(s.name, func(v *engine.Value) (err error) {
		value, ok, err = v.Text()
		return err
	})
	return value, ok, err
}

// Len returns the value's length in bytes. Redis: STRLEN.
func (s Str) Len() (n int, err error) {
	err = s.scope.Read(s.name, func(v *engine.Value) (err error) {
		n, err = v.TextLen()
		return err
	})
	return n, err
}

// Range returns the bytes from start to stop. Redis: GETRANGE, SUBSTR.
func (s Str) Range(start, stop int) (part string, err error) {
	err = s.scope.Read(s.name, func(v *engine.Value) error {
		n, err := v.TextLen()
		if lo, hi := span.Bytes(int64(start), int64(stop), int64(n)); lo < hi && (start >= 0 || start <= stop || stop >= 0) {
			part = v.TextRange(int(lo), int(hi))
		}
		return err
	})
	return part, err
}

// Digest returns the value's XXH3 hash, as 16 hexadecimal digits. Redis: DIGEST.
func (s Str) Digest() (string, bool, error) {
	value, ok, err := s.Get()
	if !ok {
		return "", false, err
	}
	return digest(value), true, nil
}

// Set replaces whatever the key holds, of any type, and clears its deadline unless
// the handle has a TTL. Redis: SET, SETEX, PSETEX.
func (s Str) Set(value string) error {
	if err := s.checkSet(value); err != nil {
		return err
	}
	owned := engine.Own(value)
	return s.scope.Write(s.name, func(slot *engine.Slot) error {
		setText(slot, owned, s.rules.expiry(slot))
		return nil
	})
}

func (s *Str) checkSet(value string) error {
	if err := s.checkWrite(); err != nil {
		return err
	}
	return checkLen(int64(len(value)))
}

// expiry returns what the handle's TTL does to a key that is about to be replaced.
func (r *rules) expiry(slot *engine.Slot) Expiry {
	switch {
	case !r.has(expiring | expiringOnce):
		return Expiry{}
	case r.has(expiringOnce) && slot.Deadline() != engine.NoDeadline:
		return KeepTTL()
	}
	return After(r.ttl)
}

// setText stores the text and its deadline as one effect.
func setText(slot *engine.Slot, owned string, expiry Expiry) {
	at, timed := expiry.deadline(slot.Op())
	switch {
	case timed && slot.Op().Passed(at):
		drop(slot)
		return
	case timed:
		at = min(at, engine.NoDeadline-1)
	case expiry.kind == expiryKeep:
		at = slot.Deadline()
	default:
		at = engine.NoDeadline
	}
	was := slot.Value().Type()
	slot.SetText(owned, at)
	slot.NotifyReplaced(was)
	slot.Notify(engine.ClassString, "set")
	if timed {
		slot.Notify(engine.ClassGeneric, "expire")
	}
}

// SetOptions shape a write of a string.
type SetOptions struct {
	If     Condition
	Expiry Expiry // by default, as for Set
	Get    bool   // return the old value, which must then be a string
}

// SetWith is Set with options, and reports whether it wrote. Redis: SET with options.
func (s Str) SetWith(value string, options SetOptions) (old Maybe[string], written bool, err error) {
	if err := s.checkSet(value); err != nil {
		return old, false, err
	}
	err = ignoreUnmet(s.scope.Write(s.name, func(slot *engine.Slot) (err error) {
		if options.Get {
			slot.CountRead()
			if old.Value, old.OK, err = slot.Value().Text(); err != nil {
				return err
			}
		}
		if err := options.If.check(slot.Value()); err != nil {
			return err
		}
		if options.Expiry.kind == expiryDefault {
			options.Expiry = s.rules.expiry(slot)
		}
		written = true
		setText(slot, engine.Own(value), options.Expiry)
		return nil
	}))
	if err != nil {
		return Maybe[string]{}, false, err
	}
	return old, written, nil
}

// SetIf is Set under a condition, and reports whether it wrote. With [IfAbsent] and
// a handle's TTL, it takes a lock. Redis: SETNX, and SET with a condition.
func (s Str) SetIf(value string, condition Condition) (written bool, err error) {
	_, written, err = s.SetWith(value, SetOptions{If: condition})
	return written, err
}

// Swap is Set, and returns the old value. Redis: GETSET.
func (s Str) Swap(value string) (old string, ok bool, err error) {
	was, _, err := s.SetWith(value, SetOptions{Get: true})
	return was.Value, was.OK, err
}

// DropIf removes the key if the condition holds, and reports whether it did. With
// [IfEqual], it releases a lock only for its owner. Redis: DELEX.
func (s Str) DropIf(condition Condition) (dropped bool, err error) {
	err = s.scope.Write(s.name, func(slot *engine.Slot) error {
		slot.CountRead()
		err := condition.check(slot.Value())
		dropped = err == nil && drop(slot)
		return err
	})
	return orZero(dropped, ignoreUnmet(err))
}

// Take removes the key, and returns its value. Redis: GETDEL.
func (s Str) Take() (value string, ok bool, err error) {
	return s.getAnd(func(slot *engine.Slot) { drop(slot) })
}

// GetAndExpire is Get, and changes the key's deadline: by default to the handle's
// TTL, which makes it slide. Redis: GETEX.
func (s Str) GetAndExpire(expiry Expiry) (value string, ok bool, err error) {
	if err := s.checkWrite(); err != nil {
		return "", false, err
	}
	return s.getAnd(func(slot *engine.Slot) {
		if slot.Exists() {
			s.applyExpiry(slot, expiry)
		}
	})
}

// applyExpiry applies an operation's own expiry, or else the handle's TTL.
func (s *Str) applyExpiry(slot *engine.Slot, expiry Expiry) {
	if expiry.kind == expiryDefault {
		s.applyTTL(slot)
	} else {
		expiry.apply(slot)
	}
}

func (s *Str) getAnd(then func(*engine.Slot)) (value string, ok bool, err error) {
	err = s.scope.Write(s.name, func(slot *engine.Slot) (err error) {
		slot.CountRead()
		if value, ok, err = slot.Value().Text(); err == nil {
			then(slot)
		}
		return err
	})
	if err != nil {
		return "", false, err
	}
	return value, ok, nil
}

// Append adds text at the end, in amortised O(len(text)), and returns the length.
// Redis: APPEND.
func (s Str) Append(text string) (length int, err error) {
	return s.writeAt(text, "append", func(length int) int { return length })
}

// SetRange overwrites the bytes from offset on, padding with zeros up to there, and
// returns the length. Empty text changes nothing. Redis: SETRANGE.
func (s Str) SetRange(offset int, text string) (length int, err error) {
	if offset < 0 {
		return 0, invalid("the offset is negative")
	}
	if text == "" {
		err = s.inspect(func(slot *engine.Slot) (err error) {
			length, err = slot.Value().TextLen()
			return err
		})
		return length, err
	}
	return s.writeAt(text, "setrange", func(int) int { return offset })
}

func (s *Str) writeAt(text, event string, where func(length int) int) (length int, err error) {
	err = s.write(func(slot *engine.Slot) (err error) {
		if length, err = slot.Value().TextLen(); err != nil {
			return err
		}
		offset := where(length)
		if offset > MaxStringLen-len(text) {
			return tooLong(int64(min(offset, MaxStringLen)) + int64(len(text)))
		}
		slot.WriteText(length, offset, text)
		length = max(length, offset+len(text))
		slot.Notify(engine.ClassString, event)
		return nil
	})
	return orZero(length, err)
}
