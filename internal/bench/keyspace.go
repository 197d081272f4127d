package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/keyspace"
)

func init() { suites["keyspace"] = benchKeyspace }

const (
	keyspaceSteps = 100_000 // in one timed run
	keyspaceTTL   = time.Hour
	keyspaceValue = "0123456789abcdef"
)

func benchKeyspace(t *measure.Table) {
	for _, size := range []int{1000, 1_000_000} {
		b := &keyspaceBench{t: t, size: size}
		b.names = sync.OnceValue(func() []string { return keyspaceNames(size) })
		b.shuffled = sync.OnceValue(func() []string { return keyspaceShuffle(b.names()) })
		b.strings()
		b.handles()
		b.goroutines()
		b.update()
		b.evict()
		b.bump()
		b.memory()
	}
}

// keyspaceBench runs the rows of one size. It builds only what they ask for.
type keyspaceBench struct {
	t        *measure.Table
	size     int
	names    func() []string
	shuffled func() []string // copies of the names, in random order
}

// keyspaceNames returns n names of 16 bytes.
func keyspaceNames(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("user:%011d", i)
	}
	return names
}

// keyspaceShuffle returns at least keyspaceSteps copies of names, in random order.
// Their bytes lie in that order, so fetching them is no part of the time.
func keyspaceShuffle(names []string) (copies []string) {
	rng := rand.New(rand.NewPCG(1, 2))
	for len(copies) < keyspaceSteps {
		for _, i := range rng.Perm(len(names)) {
			copies = append(copies, strings.Clone(names[i]))
		}
	}
	return copies
}

// keyspaceWalk returns a contender that gives step the next few names on each run.
func keyspaceWalk(contender string, names []string, step func(name string)) measure.Contender {
	rest := names
	return measure.Contender{Name: contender, Run: func() int {
		if len(rest) < keyspaceSteps {
			rest = names
		}
		for _, name := range rest[:keyspaceSteps] {
			step(name)
		}
		rest = rest[keyspaceSteps:]
		return keyspaceSteps
	}}
}

func (b *keyspaceBench) walk(contender string, step func(name string)) measure.Contender {
	return keyspaceWalk(contender, b.shuffled(), step)
}

func (b *keyspaceBench) row(operation string, target float64) (row measure.Row, wanted bool) {
	row = measure.Row{Operation: operation, Size: b.size, Target: target}
	return row, b.t.Wants(row)
}

// filled returns a DB in which every name holds value. A ttl of 0 is none.
func (b *keyspaceBench) filled(options *keyspace.Options, value string, ttl time.Duration) *keyspace.DB {
	db := keyspace.New(options)
	for _, name := range b.names() {
		str := db.Str(name)
		if ttl > 0 {
			str = str.Expiring(ttl)
		}
		check(str.Set(value))
	}
	return db
}

// keyspaceFound takes the results of a lookup that must succeed.
func keyspaceFound[T any](_ T, ok bool, err error) {
	if check(err); !ok {
		panic("a lookup found nothing")
	}
}

// goroutines compares two goroutines, each with half of the keys, with one.
func (b *keyspaceBench) goroutines() {
	race := func(operation string, step func(db *keyspace.DB, name string)) {
		row, wanted := b.row(operation, 1.7)
		if !wanted {
			return
		}
		db := b.filled(nil, keyspaceValue, 0)
		defer db.Close()
		half := func(names []string) measure.Contender {
			return keyspaceWalk("", keyspaceShuffle(names), func(name string) { step(db, name) })
		}
		left, right := half(b.names()[:b.size/2]), half(b.names()[b.size/2:])
		b.t.Time(row, measure.Contender{Run: func() int {
			var group sync.WaitGroup
			group.Go(func() { left.Run(); left.Run() })
			group.Go(func() { right.Run(); right.Run() })
			group.Wait()
			return 4 * keyspaceSteps
		}}, measure.Contender{Name: "one goroutine", Run: func() int { return left.Run() + right.Run() }})
	}
	race("two goroutines, GET", func(db *keyspace.DB, name string) { keyspaceFound(db.Str(name).Get()) })
	race("two goroutines, SET", func(db *keyspace.DB, name string) { check(db.Str(name).Set(keyspaceValue)) })
}

// update adds a member to a large set, looks one up and deletes the first again.
func (b *keyspaceBench) update() {
	row, wanted := b.row("Update of three", 1.0/3)
	if !wanted {
		return
	}
	db := keyspace.New(nil)
	defer db.Close()
	must(db.Set("set").AddMany(b.names()...))
	three := func(members keyspace.Set, member string) {
		must(members.Add(member[1:]))
		must(members.Contains(member))
		must(members.Delete(member[1:]))
	}
	b.t.Time(row, b.walk("", func(member string) {
		check(db.Update(func(tx *keyspace.Tx) error { three(tx.Set("set"), member); return nil }))
	}), b.walk("the three alone", func(member string) { three(db.Set("set"), member) }))
}

// keyspaceHistory is the handle of a user's last five searches.
func keyspaceHistory(db *keyspace.DB, name string) keyspace.ZSet {
	return db.ZSet(name).Capped(5).Expiring(24 * time.Hour)
}

// keyspaceTerms returns search terms of 12 bytes, so many that a history rarely repeats one.
func keyspaceTerms() []string {
	terms := make([]string, 251)
	for i := range terms {
		terms[i] = fmt.Sprintf("term %07d", i)
	}
	return terms
}

func (b *keyspaceBench) histories(terms []string) *keyspace.DB {
	db := keyspace.New(nil)
	for _, name := range b.names() {
		for _, term := range terms[:6] {
			check(keyspaceHistory(db, name).Bump(term))
		}
	}
	return db
}

// bump compares Bump with the three calls that it stands for.
func (b *keyspaceBench) bump() {
	row, wanted := b.row("Bump", 0)
	if !wanted {
		return
	}
	terms, turn := keyspaceTerms(), 0
	db := b.histories(terms)
	defer db.Close()
	nextTerm := func() string { turn++; return terms[turn%len(terms)] }
	b.t.Time(row,
		b.walk("", func(name string) { check(keyspaceHistory(db, name).Bump(nextTerm())) }),
		b.walk("Add, KeepTop and Expire", func(name string) {
			history := db.ZSet(name)
			must(history.Add(nextTerm(), float64(time.Now().UnixMilli())))
			must(history.KeepTop(5))
			must(history.Expire(24 * time.Hour))
		}))
}

// memory counts all that a DB holds, for each key of 16 bytes.
func (b *keyspaceBench) memory() {
	weigh := func(operation string, allowed float64, build func() *keyspace.DB) {
		if row, wanted := b.row(operation, 1); wanted {
			var db *keyspace.DB
			b.names()
			bytes := measure.Heap(func() *keyspace.DB { db = build(); return db })
			check(db.Close())
			b.t.Compare(row, "B", bytes/float64(b.size), measure.Result{Name: "allowed", Cost: allowed})
		}
	}
	weigh("memory, string", 112, func() *keyspace.DB { return b.filled(nil, keyspaceValue, 0) })
	weigh("memory, history", 480, func() *keyspace.DB { return b.histories(keyspaceTerms()) })
}
