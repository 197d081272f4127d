package keyspace_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

func BenchmarkZ(b *testing.B) {
	u, v := "3f2a9c1e-77ab-4c01-a9d3-0123456789ab", "91b0e4d7-2c55-4f8e-a113-fe09a7c3d482"
	var db *keyspace.DB
	names := make([]string, 1<<16)
	for i := range names {
		names[i] = u[:30] + strconv.Itoa(i)
	}
	setup := func() {
		db = keyspace.New(nil)
		db.Str("u").Set(u)
		db.Str("v").Set(v)
		db.Str("long").Set(strings.Repeat(u, 100))
		for i := range 10000 {
			db.Bitmap("b1").SetBit(uint32(i*7919%30000), true)
			db.Bitmap("b2").SetBit(uint32(i*7907%30000), true)
			db.Bitmap("s1").SetBit(uint32(i%10*3), true)
			db.Bitmap("s2").SetBit(uint32(i%10*2), true)
			db.HLL("h1").Add(names[i])
			db.HLL("h2").Add(names[i+5000])
			db.Stream("x").AddWith(keyspace.StreamAddOptions{AddOptions: stream.AddOptions{ID: stream.ID{Ms: uint64(i + 1)}}}, field("field", u))
		}
		db.Stream("x").Group("none").Create(keyspace.Start{})
		db.Stream("x").Group("all").Create(keyspace.Start{})
		db.Stream("x").Group("all").Read("first", 0)
	}
	id := func(i int) stream.ID { return stream.ID{Ms: uint64(i*7919%10000 + 1)} }
	f := func(i int) bitmap.Field { return bitmap.Field{Offset: uint32(i * 7919 % 30000), Width: 8} }
	all := func() keyspace.Group { return db.Stream("x").Group("all") }
	for _, c := range []struct {
		n string
		f func(i int)
	}{
		{"set", func(i int) { db.Str("u").Set(u) }},
		{"append", func(i int) { db.Str("long").Append(u) }},
		{"setrange", func(i int) { db.Str("long").SetRange(i&1023, u) }},
		{"setrangeshort", func(i int) { db.Str("u").SetRange(2, "more") }},
		{"digest", func(i int) { db.Str("u").Digest() }},
		{"lcs", func(i int) { db.LCS("u", "v") }},
		{"incrfloat", func(i int) { db.Str("n").IncrDecimal("0.1") }},
		{"setbit", func(i int) { db.Bitmap("b1").SetBit(f(i).Offset, i&1 == 0) }},
		{"getbit", func(i int) { db.Bitmap("b1").GetBit(f(i).Offset) }},
		{"fieldro", func(i int) { db.Bitmap("b1").Fields(keyspace.GetField(f(i))) }},
		{"field", func(i int) { db.Bitmap("b1").Fields(keyspace.IncrField(f(i), 3, bitmap.Wrap)) }},
		{"and", func(i int) { db.Bitmap("t").Store(keyspace.And, "b1", "b2") }},
		{"andsmall", func(i int) { db.Bitmap("t").Store(keyspace.And, "s1", "s2") }},
		{"pfmerge", func(i int) { db.HLL("h2").Merge("h1") }},
		{"xadd", func(i int) { db.Stream("x").Capped(10000).Add(field("field", u)) }},
		{"xrange", func(i int) { db.Stream("x").Range(id(i), stream.MaxID(), 10) }},
		{"xsetid", func(i int) { db.Stream("x").Group("none").SetID(keyspace.AfterID(id(i))) }},
		{"xcfg", func(i int) { db.Stream("x").SetIdempotency(100*time.Second, 50) }},
		{"xconsumer", func(i int) { all().CreateConsumer(names[i&65535]); all().DeleteConsumer(names[i&65535]) }},
		{"xgroup", func(i int) { g := db.Stream("x").Group(names[i&65535]); g.Create(keyspace.Start{}); g.Drop() }},
		{"xclaimnack", func(i int) { all().Claim("second", 0, id(i)); all().Nack(stream.NackFail, id(i+77)) }},
		{"xreadack", func(i int) {
			g := db.Stream("x").Group("none")
			if d, _ := g.Read("first", 2); len(d) == 0 {
				g.SetID(keyspace.Start{})
			} else {
				g.Ack(d[0].ID)
				g.Ack(d[1].ID)
			}
		}},
		{"xinfo", func(i int) { db.Stream("x").Info() }},
		{"xgroups", func(i int) { db.Stream("x").Groups() }},
		{"xpending", func(i int) { all().PendingSummary() }},
		{"xpending10", func(i int) { all().Pending(stream.PendingOptions{Start: id(i), Count: 10}) }},
		{"xidmp", func(i int) { db.Stream("x").RecordKey("producer", names[i&65535], id(i)) }},
	} {
		b.Run(c.n, func(b *testing.B) {
			setup()
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				c.f(i)
			}
			db.Close()
		})
	}
}
