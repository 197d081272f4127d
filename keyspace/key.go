package keyspace

import (
	"time"

	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Type is the type of a key's value, under Redis's name for it.
type Type string

// The types. Bitmaps and HyperLogLogs are strings, and geo indexes sorted sets.
const (
	TypeNone   Type = "none" // a missing key
	TypeString Type = "string"
	TypeList   Type = "list"
	TypeHash   Type = "hash"
	TypeSet    Type = "set"
	TypeZSet   Type = "zset"
	TypeStream Type = "stream"
)

var typeNames = [...]Type{
	engine.TypeNone: TypeNone, engine.TypeString: TypeString, engine.TypeList: TypeList, engine.TypeHash: TypeHash,
	engine.TypeSet: TypeSet, engine.TypeZSet: TypeZSet, engine.TypeStream: TypeStream,
}

// change runs fn on the key if it exists. The handle's options play no part.
func (k *Key) change(fn func(*engine.Slot) bool) (changed bool, err error) {
	err = k.scope.Write(k.name, func(slot *engine.Slot) error {
		changed = slot.Exists() && fn(slot)
		return nil
	})
	return orZero(changed, err)
}

// Exists reports whether the key holds a value of any type. Redis: EXISTS.
func (k Key) Exists() (bool, error) {
	var facts engine.Facts
	err := k.scope.Probe(k.name, &facts)
	return facts.Type != engine.TypeNone, err
}

// Type returns the type of the key's value. Redis: TYPE.
func (k Key) Type() (Type, error) {
	var facts engine.Facts
	err := k.scope.Probe(k.name, &facts)
	return typeNames[facts.Type], err
}

// Drop removes the key, in O(1) however large it is, and reports whether it
// existed. Redis: DEL, UNLINK.
func (k Key) Drop() (existed bool, err error) {
	err = k.scope.Write(k.name, func(slot *engine.Slot) error {
		existed = drop(slot)
		return nil
	})
	return orZero(existed, err)
}

func drop(slot *engine.Slot) (existed bool) {
	if existed = slot.Delete(); existed {
		slot.Notify(engine.ClassGeneric, "del")
	}
	return existed
}

// Expire gives the key a TTL, and reports whether the key exists. A TTL of zero
// or less removes it. Redis: EXPIRE, PEXPIRE.
func (k Key) Expire(ttl time.Duration) (ok bool, err error) { return k.ExpireWith(After(ttl), Always) }

// ExpireAt is Expire with a deadline. Redis: EXPIREAT, PEXPIREAT.
func (k Key) ExpireAt(t time.Time) (ok bool, err error) { return k.ExpireWith(At(t), Always) }

// Persist removes the key's TTL, and reports whether it had one. Redis: PERSIST.
func (k Key) Persist() (had bool, err error) { return k.ExpireWith(Never(), Always) }

// ExpireWith changes the key's deadline if the conditions hold, and reports
// whether it did. Redis: EXPIRE with NX, XX, GT or LT.
func (k Key) ExpireWith(expiry Expiry, when ExpireIf) (changed bool, err error) {
	return k.change(func(slot *engine.Slot) bool {
		return when.allows(maybe(expiry.deadline(slot.Op())), maybe(slot.Value().Deadline())) && expiry.apply(slot)
	})
}

// TTL returns the time that the key has left, or [NoTTL] if it has no deadline.
// ok is false if the key is missing. Redis: TTL, PTTL.
func (k Key) TTL() (ttl time.Duration, ok bool, err error) {
	var facts engine.Facts
	if err := k.scope.Probe(k.name, &facts); facts.Type == engine.TypeNone {
		return 0, false, err
	}
	if at, now, has := facts.Deadline(); has {
		return between(now, at), true, nil
	}
	return NoTTL, true, nil
}

// Deadline returns when the key expires, or the zero time if it does not. ok is
// false if the key is missing. Redis: EXPIRETIME, PEXPIRETIME.
func (k Key) Deadline() (at time.Time, ok bool, err error) {
	var facts engine.Facts
	err = k.scope.Probe(k.name, &facts)
	milli, _, has := facts.Deadline()
	return instant(milli, has), facts.Type != engine.TypeNone, err
}

// Usage is what the DB knows of a key's size and use. Idle and Frequency are
// kept only where the eviction policy needs them.
type Usage struct {
	Memory    int64         // its share of Stats.Memory
	Idle      time.Duration // since it was last read or written
	Frequency int           // a logarithmic count of recent uses, up to 255
}

// Usage returns the key's size and use. Redis: MEMORY USAGE, OBJECT.
func (k Key) Usage() (usage Usage, ok bool, err error) {
	var facts engine.Facts
	err = k.scope.Probe(k.name, &facts)
	idle, frequency := facts.Usage(k.scope)
	return Usage{facts.Size, time.Duration(idle) * time.Millisecond, frequency}, facts.Type != engine.TypeNone, err
}
