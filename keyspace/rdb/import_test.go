package rdb_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
	"github.com/kermes/kermes/keyspace/internal/rdbfile"
	"github.com/kermes/kermes/keyspace/internal/workload"
	"github.com/kermes/kermes/keyspace/rdb"
)

func TestRealServersDumps(t *testing.T) {
	long := strings.Repeat("long", 20)
	for _, name := range samples {
		t.Run(name, func(t *testing.T) {
			db := newDB(t)
			report, err := rdb.Import(t.Context(), db, iotest.OneByteReader(bytes.NewReader(sample(name))), nil)
			require.NoError(t, err)
			assert.Equal(t, 1, report.Libraries)
			assert.Equal(t, good(db.Len())+good(db.Select(15).Len()), report.Keys)

			lines := workload.Dump(db)
			want := []string{
				`0 "text"@4000000000000 string "hello"`, `0 "number" string "-70000"`, `0 "list" list "a" "1" "-5000"`,
				`0 "integers" set "-1" "3" "70000"`, `0 "set" set "a"`, `0 "hash" hash "a" "1" "b" "x"`, `15 "other" string "db"`,
			}
			if name != "redis-7.0" {
				want = append(want, `15 "hash" hash `+map[bool]string{true: `"a" "1" "b"@4000000000001 "x"`, false: `"b"@4000000000001 "x" "a" "1"`}[name == "valkey-9.1"])
			}
			assert.Subset(t, lines, want)
			text, _, _ := db.Str("compressed").Get()
			assert.Equal(t, long, text)
			assert.Equal(t, []keyspace.Scored{{Member: long, Score: 1}, {Member: "a", Score: 2}}, good(db.ZSet("large-zset").Range(0, -1)))
			entries := good(db.Stream("stream").All())
			require.Len(t, entries, 2)
			assert.Equal(t, "3-5", entries[1].ID.String())
			assert.Equal(t, []keyspace.Pair{{Key: "g", Value: "7"}, {Key: "h", Value: "8"}}, entries[1].Value)
			assert.Equal(t, 1, good(db.Stream("stream").Group("g").Consumers())[0].Pending)

			requireData(t, lines, imported(t, exported(t, db, rdb.ExportOptions{Target: rdb.Redis88})))
		})
	}
}

func TestFormatWithSecondsAndNoChecksum(t *testing.T) {
	db := imported(t, []byte("REDIS0003\xfe\x02\xfd\x00\x94\x35\x77\x00\x01k\x01v\xff"))
	requireData(t, []string{`2 "k"@2000000000000 string "v"`}, db)
}

func TestExpiredAndEmptyKeysAreLeftOut(t *testing.T) {
	db := newDBAt(t, fakeclock.Frozen(time.UnixMilli(4_000_000_000_002)))
	assert.Equal(t, 2, good(load(t, db, sample("redis-8.8"), nil)).Expired) // one by its only field
	assert.Contains(t, workload.Dump(db), `15 "hash" hash "a" "1"`)
	assert.Zero(t, good(db.Exists("text")))

	assert.Equal(t, rdb.Report{Keys: 1, Expired: 1}, good(load(t, newDB(t), file("\x01\x01e\x00\x00\x01k\x00"), nil)))
}

func TestLoaderForAReplica(t *testing.T) {
	db := newDBAt(t, fakeclock.Frozen(time.UnixMilli(5_000_000_000_000)))
	r := bufio.NewReader(io.MultiReader(bytes.NewReader(append(sample("redis-8.8"), "+PING"...)), iotest.ErrReader(errors.New("read too far"))))
	l := rdbfile.NewLoader((*engine.Scope)(&db.Scope).Engine())
	l.KeepExpired = true
	require.NoError(t, l.Load(t.Context(), r))
	assert.Equal(t, "+PING", string(good(r.Peek(5))))
	assert.Zero(t, l.Expired)
	assert.Equal(t, "64", l.Aux["redis-bits"])
}

func TestUnsupportedTypes(t *testing.T) {
	db := newDB(t)
	_, err := load(t, db, file("\xfe\x01\x1c\x01a\x01\x00\x00\x03\x01x"), nil)
	requireKeyError(t, err, rdb.ErrUnsupported, 1, "a")
	assert.ErrorContains(t, err, "array")

	report := good(load(t, db, sample("foreign"), &rdb.ImportOptions{SkipUnsupported: true}))
	assert.ElementsMatch(t, []rdb.Skipped{{Key: "array", Type: "array"}, {Key: "vectors", Type: "vectorset"}}, report.Skipped)
	requireData(t, []string{`0 "text" string "kept"`}, db)
}

func TestModulesOwnDataIsReported(t *testing.T) {
	const data = "\x01\x05\x02\x02\x03four\x04eight...\x05\x02hi\x00"
	dump := file("\xf7\x81\xbd\xe7\x2d\xa2\xbb\x1e\xb4\x00" + data + "\xf4\x01\x01\x00\xf3\x01kind" + data + "\x00\x01k\x01v")
	assert.Equal(t, rdb.Report{Keys: 1, Modules: []string{"key metadata", "vectorset"}}, good(load(t, newDB(t), dump, nil)))
}

