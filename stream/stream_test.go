package stream_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/stream"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func collect(entries iter.Seq2[ID, string]) (all []entry) {
	for id, value := range entries {
		all = append(all, entry{id, value})
	}
	return all
}

// filled returns a stream with the IDs 1-0 to n-0.
func filled(n int) *stream.Stream[string] {
	return must(stream.Collect(func(yield func(ID, string) bool) {
		for i := 1; i <= n && yield(ID{Ms: uint64(i)}, "v"); {
			i++
		}
	}))
}

func TestZeroValue(t *testing.T) {
	var s stream.Stream[string]
	_, first := s.First()
	_, last := s.Last()
	require.False(t, first || last || s.Contains(ID{}) || s.Delete(ID{Ms: 1}))
	require.Empty(t, collect(s.All()))
	require.Empty(t, collect(s.Backward()))
	require.Zero(t, s.Info())
	require.Zero(t, must(s.Trim(stream.MinID(stream.MaxID()))))
	require.WithinDuration(t, time.Now(), must(s.Add("a")).Time(), time.Minute)

	for _, g := range []stream.Group[string]{{}, s.Group("none")} {
		require.False(t, g.Exists() || g.Drop())
		for _, err := range []error{
			g.SetID(ID{}), errOf(g.Info()), errOf(g.Consumers()), errOf(g.Pending(stream.PendingOptions{})),
			errOf(g.Read("c", 1)), errOf(g.ReadPending("c", ID{}, 1)), errOf(g.Ack()), errOf(g.AckDelete(ID{}, 0)),
			errOf(g.Nack(0)), errOf(g.Claim("c", 0)), errOf(g.AutoClaim("c", stream.AutoClaimOptions{})),
			errOf(g.CreateConsumer("c")), errOf(g.DeleteConsumer("c")),
		} {
			require.ErrorIs(t, err, stream.ErrNoGroup)
		}
	}
}

func TestParseID(t *testing.T) {
	for text, want := range map[string]ID{"5": {5, 0}, "0-1": {0, 1}, stream.MaxID().String(): stream.MaxID()} {
		require.Equal(t, want, must(stream.ParseID(text)))
	}
	for _, text := range []string{"", "-", "1-", "-1", "1-2-3", "a", "1-*", " 1", "18446744073709551616"} {
		require.ErrorIs(t, errOf(stream.ParseID(text)), stream.ErrInvalidID, text)
	}
}

func TestIDsAtTheirLimits(t *testing.T) {
	var s stream.Stream[string]
	add := func(opts stream.AddOptions) (ID, error) {
		id, _, err := s.AddWith("v", opts)
		return id, err
	}
	require.ErrorIs(t, s.AddID(ID{}, "v"), stream.ErrZeroID)
	require.Equal(t, ID{0, 1}, must(add(stream.AddOptions{AutoSeq: true})))
	require.Equal(t, ID{9, 0}, must(s.AddAt(time.UnixMilli(9), "v")))
	require.Equal(t, ID{9, 1}, must(s.AddAt(time.UnixMilli(-3), "v")), "the clock went back")
	require.ErrorIs(t, errOf(add(stream.AddOptions{AutoSeq: true})), stream.ErrIDTooSmall)
	require.NoError(t, s.AddID(ID{9, math.MaxUint64}, "v"))
	require.ErrorIs(t, errOf(add(stream.AddOptions{ID: ID{Ms: 9}, AutoSeq: true})), stream.ErrIDTooSmall)
	require.Equal(t, ID{10, 0}, must(s.AddAt(time.UnixMilli(9), "v")))
	require.NoError(t, s.AddID(stream.MaxID(), "v"))
	require.ErrorIs(t, errOf(s.Add("v")), stream.ErrIDExhausted)
	require.ErrorIs(t, s.AddID(ID{Ms: 1}, "v"), stream.ErrIDExhausted)

	require.Len(t, collect(s.All()), 6)
	require.Empty(t, collect(s.After(stream.MaxID())))
	g := s.Group("g")
	require.NoError(t, g.Create(ID{}))
	require.Len(t, must(g.Read("c", 0)), 6)
	require.Empty(t, must(g.Read("c", 0)))
	require.Len(t, must(g.ReadPending("c", ID{}, 0)), 6)
	require.Len(t, must(g.AutoClaim("d", stream.AutoClaimOptions{})).Entries, 6)
	require.Zero(t, must(s.Trim(stream.MaxLen(0).Refs(stream.OnlyAcked))))
	require.Equal(t, 6, s.DeleteFunc(func(ID, string) bool { return true }))
}

