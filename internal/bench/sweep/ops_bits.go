package main

import (
	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/keyspace"
)

func (c *call) byteField() bitmap.Field { return bitmap.Field{Offset: c.offset, Width: 8} }

var bitmaps = family{
	label: "bitmap", load: "BITFIELD $key + SET u1 $offset 1", compact: true,
	put: func(c *call) { c.bitmap.SetBit(c.offset, true) },
	entries: withWhole([]entry{
		{"GETBIT $key $offset", present, flat, func(c *call) { must1(c.Bitmap().GetBit(c.offset)) }, func(c *call) { use1(c.bitmap.GetBit(c.offset)) }},
		{"BITCOUNT $key", present, linear, func(c *call) { must1(c.Bitmap().Count()) }, func(c *call) { use1(c.bitmap.Count()) }},
		{"BITCOUNT $key $index -1 BIT # range", present, linear,
			func(c *call) { must1(c.Bitmap().CountRange(int64(c.index), -1, bitmap.Bit)) },
			func(c *call) { use1(c.bitmap.CountRange(int64(c.index), -1, bitmap.Bit)) }},
		{"BITPOS $key 1 $index -1 BIT", present, flat,
			func(c *call) { must2(c.Bitmap().PosRange(true, int64(c.index), -1, bitmap.Bit)) },
			func(c *call) { use2(c.bitmap.PosRange(true, int64(c.index), -1, bitmap.Bit)) }},
		{"BITFIELD_RO $key GET u8 $offset", present, flat,
			func(c *call) { must1(c.Bitmap().Fields(keyspace.GetField(c.byteField()))) },
			func(c *call) { must1(c.bitmap.GetField(c.byteField())) }},
		{"GET $key", present, linear, func(c *call) { must2(c.Str().Get()) }, func(c *call) { use1(c.bitmap.Text()) }},
		{"BITOP AND $target $key $other # AND", present, linear,
			func(c *call) { must1(c.db.Bitmap(c.target).Store(keyspace.And, c.key, c.other)) },
			func(c *call) { use1(bitmap.And(&c.bitmap, &c.others.bitmap)) }},
		{"BITOP ONE $target $key $other # ONE", present, linear,
			func(c *call) { must1(c.db.Bitmap(c.target).Store(keyspace.One, c.key, c.other)) },
			func(c *call) { use1(bitmap.One(&c.bitmap, &c.others.bitmap)) }},
		{"BITOP NOT $target $key # NOT", present, linear,
			func(c *call) { must1(c.db.Bitmap(c.target).Store(keyspace.Not, c.key)) },
			func(c *call) { use1(bitmap.Not(&c.bitmap)) }},
		{"SETBIT $key $offset 1", absent, flat, func(c *call) { must1(c.Bitmap().SetBit(c.offset, true)) }, func(c *call) { use1(c.bitmap.SetBit(c.offset, true)) }},
		{"BITFIELD $key INCRBY u8 $offset 3", present, flat,
			func(c *call) { must1(c.Bitmap().Fields(keyspace.IncrField(c.byteField(), 3, bitmap.Wrap))) },
			func(c *call) { must1(c.bitmap.IncrField(c.byteField(), 3, bitmap.Wrap)) }},
	}),
}

var sketches = family{
	label: "hll", load: "PFADD $key + $name", compact: true,
	put: func(c *call) { c.hll.Add(c.name) },
	entries: withWhole([]entry{
		{"PFCOUNT $key", present, flat, func(c *call) { must1(c.HLL().Count()) }, func(c *call) { use1(c.hll.Count()) }},
		{"PFCOUNT $key $other # of two", present, linear,
			func(c *call) { must1(c.db.HLLCountUnion(c.key, c.other)) },
			func(c *call) { use1(hll.CountUnion(&c.hll, &c.others.hll)) }},
		{"PFMERGE $other $key", present, linear, func(c *call) { must(c.db.HLL(c.other).Merge(c.key)) }, func(c *call) { c.others.hll.Merge(&c.hll) }},
		{"PFADD $key $name", absent, flat, func(c *call) { must1(c.HLL().Add(c.name)) }, func(c *call) { use1(c.hll.Add(c.name)) }},
		{"PFADD $key $name; PFCOUNT $key", absent, flat,
			func(c *call) { must1(c.HLL().Add(c.name)); must1(c.HLL().Count()) },
			func(c *call) { use2(c.hll.Add(c.name), c.hll.Count()) }},
	}),
}
