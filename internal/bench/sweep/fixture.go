package main

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/kermes/kermes/internal/resp"
	"github.com/kermes/kermes/keyspace"
)

// fixture is a family filled with one shape of data, to one size.
type fixture struct {
	family *family
	shape  shape
	size   int
	// keys is how many collections there are. Calls go to each in turn, so that a
	// batch of deletions does not empty a small one.
	keys     int
	hasOther bool
	turn     int // counts the calls since the last load
	payload  string
	loading  []byte // the commands that load it
}

func newFixture(family *family, data shape, size int) *fixture {
	f := &fixture{family: family, shape: data, size: size, keys: max(1, 10_000/size)}
	switch {
	case family.ofKeys:
		f.keys = 1
	case data.bulky:
		f.keys = 20
	}
	return f
}

var valueReaders = []string{
	"append", "copy", "digest", "dump", "get", "getdel", "hget", "hgetall", "lindex", "lpop", "lrange", "mget", "restore", "setrange", "xrange",
}

func (f *fixture) ops() (ops []op) {
	for _, e := range f.family.entries {
		ops = append(ops, e.ops()...)
	}
	if !f.shape.bulky {
		return ops
	}
	return slices.DeleteFunc(ops, func(o op) bool {
		handlesValues := o.mentions("$value") || o.mentions("$pairs") || slices.Contains(valueReaders, o.commands()[0])
		return !f.family.hasValues || f.size != 10 || !handlesValues
	})
}

func (f *fixture) path(o op) string {
	return fmt.Sprintf("%s/%s/%s/%d", f.family.label, o.label, f.shape.label, f.size)
}

// at returns a call about element i of collection k.
func (f *fixture) at(k, i int) call {
	c := call{element: f.element(k, i), size: f.size, payload: f.payload}
	number := strconv.Itoa(k)
	c.key, c.other, c.target = "key:"+number, "other:"+number, "target:"+number
	if f.family.ofKeys {
		c.key = c.name
	}
	return c
}

func (f *fixture) element(k, i int) element { return f.shape.element(k<<20+i, f.size) }

// loaded yields the calls that fill collection k, or the other one beside it.
func (f *fixture) loaded(k int, other bool) iter.Seq[*call] {
	return func(yield func(*call) bool) {
		c, first := f.at(k, 0), 0
		if other {
			c.key, first = c.other, f.size/2
		}
		for i := range f.size {
			c.element = f.element(k, first+i)
			if !yield(&c) {
				return
			}
		}
	}
}

func (f *fixture) sides() []bool {
	if f.hasOther {
		return []bool{false, true}
	}
	return []bool{false}
}

// commands returns what loads the fixture into an empty database.
func (f *fixture) commands() []byte {
	if f.loading != nil {
		return f.loading
	}
	var w resp.Writer
	headText, eachText, variadic := strings.Cut(f.family.load, " + ")
	head, each := strings.Fields(headText), strings.Fields(eachText)
	for k := range f.keys {
		for _, other := range f.sides() {
			var words []string
			n := 0
			for c := range f.loaded(k, other) {
				if len(words) == 0 {
					words = c.expand(words, head)
				}
				words = c.expand(words, each)
				if n++; !variadic || n%10 == 0 {
					w.Strings(words...)
					words = words[:0]
				}
			}
		}
		w.Buf = append(w.Buf, encode([]call{f.at(k, 0)}, parseCommands(f.family.then))...)
	}
	f.loading = w.Buf
	return w.Buf
}

func encode(calls []call, commands [][]string) []byte {
	var w resp.Writer
	var words []string
	for i := range calls {
		for _, command := range commands {
			words = calls[i].expand(words[:0], command)
			w.Strings(words...)
		}
	}
	return w.Buf
}

// batch is the calls of one round.
type batch struct {
	op
	calls         []call
	before, timed []byte
}

func (f *fixture) batchSize(o op) int {
	switch {
	case o.growth == emptying:
		return 1
	case f.shape.bulky:
		return 20
	case o.growth == linear && f.family.compact:
		return min(50_000_000/f.size, 1000)
	case o.growth == linear:
		return min(max(30_000/f.size, 1), 1000)
	case o.pick == churned:
		return 5000
	case o.pick == present:
		return 2000
	}
	return 1000
}

// batchOf returns the next calls.
func (f *fixture) batchOf(o op, calls int) batch {
	const stride = 7919 // a prime, so multiples of it visit every element once
	random := rand.New(rand.NewPCG(uint64(f.turn), 0))
	zipf := rand.NewZipf(random, 1.1, 1, uint64(f.size-1))
	popular := func() int {
		if f.shape.zipf {
			return int(zipf.Uint64()) * stride % f.size
		}
		return random.IntN(f.size)
	}
	b := batch{op: o, calls: make([]call, calls)}
	wantsTen := o.mentions("$ten") || o.mentions("$pairs")
	for n := range b.calls {
		k, turn := f.turn%f.keys, f.turn/f.keys
		f.turn++
		i, second := popular(), popular()
		switch o.pick {
		case victim:
			i = turn * stride % f.size
		case oldest:
			i = turn + 1
		case absent, planted:
			i = f.size + turn
		case churned:
			i, second = f.size+turn, turn
		}
		c := f.at(k, i)
		c.second, c.index = f.element(k, second), random.IntN(f.size*3/4)
		if o.pick == planted {
			c.score += float64(n+1) / 1024 // no other element's
		}
		for j := 0; wantsTen && j < 10; j++ {
			e := f.element(k, popular())
			c.ten, c.pairs = append(c.ten, e.name), append(c.pairs, keyspace.Pair{Key: e.name, Value: e.value})
		}
		b.calls[n] = c
	}
	if o.pick == planted {
		b.before = encode(b.calls, parseCommands(strings.Replace(f.family.load, " + ", " ", 1)))
	}
	b.before = append(b.before, encode(b.calls, o.before)...)
	b.timed = encode(b.calls, o.timed)
	return b
}
