package workload

import (
	"slices"
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

var streamKinds = []kind{
	{"Stream.Add", 1, func(c *call) error { return errOf(c.stream().Add(c.entry()...)) }},
	{"Stream.AddAll", 1, func(c *call) error {
		return errOf(c.stream().AddAll(slices.Values(some(c, c.entry, func(int) []keyspace.Pair { return c.entry() }))))
	}},
	{"Stream.AddWith", 1, func(c *call) error {
		options := stream.AddOptions{Trim: oneOf(c, stream.Trim{}, c.trim()), BlockSize: oneOf(c, 0, 2)}
		return errOf2(c.stream().AddWith(keyspace.StreamAddOptions{AddOptions: options, IfPresent: c.flip()}, c.entry()...))
	}},
	{"Stream.AddWith.Producer", 1, func(c *call) error {
		options := stream.AddOptions{Producer: c.producer(), Key: oneOf(c, "", "a", "b", "c")}
		return errOf2(c.stream().AddWith(keyspace.StreamAddOptions{AddOptions: options}, c.entry()...))
	}},
	{"Stream.DeleteWith", 1, func(c *call) error { s := c.stream(); return errOf(s.DeleteWith(c.refs(), c.ids(s)...)) }},
	{"Stream.Trim", 2, func(c *call) error { return errOf(c.stream().Trim(c.trim())) }},
	{"Stream.SetLastID", 2, func(c *call) error {
		return c.stream().SetLastID(stream.IDAt(c.db.Now().Add(c.ttl()/100)), stream.SetLastIDOptions{})
	}},
	{"Stream.SetIdempotency", 3, func(c *call) error {
		return c.stream().SetIdempotency(time.Duration(1+c.IntN(20))*time.Second, 1+c.IntN(4))
	}},
	{"Stream.RecordKey", 1, func(c *call) error { s := c.stream(); return s.RecordKey(c.producer(), "k"+c.member(), c.ids(s)[0]) }},

	{"Group.Create", 1, func(c *call) error { return c.stream().Group(c.groupName()).Create(c.start()) }},
	{"Group.SetID", 2, func(c *call) error { return c.group().SetID(c.start()) }},
	{"Group.Drop", 6, func(c *call) error { return errOf(c.group().Drop()) }},
	{"Group.CreateConsumer", 2, func(c *call) error { return errOf(c.group().CreateConsumer(c.consumer())) }},
	{"Group.DeleteConsumer", 3, func(c *call) error { return errOf(c.group().DeleteConsumer(c.consumer())) }},
	{"Group.Read", 1, func(c *call) error { return errOf(c.group().Read(c.consumer(), c.count())) }},
	{"Group.ReadWait", 1, func(c *call) error {
		options := stream.ReadOptions{Count: c.count(), NoAck: c.oneIn(5), Claim: c.flip(), MinIdle: c.minIdle()}
		return errOf(c.group().ReadWait(noWait(), c.consumer(), options))
	}},
	{"Group.ReadPending", 1, func(c *call) error { return errOf(c.group().ReadPending(c.consumer(), stream.ID{}, c.count())) }},
	{"ReadGroups", 1, func(c *call) error {
		var cursors []keyspace.StreamCursor
		for _, name := range c.names("stream") {
			cursors = append(cursors, keyspace.StreamCursor{Key: name, Start: keyspace.OnlyNew()})
		}
		return errOf(c.db.ReadGroups(c.groupName(), c.consumer(), stream.ReadOptions{Count: c.count()}, cursors...))
	}},
	{"Group.Ack", 1, func(c *call) error { g, ids := c.pending(); return errOf(g.Ack(ids...)) }},
	{"Group.AckDelete", 1, func(c *call) error { g, ids := c.pending(); return errOf(g.AckDelete(c.refs(), ids...)) }},
	{"Group.NackWith", 1, func(c *call) error {
		g, ids := c.pending()
		return errOf(g.NackWith(stream.NackOptions{Mode: stream.NackMode(c.IntN(3)), Force: c.flip()}, ids...))
	}},
	{"Group.ClaimWith", 1, func(c *call) error {
		g, ids := c.pending()
		return errOf(g.ClaimWith(c.consumer(), stream.ClaimOptions{MinIdle: c.minIdle(), Uncounted: c.flip(), Force: c.flip()}, ids...))
	}},
	{"Group.AutoClaim", 1, func(c *call) error {
		return errOf(c.group().AutoClaim(c.consumer(), stream.AutoClaimOptions{MinIdle: c.minIdle(), Count: c.count()}))
	}},
}

func (c *call) producer() string       { return oneOf(c, "p1", "p2") }
func (c *call) consumer() string       { return oneOf(c, "ann", "bob", "cy") }
func (c *call) groupName() string      { return oneOf(c, "g1", "g1", "g1", "g2") }
func (c *call) group() keyspace.Group  { return c.stream().Group(c.groupName()) }
func (c *call) minIdle() time.Duration { return oneOf(c, 0, c.ttl()/10) }
func (c *call) refs() stream.RefPolicy { return stream.RefPolicy(c.IntN(3)) }

func (c *call) entry() []keyspace.Pair {
	return []keyspace.Pair{{Key: "f", Value: c.member()}, {Key: c.member(), Value: c.value()}}[:1+c.IntN(2)]
}

func (c *call) start() keyspace.Start {
	return oneOf(c, keyspace.Start{}, keyspace.Start{}, keyspace.OnlyNew(), keyspace.LastEntry())
}

func (c *call) trim() stream.Trim {
	trim := oneOf(c, stream.MaxLen(c.count()+2), stream.MinID(stream.IDAt(c.db.Now().Add(-c.ttl())))).Refs(c.refs())
	return oneOf(c, trim, trim.Approx())
}

// ids picks from the stream's first entries, which are the likeliest to be pending.
func (c *call) ids(s keyspace.Stream) []stream.ID {
	entries, _ := s.Range(stream.ID{}, stream.MaxID(), 6)
	ids := make([]stream.ID, 1+c.IntN(3))
	for i := range ids {
		if n := c.IntN(6); len(entries) > 0 {
			ids[i] = entries[n%len(entries)].ID
		}
	}
	return ids
}

func (c *call) pending() (keyspace.Group, []stream.ID) {
	s := c.stream()
	return s.Group(c.groupName()), c.ids(s)
}