func TestBadInputChangesNothing(t *testing.T) {
	s := filled(5)
	g := s.Group("g")
	require.NoError(t, g.Create(ID{}))
	s.Delete(ID{Ms: 2})
	before := state(core(s))
	add := func(opts stream.AddOptions) error {
		_, _, err := s.AddWith("v", opts)
		return err
	}
	minus := new(int64(-1))
	for want, errs := range map[error][]error{
		stream.ErrInvalidOption: {
			add(stream.AddOptions{Key: "k"}), add(stream.AddOptions{Producer: "p", Key: "k", AutoSeq: true}),
			add(stream.AddOptions{BlockSize: -1}), add(stream.AddOptions{Trim: stream.MaxLen(-1)}),
			errOf(s.Trim(stream.MaxLen(1).Limit(-1))), s.SetLastID(ID{Ms: 9}, stream.SetLastIDOptions{EntriesAdded: minus}),
			s.SetIdempotency(time.Millisecond, 0), s.SetIdempotency(25*time.Hour, 0), s.SetIdempotency(0, 10001),
			s.RecordKey(time.Time{}, "", "k", ID{Ms: 1}), g.SetIDWith(ID{}, -2), errOf(g.Read("c", -1)), errOf(g.Nack(9)),
			errOf(g.ClaimWith("c", stream.ClaimOptions{Deliveries: minus})), errOf(g.AutoClaim("c", stream.AutoClaimOptions{Count: -1})),
		},
		stream.ErrIDTooSmall: {
			s.AddAll(filled(9).All()), s.AddAll(filled(9).RevRange(ID{Ms: 9}, ID{Ms: 7})), s.SetLastID(ID{Ms: 4}, stream.SetLastIDOptions{}),
			json.Unmarshal([]byte(`[{"id":"2"},{"id":"1"}]`), s),
		},
		stream.ErrInvalidID:            {json.Unmarshal([]byte(`[{"id":"x"}]`), s)},
		stream.ErrIDBelowDeleted:       {s.SetLastID(ID{Ms: 1}, stream.SetLastIDOptions{})},
		stream.ErrMaxDeletedTooLarge:   {s.SetLastID(ID{Ms: 8}, stream.SetLastIDOptions{MaxDeletedID: ID{Ms: 9}})},
		stream.ErrEntriesAddedTooSmall: {s.SetLastID(ID{Ms: 8}, stream.SetLastIDOptions{EntriesAdded: new(int64(3))})},
		stream.ErrNoEntry:              {s.RecordKey(time.Time{}, "p", "k", ID{Ms: 2})},
		stream.ErrGroupExists:          {g.Create(ID{})},
		errors.ErrUnsupported:          {errOf(new(stream.Stream[[]int]).MarshalBinary())},
	} {
		for i, err := range errs {
			require.ErrorIs(t, err, want, i)
		}
	}
	data := must(filled(3).MarshalBinary())
	require.Error(t, s.UnmarshalBinary(data[:len(data)-1]))
	require.Equal(t, before, state(core(s)))
}

func TestApproximateTrim(t *testing.T) {
	s := filled(1000)
	require.Equal(t, 400, must(s.Trim(stream.MaxLen(555).Approx())))
	require.Equal(t, 100, must(s.Trim(stream.MaxLen(0).Limit(199))))
	require.Zero(t, must(s.Trim(stream.MinID(ID{Ms: 600}).Approx())))
	require.Equal(t, 100, must(s.Trim(stream.MinID(ID{Ms: 601}).Approx())))
	require.Equal(t, 10000, must(filled(10200).Trim(stream.MaxLen(0).Approx())))
}

