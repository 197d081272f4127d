package keyspace_test

import (
	"math/rand/v2"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
)

func TestCountsFollowEveryKindOfChange(t *testing.T) {
	db, clock := frozen(t, keyspace.Options{Databases: 3})
	rng := rand.New(rand.NewPCG(1, 2))
	var names []string
	for i := range 40 {
		names = append(names, strconv.Itoa(i))
	}
	change := func(s *keyspace.Scope) {
		switch key := s.Str(names[rng.IntN(len(names))]); rng.IntN(40) {
		case 0:
			done(s.Flush())
		case 1, 2:
			done(s.Swap(rng.IntN(3), rng.IntN(3)))
		case 3, 4, 5:
			_, _ = key.MoveTo(rng.IntN(3))
		case 6, 7, 8:
			good(key.Drop())
		case 9, 10, 11, 12, 13, 14:
			good(key.Expire(time.Duration(1+rng.IntN(50)) * time.Millisecond))
		default:
			done(key.Set("x"))
		}
	}
	check := func(s *keyspace.Scope) {
		n, picked, listed := good(s.Len()), found(s.RandomKey()), good(s.Keys("*"))
		require.Equal(t, good(s.Exists(names...)), n)
		require.Len(t, listed, n)
		if require.Equal(t, n > 0, picked.OK); picked.OK {
			require.Contains(t, listed, picked.Value)
		}
	}
	for range 3000 {
		selected := db.Select(rng.IntN(3))
		change(&selected.Scope)
		if rng.IntN(4) == 0 {
			_ = selected.Update(func(tx *keyspace.Tx) error {
				change(&tx.Scope)
				check(&tx.Scope)
				return []error{nil, errChanged}[rng.IntN(2)]
			})
		}
		clock.Advance(time.Millisecond) // the sweeper rests for longer
		check(&db.Select(rng.IntN(3)).Scope)
	}
}

func TestACountSeesNoHalfOfAWrite(t *testing.T) {
	db := fresh(t)
	done(db.SetMany(field("stays", "x"), field("so does this", "x")))
	var writers sync.WaitGroup
	for writer := range 3 {
		writers.Go(func() {
			for i := range 1000 {
				prefix := strconv.Itoa(writer) + ":" + strconv.Itoa(i)
				done(db.SetMany(field(prefix+"a", "x"), field(prefix+"b", "x")))
				done(db.Key(prefix + "a").Rename(prefix + "c"))
				assert.GreaterOrEqual(t, good(db.Len()), 4)
				assert.True(t, found(db.RandomKey()).OK)
				good(db.Delete(prefix+"b", prefix+"c"))
				assert.Zero(t, good(db.Len())%2)
			}
		})
	}
	for range 300 {
		done(db.View(func(tx *keyspace.Tx) error {
			assert.Equal(t, good(tx.Len()), len(good(tx.Keys("*"))))
			return nil
		}))
	}
	writers.Wait()
	assert.Equal(t, 2, good(db.Len()))
}

func TestRandomKeysAreUniform(t *testing.T) {
	const keys, each = 200, 100
	db, picks := fresh(t), map[string]int{}
	for i := range keys {
		done(db.Str(strconv.Itoa(i)).Set("x"))
	}
	for range keys * each {
		picks[found(db.RandomKey()).Value]++
	}
	assert.Len(t, picks, keys)
	for _, n := range picks {
		assert.InDelta(t, each, n, each/2)
	}
}
