package durability

import (
	"bytes"
	"errors"
	"math"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/engine"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
	"github.com/kermes/kermes/keyspace/internal/workload"
	"github.com/kermes/kermes/persist"
)

// The fuzzers work beneath the checksums, which would stop nearly every input.

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// decodeWithin fails if decode allocates more than its input justifies. Two
// bytes may fairly cost a page of a bitmap, or a row of databases in one shard.
func decodeWithin(t *testing.T, input []byte, decode func() error) error {
	before := allocated()
	err := decode()
	require.Less(t, allocated()-before, uint64(4<<20+len(input)<<14))
	return err
}

// requireUsable checks that what was accepted can be saved, loaded and written.
func requireUsable(t *testing.T, db *keyspace.DB) {
	for n := range workload.Databases {
		for _, name := range must(db.Select(n).Keys("*")) {
			if length, _ := db.Select(n).Str(name).Len(); length > 1<<20 {
				must(db.Select(n).Delete(name)) // sparse, but not once it is dumped
			}
		}
	}
	loaded := inMemory(t, frozen(0))
	require.NoError(t, loaded.Restore(t.Context(), bytes.NewReader(backupOf(t, db))))
	requireSame(t, dump(db), dump(loaded))
	workload.New(1).Fill(db, 20)
}

func smallSeeds(f *testing.F, seeds [][]byte) {
	for _, seed := range seeds {
		if len(seed) < 2000 {
			f.Add(seed)
		}
	}
}

func FuzzReplay(f *testing.F) {
	base := inMemory(f, frozen(0))
	writeEveryType(base.Select(2), "blob")
	backup, before := backupOf(f, base), dump(base)
	_, records := contentsOf(f, fixtureDisk(f))
	smallSeeds(f, records)
	f.Fuzz(func(t *testing.T, record []byte) {
		db := inMemory(t, frozen(0))
		require.NoError(t, db.Restore(t.Context(), bytes.NewReader(backup)))
		if decodeWithin(t, record, func() error { return (*engine.Scope)(&db.Scope).Engine().Replay(record) }) != nil {
			requireSame(t, before, dump(db))
			return
		}
		requireUsable(t, db)
	})
}

// Open files some records with no Op, and must end up where Replay does.
func FuzzOpenAgreesWithReplay(f *testing.F) {
	f.Add([]byte(setB), []byte("\x03\x00\x01b\x08\x80\x02\x00"+setB))
	f.Add([]byte("\x03\x00\x01b\x08\x83\x02\x01\x01x"), []byte(setB))
	f.Add([]byte(setB+"\x09"), []byte(setB[:7]))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		options := frozen(0)
		options.Databases = engine.MaxDatabases
		options.Clock = fakeclock.Frozen(time.UnixMilli(math.MinInt64)) // no deadline has passed
		replayed := inMemory(t, options)
		e := (*engine.Scope)(&replayed.Scope).Engine()
		want := errors.Join(e.Replay(first), e.Replay(second))
		db, err := keyspace.Open(diskWith(t, nil, [][]byte{first, second}).Mount(t), options)
		require.Equal(t, want == nil, err == nil, "%v, %v", want, err)
		if err == nil {
			defer db.Close()
			require.Equal(t, sections(t, replayed), sections(t, db))
			require.Equal(t, replayed.Stats(), db.Stats())
		}
	})
}

func sections(t *testing.T, db *keyspace.DB) (all []string) {
	require.NoError(t, persist.ReadSnapshot(bytes.NewReader(backupOf(t, db)), persist.Loader{
		Chunk: func(chunk []byte, _ persist.Place) error { all = append(all, string(chunk)); return nil },
	}))
	return all
}

func FuzzSnapshot(f *testing.F) {
	disk := memfs.New()
	db := open(f, disk, frozen(0))
	writeEveryType(db, "blob")
	must(db.Delete("dense"))
	for _, name := range must(db.Keys("*")) {
		require.NoError(f, db.Snapshot(f.Context()))
		chunks, _ := contentsOf(f, disk)
		smallSeeds(f, chunks)
		must(db.Delete(name))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		var backup bytes.Buffer
		w := persist.NewSnapshotWriter(&backup)
		require.NoError(t, w.WriteChunk([]byte(head)))
		for chunk := range bytes.SplitSeq(input, []byte("|")) {
			require.NoError(t, w.WriteChunk(chunk))
		}
		require.NoError(t, w.Finish())

		db := inMemory(t, frozen(0))
		switch err := decodeWithin(t, input, func() error { return db.Restore(t.Context(), &backup) }); {
		case err == nil:
			requireUsable(t, db)
		case !errors.Is(err, keyspace.ErrNoDatabase):
			require.ErrorIs(t, err, keyspace.ErrCorrupt)
		}
	})
}
