package main

import (
	"net"
	"path/filepath"
	"regexp"
	"runtime/metrics"
	"slices"
	"time"

	"github.com/kermes/kermes/internal/redisproc"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/server"
)

// via is a way to run an operation, and a column of the results.
type via int

const (
	viaContainer via = iota
	viaKeyspace
	viaDurable
	redisOwn // by INFO commandstats
	viaProtocol
	redisProtocol
	vias
)

// chosenInterfaces returns the named interfaces, and Redis beside them.
func chosenInterfaces(names []string) []via {
	chosen := []via{redisOwn}
	for _, name := range names {
		more, ok := map[string][]via{
			"container": {viaContainer}, "keyspace": {viaKeyspace}, "durable": {viaDurable}, "protocol": {viaProtocol, redisProtocol},
		}[name]
		if !ok {
			panic("no interface " + name)
		}
		chosen = append(chosen, more...)
	}
	return chosen
}

// contender holds a copy of the fixture. A keyspace is loaded and prepared through
// a server too, so that each operation needs only its timed part in Go.
type contender struct {
	via   via
	wire  *wire
	db    *keyspace.DB
	boxes map[string]*containers
	close func()
}

func (v via) start(dir string) *contender {
	c := &contender{via: v, close: func() {}}
	switch v {
	case viaContainer:
		return c
	case redisOwn:
		// Redis looks ahead in a pipeline to fetch keys early, on no command's time.
		c.startRedis(dir, "--lookahead", "1")
	case redisProtocol:
		c.startRedis(dir)
	case viaDurable:
		// A snapshot would take one of the cores from whichever row came next.
		c.serve(must1(keyspace.Open(filepath.Join(dir, "durable"), &keyspace.Options{SnapshotLogSize: 1 << 50})))
	default:
		c.serve(keyspace.New(nil))
	}
	c.wire.do("SCRIPT", "LOAD", getScript)
	c.wire.do("FUNCTION", "LOAD", library)
	return c
}

func (c *contender) startRedis(dir string, args ...string) {
	redis := must1(redisproc.Start(redisproc.Redis(), dir, args...))
	c.wire, c.close = dial(redis.Addr), redis.Stop
}

func (c *contender) serve(db *keyspace.DB) {
	srv := server.New(db, nil)
	listener := must1(net.Listen("tcp", "127.0.0.1:0"))
	go srv.Serve(listener) //nolint:errcheck // it ends with Close
	c.db, c.wire = db, dial(listener.Addr().String())
	c.close = func() {
		must(srv.Close())
		must(db.Close())
	}
}

func (c *contender) clear() {
	c.boxes = nil
	if c.wire != nil {
		c.wire.do("FLUSHALL")
	}
}

// trimLog keeps the durable keyspace's files from filling the disk.
func (c *contender) trimLog() {
	if c.via == viaDurable {
		must(c.db.Snapshot(ctx))
	}
}

func (c *contender) load(f *fixture) {
	c.clear()
	if c.wire != nil {
		c.wire.pipeline(f.commands())
		c.wire.requireNoErrors("loading " + f.family.label)
		return
	}
	c.boxes = map[string]*containers{}
	for k := 0; k < f.keys && f.family.put != nil; k++ {
		for _, other := range f.sides() {
			box := new(containers)
			for call := range f.loaded(k, other) {
				call.containers, c.boxes[call.key] = box, box
				f.family.put(call)
			}
			if f.family.finish != nil {
				f.family.finish(&call{containers: box})
			}
		}
	}
}

// cost is that of one call.
type cost struct{ nanos, allocated float64 }

// run times a batch. The cost is zero if the operation has no form for this interface.
func (c *contender) run(f *fixture, b batch) cost {
	if c.wire != nil && b.before != nil {
		c.wire.pipeline(b.before)
	}
	n := float64(len(b.calls))
	switch c.via {
	case viaContainer:
		for i := range b.calls {
			call := &b.calls[i]
			call.containers, call.others = c.boxes[call.key], c.boxes[call.other]
			if b.pick == planted && b.container != nil {
				f.family.put(call)
			}
		}
		return timeCalls(b.container, b.calls)
	case viaKeyspace, viaDurable:
		for i := range b.calls {
			b.calls[i].db = c.db
		}
		return timeCalls(b.keyspace, b.calls)
	case redisOwn:
		c.wire.requireNoErrors(f.path(b.op))
		c.wire.do("CONFIG", "RESETSTAT")
		c.wire.pipeline(b.timed)
		return cost{nanos: ownMicros(c.wire.do("INFO", "commandstats").Text, b.commands()) * 1000 / n}
	}
	start := time.Now()
	c.wire.pipeline(b.timed)
	return cost{nanos: float64(time.Since(start)) / n}
}

func ownMicros(stats string, commands []string) (sum float64) {
	if slices.Contains(commands, "exec") {
		commands = []string{"multi", "exec"} // whose time includes the others'
	}
	for _, name := range commands {
		sum += figure(stats, "cmdstat_"+regexp.QuoteMeta(name)+`:calls=\d+,usec=`)
	}
	return max(sum, 1)
}

func timeCalls(fn func(*call), calls []call) cost {
	if fn == nil {
		return cost{}
	}
	before := allocated()
	for i := range calls { // A caller has just made its arguments, so they are in the cache.
		c := &calls[i]
		use1(c.key[0] + c.name[0] + c.name[len(c.name)-1] + c.value[0] + byte(c.index))
	}
	start := time.Now()
	for i := range calls {
		fn(&calls[i])
	}
	took := time.Since(start)
	n := float64(len(calls))
	return cost{float64(took) / n, (allocated() - before) / n}
}

// allocated returns the bytes allocated so far, to within a few spans.
func allocated() float64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}
