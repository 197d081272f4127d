package rdbtest

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/rdb"
)

var (
	seed   = flag.Uint64("seed", 1, "of the random data")
	update = flag.Bool("update", false, "make package rdb's sample dumps again")
)

const keys = 180

func imported(t *testing.T, dump []byte) (*keyspace.DB, node) {
	db, ours := serve(t)
	_, err := rdb.Import(t.Context(), db, bytes.NewReader(dump), nil)
	require.NoError(t, err)
	return db, ours
}

func exported(t *testing.T, db *keyspace.DB, options rdb.ExportOptions) []byte {
	var dump bytes.Buffer
	require.NoError(t, rdb.Export(t.Context(), db, &dump, &options))
	return dump.Bytes()
}

// eachProduct runs a test for each real server.
func eachProduct(t *testing.T, test func(*testing.T, product)) {
	for _, p := range products {
		t.Run(p.name, func(t *testing.T) { test(t, p) })
	}
}

func TestThereAndBack(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product) {
		source := p.start(t, nil)
		source.Must("CONFIG", "SET", "maxmemory-policy", []string{"allkeys-lru", "allkeys-lfu"}[p.level%2]) // each has its records
		source.Must("DEBUG", "QUICKLIST-PACKED-THRESHOLD", "10000")
		fill(source, *seed, p.level, keys)
		want := source.describe(p.level)
		db, ours := imported(t, source.save())
		requireSame(t, want, ours.describe(p.level))
		requireSame(t, want, p.start(t, exported(t, db, rdb.ExportOptions{Target: p.target})).describe(p.level))
	})
}

func TestFromRedisToEveryServer(t *testing.T) {
	for name, upTo := range map[string]level{"portable": portable, "with field deadlines": fieldDeadlines} {
		t.Run(name, func(t *testing.T) {
			source := redis88.start(t, nil)
			fill(source, *seed+1, upTo, keys)
			want := source.describe(upTo)
			db, _ := imported(t, source.save())
			eachProduct(t, func(t *testing.T, p product) {
				var options rdb.ExportOptions
				if upTo > p.level {
					t.Skip("it has none")
				} else if upTo > portable {
					options.Target = p.target
				}
				requireSame(t, want, p.start(t, exported(t, db, options)).describe(upTo))
			})
		})
	}
}

func TestOurOwnDataLoads(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product) {
		db, ours := serve(t)
		fill(ours, *seed+2, p.level, keys)
		requireSame(t, ours.describe(p.level), p.start(t, exported(t, db, rdb.ExportOptions{Target: p.target})).describe(p.level))
	})
}

func TestPayloads(t *testing.T) {
	carry := func(from, to node) {
		for db, key := range from.keys {
			to.Must("SELECT", db)
			deadline := strings.Replace(from.Must("PEXPIRETIME", key).Text, "-1", "0", 1)
			to.Must("RESTORE", key, deadline, from.Must("DUMP", key).Text, "ABSTTL")
		}
	}
	eachProduct(t, func(t *testing.T, p product) {
		source, back := p.start(t, nil), redis88.start(t, nil)
		_, ours := serve(t)
		fill(source, *seed+3, p.level, keys)
		carry(source, ours)
		carry(ours, back)
		want := source.describe(p.level)
		requireSame(t, want, ours.describe(p.level))
		requireSame(t, want, back.describe(p.level))
	})
}

func TestReleasedEntriesCanStillBeClaimed(t *testing.T) {
	db, ours := serve(t)
	for _, command := range []string{"XADD s 1-1 f v", "XGROUP CREATE s g 0", "XREADGROUP GROUP g c STREAMS s >", "XNACK s g FAIL IDS 1 1-1"} {
		ours.Must(strings.Fields(command)...)
	}
	dump := exported(t, db, rdb.ExportOptions{Accept: rdb.ReleasedEntries})
	eachProduct(t, func(t *testing.T, p product) {
		claimed := p.start(t, dump).Must("XAUTOCLAIM", "s", "g", "other", "3600000", "0", "JUSTID")
		require.Equal(t, `*["1-1"]`, claimed.Items[1].String())
	})
}

