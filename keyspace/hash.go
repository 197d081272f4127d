package keyspace

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/kermes/kermes/hash"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Hash is a handle for a map from fields to values.
type Hash struct{ Key }

// Pair is a name with its value: a hash's field, or a key that holds a string.
type Pair = hash.Entry[string, string]

func pairOf(name, value string) Pair { return Pair{Key: name, Value: value} }

// In returns the handle bound to tx.
func (h Hash) In(tx *Tx) Hash { return Hash{h.Key.In(tx)} }

// Expiring returns a handle that sets the key's TTL on each write.
func (h Hash) Expiring(ttl time.Duration) (with Hash) {
	with.derive(&h.Key, h.rules.withTTL(expiring, ttl))
	return with
}

// ExpiringOnce returns a handle whose writes set the key's TTL if it has none.
func (h Hash) ExpiringOnce(ttl time.Duration) (with Hash) {
	with.derive(&h.Key, h.rules.withTTL(expiringOnce, ttl))
	return with
}

func readHash(h *Hash, fn func(*engine.Fields)) error {
	return h.scope.Read(h.name, func(v *engine.Value) error {
		fields, err := engine.HashOf(v)
		if err == nil {
			fn(fields)
		}
		return err
	})
}

func editHash(h *Hash, fn func(engine.Hash) error) error {
	return h.write(func(slot *engine.Slot) error {
		e, err := engine.EditHash(slot)
		if err != nil {
			return err
		}
		return fn(e)
	})
}

// Len returns the number of fields. Redis: HLEN.
func (h Hash) Len() (n int, err error) {
	err = readHash(&h, func(fields *engine.Fields) { n = fields.Len() })
	return n, err
}

// Get returns a field's value. Redis: HGET, HSTRLEN.
func (h Hash) Get(field string) (value string, ok bool, err error) {
	h.reap(field)
	err = readHash(&h, func(fields *engine.Fields) { value, ok = fields.Get(field) })
	return value, ok, err
}

// GetMany returns the value of each field. Redis: HMGET.
func (h Hash) GetMany(fields ...string) (values []Maybe[string], err error) {
	h.reap(fields...)
	err = readHash(&h, func(m *engine.Fields) { values = getFields(m, fields) })
	return values, err
}

func getFields(fields *engine.Fields, names []string) []Maybe[string] {
	values := make([]Maybe[string], len(names))
	engine.GetMany(fields, names, func(i int, value string) { values[i] = maybe(value, true) })
	return values
}

// Contains reports whether the field is there. Redis: HEXISTS.
func (h Hash) Contains(field string) (ok bool, err error) {
	_, ok, err = h.Get(field)
	return ok, err
}

// All returns the fields with their values. Those of a small hash come in the
// order in which they were added. Redis: HGETALL.
func (h Hash) All() (all []Pair, err error) {
	err = readUnexpired(&h, func(fields *engine.Fields) {
		all = make([]Pair, 0, fields.Len())
		for field, value := range fields.All() {
			all = append(all, pairOf(field, value))
		}
	})
	return all, err
}

// Map is All as a Go map.
func (h Hash) Map() (all map[string]string, err error) {
	err = readUnexpired(&h, func(fields *engine.Fields) {
		all = make(map[string]string, fields.Len())
		maps.Insert(all, fields.All())
	})
	return all, err
}

// Keys returns the fields, in the order of All. Redis: HKEYS.
func (h Hash) Keys() (names []string, err error) {
	err = readUnexpired(&h, func(fields *engine.Fields) {
		names = make([]string, 0, fields.Len())
		for field := range fields.All() {
			names = append(names, field)
		}
	})
	return names, err
}

// Values returns the values, in the order of All. Redis: HVALS.
func (h Hash) Values() (values []string, err error) {
	err = readUnexpired(&h, func(fields *engine.Fields) {
		values = make([]string, 0, fields.Len())
		for _, value := range fields.All() {
			values = append(values, value)
		}
	})
	return values, err
}

// Scan is [Scope.Scan] for fields. Redis: HSCAN.
func (h Hash) Scan(cursor uint64, options ScanOptions) (page []Pair, next uint64, err error) {
	err = readHash(&h, func(fields *engine.Fields) {
		page = newPage[Pair](&options, fields.Len())
		next = fields.Scan(cursor, options.count(), func(field, value string) { page = append(page, pairOf(field, value)) })
	})
	return matching(&options, h.unexpired(page), func(p Pair) string { return p.Key }), next, err
}

// Random returns a field chosen uniformly. Redis: HRANDFIELD.
func (h Hash) Random() (field Pair, ok bool, err error) {
	h.reapAll()
	err = pick(&h.Key, engine.HashOf, func(fields *engine.Fields, rng *random) { field, ok = fields.Random(rng) })
	return field, ok, err
}

// Sample returns n different fields, or all if there are fewer. Redis: HRANDFIELD
// with a positive count.
func (h Hash) Sample(n int) (sample []Pair, err error) {
	h.reapAll()
	err = pick(&h.Key, engine.HashOf, func(fields *engine.Fields, rng *random) { sample = fields.Sample(n, rng) })
	return sample, err
}

// Choices returns n fields, up to [MaxChoices], which may repeat. Redis: HRANDFIELD
// with a negative count.
func (h Hash) Choices(n int) ([]Pair, error) {
	h.reapAll()
	return choices(&h.Key, engine.HashOf, n, (*engine.Fields).Random)
}

// Set gives a field a value and no deadline, and reports whether the field is new.
// Redis: HSET.
func (h Hash) Set(field, value string) (added bool, err error) {
	n, err := h.SetMany(pairOf(field, value))
	return n == 1, err
}