// onRead calls a function, and ends.
type onRead func()

func (f onRead) Read([]byte) (int, error) { f(); return 0, io.EOF }

func TestExistingData(t *testing.T) {
	dir, dump := t.TempDir(), file("\x00\x03new\x01v")
	db := good(keyspace.Open(dir, nil))
	write := onRead(func() { require.NoError(t, db.Select(3).Str("old").Set("v")) })
	_, err := rdb.Import(t.Context(), db, io.MultiReader(write, bytes.NewReader(dump)), nil)
	require.ErrorIs(t, err, rdb.ErrNotEmpty, "a key that came during the import")
	_, err = rdb.Import(t.Context(), db, onRead(func() { t.Error("it read in vain") }), nil)
	require.ErrorIs(t, err, rdb.ErrNotEmpty)
	require.NoError(t, db.Persistence().SnapshotErr)
	requireData(t, []string{`3 "old" string "v"`}, db)

	good(load(t, db, dump, &rdb.ImportOptions{Replace: true}))
	require.NoError(t, db.Close())
	db = good(keyspace.Open(dir, nil))
	defer db.Close()
	requireData(t, []string{`0 "new" string "v"`}, db)

	_, err = load(t, imported(t, file("\xf5\x0c#!lua name=a")), dump, nil)
	require.ErrorIs(t, err, rdb.ErrNotEmpty, "a library")
}

func TestSeveralDumpsAreOne(t *testing.T) {
	const library = "\xf5\x0c#!lua name=a"
	a, b, db := file(library+"\xfe\x01\x00\x01a\x01v"), file(library+"\x00\x01b\x01v"), newDB(t)
	_, err := load(t, db, slices.Concat(a, b, a), nil)
	requireKeyError(t, err, rdb.ErrCorrupt, 1, "a")
	assert.Equal(t, rdb.Report{Keys: 2, Libraries: 1}, good(load(t, db, slices.Concat(a, b), nil)))
	requireData(t, []string{`0 "b" string "v"`, `1 "a" string "v"`}, db)
}

func TestImportedKeysExpireAndAreCounted(t *testing.T) {
	clock := fakeclock.Frozen(start)
	db := newDBAt(t, clock)
	good(load(t, db, sample("redis-8.8"), nil))
	clock.Set(time.UnixMilli(4_000_000_001_000))
	assert.Zero(t, good(db.Exists("text"))+good(db.Select(15).Exists("large-hash")))
	for _, each := range []*keyspace.DB{db, db.Select(15)} {
		good(each.Delete(good(each.Keys("*"))...))
	}
	assert.Zero(t, db.Stats().Memory)
}

func TestImportRefusals(t *testing.T) {
	dump, failure := sample("redis-8.8"), errors.New("the disk failed")
	cancelled, cancel := context.WithCancel(t.Context())
	small, few := keyspace.New(&keyspace.Options{MemoryLimit: 100}), keyspace.New(&keyspace.Options{Databases: 2})
	defer small.Close()
	defer few.Close()
	check := func(want error, ctx context.Context, db *keyspace.DB, r io.Reader) {
		t.Helper()
		_, err := rdb.Import(ctx, db, r, nil)
		assert.ErrorIs(t, err, want)
	}
	check(keyspace.ErrOutOfMemory, t.Context(), small, bytes.NewReader(dump))
	check(keyspace.ErrNoDatabase, t.Context(), few, bytes.NewReader(dump))
	check(failure, t.Context(), few, io.MultiReader(bytes.NewReader(dump[:200]), iotest.ErrReader(failure)))
	check(context.Canceled, cancelled, few, io.MultiReader(bytes.NewReader(dump[:200]), onRead(cancel), bytes.NewReader(dump[200:])))
	check(rdb.ErrNewerFormat, t.Context(), few, strings.NewReader("REDIS0015"))
	check(rdb.ErrNewerFormat, t.Context(), few, strings.NewReader("VALKEY081"))
	check(keyspace.ErrInvalid, t.Context(), few, nil)
	check(keyspace.ErrInvalid, t.Context(), nil, bytes.NewReader(dump))
	check(keyspace.ErrInvalid, nil, few, bytes.NewReader(dump))
	requireData(t, nil, small)
	requireData(t, nil, few)
	require.NoError(t, few.Close())
	check(keyspace.ErrClosed, t.Context(), few, bytes.NewReader(dump))
}

func TestManyKeys(t *testing.T) {
	const keys = 150_000
	var records []byte
	for i := range keys {
		name := strconv.Itoa(i)
		records = fmt.Appendf(records, "\x00%c%s%[1]c%s", len(name), name)
	}
	db := imported(t, file(string(records)))
	require.Equal(t, keys, good(db.Len()))
	for i := 0; i < keys; i += 7 {
		value, _, _ := db.Str(strconv.Itoa(i)).Get()
		require.Equal(t, strconv.Itoa(i), value)
	}
	_, err := load(t, newDB(t), file(string(records)+"\x00\x017\x00"), nil)
	requireKeyError(t, err, rdb.ErrCorrupt, 0, "7")
}
