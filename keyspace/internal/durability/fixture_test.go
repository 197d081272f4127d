package durability

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/stream"
	"github.com/kermes/kermes/zset"
)

var rewrite = flag.Bool("rewrite-format1", false, "write testdata/format1 anew, which is right only until that format is released")

const fixture = "testdata/format1"

func fixtureDisk(t testing.TB) *memfs.Disk {
	files := map[string][]byte{}
	for _, entry := range must(os.ReadDir(fixture)) {
		files[entry.Name()] = must(os.ReadFile(filepath.Join(fixture, entry.Name())))
	}
	require.Len(t, files, 3)
	return memfs.From(files)
}

func TestFormat1StillOpens(t *testing.T) {
	disk := memfs.New()
	fresh := open(t, disk, frozen(0))
	writeEveryType(fresh, "saved")
	require.NoError(t, fresh.Snapshot(t.Context()))
	writeEveryType(fresh.Select(2), "logged")
	require.NoError(t, fresh.Select(1).Str("flushed").Set("v"))
	require.NoError(t, errors.Join(fresh.Select(1).Flush(), fresh.Swap(1, 2)))
	want := dump(fresh)
	require.NoError(t, fresh.Close())
	if *rewrite {
		require.NoError(t, errors.Join(os.RemoveAll(fixture), os.Mkdir(fixture, 0o750)))
		for name, content := range disk.Files() {
			require.NoError(t, os.WriteFile(filepath.Join(fixture, name), content, 0o600))
		}
	}

	stored := open(t, fixtureDisk(t), frozen(0))
	requireSame(t, want, dump(stored))
	for _, db := range []*keyspace.DB{stored, stored.Select(1)} {
		assert.Equal(t, 15, must(db.Len()))
		assert.Equal(t, "line\r\nline\n\x00\xff", get(db, "text"))
		assert.Equal(t, []string{"z", "B", "d"}, must(db.List("list").All()))
		assert.Equal(t, []keyspace.Scored{{Member: "kim", Score: 1.5}, {Member: "ann", Score: 1.5}}, must(db.ZSet("board").Top(2)))
		assert.EqualValues(t, 3, must(db.HLL("sparse").Count()))
		assert.Len(t, must(db.Stream("stream").Group("workers").Pending(stream.PendingOptions{})), 2)
	}
}

// writeEveryType uses every form of value, and every effect but those on whole databases.
func writeEveryType(db *keyspace.DB, blob string) {
	must(0, setBlob(&db.Scope, blob, "source"))
	must(0, setBlob(&db.Scope, "deleted", ""))
	must(0, alone(&db.Scope, engine.Writing, func(op *engine.Op) { op.DeleteBlob("deleted") }))

	must(0, db.Str("text").Set("line\r\nline\n\x00\xff"))
	must(0, db.Str("old name").Expiring(time.Hour).Set("v"))
	must(0, db.Key("old name").Rename("renamed"))
	must(db.Key("renamed").Copy("copy", keyspace.CopyOptions{}))
	must(db.Key("copy").Persist())
	must(db.Str("dropped").Incr(1))
	must(db.Delete("dropped"))
	must(db.Str("bytes").SetRange(3, "abc"))
	must(db.Bitmap("bits").SetBit(100_000, true))
	must(db.HLL("sparse").Add("a", "b", "c"))
	dense := make([]byte, 16+12288)
	copy(dense, "HYLL")
	dense[15] = 0x80 // its cached count is stale
	must(0, db.Str("dense").Set(string(dense)))
	must(db.HLL("dense").Add("a"))

	list := db.List("list").Expiring(time.Minute)
	must(list.PushBack("a", "b", "x", "c", "x", "d"))
	must(0, list.Set(1, "B"))
	must(list.Delete("x", 0))
	must(list.DeleteRange(2, 2))
	found(list.PopFront())
	must(list.PushFront("z"))

	later := keyspace.After(time.Hour)
	must(db.Hash("hash").SetMany(keyspace.Pair{Key: "b", Value: "1"}, keyspace.Pair{Key: "a", Value: "2"}, keyspace.Pair{Key: "c"}))
	must(db.Hash("hash").Delete("c"))
	must(db.Hash("hash").ExpireFields(later, keyspace.Always, "a"))
	must(db.Set("set").AddMany("b", "a", "7"))
	must(db.Set("set").ExpireMembers(later, keyspace.Always, "b"))
	board := db.ZSet("board").Ties(zset.FirstCome).DensePlaces()
	must(board.Add("kim", 1.5))
	must(board.Add("ann", 1.5))
	must(board.Add("last", -1))
	must(board.DeleteRange(0, 0))
	must(board.ExpireMembers(later, keyspace.Always, "ann"))
	must(db.ZSet("golf").LowWins().StoreUnion(keyspace.Combine{}, "board"))
	must(db.Geo("geo").Add("Berlin", geo.Point{Lon: 13.4, Lat: 52.5}))
	must(0, db.Update(func(tx *keyspace.Tx) error { writeStreams(tx); return nil }))
}

func writeStreams(tx *keyspace.Tx) {
	s := tx.Stream("stream")
	must(0, s.Group("workers").Create(keyspace.Start{}))
	must(0, s.SetIdempotency(time.Hour, 2))
	var ids []stream.ID
	for i := range 7 {
		options := stream.AddOptions{Producer: "p", Key: strconv.Itoa(i), BlockSize: 4}
		id, _, err := s.AddWith(keyspace.StreamAddOptions{AddOptions: options}, keyspace.Pair{Key: "n", Value: options.Key})
		ids = append(ids, must(id, err))
	}
	must(s.Trim(stream.MaxLen(6)))
	must(s.Delete(ids[5]))
	workers := s.Group("workers")
	must(workers.Read("kim", 3))
	must(workers.Ack(ids[1]))
	must(workers.Nack(stream.NackFail, ids[2]))
	must(workers.CreateConsumer("gone"))
	must(workers.DeleteConsumer("gone"))
	must(0, s.Group("gone").Create(keyspace.OnlyNew()))
	must(s.Group("gone").Drop())

	empty := tx.Stream("empty stream")
	must(empty.Delete(must(empty.AddAll(slices.Values([][]keyspace.Pair{{{Key: "f", Value: "v"}}})))...))
	must(0, empty.SetLastID(stream.IDAt(start.Add(time.Hour)), stream.SetLastIDOptions{}))
}