func TestLag(t *testing.T) {
	s := filled(5)
	g := s.Group("g")
	require.NoError(t, g.Create(ID{}))
	progress := func() []any {
		info := must(g.Info())
		return []any{int(info.EntriesRead), int(info.Lag), info.LagKnown}
	}
	require.Equal(t, []any{-1, 5, true}, progress())
	must(g.Read("c", 2))
	require.Equal(t, []any{2, 3, true}, progress())
	s.Delete(ID{Ms: 4})
	require.Equal(t, []any{2, 0, false}, progress())
	must(g.Read("c", 0))
	require.Equal(t, []any{5, 0, true}, progress())
}

func TestKeysExpire(t *testing.T) {
	var s stream.Stream[string]
	start := time.UnixMilli(1e6)
	require.NoError(t, s.RecordKey(start, "p", "k", must(s.AddAt(start, "v"))))
	require.ErrorIs(t, s.RecordKey(start, "p", "k", must(s.AddAt(start, "v"))), stream.ErrKeyTaken)
	end := start.Add(100 * time.Second)
	require.Equal(t, 1, s.Idempotency(end.Add(-time.Millisecond)).Keys)
	require.Equal(t, stream.IdempotencyInfo{Duration: 100 * time.Second, MaxKeys: 100, Added: 1}, s.Idempotency(end))
	held := s.Footprint()
	s.ExpireKeys(end)
	require.Less(t, s.Footprint(), held)
}

func TestKeysOfOldEntriesExpireInTurn(t *testing.T) {
	s, start := filled(1), time.UnixMilli(1e6)
	require.NoError(t, s.RecordKey(start, "alone", "old", ID{Ms: 1}))
	require.NoError(t, s.RecordKey(start, "p", "new", must(s.AddAt(start, "v"))))
	require.NoError(t, s.RecordKey(start, "p", "old", ID{Ms: 1}))
	for after, keys := range map[time.Duration]int{0: 3, time.Second: 2, 100 * time.Second: 0} {
		require.Equal(t, keys, s.Idempotency(start.Add(after)).Keys, after)
	}
}

func TestChangesDuringALoop(t *testing.T) {
	for _, all := range []func(*stream.Stream[string]) iter.Seq2[ID, string]{(*stream.Stream[string]).All, (*stream.Stream[string]).Backward} {
		s := filled(350)
		require.NoError(t, s.Group("g").Create(ID{}))
		want := collect(all(s))
		var seen []entry
		for id, value := range all(s) {
			seen = append(seen, entry{id, value})
			must(s.Clone().Group("g").Read("c", 1))
			if id.Ms%7 != 0 {
				s.Delete(id)
			}
		}
		require.Equal(t, want, seen)
		require.Equal(t, 50, s.Len())

		for _, change := range []func(*stream.Stream[string], ID){
			func(s *stream.Stream[string], _ ID) { must(s.Add("v")) },
			func(s *stream.Stream[string], _ ID) { s.Delete(ID{Ms: 2}) },
			func(s *stream.Stream[string], _ ID) { s.Clear() },
			func(s *stream.Stream[string], id ID) { s.Delete(id); s.Delete(ID{Ms: 2}) },
			func(s *stream.Stream[string], _ ID) { _ = s.UnmarshalJSON([]byte("[]")) },
		} {
			s := filled(3)
			require.PanicsWithValue(t, "stream: changed during a loop, other than by deleting the current entry", func() {
				for id := range all(s) {
					change(s, id)
				}
			})
		}
	}
}

func TestRangesDoNotAllocate(t *testing.T) {
	s, count := filled(500), 0
	require.Zero(t, testing.AllocsPerRun(5, func() {
		for range s.All() {
			count++
		}
		for range s.Backward() {
			count++
		}
		for range s.After(ID{Ms: 490}) {
			count++
		}
	}))
	require.Equal(t, 6*1010, count) // one more run comes first, to warm up
}

