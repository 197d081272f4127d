package main

import (
	"math/rand/v2"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/set"
)

func init() { suites["set"] = benchSet }

func benchSet(t *measure.Table) {
	for _, size := range []int{8, 1000, 1_000_000} {
		benchSetSize(t, size)
	}
}

func setFillBuiltin(members []string) map[string]struct{} {
	m := map[string]struct{}{}
	for _, member := range members {
		m[member] = struct{}{}
	}
	return m
}

func benchSetSize(t *measure.Table, size int) {
	if !hashWants(t, size, "", "lookup", "iterate", "add", "random", "intersect with 10", "intersect with half", "memory") {
		return
	}
	keys := newHashKeys(size, hashStringKey)
	ours, builtin := set.Of(keys.stored...), setFillBuiltin(keys.stored)
	race := func(operation string, ours, builtin func() int) {
		t.Time(hashRow(operation, size), hashRepeat("kermes", ours), hashRepeat("map", builtin))
	}
	race("lookup", func() int {
		for _, member := range keys.hits {
			if ours.Contains(member) {
				sink++
			}
		}
		return len(keys.hits)
	}, func() int {
		for _, member := range keys.hits {
			if _, ok := builtin[member]; ok {
				sink++
			}
		}
		return len(keys.hits)
	})
	race("iterate", func() int {
		total := 0
		for member := range ours.All() {
			total += len(member)
		}
		sink += total
		return size
	}, func() int {
		total := 0
		for member := range builtin {
			total += len(member)
		}
		sink += total
		return size
	})
	race("add",
		func() int { ours = set.Of(keys.stored...); return size },
		func() int { builtin = setFillBuiltin(keys.stored); return size })

	// The first member of a range is the usual way to pick from a map, though not a uniform one.
	rng := rand.New(rand.NewPCG(1, 2))
	race("random", func() int {
		member, _ := ours.Random(rng)
		sink += len(member)
		return 1
	}, func() int {
		for member := range builtin {
			sink += len(member)
			break
		}
		return 1
	})

	// The time is per member of the smaller set, half of which are common.
	intersect := func(operation string, n int) {
		if !t.Wants(hashRow(operation, size)) {
			return
		}
		members := append(keys.hits[:n/2:n/2], keys.misses[:n/2]...)
		few, fewBuiltin := set.Of(members...), setFillBuiltin(members)
		race(operation, func() int {
			sink += set.Intersection(ours, few).Len()
			return few.Len()
		}, func() int {
			common := map[string]struct{}{}
			for member := range fewBuiltin {
				if _, ok := builtin[member]; ok {
					common[member] = struct{}{}
				}
			}
			sink += len(common)
			return len(fewBuiltin)
		})
	}
	if size > 10 {
		intersect("intersect with 10", 10)
		intersect("intersect with half", size/2)
	}
	hashMemory(t, hashRow("memory", size),
		func() *set.Set[string] { return set.Of(keys.stored...) },
		func() map[string]struct{} { return setFillBuiltin(keys.stored) })
}
