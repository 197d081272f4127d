package rdb_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
	"github.com/kermes/kermes/keyspace/internal/workload"
	"github.com/kermes/kermes/keyspace/rdb"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var start = time.UnixMilli(1_800_000_000_000)

func newDB(tb testing.TB) *keyspace.DB { return newDBAt(tb, fakeclock.Frozen(start)) }

func newDBAt(tb testing.TB, clock keyspace.Clock) *keyspace.DB {
	db := keyspace.New(&keyspace.Options{Clock: clock, Seed: 1})
	tb.Cleanup(func() { assert.NoError(tb, db.Close()) })
	return db
}

func good[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// sample returns a dump that a real server made, in the conformance tests.
func sample(name string) []byte { return good(os.ReadFile(filepath.Join("testdata", name+".rdb"))) }

var samples = []string{"redis-7.0", "redis-7.4", "redis-8.8", "valkey-9.1"}

// file makes a dump of records, with the checksum of a server that keeps none.
func file(records string) []byte { return []byte("REDIS0014" + records + "\xff" + noChecksum) }

const noChecksum = "\x00\x00\x00\x00\x00\x00\x00\x00"

func load(tb testing.TB, db *keyspace.DB, dump []byte, options *rdb.ImportOptions) (rdb.Report, error) {
	return rdb.Import(tb.Context(), db, bytes.NewReader(dump), options)
}

func imported(tb testing.TB, dump []byte) *keyspace.DB {
	db := newDB(tb)
	_, err := load(tb, db, dump, nil)
	require.NoError(tb, err)
	return db
}

func exported(tb testing.TB, db *keyspace.DB, options rdb.ExportOptions) []byte {
	var dump bytes.Buffer
	require.NoError(tb, rdb.Export(tb.Context(), db, &dump, &options))
	return dump.Bytes()
}

func requireData(tb testing.TB, want []string, db *keyspace.DB) {
	tb.Helper()
	require.Empty(tb, workload.Diff(want, workload.Dump(db)))
}

func requireKeyError(tb testing.TB, err, kind error, db int, key string) {
	tb.Helper()
	require.ErrorIs(tb, err, kind)
	var keyErr *rdb.KeyError
	require.ErrorAs(tb, err, &keyErr)
	require.Equal(tb, []any{db, key}, []any{keyErr.DB, keyErr.Key})
	require.ErrorContains(tb, err, `"`+key+`"`)
}