func TestCloneBesideWrites(t *testing.T) {
	m := newModel(t, 2)
	var readers sync.WaitGroup
	for range 30 {
		clone, want := m.s.Clone(), state(core(m.s))
		for range 2 {
			readers.Go(func() {
				clone.Clone().Clear()
				for _, info := range clone.Groups() {
					must(clone.Clone().Group(info.Name).ReadWith("c", stream.ReadOptions{Claim: true}))
				}
				assert.Equal(t, want, state(core(clone)))
			})
		}
		for range 20 {
			m.step()
		}
	}
	readers.Wait()
	m.compare()
}

// Trees get three levels deep here, which they do not in the model test.
func TestManyPendingEntriesInRandomOrder(t *testing.T) {
	const n = 6000
	s, rng := filled(n), rand.New(rand.NewPCG(1, 2))
	g := s.Group("g")
	require.NoError(t, g.Create(s.LastID()))
	for _, i := range rng.Perm(n) {
		must(g.ClaimWith(strconv.Itoa(i%50), stream.ClaimOptions{Force: true}, ID{Ms: uint64(i + 1)}))
	}
	for step, i := range rng.Perm(n) {
		if step%1000 == 0 {
			require.NoError(t, core(s.Clone()).Check())
			pending := must(g.Pending(stream.PendingOptions{}))
			require.True(t, slices.EqualFunc(pending, collect(s.All()), func(p stream.PendingEntry, e entry) bool { return p.ID == e.ID }))
		}
		require.Equal(t, stream.Deleted, must(g.AckDelete(ID{Ms: uint64(i + 1)}, stream.OnlyAcked)))
	}
	require.True(t, g.Drop())
	require.Equal(t, new(stream.Stream[string]).Footprint(), s.Footprint())
}

func TestMemoryIsCountedAndReturned(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	base := heap()
	s := filled(40_000)
	full := s.Footprint()
	require.InEpsilon(t, heap()-base, full, 0.1)
	require.NoError(t, s.Group("g").Create(ID{}))
	must(s.Group("g").Read("c", 0))
	require.InEpsilon(t, heap()-base, s.Footprint(), 0.1)
	must(s.Group("g").DeleteConsumer("c"))
	s.DeleteFunc(func(id ID, _ string) bool { return id.Ms%20 != 0 })
	require.Less(t, s.Footprint(), full/4)
	must(s.Trim(stream.MaxLen(10)))
	require.Less(t, heap()-base, full/50)
	s.Group("g").Drop()
	require.Less(t, s.Footprint(), 2000)
}

func TestEncodings(t *testing.T) {
	type holder struct{ Events stream.Stream[int] }
	const text = `{"Events":[{"id":"1-0","value":7},{"id":"1-2","value":8}]}`
	var h holder
	require.NoError(t, json.Unmarshal([]byte(text), &h))
	require.NoError(t, json.Unmarshal([]byte(`{"Events":null}`), &h))
	require.JSONEq(t, text, string(must(json.Marshal(&h))))
	require.JSONEq(t, `{"Events":[]}`, string(must(json.Marshal(holder{}))))
	require.Equal(t, "[1-0:7 1-2:8] {[]}", fmt.Sprint(&h.Events, holder{}))

	s, _ := history()
	loaded := filled(2)
	require.NoError(t, loaded.UnmarshalBinary(must(s.MarshalBinary())))
	require.Equal(t, state(core(s)), state(core(loaded)))
	require.Error(t, h.Events.UnmarshalBinary(must(s.MarshalBinary())), "the payload's type differs")
}

func TestUnknownPolicyRemovesNothing(t *testing.T) {
	const unknown = stream.OnlyAcked + 1
	var s stream.Stream[string]
	id, group := stream.ID{Ms: 1}, s.Group("g")
	require.NoError(t, s.AddID(id, "a"))
	require.NoError(t, group.Create(stream.ID{}))
	_, err := group.Read("c", 1)
	require.NoError(t, err)

	_, err = s.Trim(stream.MaxLen(0).Refs(unknown))
	require.ErrorIs(t, err, stream.ErrInvalidOption)
	_, err = group.AckDelete(id, unknown)
	require.ErrorIs(t, err, stream.ErrInvalidOption)
	require.Equal(t, stream.Referenced, s.DeleteWith(id, unknown))
}
