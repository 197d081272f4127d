package keyspace_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
)

// Past about 65,000 keys, short names are found through copies, which have to
// follow every key that a deletion or a rollback moves.
func TestManyKeysOfEveryLength(t *testing.T) {
	const keys = 90_000
	db, rng := fresh(t), rand.New(rand.NewPCG(1, 2))
	names, present := make([]string, keys), make([]bool, keys)
	set := func(s *keyspace.Scope, i int) { done(s.Str(names[i]).Set(strconv.Itoa(i))) }
	for i := range names {
		names[i], present[i] = fmt.Sprintf("%0*x", i%20, i), true
		set(&db.Scope, i)
	}
	errUndo := errors.New("undo")
	for range keys / 10 {
		i := rng.IntN(keys)
		if present[i] = !present[i]; present[i] {
			set(&db.Scope, i)
		} else {
			good(db.Delete(names[i]))
		}
		require.ErrorIs(t, db.Update(func(tx *keyspace.Tx) error {
			good(tx.Delete(names[rng.IntN(keys)]))
			set(&tx.Scope, rng.IntN(keys))
			return errUndo
		}), errUndo)
	}
	for i, name := range names {
		if got := found(db.Str(name).Get()); got.OK != present[i] || got.OK && got.Value != strconv.Itoa(i) {
			t.Fatalf("%q holds %v", name, got)
		}
	}
}
