package keyspace_test

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

// inBubble runs a test with the real clock, in testing/synctest.
func inBubble(t *testing.T, test func(t *testing.T, db *keyspace.DB)) {
	synctest.Test(t, func(t *testing.T) {
		db := keyspace.New(nil)
		defer db.Close()
		test(t, db)
	})
}

// begin starts fn, and returns once it is blocked. The result tells what fn gave, or
// its error, or "waiting".
func begin(fn func() (any, error)) (result func() any) {
	var outcome atomic.Pointer[any]
	outcome.Store(new(any("waiting")))
	go func() {
		v, err := fn()
		if err != nil {
			v = err
		}
		outcome.Store(&v)
	}()
	synctest.Wait()
	return func() any { synctest.Wait(); return *outcome.Load() }
}

func beginPop(ctx context.Context, l keyspace.List) func() any {
	return begin(func() (any, error) { v, _, err := l.PopFrontWait(ctx); return v, err })
}

func beginGroupRead(g keyspace.Group, consumer string, options stream.ReadOptions) func() any {
	return begin(func() (any, error) {
		entries, err := g.ReadWait(background, consumer, options)
		return len(entries), err
	})
}

func TestWaitersAreServedInOrder(t *testing.T) {
	inBubble(t, func(t *testing.T, db *keyspace.DB) {
		l := db.List("l")
		ctx, cancel := db.WithTimeout(background, time.Second)
		defer cancel()
		first, timed := beginPop(background, l), beginPop(ctx, l)
		mover := begin(func() (any, error) {
			v, _, err := l.MoveWait(background, keyspace.Front, db.List("next"), keyspace.Back)
			return v, err
		})
		several := begin(func() (any, error) {
			_, v, err := db.PopListsWait(background, keyspace.Front, 5, "other", "l", "l")
			return v, err
		})
		chained, last := beginPop(background, db.List("next")), beginPop(background, l)
		time.Sleep(2 * time.Second)
		cancelled, cancel := context.WithCancel(background)
		late := beginPop(cancelled, db.List("late"))
		cancel()
		good(db.List("late").PushBack("too late"))
		assert.Equal(t, context.Canceled, late())
		assert.True(t, good(db.Key("late").Drop()))
		assert.Equal(t, 4, good(l.PushBack("a", "b", "c", "d")))
		assert.Equal(t, []any{"a", context.DeadlineExceeded, "b", "b", []string{"c", "d"}, "waiting"},
			[]any{first(), timed(), mover(), chained(), several(), last()})
		assert.Zero(t, good(db.Len()))
		done(db.Close())
		assert.Equal(t, keyspace.ErrClosed, last())
	})
}

func TestALateCallTakesNothingFromAWaiter(t *testing.T) {
	inBubble(t, func(t *testing.T, db *keyspace.DB) {
		l := db.List("l")
		for round := range 500 {
			early := beginPop(background, l)
			ctx, cancel := context.WithCancel(background)
			go func() { good(l.PushBack("x")) }()
			go func() {
				if round%2 == 0 {
					_, _, _ = l.PopFrontWait(ctx)
				} else {
					_, _, _ = l.MoveWait(ctx, keyspace.Front, db.List("other"), keyspace.Back)
				}
			}()
			assert.Equal(t, "x", early())
			cancel()
			synctest.Wait()
		}
	})
}

func TestWaitersSeeOnlyWhatIsCommitted(t *testing.T) {
	inBubble(t, func(t *testing.T, db *keyspace.DB) {
		l := db.List("l")
		waiter := beginPop(background, l)
		lowest := begin(func() (any, error) { e, _, err := db.ZSet("l").PopMinWait(background); return e.Member, err })
		_ = db.Update(func(tx *keyspace.Tx) error { good(l.In(tx).PushBack("undone")); return errChanged })
		done(db.Update(func(tx *keyspace.Tx) error {
			good(l.In(tx).PushBack("taken back"))
			assert.True(t, found(l.In(tx).PopFrontWait(background)).OK)
			assert.False(t, found(l.In(tx).PopFrontWait(background)).OK)
			return nil
		}))
		done(db.Str("l").Set("another type"))
		done(db.Flush())
		good(db.Select(1).List("l").PushBack("swapped in"))
		assert.Equal(t, "waiting", waiter())
		done(db.Swap(0, 1))
		assert.Equal(t, []any{"swapped in", "waiting"}, []any{waiter(), lowest()})
		good(db.ZSet("z").Add("renamed", 1))
		done(db.Key("z").Rename("l"))
		assert.Equal(t, "renamed", lowest())
	})
}

func TestCancellingLosesNoElement(t *testing.T) {
	const elements = 5000
	l := fresh(t).List("l")
	var popped atomic.Int64
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range elements / 4 {
				ctx, cancel := context.WithCancel(background)
				go cancel()
				if _, ok, err := l.PopFrontWait(ctx); ok && err == nil {
					popped.Add(1)
				}
			}
		})
	}
	for i := range elements {
		good(l.PushBack(strconv.Itoa(i)))
		if i%2 == 0 {
			time.Sleep(time.Nanosecond) // so that the list is often empty
		}
	}
	wg.Wait()
	assert.Equal(t, elements, int(popped.Load())+good(l.Len()))
}

