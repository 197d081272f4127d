package main

import (
	"runtime"
	"slices"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/internal/resp"
)

// row is an operation's best cost in each column, on one fixture.
type row struct {
	family, label, shape string
	size                 int
	bulky                bool
	growth               growth
	costs                [vias]cost
}

// weight is a fixture's bytes per element, in the keyspace and in Redis.
type weight struct {
	family, shape string
	size          int
	ours, redis   float64
}

// rounds is how many batches an operation gets. One more would empty a collection of ten.
const rounds = 4

// field is the contenders of a sweep. The first is Redis.
type field []*contender

func (all field) sweep(f *fixture, ops []op) (rows []row, w weight) {
	f.hasOther = slices.ContainsFunc(ops, func(o op) bool { return o.mentions("$other") })
	w = all.weigh(f)
	// The largest fixture is loaded once: all the batches together change little of it.
	large, changed := f.size == slices.Max(sizes), false
	for _, o := range ops {
		if changed && !large {
			all.load(f)
		}
		if o.mentions("$payload") {
			f.payload = all[0].wire.do("DUMP", f.at(0, 0).key).Text
		}
		batches := make([]batch, rounds)
		if large && o.growth != flat {
			batches = batches[:1]
		}
		for i := range batches {
			if i > 0 && o.pick == present && !large {
				batches[i] = batches[0] // as a busy program finds a small collection: in the cache
			} else {
				batches[i] = f.batchOf(o, f.batchSize(o))
			}
		}
		r := row{family: f.family.label, label: o.label, shape: f.shape.label, size: f.size, bulky: f.shape.bulky, growth: o.growth}
		for _, c := range all {
			r.costs[c.via] = c.best(f, batches)
		}
		rows = append(rows, r)
		changed = o.before != nil || writes(all[0].wire, o)
	}
	for _, c := range all {
		c.clear()
		c.trimLog()
	}
	return rows, w
}

// best runs the batches one after another, so that the later ones find the caches warm.
func (c *contender) best(f *fixture, batches []batch) (best cost) {
	if len(batches) == 1 && c.db != nil {
		runtime.GC() // or the one batch would pay for the garbage of others
	}
	for i, b := range batches {
		if i > 0 && b.growth == emptying {
			c.load(f)
		}
		if got := c.run(f, b); i == 0 || got.nanos < best.nanos {
			best = got
		}
	}
	if c.wire != nil {
		c.wire.requireNoErrors(f.path(batches[0].op))
	}
	return best
}

func (all field) load(f *fixture) {
	f.turn = 0
	for _, c := range all {
		c.load(f)
	}
}

// weigh loads the fixture, and measures what it takes.
func (all field) weigh(f *fixture) weight {
	w := weight{family: f.family.label, shape: f.shape.label, size: f.size}
	elements := float64(f.size * f.keys * len(f.sides()))
	f.commands()
	for _, c := range all {
		switch c.via {
		case viaKeyspace:
			w.ours = measure.Heap(func() *contender { c.load(f); return c }) / elements
		case redisOwn:
			used := func() float64 { return figure(c.wire.do("INFO", "memory").Text, "used_memory:") }
			before := used()
			c.load(f)
			w.redis = (used() - before) / elements
		default:
			c.load(f)
		}
	}
	runtime.GC()
	return w
}

// writes asks the command table whether an operation changes data.
func writes(server *wire, o op) bool {
	for _, info := range server.do(append([]string{"COMMAND", "INFO"}, o.commands()...)...).Items {
		if !slices.ContainsFunc(info.Items[2].Items, func(flag resp.Reply) bool { return flag.Text == "readonly" }) {
			return true
		}
	}
	return false
}
