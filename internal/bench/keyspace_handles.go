package main

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/hash"
	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/list"
	"github.com/kermes/kermes/set"
	"github.com/kermes/kermes/stream"
	"github.com/kermes/kermes/zset"
)

// keyspacePair is a step through a handle, and the same step on a bare container.
// A step that stores a string copies it on both sides.
type keyspacePair struct{ handle, bare func(member string) }

// handles times one key whose container has b.size elements.
func (b *keyspaceBench) handles() {
	b.overhead("list At", "list PushBack, PopFront", 2, b.lists)
	b.overhead("hash Get", "hash Set", 1, b.hashes)
	b.overhead("set Contains", "set Add, Delete", 2, b.sets)
	b.overhead("zset Rank", "zset Add", 1, b.zsets)
	b.overhead("geo Position", "geo Add", 1, b.geos)
	b.overhead("bitmap GetBit", "bitmap SetBit", 1, b.bitmaps)
	b.overhead("hll Count", "hll Add", 1, b.sketches)
	b.overhead("stream Range of one", "stream Add", 1, b.streams)
}

// overhead prints a row for a read and one for a write of so many calls. A call may
// take 40 ns or 25% more than the bare one, so a row's target follows from its times.
func (b *keyspaceBench) overhead(read, write string, writeCalls int, build func(*keyspace.DB) (read, write keyspacePair)) {
	readRow, reads := b.row("handle, "+read, 0)
	writeRow, writes := b.row("handle, "+write, 0)
	if !reads && !writes {
		return
	}
	db := keyspace.New(nil)
	defer db.Close()
	race := func(row measure.Row, calls int, pair keyspacePair) {
		if !b.t.Wants(row) {
			return
		}
		costs := b.t.Best(b.walk("", pair.handle), b.walk("bare", pair.bare))
		handle, bare := costs[0].Cost/float64(calls), costs[1].Cost/float64(calls)
		row.Target = bare / max(bare+40, bare*1.25)
		b.t.Compare(row, "ns", handle, measure.Result{Name: "bare", Cost: bare})
	}
	readPair, writePair := build(db)
	race(readRow, 1, readPair)
	race(writeRow, writeCalls, writePair)
}

// keyspaceDice returns a quick source of numbers below n.
func keyspaceDice(n int) func() int {
	var state uint32
	return func() int {
		state = state*1664525 + 1013904223
		return int(uint64(state) * uint64(n) >> 32)
	}
}

func keyspaceCount(ok bool) {
	if ok {
		sink++
	}
}

func (b *keyspaceBench) lists(db *keyspace.DB) (read, write keyspacePair) {
	handle, bare, index := db.List("key"), new(list.List[string]), keyspaceDice(b.size)
	for _, name := range b.names() {
		must(handle.PushBack(name))
		bare.PushBack(name)
	}
	read.handle = func(string) { keyspaceFound(handle.At(index())) }
	read.bare = func(string) { value, _ := bare.At(index()); sink += len(value) }
	write.handle = func(value string) { must(handle.PushBack(value)); keyspaceFound(handle.PopFront()) }
	write.bare = func(value string) { bare.PushBack(strings.Clone(value)); bare.PopFront() }
	return read, write
}

func (b *keyspaceBench) hashes(db *keyspace.DB) (read, write keyspacePair) {
	handle, bare := db.Hash("key"), new(hash.Map[string, string])
	read.handle = func(field string) { keyspaceFound(handle.Get(field)) }
	read.bare = func(field string) { _, ok := bare.Get(field); keyspaceCount(ok) }
	write.handle = func(field string) { must(handle.Set(field, keyspaceValue)) }
	write.bare = func(field string) { bare.Set(field, strings.Clone(keyspaceValue)) }
	b.fill(write)
	return read, write
}

// fill takes both steps with each name.
func (b *keyspaceBench) fill(pair keyspacePair) {
	for _, step := range []func(string){pair.handle, pair.bare} {
		for _, name := range b.names() {
			step(name)
		}
	}
}