func TestStreamReadersWait(t *testing.T) {
	inBubble(t, func(t *testing.T, db *keyspace.DB) {
		s := db.Stream("s")
		good(s.Add(field("f", "old")))
		g := s.Group("g")
		done(g.Create(keyspace.OnlyNew()))
		reader := begin(func() (any, error) {
			entries, err := s.ReadWait(background, keyspace.OnlyNew(), 0)
			return entries[0].Value, err
		})
		ann, bob := beginGroupRead(g, "ann", stream.ReadOptions{}), beginGroupRead(g, "bob", stream.ReadOptions{})
		good(s.Add(field("f", "new")))
		assert.Equal(t, []any{[]keyspace.Pair{field("f", "new")}, 1, "waiting"}, []any{reader(), ann(), bob()})
		good(g.Drop())
		assert.ErrorIs(t, bob().(error), stream.ErrNoGroup)

		for _, remove := range []func() error{db.Flush, func() error {
			return db.Update(func(tx *keyspace.Tx) error { done(tx.Swap(0, 1)); return failure(tx.Select(1).Delete("s")) })
		}} {
			done(g.Create(keyspace.OnlyNew()))
			bob = beginGroupRead(g, "bob", stream.ReadOptions{})
			done(remove())
			assert.ErrorIs(t, bob().(error), keyspace.ErrNoKey)
		}
	})
}

func TestAClaimWakesOnceAnEntryIsIdle(t *testing.T) {
	inBubble(t, func(t *testing.T, db *keyspace.DB) {
		s, claim := db.Stream("s"), stream.ReadOptions{Claim: true, MinIdle: 3 * time.Hour}
		g := s.Group("g")
		done(g.Create(keyspace.Start{}))
		ann := beginGroupRead(g, "ann", stream.ReadOptions{})
		bob, cy, di := beginGroupRead(g, "bob", claim), beginGroupRead(g, "cy", claim), beginGroupRead(g, "di", claim)
		id := good(s.Add(field("f", "v")))
		time.Sleep(claim.MinIdle - time.Millisecond)
		assert.Equal(t, []any{1, "waiting"}, []any{ann(), bob()})
		time.Sleep(time.Millisecond)
		assert.Equal(t, []any{1, "waiting"}, []any{bob(), cy()})
		good(g.Nack(stream.NackFail, id))
		assert.Equal(t, 1, cy())
		good(s.Delete(id))
		time.Sleep(2 * claim.MinIdle)
		assert.Equal(t, "waiting", di())
	})
}

func beginLoad(ctx context.Context, s keyspace.Str, value string, err error) func() any {
	return begin(func() (any, error) {
		return s.GetOrLoad(ctx, func(ctx context.Context) (string, error) {
			select {
			case <-time.After(time.Second):
				return value, err
			case <-ctx.Done():
				return "", ctx.Err()
			}
		})
	})
}

func TestGetOrLoadLoadsOnce(t *testing.T) {
	inBubble(t, func(t *testing.T, db *keyspace.DB) {
		s := db.Str("s").Expiring(time.Minute)
		failed, shared := beginLoad(background, s, "", errChanged), beginLoad(background, s, "unused", nil)
		time.Sleep(time.Second)
		assert.Equal(t, []any{errChanged, errChanged}, []any{failed(), shared()})

		ctx, cancel := context.WithCancel(background)
		leader, leaver, heir := beginLoad(ctx, s, "unused", nil), beginLoad(ctx, s, "unused", nil), beginLoad(background, s, "v", nil)
		cancel()
		assert.Equal(t, []any{context.Canceled, context.Canceled}, []any{leader(), leaver()})
		shared = beginLoad(background, s, "unused", nil)
		time.Sleep(time.Second)
		assert.Equal(t, []any{"v", "v", "v"}, []any{heir(), shared(), beginLoad(background, s, "unused", nil)()})
		assert.Equal(t, just(time.Minute), found(s.TTL()))

		other := db.Str("other")
		assert.Panics(t, func() { _, _ = other.GetOrLoad(background, func(context.Context) (string, error) { panic("loader") }) })
		leader, shared = beginLoad(background, other, "v", nil), beginLoad(background, other, "unused", nil)
		done(db.Close())
		assert.Equal(t, []any{"waiting", keyspace.ErrClosed}, []any{leader(), shared()})
		time.Sleep(time.Second)
	})
}

func TestAStaleLoadIsNeitherStoredNorShared(t *testing.T) {
	inBubble(t, func(t *testing.T, db *keyspace.DB) {
		s := db.Str("s")
		for _, invalidate := range []func(){
			func() { good(s.Drop()) },
			func() { good(db.Delete("s")) },
			func() { found(s.Take()) },
			func() { done(db.FlushAll()) },
			func() { done(s.Expiring(time.Millisecond).Set("brief")) },
		} {
			good(s.Drop())
			stale := beginLoad(background, s, "stale", nil)
			invalidate()
			time.Sleep(time.Second / 2)
			current := beginLoad(background, s, "current", nil)
			time.Sleep(time.Second / 2)
			assert.Equal(t, "stale", stale())
			assert.False(t, good(s.Exists()))
			time.Sleep(time.Second / 2)
			assert.Equal(t, "current", current())
			assert.Equal(t, just("current"), found(s.Get()))
		}
	})
}
