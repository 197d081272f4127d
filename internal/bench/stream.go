package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/btree"

	"github.com/kermes/kermes/internal/bench/measure"
	"github.com/kermes/kermes/stream"
)

func init() { suites["stream"] = benchStream }

const streamPayload = "temp 21.5"

type streamEntry = stream.Entry[string]

func benchStream(t *measure.Table) {
	streamBesideRedis(t)
	for _, n := range []int{1000, 1_000_000} {
		streamBesideGo(t, n)
	}
}

func streamID(i int) stream.ID { return stream.ID{Ms: uint64(1 + i/4), Seq: uint64(i % 4)} }

func streamFilled(n int) *stream.Stream[string] {
	s := new(stream.Stream[string])
	for i := range n {
		_ = s.AddID(streamID(i), streamPayload)
	}
	return s
}

func streamTree(n int) *btree.BTreeG[streamEntry] {
	tree := btree.NewBTreeGOptions(func(a, b streamEntry) bool {
		return a.ID.Ms < b.ID.Ms || a.ID.Ms == b.ID.Ms && a.ID.Seq < b.ID.Seq
	}, btree.Options{NoLocks: true})
	for i := range n {
		tree.Load(streamEntry{ID: streamID(i), Value: streamPayload})
	}
	return tree
}

// streamBesideGo compares with a B-tree, which can also seek, delete and trim.
func streamBesideGo(t *measure.Table, n int) {
	const peer = "tidwall/btree"
	ours := sync.OnceValue(func() *stream.Stream[string] { return streamFilled(n) })
	tree := sync.OnceValue(func() *btree.BTreeG[streamEntry] { return streamTree(n) })
	ids := make([]stream.ID, 20_000)
	for i := range ids {
		ids[i] = streamID(rand.IntN(n - 100))
	}
	row := func(operation string, ops int, runOurs, runPeer func()) {
		t.Time(measure.Row{Operation: operation, Size: n},
			measure.Contender{Setup: func() { ours() }, Run: func() int { runOurs(); return ops }},
			measure.Contender{Name: peer, Setup: func() { tree() }, Run: func() int { runPeer(); return ops }})
	}
	repeats := max(200_000/n, 1)
	row("append with ID", n*repeats, func() {
		for range repeats {
			sink += streamFilled(n).Len()
		}
	}, func() {
		for range repeats {
			sink += streamTree(n).Len()
		}
	})
	row("seek", len(ids), func() {
		s := ours()
		for _, id := range ids {
			value, _ := s.Get(id)
			sink += len(value)
		}
	}, func() {
		tree := tree()
		for _, id := range ids {
			e, _ := tree.Get(streamEntry{ID: id})
			sink += len(e.Value)
		}
	})
	row("range of 100", len(ids), func() {
		for _, id := range ids {
			sink += streamRead100(ours(), id)
		}
	}, func() {
		for _, id := range ids {
			total, left := 0, 100
			tree().Ascend(streamEntry{ID: id}, func(e streamEntry) bool {
				total += len(e.Value)
				left--
				return left > 0
			})
			sink += total
		}
	})
	memory := func(operation string, keep int) {
		if row := (measure.Row{Operation: operation, Size: n}); t.Wants(row) {
			t.Compare(row, "B", measure.Heap(func() *stream.Stream[string] {
				s := streamFilled(n)
				_, _ = s.Trim(stream.MaxLen(keep))
				return s
			})/float64(keep), measure.Result{Name: peer, Cost: measure.Heap(func() *btree.BTreeG[streamEntry] {
				tree := streamTree(n)
				for tree.Len() > keep {
					tree.PopMin()
				}
				return tree
			}) / float64(keep)})
		}
	}
	if n > 100_000 {
		memory("bytes per entry", n)
		memory("bytes per entry after trimming 99%", n/100)
	}
}

func streamRead100(s *stream.Stream[string], from stream.ID) (total int) {
	left := 100
	for _, value := range s.Range(from, stream.MaxID()) {
		total += len(value)
		if left--; left == 0 {
			break
		}
	}
	return total
}

