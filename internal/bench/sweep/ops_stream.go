package main

import (
	"time"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

var (
	fromStart = keyspace.AfterID(stream.ID{})
	lastID    = stream.ID{Ms: 9_000_000_000_000}
	tenFrom   = func(id stream.ID) stream.PendingOptions { return stream.PendingOptions{Start: id, Count: 10} }
)

func (c *call) payloadFields() []keyspace.Pair       { return []keyspace.Pair{c.field()} }
func (c *call) group() stream.Group[[]keyspace.Pair] { return c.stream.Group("all") }

func readTen(c *call) {
	n := 0
	for id, value := range c.stream.Range(c.id, stream.MaxID()) {
		use2(id, value)
		if n++; n == 10 {
			return
		}
	}
}

// Every entry is pending in the group "all", and new to the group "none".
var streams = family{
	label: "stream", load: "XADD $key $id field $value", hasValues: true,
	then: "XGROUP CREATE $key none 0; XGROUP CREATE $key all 0; XREADGROUP GROUP all first STREAMS $key >",
	put:  func(c *call) { must(c.stream.AddID(c.id, c.payloadFields())) },
	finish: func(c *call) {
		must(c.stream.Group("none").Create(stream.ID{}))
		must(c.group().Create(stream.ID{}))
		must1(c.group().Read("first", 0))
	},
	entries: withWhole([]entry{
		{"XLEN $key", present, flat, func(c *call) { must1(c.Stream().Len()) }, func(c *call) { use1(c.stream.Len()) }},
		{"XRANGE $key $id + COUNT 10", present, flat, func(c *call) { must1(c.Stream().Range(c.id, stream.MaxID(), 10)) }, readTen},
		{"XREVRANGE $key + - COUNT 10", present, flat, func(c *call) { must1(c.Stream().RevRange(stream.MaxID(), stream.ID{}, 10)) }, nil},
		{"XREAD COUNT 10 STREAMS $key $id", present, flat, func(c *call) { must1(c.Stream().Read(keyspace.AfterID(c.id), 10)) }, readTen},
		{"XRANGE $key - + # all", present, linear, func(c *call) { must1(c.Stream().All()) }, func(c *call) { drain2(c.stream.All()) }},
		{"XINFO STREAM $key", present, flat, func(c *call) { must1(c.Stream().Info()) }, func(c *call) { use1(c.stream.Info()) }},
		{"XINFO GROUPS $key", present, flat, func(c *call) { must1(c.Stream().Groups()) }, func(c *call) { use1(c.stream.Groups()) }},
		{"XINFO CONSUMERS $key all", present, flat, func(c *call) { must1(c.Group().Consumers()) }, func(c *call) { must1(c.group().Consumers()) }},
		{"XPENDING $key all", present, flat, func(c *call) { must1(c.Group().PendingSummary()) }, func(c *call) { must1(c.group().Info()) }},
		{"XPENDING $key all $id + 10 # ten", present, flat,
			func(c *call) { must1(c.Group().Pending(tenFrom(c.id))) }, func(c *call) { must1(c.group().Pending(tenFrom(c.id))) }},

		{"XREADGROUP GROUP none first COUNT 2 STREAMS $key >", victim, flat,
			func(c *call) { must1(c.Stream().Group("none").Read("first", 2)) }, func(c *call) { must1(c.stream.Group("none").Read("first", 2)) }},
		{"XCLAIM $key all second 0 $id", victim, flat,
			func(c *call) { must1(c.Group().Claim("second", 0, c.id)) }, func(c *call) { must1(c.group().Claim("second", 0, c.id)) }},
		{"XAUTOCLAIM $key all second 0 $id COUNT 2", victim, flat,
			func(c *call) { must1(c.Group().AutoClaim("second", stream.AutoClaimOptions{Start: c.id, Count: 2})) },
			func(c *call) { must1(c.group().AutoClaim("second", stream.AutoClaimOptions{Start: c.id, Count: 2})) }},
		{"XNACK $key all FAIL IDS 1 $id", victim, flat,
			func(c *call) { must1(c.Group().Nack(stream.NackFail, c.id)) }, func(c *call) { must1(c.group().Nack(stream.NackFail, c.id)) }},
		{"XACK $key all $id", victim, flat, func(c *call) { must1(c.Group().Ack(c.id)) }, func(c *call) { must1(c.group().Ack(c.id)) }},
		{"XIDMPRECORD $key producer $name $id", victim, flat,
			func(c *call) { must(c.Stream().RecordKey("producer", c.name, c.id)) }, func(c *call) { must(c.stream.RecordKey(someDay, "producer", c.name, c.id)) }},
		{"XCFGSET $key IDMP-DURATION 100 IDMP-MAXSIZE 50", present, flat,
			func(c *call) { must(c.Stream().SetIdempotency(100*time.Second, 50)) }, func(c *call) { must(c.stream.SetIdempotency(100*time.Second, 50)) }},
		{"XACKDEL $key all IDS 1 $id", victim, flat,
			func(c *call) { must1(c.Group().AckDelete(stream.KeepRefs, c.id)) }, func(c *call) { must1(c.group().AckDelete(c.id, stream.KeepRefs)) }},
		{"XDEL $key $id", victim, flat, func(c *call) { must1(c.Stream().Delete(c.id)) }, func(c *call) { use1(c.stream.Delete(c.id)) }},
		{"XDELEX $key DELREF IDS 1 $id", victim, flat,
			func(c *call) { must1(c.Stream().DeleteWith(stream.DeleteRefs, c.id)) }, func(c *call) { use1(c.stream.DeleteWith(c.id, stream.DeleteRefs)) }},
		{"XADD $key * field $value", absent, flat, func(c *call) { must1(c.Stream().Add(c.field())) }, func(c *call) { must1(c.stream.Add(c.payloadFields())) }},
		{"XADD $key MAXLEN $size * field $value # churn", churned, flat,
			func(c *call) { must1(c.Stream().Capped(c.size).Add(c.field())) },
			func(c *call) {
				must2(c.stream.AddWith(c.payloadFields(), stream.AddOptions{Trim: stream.MaxLen(c.size)}))
			}},
		{"XTRIM $key MINID $id", oldest, flat, func(c *call) { must1(c.Stream().Trim(stream.MinID(c.id))) }, func(c *call) { must1(c.stream.Trim(stream.MinID(c.id))) }},
		{"XSETID $key 9000000000000-0", present, flat,
			func(c *call) { must(c.Stream().SetLastID(lastID, stream.SetLastIDOptions{})) }, func(c *call) { must(c.stream.SetLastID(lastID, stream.SetLastIDOptions{})) }},
		{"XGROUP SETID $key none $id", present, flat,
			func(c *call) { must(c.Stream().Group("none").SetID(keyspace.AfterID(c.id))) }, func(c *call) { must(c.stream.Group("none").SetID(c.id)) }},
		{"XGROUP CREATECONSUMER $key all $name; XGROUP DELCONSUMER $key all $name", absent, flat,
			func(c *call) { must1(c.Group().CreateConsumer(c.name)); must1(c.Group().DeleteConsumer(c.name)) },
			func(c *call) { must1(c.group().CreateConsumer(c.name)); must1(c.group().DeleteConsumer(c.name)) }},
		{"XGROUP CREATE $key $name 0; XGROUP DESTROY $key $name", absent, flat,
			func(c *call) {
				must(c.Stream().Group(c.name).Create(fromStart))
				must1(c.Stream().Group(c.name).Drop())
			},
			func(c *call) {
				must(c.stream.Group(c.name).Create(stream.ID{}))
				use1(c.stream.Group(c.name).Drop())
			}},
	}),
}
