package durability

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/vfs/memfs"
	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/workload"
	"github.com/kermes/kermes/persist"
)

// sample is a small directory with a snapshot and a log.
type sample struct {
	running, closed map[string][]byte
	log, snapshot   string
	states          history // from the snapshot on
	ends            []int   // the log's size in each state
}

func newSample(t *testing.T) (s sample) {
	disk, g := memfs.New(), workload.New(8)
	db := open(t, disk, frozen(keyspace.SyncNever))
	g.Fill(db, 20)
	require.NoError(t, db.Snapshot(t.Context()))
	s.log, s.snapshot = fileNamed(disk.Files(), ".log"), fileNamed(disk.Files(), ".snapshot")
	for range 25 {
		_ = g.Next().Apply(db)
		s.running = disk.Files()
		s.states, s.ends = append(s.states, dump(db)), append(s.ends, len(s.running[s.log]))
	}
	require.NoError(t, db.Close())
	s.closed = disk.Files()
	s.states = slices.Insert(s.states, 0, reopened(t, with(s.running, s.log, s.running[s.log][:headerSize]), frozen(0)))
	s.ends = slices.Insert(s.ends, 0, headerSize)
	require.Less(t, len(s.closed[s.log])+len(s.closed[s.snapshot]), 3000, "choose a seed with smaller values")
	return s
}

const headerSize = 40

// before returns the last state whose records all precede an offset in the log.
func (s *sample) before(offset int) (state []string, end int) {
	i, _ := slices.BinarySearch(s.ends, offset+1)
	return s.states[i-1], s.ends[i-1]
}

func with(files map[string][]byte, name string, content []byte) *memfs.Disk {
	files = maps.Clone(files)
	files[name] = content
	return memfs.From(files)
}

func flipped(content []byte, at int) []byte {
	content = slices.Clone(content)
	content[at] ^= 1 << (at % 8)
	return content
}

func requireRefusal(t *testing.T, disk *memfs.Disk, want error) persist.Place {
	t.Helper()
	files := disk.Files()
	_, err := keyspace.Open(disk.Mount(t), frozen(0))
	require.ErrorIs(t, err, want)
	require.Equal(t, files, disk.Files())
	require.False(t, disk.Busy())
	var bad *persist.DataError
	require.ErrorAs(t, err, &bad)
	return bad.Place
}

func TestCutTheLogAtEveryOffset(t *testing.T) {
	t.Parallel()
	s := newSample(t)
	for size := range len(s.running[s.log]) {
		require.Equal(t, s.log, requireRefusal(t, with(s.closed, s.log, s.closed[s.log][:size]), keyspace.ErrCorrupt).File)

		disk := with(s.running, s.log, s.running[s.log][:size])
		if size < headerSize {
			requireRefusal(t, disk, keyspace.ErrCorrupt)
			continue
		}
		db := open(t, disk, frozen(0))
		want, end := s.before(size)
		requireSame(t, want, dump(db), "cut at %d", size)
		var torn []persist.Loss
		if end < size {
			torn = append(torn, persist.Loss{Place: persist.Place{File: s.log, Offset: int64(end)}, Bytes: int64(size - end)})
		}
		require.Equal(t, torn, db.Recovery().TornTails)
		require.True(t, db.Recovery().Crashed)
		require.NoError(t, db.Close())
	}
}

func TestFlipABitInEveryByte(t *testing.T) {
	t.Parallel()
	s := newSample(t)
	for name, content := range s.closed {
		for at := range content {
			disk := with(s.closed, name, flipped(content, at))
			bad := requireRefusal(t, disk, keyspace.ErrCorrupt)
			require.Equal(t, name, bad.File)
			require.LessOrEqual(t, bad.Offset, int64(at))
			if name != s.log || at < headerSize {
				continue
			}
			want, _ := s.before(at)
			require.NotEmpty(t, must(keyspace.Repair(disk.Mount(t))).Dropped)
			requireSame(t, want, reopened(t, disk, frozen(0)), "repaired at %d", at)
			requireSame(t, want, reopened(t, with(s.running, name, flipped(s.running[name], at)), frozen(0)), "unsynced at %d", at)
		}
	}
}

