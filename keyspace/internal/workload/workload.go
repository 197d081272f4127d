// Package workload supports tests: it generates every kind of write through the
// keyspace's public API, and dumps a DB so that two can be compared.
//
// It imports keyspace, so tests that use it belong to the package keyspace_test.
package workload

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/kermes/kermes/keyspace"
)

// Databases is how many numbered databases the writes use.
const Databases = 3

// ErrAborted is the error of a transaction that undoes itself.
var ErrAborted = errors.New("workload: the transaction was aborted")

// Write is one atomic call, with fixed arguments. It does the same to DBs that
// have the same data, Seed, time and history. Many fail, as with the wrong type.
// TTLs are up to ten seconds, so move the clock now and then.
type Write struct {
	kind *kind
	seed uint64
}

// Kind names the call, such as "ZSet.Add".
func (w Write) Kind() string { return w.kind.name }

func (w Write) String() string { return fmt.Sprintf("%s#%x", w.kind.name, w.seed) }

// Apply makes the call on one of db's numbered databases.
func (w Write) Apply(db *keyspace.DB) error {
	return w.apply(func(n int) *keyspace.Scope { return &db.Select(n).Scope })
}

// ApplyIn makes the call in a transaction.
func (w Write) ApplyIn(tx *keyspace.Tx) error {
	return w.apply(func(n int) *keyspace.Scope { return &tx.Select(n).Scope })
}

func (w Write) apply(database func(n int) *keyspace.Scope) error {
	c := &call{Rand: rand.New(rand.NewPCG(w.seed, 0)), database: database}
	c.db = database(c.databaseNumber())
	return w.kind.run(c)
}

// Generator yields writes that depend on its seed alone.
type Generator struct{ rng *rand.Rand }

// New returns a generator.
func New(seed uint64) *Generator { return &Generator{rand.New(rand.NewPCG(seed, 1))} }

// Next returns a write of any kind. Flushes and swaps are rare.
func (g *Generator) Next() Write {
	for {
		if k := &kinds[g.rng.IntN(len(kinds))]; g.rng.IntN(k.rarity) == 0 {
			return Write{k, g.rng.Uint64()}
		}
	}
}

// Each returns one write of every kind.
func (g *Generator) Each() []Write {
	writes := make([]Write, len(kinds))
	for i, k := range g.rng.Perm(len(kinds)) {
		writes[i] = Write{&kinds[k], g.rng.Uint64()}
	}
	return writes
}

// Fill applies n writes to db, whether they succeed or not.
func (g *Generator) Fill(db *keyspace.DB, n int) {
	for range n {
		_ = g.Next().Apply(db)
	}
}

type kind struct {
	name   string
	rarity int // it is drawn once for so many draws of a common kind
	run    func(*call) error
}

var kinds []kind

// A transaction's writes come from kinds, so that can't have an initializer.
func init() {
	kinds = slices.Concat(keyKinds, stringKinds, listKinds, hashKinds, setKinds, zsetKinds, streamKinds,
		[]kind{{"Update", 1, transact}, {"Update.Aborted", 2, abort}})
}

func transact(c *call) error { return c.db.Update(c.several) }

func abort(c *call) error {
	return c.db.Update(func(tx *keyspace.Tx) error { return errors.Join(c.several(tx), ErrAborted) })
}

func (c *call) several(tx *keyspace.Tx) error {
	g := New(c.Uint64())
	for range 1 + c.IntN(8) {
		_ = g.Next().ApplyIn(tx) // a failure leaves the transaction usable
	}
	return nil
}