func TestDisputedLengths(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product) {
		source := p.start(t, nil)
		for _, length := range []int{16377, 16378, 16379, 2097146} {
			source.Must("XADD", "s", "*", "field", strings.Repeat("x", length))
		}
		db, _ := imported(t, source.save())
		require.ErrorIs(t, rdb.Export(t.Context(), db, new(bytes.Buffer), nil), rdb.ErrLoss)
		requireSame(t, source.describe(p.level), p.start(t, exported(t, db, rdb.ExportOptions{Target: p.target})).describe(p.level))
	})
}

const library = "#!lua name=lib\nredis.register_function('answer', function() return 42 end)"

// TestSamples makes a small dump with each server, for package rdb's own tests.
func TestSamples(t *testing.T) {
	long := strings.Repeat("long", 20) // past what a packed collection holds
	commands := [...][]string{
		portable: {
			"SET text hello PXAT 4000000000000", "SET number -70000", "SET compressed " + long,
			"RPUSH list a 1 -5000", "SADD integers 3 -1 70000", "SADD set a", "SADD large-set " + long,
			"ZADD zset 1.5 a -inf b 7 c", "ZADD large-zset 2 a 1 " + long, "HSET hash a 1 b x", "HSET large-hash a " + long,
			"XADD stream 1-1 f v", "XADD stream 2-0 f w", "XADD stream 3-5 g 7 h 8", "XDEL stream 2-0", "XGROUP CREATE stream g 0",
			"XREADGROUP GROUP g c COUNT 1 STREAMS stream >", "SELECT 15", "SET other db",
		},
		fieldDeadlines: {
			"HSET hash a 1 b x", "HPEXPIREAT hash 4000000000001 FIELDS 1 b",
			"HSET large-hash a " + long, "HPEXPIREAT large-hash 4000000000002 FIELDS 1 a",
		},
		everything: {
			"XADD stream 4000000000000-0 f v", "XIDMPRECORD stream p k 4000000000000-0", "XGROUP CREATE stream g 0",
			"XREADGROUP GROUP g c STREAMS stream >", "XNACK stream g FAIL IDS 1 4000000000000-0",
		},
	}
	eachProduct(t, func(t *testing.T, p product) {
		source := p.start(t, nil)
		source.Must("FUNCTION", "LOAD", library)
		for _, group := range commands[:p.level+1] {
			for _, command := range group {
				source.Must(strings.Fields(command)...)
			}
		}
		dump := source.save()
		db, ours := imported(t, dump)
		requireSame(t, source.describe(p.level), ours.describe(p.level))
		back := p.start(t, exported(t, db, rdb.ExportOptions{Target: p.target}))
		require.EqualValues(t, 42, back.Must("FCALL", "answer", "0").Int())
		if *update {
			require.NoError(t, os.WriteFile("../../../keyspace/rdb/testdata/"+p.name+".rdb", dump, 0o644))
		}
	})
}

func TestForeignTypes(t *testing.T) {
	source := redis88.start(t, nil)
	source.Must("ARSET", "array", "100000", "5", "1.5", "short", strings.Repeat("long", 20))
	source.Must("ARINSERT", "array", "x")
	source.Must("VADD", "vectors", "VALUES", "2", "1", "2", "element")
	source.Must("SET", "text", "kept")
	dump := source.save()
	db, ours := serve(t)
	report, err := rdb.Import(t.Context(), db, bytes.NewReader(dump), &rdb.ImportOptions{SkipUnsupported: true})
	require.NoError(t, err)
	require.ElementsMatch(t, []rdb.Skipped{{Key: "array", Type: "array"}, {Key: "vectors", Type: "vectorset"}}, report.Skipped)
	require.Equal(t, "kept", ours.Must("GET", "text").Text)
	if *update {
		require.NoError(t, os.WriteFile("../../../keyspace/rdb/testdata/foreign.rdb", dump, 0o644))
	}
}
