package streamtest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/kermes/kermes/stream"
)

// generator makes random commands that suit the present state of a stream.
type generator struct {
	*rand.Rand
	s         *stream.Stream[string]
	blockSize int
	byClock   bool // IDs are automatic; otherwise they are small and explicit
	used      []stream.ID
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) command() command {
	return pick(g,
		g.add, g.add, g.add, g.add, g.add, g.add, g.add, g.read, g.read, g.read, g.read, g.create,
		g.delete, g.ack, g.nack, g.claim, g.autoClaim, g.readPending, g.pending,
		pick(g, g.trim, g.trim, g.setID, g.ranges, g.keys),
		pick(g, g.moveGroup, g.moveGroup, g.manage, g.summary),
	)()
}

// id is most often a recent entry's, present or not.
func (g *generator) id() stream.ID {
	if len(g.used) == 0 || g.oneIn(20) {
		return stream.ID{}
	}
	id := g.used[len(g.used)-1-g.IntN(min(len(g.used), pick(g, 3, 12, 40)))]
	if g.oneIn(8) {
		id.Seq++
	}
	return id
}

func (g *generator) ids() (ids []stream.ID, args list) {
	for range 1 + g.IntN(4) {
		ids = append(ids, g.id())
		args = append(args, ids[len(ids)-1])
	}
	return ids, args
}

func (g *generator) policy() (stream.RefPolicy, string) {
	i := g.IntN(3)
	return stream.RefPolicy(i), []string{"KEEPREF", "DELREF", "ACKED"}[i]
}

func (g *generator) trimOptions() (t stream.Trim, args list) {
	if n, id := g.IntN(20), g.id(); g.oneIn(2) {
		t, args = stream.MaxLen(n), list{"MAXLEN", "=", n}
	} else {
		t, args = stream.MinID(id), list{"MINID", "=", id}
	}
	if g.oneIn(2) {
		limit := g.IntN(10)
		args[1] = "~"
		t, args = t.Limit(limit), append(args, "LIMIT", limit)
	}
	policy, word := g.policy()
	return t.Refs(policy), append(args, word)
}

func (g *generator) add() command {
	args, opts := list{"XADD", "s"}, stream.AddOptions{BlockSize: g.blockSize}
	if g.oneIn(10) {
		trim, words := g.trimOptions()
		opts.Trim, args = trim, append(args, words...)
	}
	ms := g.s.LastID().Ms + uint64(g.IntN(3))
	switch {
	case g.byClock && g.oneIn(2):
		opts.Producer, opts.Key = pick(g, "p", "q"), strconv.Itoa(g.IntN(8))
		args = append(args, "IDMP", opts.Producer, opts.Key, "*")
	case g.byClock:
		args = append(args, "*")
	case g.oneIn(2):
		opts.ID, opts.AutoSeq = stream.ID{Ms: ms}, true
		args = append(args, fmt.Sprint(ms, "-*"))
	default:
		opts.ID = stream.ID{Ms: max(ms, 1), Seq: g.Uint64N(3)}
		args = append(args, opts.ID)
	}
	value := strconv.Itoa(g.IntN(100))
	return command{append(args, "f", value), func(now time.Time) (any, error) {
		opts.Now = now
		id, added, err := g.s.AddWith(value, opts)
		if added {
			g.used = append(g.used, id)
		}
		return id, err
	}}
}

func (g *generator) trim() command {
	trim, words := g.trimOptions()
	return command{append(list{"XTRIM", "s"}, words...), func(time.Time) (any, error) { return g.s.Trim(trim) }}
}

func (g *generator) delete() command {
	id := g.id()
	if g.oneIn(2) {
		return command{list{"XDEL", "s", id}, func(time.Time) (any, error) { return g.s.Delete(id), nil }}
	}
	policy, word := g.policy()
	return command{list{"XDELEX", "s", word, "IDS", 1, id}, func(time.Time) (any, error) {
		return list{int(g.s.DeleteWith(id, policy))}, nil
	}}
}

func (g *generator) setID() command {
	id := pick(g, g.id(), g.s.LastID(), stream.ID{Ms: g.s.LastID().Ms + 1})
	args, opts := list{"XSETID", "s", id}, stream.SetLastIDOptions{}
	if g.oneIn(2) {
		opts.EntriesAdded = new(g.Int64N(50))
		args = append(args, "ENTRIESADDED", *opts.EntriesAdded)
	}
	if g.oneIn(2) {
		opts.MaxDeletedID = g.id()
		args = append(args, "MAXDELETEDID", opts.MaxDeletedID)
	}
	return command{args, func(time.Time) (any, error) { return "OK", g.s.SetLastID(id, opts) }}
}

func (g *generator) ranges() command {
	a, b := g.id(), g.id()
	name, entries := "XRANGE", g.s.Range(a, b)
	if g.oneIn(2) {
		name, entries = "XREVRANGE", g.s.RevRange(a, b)
	}
	return command{list{name, "s", a, b}, func(time.Time) (any, error) {
		var reply list
		for id, value := range entries {
			reply = append(reply, entry(id, value))
		}
		return reply, nil
	}}
}

func (g *generator) keys() command {
	// Redis would soon sweep away the key of an entry with a small ID.
	if id, key := g.id(), strconv.Itoa(g.IntN(8)); g.byClock && !g.oneIn(3) {
		return command{list{"XIDMPRECORD", "s", "p", key, id}, func(now time.Time) (any, error) {
			return "OK", g.s.RecordKey(now, "p", key, id)
		}}
	}
	seconds, size := pick(g, 100, 100, 200), pick(g, 2, 4, 100)
	return command{list{"XCFGSET", "s", "IDMP-DURATION", seconds, "IDMP-MAXSIZE", size}, func(time.Time) (any, error) {
		return "OK", g.s.SetIdempotency(time.Duration(seconds)*time.Second, size)
	}}
}
