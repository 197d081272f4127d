package rdb_test

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/keyspace/internal/fakeclock"
	"github.com/kermes/kermes/keyspace/internal/workload"
	"github.com/kermes/kermes/keyspace/rdb"
	"github.com/kermes/kermes/stream"
	"github.com/kermes/kermes/zset"
)

var (
	memberDeadline = regexp.MustCompile(`( "(?:[^"\\]|\\.)*"|>)@\d+`)
	zsetOptions    = regexp.MustCompile(`\{LowWins.*?\}`)
	record         = regexp.MustCompile(` "[^"]*"/"(?:[^"\\]|\\.)*"=\d+-\d+@\d+`)
)

// held reduces a dump to what Redis holds: no order among ties, or among the deliveries
// of one millisecond. It leaves idempotency keys, which may be void, to other tests.
func held(lines []string) []string {
	for i, line := range lines {
		head, rest, isSet := strings.Cut(line, " set ")
		if !isSet {
			head, rest, isSet = strings.Cut(line, " zset ")
		}
		if isSet {
			rest = memberDeadline.ReplaceAllString(" "+rest, "$1")
			line = head + zsetOptions.ReplaceAllString(rest, "")
		}
		if isSet || strings.Contains(line, " group ") {
			line = strings.Join(slices.Sorted(strings.FieldsSeq(line)), " ")
		}
		lines[i] = record.ReplaceAllString(line, "")
	}
	return lines
}

func TestRandomDataComesBack(t *testing.T) {
	for seed := range uint64(8) {
		clock := fakeclock.Frozen(start)
		db, g := newDBAt(t, clock), workload.New(seed)
		for range 5 {
			g.Fill(db, 300)
			clock.Advance(700 * time.Millisecond)
			back := newDBAt(t, fakeclock.Frozen(clock.Now()))
			good(load(t, back, exported(t, db, rdb.ExportOptions{Target: rdb.Redis88, Accept: rdb.MemberDeadlines | rdb.TieOrder}), nil))
			require.Empty(t, workload.Diff(held(workload.Dump(db)), held(workload.Dump(back))), "seed %d", seed)
		}
	}
}

func TestLosses(t *testing.T) {
	targets := []rdb.Target{rdb.Portable, rdb.Redis70, rdb.Redis74, rdb.Redis88, rdb.Valkey91}
	pair, hour := keyspace.Pair{Key: "f", Value: "v"}, keyspace.After(time.Hour)
	field := func(expiry keyspace.Expiry) func(*keyspace.DB) {
		return func(db *keyspace.DB) {
			good(db.Hash("k").Set("f", "v"))
			good(db.Hash("k").ExpireFields(expiry, 0, "f"))
		}
	}
	for name, c := range map[string]struct {
		write   func(*keyspace.DB)
		loss    rdb.Loss
		holders []rdb.Target
	}{
		"field":         {field(hour), rdb.FieldDeadlines, targets[2:]},
		"distant field": {field(keyspace.At(time.UnixMilli(1 << 48))), rdb.FieldDeadlines, targets[4:]},
		"set member": {func(db *keyspace.DB) {
			good(db.Set("k").Add("m"))
			good(db.Set("k").ExpireMembers(hour, 0, "m"))
		}, rdb.MemberDeadlines, nil},
		"ranked member": {func(db *keyspace.DB) {
			good(db.ZSet("k").Add("m", 1))
			good(db.ZSet("k").ExpireMembers(hour, 0, "m"))
		}, rdb.MemberDeadlines, nil},
		"ties": {func(db *keyspace.DB) { good(db.ZSet("k").Ties(zset.FirstCome).Add("m", 1)) }, rdb.TieOrder, nil},
		"released": {func(db *keyspace.DB) {
			id, group := good(db.Stream("k").Add(pair)), db.Stream("k").Group("g")
			require.NoError(t, group.Create(keyspace.Start{}))
			good(group.Read("c", 1))
			require.Equal(t, 1, good(group.Nack(stream.NackFail, id)))
		}, rdb.ReleasedEntries, targets[3:4]},
		"idempotency key": {func(db *keyspace.DB) {
			require.NoError(t, db.Stream("k").RecordKey("p", "key", good(db.Stream("k").Add(pair))))
		}, rdb.Idempotency, targets[3:4]},
		"idempotency setting": {func(db *keyspace.DB) {
			good(db.Stream("k").Add(pair))
			require.NoError(t, db.Stream("k").SetIdempotency(time.Hour, 0))
		}, rdb.Idempotency, targets[3:4]},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDB(t)
			c.write(db.Select(2))
			for _, target := range targets {
				if slices.Contains(c.holders, target) {
					requireData(t, workload.Dump(db), imported(t, exported(t, db, rdb.ExportOptions{Target: target})))
					continue
				}
				var dump bytes.Buffer
				err := rdb.Export(t.Context(), db, &dump, &rdb.ExportOptions{Target: target, Accept: rdb.AnyLoss &^ c.loss})
				requireKeyError(t, err, rdb.ErrLoss, 2, "k")
				assert.Zero(t, dump.Len())

				back := imported(t, exported(t, db, rdb.ExportOptions{Target: target, Accept: c.loss}))
				assert.Equal(t, good(db.Select(2).Key("k").Type()), good(back.Select(2).Key("k").Type()))
				exported(t, back, rdb.ExportOptions{}) // nothing is left to lose
			}
		})
	}
}

