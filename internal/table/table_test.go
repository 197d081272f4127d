package table_test

import (
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/hashing"
	"github.com/kermes/kermes/internal/table"
)

// model pairs a table with the entries that it must have, by position.
type model[K, V comparable] struct {
	table   *table.Table[K, V]
	entries []table.Entry[K, V]
	ordered int // the size up to which DeleteAt keeps the order
	key     func(int) K
	value   func(int) V
	serial  int
}

func (m *model[K, V]) clone() *model[K, V] {
	c := *m
	c.table, c.entries = m.table.Clone(), slices.Clone(m.entries)
	return &c
}

// step makes one random change, and returns how to undo it in the table.
func (m *model[K, V]) step(t *testing.T, rng *rand.Rand, grow bool) (undo func()) {
	m.serial++
	n, roll := len(m.entries), rng.IntN(10)
	if n == 0 || roll > 0 && (roll > 2) == grow {
		e := table.Entry[K, V]{Key: m.key(m.serial), Value: m.value(m.serial)}
		pos, added := m.table.Put(e.Key)
		if pos != n || !added {
			t.Fatalf("Put of a new key returned %d, %t at size %d", pos, added, n)
		}
		*m.table.Mutable(pos) = e.Value
		m.entries = append(m.entries, e)
		return func() { m.table.DeleteAt(pos) }
	}
	pos := rng.IntN(n)
	e := m.entries[pos]
	if roll == 0 {
		m.entries[pos].Value = m.value(m.serial)
		*m.table.Mutable(pos) = m.entries[pos].Value
		m.table.ReplaceKey(pos, e.Key)
		return func() { *m.table.Mutable(pos) = e.Value }
	}
	swap := rng.IntN(3) == 0
	if swap || n > m.ordered {
		m.entries[pos] = m.entries[n-1]
		m.entries = m.entries[:n-1]
	} else {
		m.entries = slices.Delete(m.entries, pos, pos+1)
	}
	if swap {
		m.table.SwapDeleteAt(pos, m.table.Hash(m.table.At(pos).Key))
		return func() { m.table.SwapInsertAt(pos, e.Key, e.Value) }
	}
	m.table.DeleteAt(pos)
	return func() { m.table.InsertAt(pos, e.Key, e.Value) }
}

func (m *model[K, V]) walkTo(t *testing.T, rng *rand.Rand, size int) (undos []func()) {
	for len(m.entries) != size {
		undos = append(undos, m.step(t, rng, len(m.entries) < size))
		if len(m.entries) < 20 || len(undos)%200 == 0 {
			m.verify(t)
		}
	}
	m.verify(t)
	return undos
}

func (m *model[K, V]) verify(t *testing.T) {
	require.NoError(t, m.table.Check())
	require.Equal(t, len(m.entries), m.table.Len())
	for pos, want := range m.entries {
		if got := *m.table.At(pos); got != want && (!unequal(got.Key) || !unequal(want.Key)) {
			t.Fatalf("position %d of %d holds %v, not %v", pos, len(m.entries), got, want)
		}
	}
}

func unequal[K comparable](key K) bool {
	same := key
	return same != key
}

// run visits sizes on both sides of each change of form. Every leg is first
// walked and rolled back, and leaves a clone that must not change.
func (m *model[K, V]) run(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	m.table = new(table.Table[K, V])
	var clones []*model[K, V]
	for _, size := range []int{1, 9, 3, 128, 129, 63, 200, 512, 513, 1024, 1025, 500, 3000, 513, 100, 1100, 0, 10} {
		before := slices.Clone(m.entries)
		for _, undo := range slices.Backward(m.walkTo(t, rng, size)) {
			undo()
		}
		m.entries = before
		m.verify(t)
		m.walkTo(t, rng, size)
		clones = append(clones, m.clone())
	}
	for _, clone := range clones {
		clone.verify(t)
		clone.walkTo(t, rng, len(clone.entries)*3/4+5)
	}
	m.verify(t)
}

func identity(i int) int { return i }

