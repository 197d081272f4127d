package keyspace

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kermes/kermes/internal/glob"
	"github.com/kermes/kermes/internal/radix"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// Delete removes keys of any type, and returns how many existed. Redis: DEL, UNLINK.
func (s *Scope) Delete(names ...string) (deleted int, err error) {
	return s.count(engine.Writing, names, drop)
}

// Exists returns how many of the names are of keys that exist. Redis: EXISTS.
func (s *Scope) Exists(names ...string) (int, error) {
	if len(names) == 1 {
		return countOne(s.Key(names[0]).Exists())
	}
	return s.count(engine.Reading, names, func(slot *engine.Slot) bool { slot.CountRead(); return slot.Exists() })
}

// Touch is Exists, and counts as a use of the keys for eviction. Redis: TOUCH.
func (s *Scope) Touch(names ...string) (int, error) {
	if len(names) == 1 {
		exists := false
		err := s.core().Read(names[0], func(v *engine.Value) error { exists = v != nil; return nil })
		return countOne(exists, err)
	}
	return s.count(engine.Reading, names, func(slot *engine.Slot) bool { return slot.Look().Exists() })
}

func countOne(exists bool, err error) (int, error) {
	if !exists {
		return 0, err
	}
	return 1, err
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

// Len returns how many keys the database has, in O(1) once those that have expired are
// removed. Redis: DBSIZE.
func (s *Scope) Len() (int, error) { return s.core().Len() }

// RandomKey returns the name of a key, chosen uniformly. Redis: RANDOMKEY.
func (s *Scope) RandomKey() (name string, ok bool, err error) {
	err = s.core().Survey(func(op *engine.Op) { name, ok = op.RandomKey() })
	return name, ok, err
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
	return o.Match == "" || o.Match == "*" || glob.Match(o.Match, name)
}

// Scan returns a page of names, which may be empty, and the cursor of the next.
// A scan starts at cursor 0, and is over when 0 comes back. A key that exists
// throughout is returned at least once, unless the database is flushed or swapped.
// A call takes O(options.Count). Redis: SCAN.
func (s *Scope) Scan(cursor uint64, options ScanOptions) (names []string, next uint64, err error) {
	return s.appendPage(make([]string, 0, min(options.count(), pageSize)), cursor, &options)
}

// pageSize is how many keys a loop over all of them examines at a time.
const pageSize = 256

func (s *Scope) appendPage(names []string, cursor uint64, options *ScanOptions) (_ []string, next uint64, err error) {
	start := len(names)
	next, err = s.core().Scan(cursor, options.count(), func(name string, v *engine.Value) {
		if options.Type == "" || options.Type == typeNames[v.Type()] {
			names = append(names, name)
		}
	})
	// Patterns are matched once no lock is held.
	page := slices.DeleteFunc(names[start:], func(name string) bool { return !options.matches(name) })
	return names[:start+len(page)], next, err
}

// pagesOf returns the options of a whole scan for a pattern, which may be empty.
func pagesOf(pattern string) *ScanOptions {
	return &ScanOptions{Count: pageSize, Match: pattern, Literal: pattern == ""}
}

// All yields the names that match a glob pattern, a page at a time, with Scan's
// guarantee. The loop's body holds no lock and may use the DB. An error comes
// last, with an empty name.
func (s *Scope) All(pattern string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		var names []string
		var err error
		for cursor, more := uint64(0), true; more; more = cursor != 0 {
			if names, cursor, err = s.appendPage(names[:0], cursor, pagesOf(pattern)); err != nil {
				yield("", err)
				return
			}
			for _, name := range names {
				if !yield(name, nil) {
					return
				}
			}
		}
	}
}

// Keys returns the names that All yields, sorted and each once. It looks at every
// key, and takes O(k log k) more for k names. Redis: KEYS.
func (s *Scope) Keys(pattern string) (names []string, err error) {
	room, err := s.Len()
	if pattern != "*" {
		room = min(room, pageSize)
	}
	names = make([]string, 0, room)
	for cursor, more := uint64(0), true; more && err == nil; more = cursor != 0 {
		names, cursor, err = s.appendPage(names, cursor, pagesOf(pattern))
	}
	if err != nil || len(names) == 0 {
		return nil, err
	}
	radix.Sort(names)
	return slices.Compact(names), nil
}
