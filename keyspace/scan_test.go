package keyspace_test

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
)

func TestScanFindsEveryKeyThatStays(t *testing.T) {
	const keys = 3000
	db, clock := frozen(t, keyspace.Options{})
	rng := rand.New(rand.NewPCG(1, 2))
	unseen := map[string]bool{}
	for i := range keys {
		unseen["stays"+strconv.Itoa(i)] = true
		done(db.Str("stays" + strconv.Itoa(i)).Expiring(time.Hour).Set("x"))
		done(db.Str("goes" + strconv.Itoa(i)).Set("x"))
	}
	churn := func(tx *keyspace.Tx) error {
		var dropped []keyspace.Str
		for range 50 {
			goes, stays := tx.Str("goes"+strconv.Itoa(rng.IntN(keys))), tx.Str("stays"+strconv.Itoa(rng.IntN(keys)))
			if dropped = append(dropped, stays); !good(goes.Drop()) {
				done(goes.Expiring(time.Second).Set("x"))
			}
			good(stays.Drop())
		}
		for _, stays := range dropped { // nobody else has seen them missing
			done(stays.Expiring(time.Hour).Set("x"))
		}
		return []error{nil, nil, errChanged}[rng.IntN(3)]
	}
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		names, next, err := db.Scan(cursor, keyspace.ScanOptions{Match: "stays*", Type: keyspace.TypeString})
		require.NoError(t, err)
		for _, name := range names {
			delete(unseen, name)
		}
		_ = db.Update(churn)
		clock.Advance(10 * time.Millisecond)
		cursor = next
	}
	assert.Empty(t, unseen)
	clock.Advance(time.Hour)
	assert.Zero(t, db.Stats().ExpiringKeys)
}

func TestALoopOverKeysMayWrite(t *testing.T) {
	db := fresh(t)
	for i := range 1000 {
		done(db.Str(strconv.Itoa(i)).Set("x"))
	}
	for name, err := range db.All("*") {
		assert.True(t, good(db.Key(good(name, err)).Drop()))
	}
	assert.False(t, found(db.RandomKey()).OK)
}
