package stream_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/stream"
)

type (
	ID    = stream.ID
	entry = stream.Entry[string]
)

// model is a stream made of slices and maps. It drives the real one beside it.
type model struct {
	*testing.T
	*rand.Rand
	s         *stream.Stream[string]
	scale     int // of counts and lengths
	blockSize int

	now     time.Time
	entries []entry
	last    ID
	groups  map[string]*modelGroup
	keys    map[string][]entry // each producer's, with the key as the value
	turn    int
}

type modelGroup struct {
	last    ID
	pending map[ID]modelPending
}

type modelPending struct {
	stream.PendingEntry
	turn int
}

func newModel(t *testing.T, seed uint64) *model {
	m := &model{
		T: t, Rand: rand.New(rand.NewPCG(seed, 1)), s: new(stream.Stream[string]), now: time.UnixMilli(1e6),
		groups: map[string]*modelGroup{}, keys: map[string][]entry{},
	}
	m.scale, m.blockSize = []int{4, 4, 12, 80}[seed%4], []int{1, 3, 100}[seed%3]
	require.NoError(t, m.s.SetIdempotency(2*time.Second, 3))
	return m
}

func (m *model) step() {
	m.now = m.now.Add(time.Duration(m.IntN(3)*m.IntN(30)) * time.Millisecond)
	name := []string{"g", "g", "h"}[m.IntN(3)]
	g, group := m.s.Group(name).At(m.now), m.groups[name]
	switch n := m.IntN(20); {
	case n < 4:
		m.add()
	case n < 5:
		m.addWithKey()
	case n < 7:
		m.delete()
	case n < 8:
		m.trim()
	case group == nil:
		m.groups[name] = &modelGroup{m.id(), map[ID]modelPending{}}
		require.NoError(m, g.Create(m.groups[name].last))
	case n < 12:
		m.read(g, group)
	default:
		[]func(stream.Group[string], *modelGroup){m.ack, m.ack, m.nack, m.claim, m.manage}[m.IntN(5)](g, group)
	}
}

func (m *model) id() ID {
	if len(m.entries) == 0 || m.IntN(10) == 0 {
		return ID{Ms: m.last.Ms - min(m.last.Ms, m.Uint64N(100))}
	}
	return m.entries[m.IntN(len(m.entries))].ID
}

func (m *model) ids() (ids []ID) {
	for range 1 + m.IntN(m.scale) {
		ids = append(ids, m.id())
	}
	return ids
}

func (m *model) consumer() string { return []string{"", "a", "b"}[m.IntN(3)] }

func (m *model) find(id ID) (int, bool) {
	return slices.BinarySearchFunc(m.entries, id, func(e entry, id ID) int { return e.ID.Compare(id) })
}

func (m *model) push(opts stream.AddOptions) {
	m.last.Seq++
	if ms := uint64(m.now.UnixMilli()); ms > m.last.Ms {
		m.last = ID{Ms: ms}
	}
	m.entries = append(m.entries, entry{m.last, strconv.Itoa(m.IntN(1000))})
	opts.Now, opts.BlockSize = m.now, m.blockSize
	id, added, err := m.s.AddWith(m.entries[len(m.entries)-1].Value, opts)
	require.True(m, added && err == nil && id == m.last)
}

func (m *model) add() {
	for range 1 + m.IntN(m.scale) {
		m.push(stream.AddOptions{})
	}
}

func (m *model) addWithKey() {
	opts := stream.AddOptions{Now: m.now, Producer: strconv.Itoa(m.IntN(2)), Key: strconv.Itoa(m.IntN(5))}
	keys := slices.DeleteFunc(m.keys[opts.Producer], func(e entry) bool { return m.now.Sub(e.ID.Time()) >= 2*time.Second })
	if i := slices.IndexFunc(keys, func(e entry) bool { return e.Value == opts.Key }); i >= 0 {
		id, added, err := m.s.AddWith("again", opts)
		require.True(m, !added && err == nil && id == keys[i].ID)
	} else {
		m.push(opts)
		keys = append(keys[max(len(keys)-2, 0):], entry{m.last, opts.Key})
	}
	m.keys[opts.Producer] = keys
}

func (m *model) remove(id ID, policy stream.RefPolicy) stream.Outcome {
	for _, g := range m.groups {
		if _, pending := g.pending[id]; policy == stream.OnlyAcked && (pending || g.last.Compare(id) < 0) {
			return stream.Referenced
		}
		if policy == stream.DeleteRefs {
			delete(g.pending, id)
		}
	}
	i, found := m.find(id)
	if !found {
		return stream.NotFound
	}
	m.entries = slices.Delete(m.entries, i, i+1)
	return stream.Deleted
}

func (m *model) delete() {
	for _, id := range m.ids() {
		policy := stream.RefPolicy(m.IntN(3))
		require.Equal(m, m.remove(id, policy), m.s.DeleteWith(id, policy))
	}
}

func (m *model) trim() {
	before, policy := len(m.entries), stream.RefPolicy(m.IntN(3))
	maxLen, minID := m.IntN(m.scale*m.scale/4+8), stream.MaxID()
	trim := stream.MaxLen(maxLen)
	if m.IntN(3) == 0 {
		maxLen, minID = 0, m.id()
		trim = stream.MinID(minID)
	}
	removed := must(m.s.Trim(trim.Refs(policy)))
	for i, e := range slices.Clone(m.entries) {
		if i >= before-maxLen && before-len(m.entries) == removed {
			break // how far it goes to make up for entries that stayed depends on the blocks
		}
		if len(m.entries) > maxLen && e.ID.Compare(minID) < 0 {
			m.remove(e.ID, policy)
		}
	}
	require.Equal(m, before-len(m.entries), removed)
}

