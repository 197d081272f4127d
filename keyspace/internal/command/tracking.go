package command

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace/internal/engine"
)

// tracking tells clients that cache values when those change.
//
// No client is left with a stale value, for two reasons. A key is entered here
// before the command reads it, and the engine announces a change while it holds the
// key: so either the read sees the change, or the change finds the entry. And a
// session holds its pushes while it runs a command: so an invalidation follows the
// value that it is about. The price is a rare invalidation of a value that is fresh.
type tracking struct {
	mu           sync.Mutex
	trackers     map[int64]*tracker // by session ID
	broadcasters []*tracker
	// readers has the IDs, ascending, of the sessions that read each key of any
	// database. An ID outlives its tracker until the key changes or the list is full.
	readers  map[string][]int64
	keyBytes int64
}

// maxTrackedBytes bounds the names in the table, however many keys it may have.
const maxTrackedBytes = 256 << 20

// tracker is a session's choices in CLIENT TRACKING, which replaces it to change them.
type tracker struct {
	session   *Session
	redirect  *Session // nil for the session itself
	broken    atomic.Bool
	broadcast bool
	prefixes  []string // sorted
	optIn     bool
	optOut    bool
	noLoop    bool
}

// set gives a session a tracker, or with nil takes its away. It returns how many there are.
func (t *tracking) set(id int64, to *tracker) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if old := t.trackers[id]; old != nil && old.broadcast {
		t.broadcasters = slices.DeleteFunc(t.broadcasters, func(other *tracker) bool { return other == old })
	}
	if to == nil {
		if delete(t.trackers, id); len(t.trackers) == 0 {
			t.readers, t.keyBytes = nil, 0
		}
		return len(t.trackers)
	}
	if t.trackers == nil {
		t.trackers = map[int64]*tracker{}
	}
	if t.trackers[id] = to; to.broadcast {
		t.broadcasters = append(t.broadcasters, to)
	}
	return len(t.trackers)
}

// clients returns how many sessions have a tracker.
func (t *tracking) clients() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.trackers)
}

// size counts the table's keys, their readers, and the prefixes of broadcasts.
func (t *tracking) size() (keys, readers, prefixes int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, ids := range t.readers {
		readers += len(ids)
	}
	var all []string
	for _, b := range t.broadcasters {
		all = append(all, b.prefixes...)
	}
	slices.Sort(all)
	return len(t.readers), readers, len(slices.Compact(all))
}

// remember enters keys that a session is about to read.
func (t *tracking) remember(id int64, keys []string, limit int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.readers == nil {
		t.readers = map[string][]int64{}
	}
	for _, key := range keys {
		ids, known := t.readers[key]
		if _, found := slices.BinarySearch(ids, id); found {
			continue
		}
		if !known {
			t.keyBytes += int64(len(key))
		}
		if len(ids) == cap(ids) {
			ids = slices.DeleteFunc(ids, func(id int64) bool { return t.trackers[id] == nil })
		}
		i, _ := slices.BinarySearch(ids, id)
		t.readers[strings.Clone(key)] = slices.Insert(ids, i, id)
	}
	t.trim(limit)
}

// limit invalidates keys until the table has at most so many.
func (t *tracking) limit(keys int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.trim(keys)
}

func (t *tracking) trim(limit int64) {
	over := func() bool { return limit > 0 && int64(len(t.readers)) > limit || t.keyBytes > maxTrackedBytes }
	if !over() {
		return
	}
	for key := range t.readers {
		if t.invalidate(engine.Change{Key: key}); !over() {
			return
		}
	}
}

// changed is the engine's word of one operation's changes.
func (t *tracking) changed(changes []engine.Change) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, change := range changes {
		t.invalidate(change)
	}
	if len(t.broadcasters) == 0 {
		return
	}
	slices.SortFunc(changes, func(a, b engine.Change) int { return strings.Compare(a.Key, b.Key) })
	for _, b := range t.broadcasters {
		for _, prefix := range b.prefixes {
			var keys []string
			for _, change := range changes {
				if strings.HasPrefix(change.Key, prefix) && !b.ignores(change) {
					keys = append(keys, change.Key)
				}
			}
			if len(keys) > 0 {
				b.send(slices.Compact(keys))
			}
		}
	}
}

// invalidate tells a key's readers, and forgets them. One that ignores its own
// change stays, since it may have read the key after it in the same transaction.
func (t *tracking) invalidate(change engine.Change) {
	ids, known := t.readers[change.Key]
	if !known {
		return
	}
	var stays []int64
	for _, id := range ids {
		switch reader := t.trackers[id]; {
		case reader == nil || reader.broadcast:
		case reader.ignores(change):
			stays = append(stays, id)
		default:
			reader.send([]string{change.Key})
		}
	}
	if stays != nil {
		t.readers[strings.Clone(change.Key)] = stays
		return
	}
	delete(t.readers, change.Key)
	t.keyBytes -= int64(len(change.Key))
}

// flushed invalidates everything, whichever database it was.
func (t *tracking) flushed(int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.readers, t.keyBytes = nil, 0
	for _, reader := range t.trackers {
		reader.send(nil)
	}
}

func (t *tracker) ignores(change engine.Change) bool {
	return t.noLoop && change.By == &t.session.caller
}

// send invalidates keys, or with nil all of them.
func (t *tracker) send(keys []string) {
	to := t.session
	if t.redirect != nil {
		if to = t.redirect; to.gone() {
			t.reportBroken()
			return
		}
	}
	to.push(func(w *resp.Writer) {
		switch {
		case w.RESP3:
			w.Push(2)
			w.Bulk("invalidate")
		case t.redirect != nil && to.profile.subscribes():
			w.Array(3)
			w.Bulk("message")
			w.Bulk("__redis__:invalidate")
		default:
			return // it would be taken for a reply
		}
		if keys == nil {
			w.Null()
		} else {
			w.Strings(keys...)
		}
	})
}

func (t *tracker) reportBroken() {
	t.broken.Store(true)
	t.session.push(func(w *resp.Writer) {
		if w.RESP3 {
			w.Push(2)
			w.Bulk("tracking-redir-broken")
			w.Int64(t.redirect.id)
		}
	})
}

// track enters the keys that the client may cache from the reply, before they are
// read. A script's are entered by the commands that it calls.
func (c *Call) track() {
	s := c.session
	t := s.profile.tracker
	if t == nil || t.broadcast || t.optIn && !s.caching || t.optOut && s.caching ||
		c.command.Flags&(ReadOnly|NoMandatoryKeys) != ReadOnly {
		return
	}
	keys := make([]string, 0, 4)
	for _, i := range c.command.KeyPositions(nil, c.words) {
		keys = append(keys, c.words[i])
	}
	s.host.tracking.remember(s.id, keys, c.settings().trackedKeys)
}