// stillClock moves without waking the sweeper.
type stillClock struct{ now time.Time }

func (c *stillClock) Now() time.Time                              { return c.now }
func (c *stillClock) AfterFunc(time.Duration, func()) func() bool { return func() bool { return true } }

func TestWhatIsDueIsNotExported(t *testing.T) {
	clock, second := &stillClock{start}, keyspace.After(time.Second)
	db := newDBAt(t, clock)
	require.NoError(t, db.Str("text").Expiring(time.Second).Set("v"))
	for _, member := range []string{"due", "kept"} {
		good(db.Hash("hash").Set(member, "v"))
		good(db.Set("set").Add(member))
		good(db.ZSet("zset").Add(member, 1))
		good(db.Set("gone").Add(member))
	}
	good(db.Hash("hash").ExpireFields(second, 0, "due"))
	good(db.Set("set").ExpireMembers(second, 0, "due"))
	good(db.ZSet("zset").ExpireMembers(second, 0, "due"))
	good(db.Set("gone").ExpireMembers(second, 0, "due", "kept"))
	clock.now = start.Add(time.Second)
	back := imported(t, exported(t, db, rdb.ExportOptions{})) // at the earlier time
	requireData(t, workload.Dump(db), back)
	assert.Equal(t, 3, good(back.Len()))
}

func TestDisputedLengthNeedsATarget(t *testing.T) {
	db := newDB(t)
	good(db.Stream("k").Add(keyspace.Pair{Key: "f", Value: strings.Repeat("x", 16378)}))
	requireKeyError(t, rdb.Export(t.Context(), db, new(bytes.Buffer), &rdb.ExportOptions{Accept: rdb.AnyLoss}), rdb.ErrLoss, 0, "k")
	for target, end := range map[rdb.Target]string{rdb.Redis70: "x\x00\xff\xff", rdb.Valkey91: "x\x7f\xff"} {
		dump := exported(t, db, rdb.ExportOptions{Target: target})
		assert.True(t, bytes.Contains(dump, []byte(end)))
		requireData(t, workload.Dump(db), imported(t, dump))
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(b []byte) (int, error) { return f(b) }

func TestExportIsOneInstant(t *testing.T) {
	const size = 10_000
	db, padding := newDB(t), strings.Repeat("x", 30)
	change := func(round int) {
		for i := range size {
			name := strconv.Itoa(i+round) + padding
			good(db.ZSet("zset").Add(name, float64(round-i)))
			good(db.Hash("hash").Set(name, strconv.Itoa(round)))
			good(db.List("list").PushFront(name))
			good(db.Stream("stream").Add(keyspace.Pair{Key: "f", Value: name}))
		}
		require.NoError(t, db.Str("text").Set(strings.Repeat(padding, size+round)))
	}
	change(0)
	want := workload.Dump(db)
	var dump bytes.Buffer
	require.NoError(t, rdb.Export(t.Context(), db, writerFunc(func(b []byte) (int, error) {
		if dump.Len() == 0 {
			change(1)
		}
		return dump.Write(b)
	}), nil))
	assert.Equal(t, "REDIS0010", dump.String()[:9])
	requireData(t, want, imported(t, dump.Bytes()))
}

func TestExportRefusals(t *testing.T) {
	db, failure := newDB(t), errors.New("the disk is full")
	require.NoError(t, db.Str("k").Set(strings.Repeat("x", 1<<20)))
	ctx, cancel := context.WithCancel(t.Context())
	assert.ErrorIs(t, rdb.Export(ctx, db, writerFunc(func([]byte) (int, error) { return 0, failure }), nil), failure)
	assert.ErrorIs(t, rdb.Export(ctx, db, nil, nil), keyspace.ErrInvalid)
	assert.ErrorIs(t, rdb.Export(ctx, new(keyspace.DB), new(bytes.Buffer), nil), keyspace.ErrInvalid)
	assert.ErrorIs(t, rdb.Export(ctx, db, new(bytes.Buffer), &rdb.ExportOptions{Target: 99}), keyspace.ErrInvalid)
	assert.ErrorIs(t, rdb.Export(ctx, db, writerFunc(func(b []byte) (int, error) { cancel(); return len(b), nil }), nil), context.Canceled)
}