func (b *keyspaceBench) sets(db *keyspace.DB) (read, write keyspacePair) {
	handle, bare := db.Set("key"), set.Of(b.names()...)
	must(handle.AddMany(b.names()...))
	read.handle = func(member string) { keyspaceCount(must(handle.Contains(member))) }
	read.bare = func(member string) { keyspaceCount(bare.Contains(member)) }
	write.handle = func(member string) { must(handle.Add(member[1:])); must(handle.Delete(member[1:])) }
	write.bare = func(member string) { bare.Add(strings.Clone(member[1:])); bare.Delete(member[1:]) }
	return read, write
}

func (b *keyspaceBench) zsets(db *keyspace.DB) (read, write keyspacePair) {
	handle, bare, score := db.ZSet("key"), new(zset.Set[string, float64]), keyspaceDice(math.MaxInt32)
	read.handle = func(member string) { keyspaceFound(handle.Rank(member)) }
	read.bare = func(member string) { rank, _ := bare.Rank(member); sink += rank }
	write.handle = func(member string) { must(handle.Add(member, float64(score()))) }
	write.bare = func(member string) { must(bare.Add(member, float64(score()))) }
	b.fill(write)
	return read, write
}

func (b *keyspaceBench) geos(db *keyspace.DB) (read, write keyspacePair) {
	handle, bare, microdegrees := db.Geo("key"), new(geo.Index[string]), keyspaceDice(80e6)
	point := func() geo.Point {
		return geo.Point{Lon: float64(microdegrees()) * 1e-6, Lat: float64(microdegrees()) * 1e-6}
	}
	read.handle = func(member string) { keyspaceFound(handle.Position(member)) }
	read.bare = func(member string) { p, _ := bare.Position(member); sink += int(p.Lon + p.Lat) }
	write.handle = func(member string) { must(handle.Add(member, point())) }
	write.bare = func(member string) { must(bare.Add(member, point())) }
	b.fill(write)
	return read, write
}

func (b *keyspaceBench) bitmaps(db *keyspace.DB) (read, write keyspacePair) {
	handle, bare, dice := db.Bitmap("key"), new(bitmap.Bitmap), keyspaceDice(2*b.size)
	read.handle = func(string) { must(handle.GetBit(uint32(dice() / 2))) }
	read.bare = func(string) { bare.GetBit(uint32(dice() / 2)) }
	write.handle = func(string) { n := dice(); must(handle.SetBit(uint32(n/2), n%2 == 0)) }
	write.bare = func(string) { n := dice(); bare.SetBit(uint32(n/2), n%2 == 0) }
	b.fill(write)
	return read, write
}

func (b *keyspaceBench) sketches(db *keyspace.DB) (read, write keyspacePair) {
	handle, bare := db.HLL("key"), new(hll.Sketch)
	read.handle = func(string) { sink += int(must(handle.Count())) }
	read.bare = func(string) { sink += int(bare.Count()) }
	write.handle = func(element string) { must(handle.Add(element)) }
	write.bare = func(element string) { bare.Add(element) }
	b.fill(write)
	return read, write
}

// streams compares with a bare stream of the same fields, which copies them on
// the way in and out as a handle must.
func (b *keyspaceBench) streams(db *keyspace.DB) (read, write keyspacePair) {
	handle, bare, index := db.Stream("key"), new(stream.Stream[[]keyspace.Pair]), keyspaceDice(b.size)
	ids := make([]stream.ID, b.size)
	for i, name := range b.names() {
		ids[i] = must(handle.Add(keyspace.Pair{Key: "user", Value: name}))
		check(bare.AddID(ids[i], []keyspace.Pair{{Key: "user", Value: name}}))
	}
	read.handle = func(string) { id := ids[index()]; keyspaceEntries = must(handle.Range(id, id, 1)) }
	read.bare = func(string) {
		id := ids[index()]
		keyspaceEntries = nil
		for id, fields := range bare.Range(id, id) {
			keyspaceEntries = append(keyspaceEntries, keyspace.StreamEntry{ID: id, Value: slices.Clone(fields)})
		}
	}
	write.handle = func(name string) { must(handle.Add(keyspace.Pair{Key: "user", Value: name})) }
	write.bare = func(name string) {
		must(bare.AddAt(time.Now(), []keyspace.Pair{{Key: "user", Value: strings.Clone(name)}}))
	}
	return read, write
}

// keyspaceEntries is sink for a stream's entries.
var keyspaceEntries []keyspace.StreamEntry