func TestADamagedBackupRestoresNothing(t *testing.T) {
	t.Parallel()
	s := newSample(t)
	db, backup := open(t, memfs.From(s.closed), frozen(0)), s.closed[s.snapshot]
	for at := range backup {
		require.ErrorIs(t, db.Restore(t.Context(), bytes.NewReader(flipped(backup, at))), keyspace.ErrCorrupt)
		require.ErrorIs(t, db.Restore(t.Context(), bytes.NewReader(backup[:at])), keyspace.ErrCorrupt)
	}
	var empty bytes.Buffer
	require.NoError(t, persist.NewSnapshotWriter(&empty).Finish())
	require.ErrorIs(t, db.Restore(t.Context(), &empty), keyspace.ErrCorrupt)
	requireSame(t, s.states.last(), dump(db))
}

func TestAMissingFileIsRefused(t *testing.T) {
	s := newSample(t)
	for name := range s.closed {
		files := maps.Clone(s.closed)
		delete(files, name)
		assert.Equal(t, name, requireRefusal(t, memfs.From(files), keyspace.ErrMissingFile).File)
	}
}

func raw(chunks ...string) (all [][]byte) {
	for _, chunk := range chunks {
		all = append(all, []byte(chunk))
	}
	return all
}

const (
	head = "\x01\x01\x00" + "\x00"
	keyA = "\x03\x00" + "\x01a\x00\x011" + "\x00"
	keyB = "\x03\x00" + "\x01b\x00\x012" + "\x00"
	setB = "\x03\x00\x01b" + "\x08\x00\x012"
)

func TestANewerFormatIsNeverTakenForDamage(t *testing.T) {
	for _, disk := range []*memfs.Disk{
		diskWith(t, raw("\x01\x02 and more\x00", "anything"), nil),
		diskWith(t, nil, raw(setB, "\x06\x02 and more")),
	} {
		files := disk.Files()
		requireRefusal(t, disk, keyspace.ErrNewerFormat)
		_, err := keyspace.Repair(disk.Mount(t))
		require.ErrorIs(t, err, keyspace.ErrNewerFormat)
		require.Equal(t, files, disk.Files())
	}
}

func TestNonsenseWithGoodChecksumsIsDamage(t *testing.T) {
	assert.Len(t, reopened(t, diskWith(t, raw(head, keyA), raw(setB)), frozen(0)), 2)
	for name, disk := range map[string]*memfs.Disk{
		"an empty chunk":          diskWith(t, raw(head, keyA, "", keyB), nil),
		"a second head":           diskWith(t, raw(head, keyA, head, keyB), nil),
		"a key twice":             diskWith(t, raw(head, keyA, "\x03\x00\x01c\x00\x00\x01a\x00\x00\x00", keyB), nil),
		"an empty list":           diskWith(t, raw(head, keyA, "\x03\x00\x01l\x03\x00\x00", keyB), nil),
		"a section without end":   diskWith(t, raw(head, keyA, "\x03\x00\x01l\x03\x02\x01x\x01"), raw(setB)),
		"half of a transaction":   diskWith(t, raw(head, keyA), raw(setB+"\x03\x00\x01c\x09", setB)),
		"an effect of other type": diskWith(t, raw(head, keyA), raw("\x03\x00\x01a\x0e\x01m", setB)),
	} {
		t.Run(name, func(t *testing.T) {
			requireRefusal(t, disk, keyspace.ErrCorrupt)
			repairs := must(keyspace.Repair(disk.Mount(t)))
			assert.NotEmpty(t, repairs.SetAside)
			assert.Equal(t, []string{`0 "a" string "1"`}, reopened(t, disk, frozen(0)))
			assert.Zero(t, must(keyspace.Repair(disk.Mount(t))))
		})
	}
}

func TestRepairKeepsWholeKeysOfADamagedSnapshot(t *testing.T) {
	t.Parallel()
	disk := memfs.New()
	db := open(t, disk, frozen(0))
	fill(t, db, 1500)
	for range 6 {
		must(db.Select(1).List("long").PushBack(string(make([]byte, 100_000))))
	}
	require.NoError(t, db.Snapshot(t.Context()))
	want := dump(db)
	require.NoError(t, db.Close())

	files := disk.Files()
	name := fileNamed(files, ".snapshot")
	disk = with(files, name, flipped(files[name], len(files[name])-1000))
	requireRefusal(t, disk, keyspace.ErrCorrupt)
	must(keyspace.Repair(disk.Mount(t)))
	requireSame(t, want[:1500], reopened(t, disk, frozen(0)))
}