func (m *model) hold(group *modelGroup, p stream.PendingEntry) {
	m.turn++
	group.pending[p.ID] = modelPending{p, m.turn}
}

// redeliver hands a pending entry over, if it exists and is idle enough.
func (m *model) redeliver(got []entry, group *modelGroup, id ID, who string, minIdle time.Duration) []entry {
	p, pending := group.pending[id]
	i, exists := m.find(id)
	if !pending || !exists || m.now.Sub(p.Delivered) < minIdle {
		return got
	}
	m.hold(group, stream.PendingEntry{ID: id, Consumer: who, Delivered: m.now, Deliveries: min(p.Deliveries, math.MaxInt64-1) + 1})
	return append(got, m.entries[i])
}

func (m *model) same(want []entry, got []stream.Delivery[string]) {
	require.True(m, slices.EqualFunc(want, got, func(e entry, d stream.Delivery[string]) bool { return e == entry{d.ID, d.Value} }),
		"want %v, got %v", want, got)
}

func (m *model) read(g stream.Group[string], group *modelGroup) {
	who := m.consumer()
	opts := stream.ReadOptions{Count: 1 + m.IntN(m.scale), NoAck: m.IntN(8) == 0, Claim: m.IntN(4) == 0, MinIdle: 50 * time.Millisecond}
	var want []entry
	for _, p := range slices.SortedFunc(maps.Values(group.pending), func(a, b modelPending) int {
		return cmp.Or(a.Delivered.Compare(b.Delivered), a.turn-b.turn)
	}) {
		if opts.Claim && len(want) < opts.Count {
			want = m.redeliver(want, group, p.ID, who, opts.MinIdle)
		}
	}
	for _, e := range m.entries {
		if len(want) < opts.Count && group.last.Compare(e.ID) < 0 {
			want, group.last = append(want, e), e.ID
			if !opts.NoAck {
				m.hold(group, stream.PendingEntry{ID: e.ID, Consumer: who, Delivered: m.now, Deliveries: 1})
			}
		}
	}
	m.same(want, must(g.ReadWith(who, opts)))
}

func (m *model) ack(g stream.Group[string], group *modelGroup) {
	ids, before := m.ids(), len(group.pending)
	for _, id := range ids {
		delete(group.pending, id)
	}
	require.Equal(m, before-len(group.pending), must(g.Ack(ids...)))
}

func (m *model) nack(g stream.Group[string], group *modelGroup) {
	ids, mode, released := m.ids(), stream.NackMode(m.IntN(3)), 0
	for _, id := range ids {
		if p, ok := group.pending[id]; ok {
			count := []int64{p.Deliveries, max(p.Deliveries-1, 0), math.MaxInt64}[mode]
			m.hold(group, stream.PendingEntry{ID: id, Released: true, Deliveries: count})
			released++
		}
	}
	require.Equal(m, released, must(g.Nack(mode, ids...)))
}

func (m *model) claim(g stream.Group[string], group *modelGroup) {
	const minIdle = 30 * time.Millisecond
	ids, who, auto := m.ids(), m.consumer(), m.IntN(4) == 0
	if auto {
		ids = slices.SortedFunc(maps.Keys(group.pending), ID.Compare)
	}
	var want []entry
	for _, id := range ids {
		if _, exists := m.find(id); !exists {
			delete(group.pending, id)
		}
		want = m.redeliver(want, group, id, who, minIdle)
	}
	if auto {
		m.same(want, must(g.AutoClaim(who, stream.AutoClaimOptions{MinIdle: minIdle, Count: math.MaxInt})).Entries)
	} else {
		m.same(want, must(g.Claim(who, minIdle, ids...)))
	}
}

func (m *model) manage(g stream.Group[string], group *modelGroup) {
	who, before := m.consumer(), len(group.pending)
	switch m.IntN(6) {
	case 0:
		delete(m.groups, g.Name())
		require.True(m, g.Drop())
	case 1:
		maps.DeleteFunc(group.pending, func(_ ID, p modelPending) bool { return !p.Released && p.Consumer == who })
		require.Equal(m, before-len(group.pending), must(g.DeleteConsumer(who)))
	case 2:
		m.last.Seq += 5
		require.NoError(m, m.s.SetLastID(m.last, stream.SetLastIDOptions{}))
	default:
		group.last = m.id()
		require.NoError(m, g.SetID(group.last))
	}
}

// compare checks all that the model knows against the stream.
func (m *model) compare() {
	require.NoError(m, core(m.s).Check())
	require.Equal(m, m.last, m.s.LastID())
	require.True(m, slices.Equal(m.entries, collect(m.s.All())))

	start, end := m.id(), m.id()
	want := slices.DeleteFunc(slices.Clone(m.entries), func(e entry) bool { return e.ID.Compare(start) < 0 || e.ID.Compare(end) > 0 })
	require.True(m, slices.Equal(want, collect(m.s.Range(start, end))))
	slices.Reverse(want)
	require.True(m, slices.Equal(want, collect(m.s.RevRange(end, start))))

	require.Len(m, m.s.Groups(), len(m.groups))
	for name, group := range m.groups {
		g := m.s.Group(name).At(m.now)
		require.Equal(m, group.last, must(g.Info()).LastID)
		pending := must(g.Pending(stream.PendingOptions{}))
		require.Equal(m, len(group.pending), len(pending))
		for _, p := range pending {
			if p.Idle = 0; p != group.pending[p.ID].PendingEntry {
				require.Equal(m, group.pending[p.ID].PendingEntry, p)
			}
		}
	}
}
