package rdb_test

import (
	"encoding/binary"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/workload"
	"github.com/kermes/kermes/keyspace/rdb"
)

// listpack returns the RDB string of a listpack. Each element is in its encoding, but for
// the size at its end.
func listpack(elements ...string) string {
	var body []byte
	for _, element := range elements {
		if body = append(body, element...); len(element) > 127 {
			body = append(body, byte(len(element)>>7), byte(len(element))|0x80)
		} else {
			body = append(body, byte(len(element)))
		}
	}
	size := uint32(len(body) + 7)
	head := binary.LittleEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte{0x80}, size), size)
	return string(binary.LittleEndian.AppendUint16(head, uint16(len(elements)))) + string(body) + "\xff"
}

const (
	huge = "\x81\x7f\xff\xff\xff\xff\xff\xff\xff"
	id1  = noChecksum + "\x00\x00\x00\x00\x00\x00\x00\x01"
	// A stream with no entries, whose last ID is 0-1, up to the pending entries of its group.
	toPending = "\x13\x01k\x00\x00\x00\x01\x00\x00\x00\x00\x01\x01\x01g\x00\x01\x01"
	pending   = id1 + noChecksum + "\x01"
	holder    = "\x01c" + noChecksum + "\x01" + id1
)

// streamOf returns a stream with one node, and the given length.
func streamOf(length string, node ...string) string {
	return "\x0f\x01k\x01\x10" + id1 + listpack(node...) + length + "\x09\x09\x00"
}

// damaged are records of the key k, by what is wrong with them.
var damaged = map[string]string{
	"is no type":                    "\x08\x01k\x00",
	"the key comes twice":           "\x00\x01k\x00\x00\x01k\x00",
	"a member comes twice":          "\x02\x01k\x02\x011\xc0\x01",
	"a member comes twice (sorted)": "\x03\x01k\x02\x01a\x011\x01a\x012",
	"a field comes twice":           "\x10\x01k" + listpack("\x01", "\x01", "\x811", "\x02"),
	"not a number":                  "\x05\x01k\x01\x01a\x01\x00\x00\x00\x00\x00\xf8\x7f",
	"not a number (decimal)":        "\x03\x01k\x01\x01a\xfd",
	"not a number (packed)":         "\x11\x01k" + listpack("\x81a", "\x83nan"),
	"malformed (odd)":               "\x10\x01k" + listpack("\x81a"),
	"malformed (past the end)":      "\x14\x01k" + listpack("\xf0\xff\xff\xff\xff"),
	"malformed (intset)":            "\x0b\x01k\x08\x08\x00\x00\x00\xff\xff\xff\xff",
	"malformed (LZF bomb)":          "\x00\x01k\xc3\x02\x80\x1f\xff\xff\xff\x00a",
	"malformed (LZF back)":          "\x00\x01k\xc3\x04\x04\x00a\x20\x05",
	"malformed (LZF short)":         "\x00\x01k\xc3\x02\x02\x00a",
	"EOF (string)":                  "\x00\x01k\x80\x1f\xff\xff\xff",
	"no known form (list)":          "\x01\x01k" + huge,
	"no known form (hash)":          "\x04\x01k" + huge,
	"no known form (stream)":        "\x0f\x01k" + huge,
	"deadline is out of range":      "\x19\x01k" + noChecksum + listpack("\x81a", "\x81b", "\xdf\xff"),
	"length is wrong":               streamOf("\x02", "\x01", "\x00", "\x01", "\x81f", "\x00", "\x02", "\x00", "\x00", "\x81v", "\x04"),
	"node are wrong":                streamOf("\x01", "\x02", "\x00", "\x01", "\x81f", "\x00", "\x02", "\x00", "\x00", "\x81v", "\x04"),
	"end too soon":                  streamOf("\x01", "\x01", "\x00", "\xf3\xff\xff\xff\x7f", "\x81f"),
	"out of order":                  streamOf("\x01", "\x01", "\x00", "\x01", "\x81f", "\x00", "\x02", "\x00", "\xdf\xff", "\x81v", "\x04"),
	"pending entry comes twice":     toPending + "\x02" + pending + pending + "\x01" + holder,
	"has no consumer":               toPending + "\x01" + pending + "\x00",
	"is not pending":                toPending + "\x00\x01" + holder,
	"consumer comes twice":          toPending + "\x01" + pending + "\x02" + holder + holder,
}

