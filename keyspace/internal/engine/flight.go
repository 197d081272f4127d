package engine

import (
	"context"
	"sync"
)

// flights are the loads in progress. Unlike a plain singleflight, a caller never
// joins a load that a write or delete has made stale, can leave when its own
// context ends, and does not inherit the failure of another's context.
type flights struct {
	mu     sync.Mutex
	byName map[keyID]*flight
}

type flight struct {
	watch Watch
	done  chan struct{}
	// Set before done is closed.
	text   string
	err    error
	shared bool // whether the outcome holds for other callers too
}

// Load returns what load does, run once for all who ask for the key meanwhile.
// The Watch that load is given has covered the key since before it was called.
func (s *Scope) Load(ctx context.Context, name string, load func(*Watch) (string, error)) (string, error) {
	if s.tx != 0 { // nobody else can run, so nobody can be waited for
		return load(new(Watch))
	}
	key := keyID{s.db, name}
	for {
		f, leads := s.engine.flights.join(key)
		if leads {
			return s.lead(ctx, key, f, load)
		}
		select {
		case <-f.done:
			if f.shared {
				return f.text, f.err
			}
		case <-s.engine.done:
			return "", ErrClosed
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}

func (s *Scope) lead(ctx context.Context, key keyID, f *flight, load func(*Watch) (string, error)) (string, error) {
	defer func() {
		s.engine.flights.leave(key, f)
		f.watch.Clear(s)
		close(f.done)
	}()
	if err := f.watch.Add(s, key.name); err != nil {
		return "", err
	}
	f.text, f.err = load(&f.watch)
	f.shared = f.err == nil || ctx.Err() == nil
	return f.text, f.err
}

func (fs *flights) join(key keyID) (f *flight, leads bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f := fs.byName[key]; f != nil && !f.watch.Tripped() {
		return f, false
	}
	if fs.byName == nil {
		fs.byName = map[keyID]*flight{}
	}
	f = &flight{watch: Watch{MissedDeletes: true}, done: make(chan struct{})}
	fs.byName[key] = f
	return f, true
}

func (fs *flights) leave(key keyID, f *flight) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if fs.byName[key] == f {
		delete(fs.byName, key)
	}
}