// SetMany is Set for several fields, and returns how many are new. Redis: HSET, HMSET.
func (h Hash) SetMany(fields ...Pair) (added int, err error) {
	h.reapPairs(fields)
	err = editHash(&h, func(e engine.Hash) (err error) {
		added, err = setFields(e, fields, false)
		return err
	})
	return orZero(added, err)
}

// SetAll is SetMany from an iterator, which it reads to its end first.
func (h Hash) SetAll(seq iter.Seq2[string, string]) (added int, err error) {
	return h.SetMany(collectPairs(seq, pairOf)...)
}

func setFields(e engine.Hash, fields []Pair, keepTTL bool) (added int, err error) {
	prepared := 1 // a single field has nothing to overlap with
	for i, field := range fields {
		if i == prepared {
			prepared += e.Prepare(fields[i:])
		}
		if err := checkLens(field.Key, field.Value); err != nil {
			return 0, err
		}
		if e.Put(field.Key, field.Value) {
			added++
		} else if !keepTTL {
			e.PersistMember(field.Key)
		}
		e.Mention(field.Key)
	}
	if len(fields) > 0 {
		e.Notify(engine.ClassHash, "hset")
	}
	return added, nil
}

// SetIfAbsent is Set for a field that is not there. Redis: HSETNX.
func (h Hash) SetIfAbsent(field, value string) (added bool, err error) {
	return h.SetManyWith(SetManyOptions{If: IfAbsent()}, pairOf(field, value))
}

// SetManyWith sets all of the fields or none, and reports which. The expiry is the
// fields' own. Redis: HSETEX.
func (h Hash) SetManyWith(options SetManyOptions, fields ...Pair) (written bool, err error) {
	h.reapPairs(fields)
	if err := options.check(); err != nil {
		return false, err
	}
	err = editHash(&h, func(e engine.Hash) error {
		if !options.If.allowsAll(fields, e.Contains) {
			return errUnmet
		}
		written = true
		_, timed := options.Expiry.deadline(e.Op())
		if _, err := setFields(e, fields, timed || options.Expiry == KeepTTL()); err != nil || !timed {
			return err
		}
		options.Expiry.applyToMembers(e.Members, Always, namesOf(fields), nil)
		return nil
	})
	return orZero(written, err)
}

func namesOf(pairs []Pair) []string {
	names := make([]string, len(pairs))
	for i, pair := range pairs {
		names[i] = pair.Key
	}
	return names
}

// GetAndExpire is GetMany, and changes the fields' deadlines. Redis: HGETEX.
func (h Hash) GetAndExpire(expiry Expiry, fields ...string) (values []Maybe[string], err error) {
	h.reap(fields...)
	err = editHash(&h, func(e engine.Hash) error {
		if at, timed := expiry.deadline(e.Op()); timed && e.Op().Passed(at) {
			values = takeFields(e, fields)
			return nil
		}
		values = getFields(e.Data(), fields)
		expiry.applyToMembers(e.Members, Always, fields, nil)
		return nil
	})
	return orZero(values, err)
}

// Delete removes fields, and returns how many were there. Redis: HDEL.
func (h Hash) Delete(fields ...string) (deleted int, err error) {
	err = editHash(&h, func(e engine.Hash) error {
		deleted = removeMembers(e.Members, fields, engine.ClassHash, "hdel")
		return nil
	})
	return orZero(deleted, err)
}

// Take removes fields, and returns the value that each had. Redis: HGETDEL.
func (h Hash) Take(fields ...string) (values []Maybe[string], err error) {
	h.reap(fields...)
	err = editHash(&h, func(e engine.Hash) error { values = takeFields(e, fields); return nil })
	return orZero(values, err)
}

func takeFields(e engine.Hash, fields []string) []Maybe[string] {
	values := make([]Maybe[string], len(fields))
	for i, field := range fields {
		values[i] = maybe(e.Take(field))
	}
	if slices.ContainsFunc(values, func(v Maybe[string]) bool { return v.OK }) {
		e.Notify(engine.ClassHash, "hdel")
	}
	return values
}

// Incr is [Str.Incr] for a field. Redis: HINCRBY.
func (h Hash) Incr(field string, delta int64) (sum int64, err error) {
	err = h.rewrite(field, "hincrby", func(old Maybe[string]) (text string, err error) {
		sum, err = addInts(old, delta)
		return formatInt(sum), err
	})
	return orZero(sum, err)
}

// IncrFloat is [Str.IncrFloat] for a field. Redis: HINCRBYFLOAT.
func (h Hash) IncrFloat(field string, delta float64) (float64, error) {
	return parseSum(h.IncrDecimal(field, formatFloat(delta)))
}

// IncrDecimal is [Str.IncrDecimal] for a field. Redis: HINCRBYFLOAT.
func (h Hash) IncrDecimal(field, delta string) (sum string, err error) {
	err = h.rewrite(field, "hincrbyfloat", func(old Maybe[string]) (_ string, err error) {
		sum, err = addDecimals(old, delta)
		return sum, err
	})
	return orZero(sum, err)
}

func (h *Hash) rewrite(field, event string, fn func(old Maybe[string]) (string, error)) error {
	h.reap(field)
	if err := checkLens(field); err != nil {
		return err
	}
	return editHash(h, func(e engine.Hash) error {
		err := e.Rewrite(field, func(old string, ok bool) (string, error) { return fn(maybe(old, ok)) })
		if err == nil {
			e.Mention(field)
			e.Notify(engine.ClassHash, event)
		}
		return err
	})
}
