package keyspace_test

import (
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
)

// timerless is a clock on which the sweeper never runs.
type timerless struct{ *fakeclock.Clock }

func (timerless) AfterFunc(time.Duration, func()) func() bool { return func() bool { return true } }

func TestWhatHasExpiredIsNeverSeen(t *testing.T) {
	clock := timerless{fakeclock.Frozen(epoch0)}
	db := keyspace.New(&keyspace.Options{Clock: clock})
	defer db.Close()
	for _, name := range []string{"get", "write", "scan"} {
		done(db.Str(name).Expiring(time.Second).Set("x"))
	}
	good(db.Set("set").AddMany("a", "b"))
	good(db.Set("set").ExpireMembers(keyspace.After(time.Second), keyspace.Always, "a"))

	clock.Advance(999 * time.Millisecond)
	assert.Equal(t, just(time.Millisecond), found(db.Key("get").TTL()))
	clock.Advance(time.Millisecond)
	assert.False(t, found(db.Str("get").Get()).OK)
	assert.Equal(t, 1, good(db.List("write").PushBack("x")))
	assert.Equal(t, just(keyspace.NoTTL), found(db.Key("write").TTL()))
	assert.Equal(t, 1, good(db.Set("set").Len()))
	assert.Equal(t, []string{"set", "write"}, good(db.Keys("*")))
	assert.Equal(t, [2]uint64{3, 1}, [2]uint64{db.Stats().Expired, db.Stats().ExpiredMembers})
}

func TestAnExpiryDoesNotDisturbAnotherOpenKey(t *testing.T) {
	clock := timerless{fakeclock.Frozen(epoch0)}
	db := keyspace.New(&keyspace.Options{Clock: clock})
	defer db.Close()
	for i := range 500 { // some share a shard with "long"
		done(db.Str(strconv.Itoa(i)).Expiring(time.Second).Set("x"))
	}
	good(db.Str("long").SetRange(keyspace.MaxLCSCells, "x"))
	clock.Advance(time.Second)
	for i := range 500 {
		assert.ErrorIs(t, failure2(db.LCS("long", strconv.Itoa(i))), keyspace.ErrTooLarge)
	}
}

func TestTheSweeperFollowsATransactionsLastDeadline(t *testing.T) {
	db, clock := frozen(t, keyspace.Options{})
	done(db.Update(func(tx *keyspace.Tx) error {
		for name, ttls := range map[string][]time.Duration{
			"sooner":  {time.Hour, time.Second},
			"later":   {time.Second, time.Hour},
			"again":   {time.Second, keyspace.NoTTL, time.Second},
			"lasting": {time.Second, keyspace.NoTTL},
		} {
			done(tx.Str(name).Set("x"))
			for _, ttl := range ttls {
				if ttl == keyspace.NoTTL {
					good(tx.Key(name).Persist())
				} else {
					good(tx.Key(name).Expire(ttl))
				}
			}
		}
		assert.Error(t, tx.Update(func(tx *keyspace.Tx) error {
			good(tx.Key("sooner").Persist())
			return assert.AnError
		}))
		return nil
	}))
	clock.Advance(time.Second)
	assert.EqualValues(t, 2, db.Stats().Expired)
	clock.Advance(time.Hour)
	assert.EqualValues(t, 3, db.Stats().Expired)
	assert.Equal(t, []string{"lasting"}, good(db.Keys("*")))
}

// countingClock is the system's, and counts the timers that fire.
type countingClock struct{ fired atomic.Int64 }

func (*countingClock) Now() time.Time { return time.Now() }

func (c *countingClock) AfterFunc(d time.Duration, f func()) func() bool {
	return time.AfterFunc(d, func() { c.fired.Add(1); f() }).Stop
}

func TestUntouchedKeysGoAndThenNothingRuns(t *testing.T) {
	counting := new(countingClock)
	for _, clock := range []keyspace.Clock{nil, counting} {
		synctest.Test(t, func(t *testing.T) {
			db := keyspace.New(&keyspace.Options{Clock: clock})
			defer db.Close()
			base := liveHeap()
			for i := range 20_000 {
				done(db.Select(i % 2).Str(strconv.Itoa(i)).Expiring(time.Duration(1+i%60) * time.Second).Set("x"))
				good(db.Hash("h").SetManyWith(keyspace.SetManyOptions{Expiry: keyspace.After(time.Minute)}, field(strconv.Itoa(i), "x")))
			}
			good(db.Key("0").Expire(2 * time.Minute))
			full, deleted := liveHeap()-base, good(db.SubscribeEvents("0", "expired"))
			time.Sleep(61 * time.Second)
			synctest.Wait()
			assert.Less(t, liveHeap()-base, full/4)
			time.Sleep(time.Minute)
			assert.Len(t, drain(deleted), 1)

			fired := counting.fired.Load()
			time.Sleep(1000 * time.Hour)
			assert.Equal(t, fired, counting.fired.Load())
			assert.Equal(t, keyspace.Stats{Expired: 20_000, ExpiredMembers: 20_000}, db.Stats())
		})
	}
	assert.Less(t, counting.fired.Load(), int64(70))
}

func TestHandleTTLs(t *testing.T) {
	db, clock := frozen(t, keyspace.Options{})
	good(db.Set("source").AddMany("1", "2"))
	done(db.Str("bits").Set("x"))
	const ttl = time.Minute
	sliding, once := db.Hash("sliding").Expiring(ttl), []func() error{
		func() error { return db.Str("0").ExpiringOnce(ttl).Set("x") },
		func() error { return failure(db.Set("1").ExpiringOnce(ttl).StoreUnion("source")) },
		func() error { return failure(db.ZSet("2").ExpiringOnce(ttl).StoreDifference("source")) },
		func() error {
			return failure(db.List("3").ExpiringOnce(ttl).StoreSort("source", keyspace.SortOptions{}))
		},
		func() error { return failure(db.Bitmap("4").ExpiringOnce(ttl).Store(keyspace.Not, "bits")) },
		func() error { return db.HLL("5").ExpiringOnce(ttl).Merge() },
		func() error { return failure(db.Str("6").Expiring(ttl).SetIf("lock", keyspace.IfAbsent())) },
	}
	good(sliding.Set("f", "x"))
	for range 2 {
		for _, write := range once {
			done(write())
		}
		good(sliding.ExpireFields(keyspace.After(time.Hour), keyspace.Always, "f"))
		clock.Advance(time.Second)
	}
	for i := range once {
		assert.Equal(t, just(58*time.Second), found(db.Key(strconv.Itoa(i)).TTL()), i)
	}
	assert.Equal(t, just(59*time.Second), found(sliding.TTL()))
}

func TestAMovedMemberKeepsItsDeadline(t *testing.T) {
	db := fresh(t)
	good(db.Set("a").Add("m"))
	good(db.Set("a").ExpireMembers(keyspace.After(time.Minute), keyspace.Always, "m"))
	assert.True(t, good(db.Set("a").Move("m", db.Set("b"))))
	assert.Equal(t, []keyspace.Maybe[time.Duration]{just(time.Minute), {}}, good(db.Set("b").MemberTTLs("m", "other")))
}
