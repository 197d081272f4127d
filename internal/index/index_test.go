package index_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/cow"
	"github.com/kermes/kermes/internal/index"
)

// model pairs an index with the hash of each of its references.
type model struct {
	owner  cow.Owner
	index  index.Index
	hashes map[uint32]uint64
	refs   []uint32
	next   uint32
}

func newModel() *model { return &model{hashes: map[uint32]uint64{}} }

func (m *model) clone() *model {
	c := &model{index: m.index, hashes: maps.Clone(m.hashes), refs: slices.Clone(m.refs), next: m.next}
	m.owner.Share(&c.owner)
	return c
}

func (m *model) insert(hash uint64) {
	m.index.Insert(m.owner.Mark(), hash, m.next)
	m.hashes[m.next] = hash
	m.refs = append(m.refs, m.next)
	m.next++
}

func (m *model) delete(t *testing.T, i int) {
	ref := m.refs[i]
	if !m.index.Delete(m.owner.Mark(), m.hashes[ref], ref) || m.index.Delete(m.owner.Mark(), m.hashes[ref], ref) {
		t.Fatalf("reference %d was not deleted exactly once", ref)
	}
	delete(m.hashes, ref)
	m.refs[i] = m.refs[len(m.refs)-1]
	m.refs = m.refs[:len(m.refs)-1]
}

func (m *model) replace(t *testing.T, i int) {
	ref := m.refs[i]
	if !m.index.Replace(m.owner.Mark(), m.hashes[ref], ref, m.next) {
		t.Fatalf("reference %d was not replaced", ref)
	}
	m.hashes[m.next], m.refs[i] = m.hashes[ref], m.next
	delete(m.hashes, ref)
	m.next++
}

// walkTo makes random changes until there are size entries.
func (m *model) walkTo(t *testing.T, size int, rng *rand.Rand, mask uint64) {
	for len(m.refs) != size {
		switch roll := rng.IntN(10); {
		case len(m.refs) == 0 || roll > 0 && (roll > 2) == (len(m.refs) < size):
			m.insert(rng.Uint64() & mask)
		case roll == 0:
			m.replace(t, rng.IntN(len(m.refs)))
		default:
			m.delete(t, rng.IntN(len(m.refs)))
		}
	}
}

func (m *model) verify(t *testing.T) {
	require.NoError(t, m.index.Check())
	require.Equal(t, len(m.refs), m.index.Len())
	for ref, hash := range m.hashes {
		if !slices.Contains(slices.Collect(m.index.Candidates(hash)), ref) {
			t.Fatalf("reference %d is not found", ref)
		}
		if look := m.index.Look(hash); look == index.Absent || look >= 0 && m.hashes[uint32(look)]>>32 != hash>>32 {
			t.Fatalf("a look for reference %d returns %d", ref, look)
		}
	}
}

func TestModel(t *testing.T) {
	for name, c := range map[string]struct {
		mask     uint64
		peak     int
		doubling bool
	}{
		"uniform":                       {^uint64(0), 30000, false},
		"doubling":                      {^uint64(0), 30000, true},
		"common prefix":                 {1<<58 - 1, 6000, false},
		"doubling with a common prefix": {1<<58 - 1, 6000, true},
		"four hashes":                   {3 << 32, 1800, false},
	} {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			m := newModel()
			m.index.Doubling = c.doubling
			var clones []*model
			for _, size := range []int{1, 7, 100, 3, c.peak / 3, c.peak, c.peak / 10, c.peak / 2, 20, 0, 50} {
				m.walkTo(t, size, rng, c.mask)
				m.verify(t)
				require.LessOrEqual(t, m.index.Footprint(), 48*size+2048)
				require.Equal(t, c.doubling, m.index.Doubling)
				clones = append(clones, m.clone())
			}
			for _, clone := range clones {
				clone.verify(t)
				clone.walkTo(t, len(clone.refs)*3/4, rng, c.mask)
				clone.verify(t)
			}
			m.verify(t)
		})
	}
}

func TestScanVisitsWhatStaysExactlyOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	m := newModel()
	const stable = 500
	for range stable - 2 {
		m.insert(rng.Uint64())
	}
	m.insert(0)
	m.insert(^uint64(0))
	m.refs = nil // out of walkTo's reach
	visits := map[uint32]int{}
	for cursor, calls := uint64(0), 0; calls == 0 || cursor != 0; calls++ {
		cursor = m.index.Scan(cursor, 60, func(ref uint32) { visits[ref]++ })
		m.walkTo(t, []int{0, 5000, 300, 2000}[calls%4], rng, ^uint64(0))
	}
	for ref := range uint32(stable) {
		require.Equal(t, 1, visits[ref])
	}
	require.Zero(t, m.index.Scan(1<<40, 10, func(uint32) { t.Error("visited past the end") }))
}

func TestReserveAndGrowthStayCompact(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, size := range []int{100, 1281, 10000, 100000} {
		var grown, reserved index.Index
		reserved.Reserve(0, size)
		before := reserved.Footprint()
		for ref := range uint32(size) {
			hash := rng.Uint64()
			grown.Insert(0, hash, ref)
			reserved.Insert(0, hash, ref)
		}
		require.NoError(t, reserved.Check())
		require.Equal(t, before, reserved.Footprint())
		require.Less(t, grown.Footprint(), 17*size)
	}
}
