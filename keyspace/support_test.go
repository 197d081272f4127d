package keyspace_test

import (
	"context"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	epoch0     = time.Unix(1_700_000_000, 0)
	background = context.Background()
)

// frozen returns a DB whose clock stands still until the test moves it.
func frozen(t *testing.T, options keyspace.Options) (*keyspace.DB, *fakeclock.Clock) {
	clock := fakeclock.Frozen(epoch0)
	options.Clock, options.Seed = clock, 1
	db := keyspace.New(&options)
	t.Cleanup(func() { _ = db.Close() })
	return db, clock
}

func fresh(t *testing.T) *keyspace.DB {
	db, _ := frozen(t, keyspace.Options{})
	return db
}

func done(err error) {
	if err != nil {
		panic(err)
	}
}

func good[T any](v T, err error) T {
	done(err)
	return v
}

func found[T any](v T, ok bool, err error) keyspace.Maybe[T] {
	done(err)
	return keyspace.Maybe[T]{Value: v, OK: ok}
}

func just[T any](v T) keyspace.Maybe[T] { return keyspace.Maybe[T]{Value: v, OK: true} }

func failure[A any](_ A, err error) error          { return err }
func failure2[A, B any](_ A, _ B, err error) error { return err }

func field(name, value string) keyspace.Pair { return keyspace.Pair{Key: name, Value: value} }

func membersOf(entries []keyspace.Scored, err error) (members []string) {
	for _, entry := range good(entries, err) {
		members = append(members, entry.Member)
	}
	return members
}