// streamBesideRedis compares with the time that Redis spends inside the commands,
// by its own count, which leaves out the network and the parsing of requests.
func streamBesideRedis(t *measure.Table) {
	const n = 50_000
	var s *stream.Stream[string]
	appends := func(trim stream.Trim) func() {
		return func() {
			for range n {
				_, _, _ = s.AddWith(streamPayload, stream.AddOptions{Trim: trim})
			}
		}
	}
	consume := func(batch int) func() {
		ids := make([]stream.ID, batch)
		return func() {
			g := s.Group("g")
			for range n / batch {
				got, _ := g.Read("c", batch)
				for i := range got {
					ids[i] = got[i].ID
				}
				_, _ = g.Ack(ids...)
			}
		}
	}
	xadd := func(words ...any) [][]any {
		return slices.Repeat([][]any{slices.Concat([]any{"XADD", "s"}, words, []any{"*", "temp", "21.5"})}, n)
	}
	xconsume := func(batch int) (commands [][]any) {
		for i := 0; i < n; i += batch {
			ack := []any{"XACK", "s", "g"}
			for j := range batch {
				ack = append(ack, streamID(i+j).String())
			}
			commands = append(commands, []any{"XREADGROUP", "GROUP", "g", "c", "COUNT", batch, "STREAMS", "s", ">"}, ack)
		}
		return commands
	}
	var server *realRedis // started for the first row that is wanted
	for _, c := range []struct {
		row      measure.Row
		existing int
		run      func()
		commands func() [][]any
	}{
		{measure.Row{Operation: "append", Size: n, Target: 5}, 0, func() {
			for range n {
				_, _ = s.Add(streamPayload)
			}
		}, func() [][]any { return xadd() }},
		{measure.Row{Operation: "append, capped", Size: 1000}, 0, appends(stream.MaxLen(1000)), func() [][]any { return xadd("MAXLEN", 1000) }},
		{measure.Row{Operation: "append, capped roughly", Size: 1000}, 0, appends(stream.MaxLen(1000).Approx()), func() [][]any { return xadd("MAXLEN", "~", 1000) }},
		{measure.Row{Operation: "group read and ack, singly", Size: n}, n, consume(1), func() [][]any { return xconsume(1) }},
		{measure.Row{Operation: "group read and ack, by 100", Size: n}, n, consume(100), func() [][]any { return xconsume(100) }},
	} {
		if !t.Wants(c.row) {
			continue
		}
		if server == nil {
			if server = startRedis(t); server == nil {
				return
			}
			defer server.stop()
		}
		setup := [][]any{{"FLUSHALL"}, {"XGROUP", "CREATE", "s", "g", "0", "MKSTREAM"}}
		for i := range c.existing {
			setup = append(setup, []any{"XADD", "s", streamID(i).String(), "temp", "21.5"})
		}
		ours, theirs, commands := math.Inf(1), math.Inf(1), c.commands()
		for range t.Rounds {
			s = streamFilled(c.existing)
			_ = s.Group("g").Create(stream.ID{})
			start := time.Now()
			c.run()
			ours = min(ours, float64(time.Since(start))/n)
			streamTime(server, setup)
			theirs = min(theirs, streamTime(server, commands)/n)
		}
		t.Compare(c.row, "ns", ours, measure.Result{Name: "Redis", Cost: theirs})
	}
}

// streamTime returns the nanoseconds that Redis counts for the stream commands given.
func streamTime(r *realRedis, commands [][]any) (ns float64) {
	ctx := context.Background()
	pipe := r.Pipeline()
	pipe.ConfigResetStat(ctx)
	for _, args := range commands {
		pipe.Do(ctx, args...)
	}
	stats := pipe.Info(ctx, "commandstats")
	must(pipe.Exec(ctx))
	for line := range strings.Lines(stats.Val()) {
		if strings.HasPrefix(line, "cmdstat_x") {
			micros, _ := strconv.ParseFloat(strings.TrimPrefix(strings.Split(line, ",")[1], "usec="), 64)
			ns += micros * 1000
		}
	}
	return ns
}