func TestModel(t *testing.T) {
	t.Run("hash", (&model[string, int]{ordered: 512, key: strconv.Itoa, value: identity}).run)
	t.Run("set", (&model[int, table.Member]{
		ordered: 128, key: identity, value: func(int) table.Member { return table.Member{} },
	}).run)
	t.Run("wide values", (&model[int, [150]int]{
		ordered: 512, key: identity, value: func(i int) [150]int { return [150]int{i} },
	}).run)
	t.Run("NaN keys", (&model[float64, int]{ordered: 512, value: identity, key: func(i int) float64 {
		if i%3 == 0 {
			return math.NaN()
		}
		return float64(i)
	}}).run)
}

func TestCallerSuppliesTheHash(t *testing.T) {
	hasher := hashing.Seeded[string](1)
	var tab table.Table[string, int]
	tab.UseHasher(hasher)
	for range 2 {
		for i := range 2000 {
			key := strconv.Itoa(i)
			pos, added := tab.PutHashed(hasher.Hash(key), key)
			entry, found := tab.LookupHashed(hasher.Hash(key), key)
			require.True(t, added && entry != nil && pos == i && found == i)
		}
		require.NoError(t, tab.Check())
		tab.Clear()
	}
}

func TestSmallTablesAreSmall(t *testing.T) {
	require.LessOrEqual(t, unsafe.Sizeof(table.Table[string, string]{}), uintptr(64))
	require.Equal(t, unsafe.Sizeof(""), unsafe.Sizeof(table.Entry[string, table.Member]{}))
}

func numbered(n int) *table.Table[string, string] {
	tab := new(table.Table[string, string])
	for i := range n {
		tab.Append(strconv.Itoa(i), "v")
	}
	return tab
}

func encode(tab *table.Table[string, string]) []byte {
	var w codec.Writer
	tab.Encode(&w, codec.Strings, codec.Strings)
	return w.Buffered()
}

func TestEncodeStreamsInChunks(t *testing.T) {
	var chunks [][]byte
	w := codec.NewWriter(func(chunk []byte) error { chunks = append(chunks, slices.Clone(chunk)); return nil })
	original := numbered(70000)
	original.Encode(w, codec.Strings, codec.Strings)
	require.NoError(t, w.Flush())
	require.Greater(t, len(chunks), 1)

	r := codec.NewChunkReader(func() (chunk []byte, err error) {
		if len(chunks) == 0 {
			return nil, io.EOF
		}
		chunk, chunks = chunks[0], chunks[1:]
		return chunk, nil
	})
	var loaded table.Table[string, string]
	loaded.Decode(r, codec.Strings, codec.Strings)
	require.NoError(t, r.Err())
	require.NoError(t, loaded.Check())
	require.Equal(t, encode(original), encode(&loaded))
}

func TestDecodeRefusesBadBodies(t *testing.T) {
	bodies := [][]byte{nil, {0xff, 0xff, 0xff, 0xff, 0x07, 1, 'a', 1, 'b'}}
	for _, n := range []int{2, 20, 1100} {
		twice := numbered(n)
		twice.ReplaceKey(n-1, "0")
		whole := encode(numbered(n))
		bodies = append(bodies, encode(twice), whole[:len(whole)-1])
	}
	for _, body := range bodies {
		tab, r := numbered(3), codec.NewReader(body)
		tab.Decode(r, codec.Strings, codec.Strings)
		require.ErrorIs(t, r.Err(), codec.ErrCorrupt)
		require.Equal(t, encode(numbered(3)), encode(tab))
	}
}

func FuzzDecode(f *testing.F) {
	for _, n := range []int{0, 1, 9, 1030} {
		f.Add(encode(numbered(n)))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var tab, again table.Table[string, string]
		tab.Decode(codec.NewReader(body), codec.Strings, codec.Strings)
		require.NoError(t, tab.Check())
		again.Decode(codec.NewReader(encode(&tab)), codec.Strings, codec.Strings)
		require.Equal(t, encode(&tab), encode(&again))
	})
}

func TestFillAndLookupEach(t *testing.T) {
	for _, n := range []int{0, 8, 9, 1024, 1025, 5000} {
		var keys, asked []string
		for i := range n {
			keys = append(keys, strconv.Itoa(i))
			asked = append(asked, strconv.Itoa(i), "")
		}
		var tab table.Table[string, int]
		tab.Fill(keys)
		require.NoError(t, tab.Check())
		var found []string
		tab.LookupEach(asked, func(i int, entry *table.Entry[string, int]) {
			require.Same(t, tab.At(i/2), entry)
			found = append(found, asked[i])
		})
		require.Equal(t, keys, found)
	}
}
