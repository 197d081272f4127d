package streamtest

import (
	"time"

	"github.com/kermes/kermes/stream"
)

func (g *generator) group() stream.Group[string] { return g.s.Group(pick(g, "g", "g", "g", "h")) }

func (g *generator) consumer() string { return pick(g, "a", "b", "c", "") }

// minIdle goes up to more than the time since 1970.
func (g *generator) minIdle() time.Duration {
	return pick(g, 0, 0, time.Millisecond, 3*time.Millisecond, time.Hour, 200*365*24*time.Hour)
}

func (g *generator) position(verb string, set func(stream.Group[string], stream.ID, int64) error) command {
	group, id, read := g.group(), pick(g, g.id(), g.id(), stream.ID{}, g.s.LastID()), pick(g, -1, -1, g.Int64N(30))
	return command{list{"XGROUP", verb, "s", group.Name(), id, "ENTRIESREAD", read}, func(time.Time) (any, error) {
		return "OK", set(group, id, read)
	}}
}

func (g *generator) create() command { return g.position("CREATE", stream.Group[string].CreateWith) }

func (g *generator) moveGroup() command { return g.position("SETID", stream.Group[string].SetIDWith) }

func (g *generator) manage() command {
	group, who := g.group(), g.consumer()
	return pick(g,
		command{list{"XGROUP", "DESTROY", "s", group.Name()}, func(time.Time) (any, error) { return group.Drop(), nil }},
		command{list{"XGROUP", "DELCONSUMER", "s", group.Name(), who}, func(time.Time) (any, error) { return group.DeleteConsumer(who) }},
		command{list{"XGROUP", "CREATECONSUMER", "s", group.Name(), who}, func(now time.Time) (any, error) {
			return group.At(now).CreateConsumer(who)
		}},
	)
}

func deliveries(all []stream.Delivery[string], justID, withCounts bool) (reply list) {
	for _, d := range all {
		switch {
		case justID:
			reply = append(reply, d.ID)
		case d.Deleted:
			reply = append(reply, list{d.ID, nil})
		case withCounts:
			reply = append(reply, append(entry(d.ID, d.Value), d.Idle.Milliseconds(), d.Deliveries))
		default:
			reply = append(reply, entry(d.ID, d.Value))
		}
	}
	return reply
}

func (g *generator) read() command {
	group, who := g.group(), g.consumer()
	opts := stream.ReadOptions{Count: pick(g, 0, 1, 1, 1, 2, 3), NoAck: g.oneIn(6), Claim: g.oneIn(3), MinIdle: g.minIdle()}
	args := list{"XREADGROUP", "GROUP", group.Name(), who, "COUNT", opts.Count}
	if opts.NoAck {
		args = append(args, "NOACK")
	}
	if opts.Claim {
		args = append(args, "CLAIM", opts.MinIdle.Milliseconds())
	}
	return command{append(args, "STREAMS", "s", ">"), func(now time.Time) (any, error) {
		got, err := group.At(now).ReadWith(who, opts)
		if len(got) == 0 {
			return nil, err
		}
		return list{list{"s", deliveries(got, false, opts.Claim)}}, err
	}}
}

func (g *generator) readPending() command {
	group, who, after, count := g.group(), g.consumer(), g.id(), g.IntN(4)
	return command{list{"XREADGROUP", "GROUP", group.Name(), who, "COUNT", count, "STREAMS", "s", after}, func(now time.Time) (any, error) {
		got, err := group.At(now).ReadPending(who, after, count)
		return list{list{"s", deliveries(got, false, false)}}, err
	}}
}

func (g *generator) ack() command {
	group := g.group()
	ids, words := g.ids()
	if g.oneIn(2) {
		return command{append(list{"XACK", "s", group.Name()}, words...), func(time.Time) (any, error) {
			acked, _ := group.Ack(ids...) // Redis reads a missing group as empty
			return acked, nil
		}}
	}
	policy, word := g.policy()
	return command{append(list{"XACKDEL", "s", group.Name(), word, "IDS", len(ids)}, words...), func(time.Time) (any, error) {
		var reply list
		for _, id := range ids {
			outcome, _ := group.AckDelete(id, policy) // as above
			reply = append(reply, int(outcome))
		}
		return reply, nil
	}}
}

