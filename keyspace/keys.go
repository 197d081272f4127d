package keyspace

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Delete removes keys of any type, and returns how many existed. Redis: DEL, UNLINK.
func (s *Scope) Delete(names ...string) (deleted int, err error) {
	return s.count(engine.Writing, names, drop)
}

// Exists returns how many of the names are of keys that exist. Redis: EXISTS.
func (s *Scope) Exists(names ...string) (int, error) {
	return s.count(engine.Reading, names, func(slot *engine.Slot) bool { slot.CountRead(); return slot.Exists() })
}

// Touch is Exists, and counts as a use of the keys for eviction. Redis: TOUCH.
func (s *Scope) Touch(names ...string) (int, error) {
	return s.count(engine.Reading, names, func(slot *engine.Slot) bool { return slot.Look().Exists() })
}

func (s *Scope) count(access engine.Access, names []string, fn func(*engine.Slot) bool) (n int, err error) {
	err = s.core().PeekEach(access, names, func(slot *engine.Slot) error {
		if fn(slot) {
			n++
		}
		return nil
	})
	return orZero(n, err)
}

// Len returns how many keys the database has. Redis: DBSIZE.
func (s *Scope) Len() (n int, err error) {
	err = s.census(func(op *engine.Op) { n, _ = op.Len(op.DB()) })
	return n, err
}

// RandomKey returns the name of a key, chosen uniformly. Redis: RANDOMKEY.
func (s *Scope) RandomKey() (name string, ok bool, err error) {
	err = s.census(func(op *engine.Op) {
		if slot := op.RandomKey(); slot != nil {
			name, ok = slot.Name(), true
		}
	})
	return name, ok, err
}

// census runs fn with every key at hand. What is due goes first, in small steps,
// so that fn does not hold up writers while it removes them.
func (s *Scope) census(fn func(*engine.Op)) error {
	if s.core().Bound() && !s.core().InTransaction() {
		_ = s.core().Engine().ExpireDue() // fn hides whatever is left
	}
	return s.core().RunAlone(engine.Reading, func(op *engine.Op) error { fn(op); return nil })
}

// Flush removes every key of this numbered database, in O(1). Redis: FLUSHDB.
func (s *Scope) Flush() error {
	return s.core().RunAlone(engine.Writing, func(op *engine.Op) error { op.Flush(op.DB()); return nil })
}

// FlushAll is Flush for every numbered database. Redis: FLUSHALL.
func (s *Scope) FlushAll() error {
	return s.core().RunAlone(engine.Writing, func(op *engine.Op) error { op.FlushAll(); return nil })
}

// Swap exchanges the contents of two numbered databases, in O(1). Redis: SWAPDB.
func (s *Scope) Swap(a, b int) error {
	if err := cmp.Or(s.core().CheckDB(a), s.core().CheckDB(b)); err != nil {
		return err
	}
	return s.core().RunAlone(engine.Writing, func(op *engine.Op) error { op.Swap(a, b); return nil })
}

// ScanOptions shape one page of a scan.
type ScanOptions struct {
	Count   int    // about how many to examine; the default is 10
	Match   string // a glob pattern that names must match; empty matches all
	Literal bool   // Match is not a pattern but the name itself, which may be empty
	Type    Type   // in a scan of keys, the only type to return
}

func (o *ScanOptions) count() int {
	if o.Count <= 0 {
		return 10
	}
	return o.Count
}

func (o *ScanOptions) matches(name string) bool {
	if o.Literal {
		return name == o.Match
	}
	return o.Match == "" || glob.Match(o.Match, name)
}

// Scan returns a page of names, which may be empty, and the cursor of the next.
// A scan starts at cursor 0, and is over when 0 comes back. A key that exists
// throughout is returned at least once, unless the database is flushed or swapped.
// A call takes O(options.Count). Redis: SCAN.
func (s *Scope) Scan(cursor uint64, options ScanOptions) (names []string, next uint64, err error) {
	next, err = s.core().Scan(cursor, options.count(), func(name string, v *engine.Value) {
		if options.Type == "" || options.Type == typeNames[v.Type()] {
			names = append(names, name)
		}
	})
	// Patterns are matched once no lock is held.
	names = slices.DeleteFunc(names, func(name string) bool { return !options.matches(name) })
	return names, next, err
}

// All yields the names that match a glob pattern, a page at a time, with Scan's
// guarantee. The loop's body holds no lock and may use the DB. An error comes
// last, with an empty name.
func (s *Scope) All(pattern string) iter.Seq2[string, error] {
	const pageSize = 256
	return func(yield func(string, error) bool) {
		for cursor, more := uint64(0), true; more; more = cursor != 0 {
			names, next, err := s.Scan(cursor, ScanOptions{Count: pageSize})
			if err != nil {
				yield("", err)
				return
			}
			for _, name := range names {
				if glob.Match(pattern, name) && !yield(name, nil) {
					return
				}
			}
			cursor = next
		}
	}
}

// Keys returns the names that All yields, sorted and each once. It looks at every
// key, and takes O(k log k) more for k names. Redis: KEYS.
func (s *Scope) Keys(pattern string) (names []string, err error) {
	for name, err := range s.All(pattern) {
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