func allocated(fn func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// overhead is what an import may allocate whatever its input.
const overhead = 1 << 20

func TestDamagedValues(t *testing.T) {
	for name, records := range damaged {
		t.Run(name, func(t *testing.T) {
			var err error
			assert.Less(t, allocated(func() { _, err = load(t, newDB(t), file(records), nil) }), uint64(overhead))
			requireKeyError(t, err, rdb.ErrCorrupt, 0, "k")
			problem, _, _ := strings.Cut(name, " (")
			assert.ErrorContains(t, err, problem)
		})
	}
}

func TestLimits(t *testing.T) {
	node := []string{"\xc7\xd0", "\x00", "\x01", "\xf0\x00\x3e\x00\x00" + strings.Repeat("f", 0x3e00), "\x00"}
	for i := range 2000 {
		node = append(node, "\x02", "\x00", string([]byte{0xc0 | byte(i>>8), byte(i)}), "\x00", "\x04")
	}
	for _, records := range []string{"\x00\x01k" + huge, streamOf("\x47\xd0", node...)} {
		_, err := load(t, newDB(t), file(records), nil)
		requireKeyError(t, err, keyspace.ErrTooLarge, 0, "k")
	}
}

func TestDamageLeavesTheKeyspace(t *testing.T) {
	db, dump := imported(t, file("\x00\x03old\x01v")), sample("redis-8.8")
	refuses := func(dump []byte) error {
		_, err := load(t, db, dump, &rdb.ImportOptions{Replace: true, SkipUnsupported: true})
		require.Error(t, err)
		return err
	}
	for i := range dump {
		require.ErrorIs(t, refuses(dump[:i]), rdb.ErrCorrupt)
		flipped := slices.Clone(dump)
		flipped[i] ^= 1 << (i % 8)
		_ = refuses(flipped)
	}
	require.ErrorIs(t, refuses(append(dump, "*1\r\n$5\r\nMULTI\r\n"...)), rdb.ErrCorrupt)
	requireData(t, []string{`0 "old" string "v"`}, db)
}

// FuzzImport holds the reader to what LZF and a packing together can grow to, and checks
// that whatever it accepts can be exported.
func FuzzImport(f *testing.F) {
	for _, name := range append(samples, "foreign") {
		dump := sample(name)
		f.Add(dump[:len(dump)-len(noChecksum)])
	}
	for _, records := range damaged {
		f.Add([]byte("REDIS0014" + records + "\xff"))
	}
	f.Add([]byte("REDIS0006\x09\x01m\x07\x01\x01a\x01\x00x\xff\x0a\x01l\x10\x10\x00\x00\x00\x0d\x00\x00\x00\x02\x00\x00\x01a\x03\xf2\xff\xff"))
	f.Fuzz(func(t *testing.T, dump []byte) {
		db, dump := newDB(t), slices.Concat(dump, []byte(noChecksum))
		var err error
		used := allocated(func() { _, err = load(t, db, dump, &rdb.ImportOptions{SkipUnsupported: true}) })
		require.Less(t, used, uint64(overhead+10_000*len(dump)))
		if err != nil {
			return
		}
		options := rdb.ExportOptions{Target: rdb.Redis88, Accept: rdb.FieldDeadlines}
		again := imported(t, exported(t, db, options))
		require.Len(t, workload.Dump(again), len(workload.Dump(db)))
		requireData(t, workload.Dump(again), imported(t, exported(t, again, options)))
	})
}