func (g *generator) nack() command {
	group, mode := g.group(), g.IntN(3)
	ids, words := g.ids()
	opts := stream.NackOptions{Mode: stream.NackMode(mode), Force: g.oneIn(3)}
	args := append(list{"XNACK", "s", group.Name(), []string{"FAIL", "SILENT", "FATAL"}[mode], "IDS", len(ids)}, words...)
	if opts.Force {
		args = append(args, "FORCE")
	}
	if g.oneIn(4) {
		opts.Deliveries = new(g.Int64N(5))
		args = append(args, "RETRYCOUNT", *opts.Deliveries)
	}
	return command{args, func(time.Time) (any, error) { return group.NackWith(opts, ids...) }}
}

func (g *generator) claim() command {
	group, who := g.group(), g.consumer()
	ids, words := g.ids()
	opts := stream.ClaimOptions{MinIdle: g.minIdle(), Force: g.oneIn(3), Uncounted: g.oneIn(3)}
	args := append(list{"XCLAIM", "s", group.Name(), who, opts.MinIdle.Milliseconds()}, words...)
	if opts.Force {
		args = append(args, "FORCE")
	}
	if opts.Uncounted {
		args = append(args, "JUSTID")
	}
	if g.oneIn(4) {
		opts.Deliveries = new(g.Int64N(5))
		args = append(args, "RETRYCOUNT", *opts.Deliveries)
	}
	if g.oneIn(2) {
		ms := pick[int64](g, -5, 0, 1000, 2000, 1<<50)
		opts.Delivered, args = time.UnixMilli(ms), append(args, "TIME", ms)
	}
	if g.oneIn(6) {
		opts.LastID = g.id()
		args = append(args, "LASTID", opts.LastID)
	}
	return command{args, func(now time.Time) (any, error) {
		got, err := group.At(now).ClaimWith(who, opts, ids...)
		return deliveries(got, opts.Uncounted, false), err
	}}
}

func (g *generator) autoClaim() command {
	group, who := g.group(), g.consumer()
	opts := stream.AutoClaimOptions{MinIdle: g.minIdle(), Start: pick(g, g.id(), stream.ID{}), Count: 1 + g.IntN(4), Uncounted: g.oneIn(3)}
	args := list{"XAUTOCLAIM", "s", group.Name(), who, opts.MinIdle.Milliseconds(), opts.Start, "COUNT", opts.Count}
	if opts.Uncounted {
		args = append(args, "JUSTID")
	}
	return command{args, func(now time.Time) (any, error) {
		got, err := group.At(now).AutoClaim(who, opts)
		var deleted list
		for _, id := range got.Deleted {
			deleted = append(deleted, id)
		}
		return list{got.Next, deliveries(got.Entries, opts.Uncounted, false), deleted}, err
	}}
}

func (g *generator) pending() command {
	group := g.group()
	opts := stream.PendingOptions{MinIdle: g.minIdle(), Start: g.id(), End: new(pick(g, g.id(), stream.MaxID())), Count: 1 + g.IntN(6)}
	args := list{"XPENDING", "s", group.Name(), "IDLE", opts.MinIdle.Milliseconds(), opts.Start, *opts.End, opts.Count}
	if g.oneIn(2) {
		opts.Consumer = new(g.consumer())
		args = append(args, *opts.Consumer)
	}
	return command{args, func(now time.Time) (any, error) {
		got, err := group.At(now).Pending(opts)
		var reply list
		for _, p := range got {
			idle := p.Idle.Milliseconds()
			if p.Released {
				idle = -1
			}
			reply = append(reply, list{p.ID, p.Consumer, idle, p.Deliveries})
		}
		return reply, err
	}}
}

func (g *generator) summary() command {
	group := g.group()
	return command{list{"XPENDING", "s", group.Name()}, func(time.Time) (any, error) {
		info, err := group.Info()
		if info.Pending == 0 {
			return list{0, nil, nil, nil}, err
		}
		var holders list
		for _, c := range must(group.Consumers()) {
			if c.Pending > 0 {
				holders = append(holders, list{c.Name, c.Pending})
			}
		}
		return list{info.Pending, info.FirstPending, info.LastPending, holders}, nil
	}}
}
