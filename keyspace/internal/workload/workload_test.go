package workload_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
	"github.com/kermes/kermes/keyspace/internal/workload"
)

func TestEveryKindChangesSomethingAndIsReproducible(t *testing.T) {
	clock := fakeclock.Frozen(time.Unix(1_700_000_000, 0))
	options := &keyspace.Options{Clock: clock, Seed: 1, Databases: workload.Databases}
	a, b := keyspace.New(options), keyspace.New(options)
	defer a.Close()
	defer b.Close()

	g := workload.New(1)
	idle := map[string]bool{}
	for _, w := range g.Each() {
		idle[w.Kind()] = w.Kind() != "Update.Aborted" && w.Kind() != "Bitmap.Count"
	}
	for i := range 20_000 {
		w := g.Next()
		var before []string
		if idle[w.Kind()] {
			before = workload.Dump(a)
		}
		require.Equal(t, w.Apply(a), w.Apply(b), w)
		if idle[w.Kind()] {
			idle[w.Kind()] = slices.Equal(before, workload.Dump(a))
		}
		if i%100 == 0 {
			require.Empty(t, workload.Diff(workload.Dump(a), workload.Dump(b)))
			clock.Advance(300 * time.Millisecond)
		}
	}
	for kind, isIdle := range idle {
		assert.False(t, isIdle, "%s never changed anything", kind)
	}
}
