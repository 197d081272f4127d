// Package conventions_test checks that the containers behave alike.
package conventions_test

import (
	"encoding"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/geo"
	"github.com/kermes/kermes/hash"
	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/list"
	"github.com/kermes/kermes/set"
	"github.com/kermes/kermes/stream"
	"github.com/kermes/kermes/zset"
)

type container interface {
	fmt.Stringer
	json.Marshaler
	json.Unmarshaler
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
	Clear()
	Footprint() int
}

type kind struct {
	name       string
	errCorrupt error
	blank      func() container
	full       container
	fromNil    container // collected from a nil iterator
}

func kindOf[C any, P interface {
	*C
	container
}](name string, errCorrupt error, full, fromNil P) kind {
	return kind{name, errCorrupt, func() container { return P(new(C)) }, full, fromNil}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func kinds() []kind {
	return []kind{
		kindOf("list", list.ErrCorrupt, list.Of(1, 2), list.Collect[int](nil)),
		kindOf("hash", hash.ErrCorrupt, hash.Collect(slices.All([]int{1, 2})), hash.Collect[int, int](nil)),
		kindOf("set", set.ErrCorrupt, set.Of(1, 2), set.Collect[int](nil)),
		kindOf("zset", zset.ErrCorrupt, must(zset.Collect(maps.All(map[string]float64{"a": 1}))), must(zset.Collect[string, float64](nil))),
		kindOf("bitmap", bitmap.ErrCorrupt, bitmap.Of(1, 2), bitmap.Collect(nil)),
		kindOf("hll", hll.ErrCorrupt, hll.Collect(slices.Values([]string{"a"})), hll.Collect(nil)),
		kindOf("geo", geo.ErrCorrupt, must(geo.Collect(maps.All(map[string]geo.Point{"a": {Lon: 1}}))), must(geo.Collect[string](nil))),
		kindOf("stream", stream.ErrCorrupt, must(stream.Collect(maps.All(map[stream.ID]string{{Ms: 1}: "a"}))), must(stream.Collect[string](nil))),
	}
}

func TestNilIteratorAndClearGiveEmpty(t *testing.T) {
	for _, k := range kinds() {
		empty := k.blank().String()
		require.Equal(t, empty, k.fromNil.String(), k.name)
		require.NotEqual(t, empty, k.full.String(), k.name)
		k.full.Clear()
		require.Equal(t, empty, k.full.String(), k.name)
	}
	new(list.List[int]).PushFrontAll(nil)
	require.Zero(t, must(new(geo.Index[string]).AddAll(nil)))
	require.Zero(t, must(new(zset.Set[string, float64]).AddAll(nil)))
}

func TestLoadsReplaceTheContents(t *testing.T) {
	for _, k := range kinds() {
		loaded, empty := k.blank(), k.blank()
		for _, from := range []container{k.full, k.full, empty} {
			require.NoError(t, loaded.UnmarshalBinary(must(from.MarshalBinary())), k.name)
			require.Equal(t, from.String(), loaded.String(), k.name)
		}
		for _, from := range []container{k.full, k.full, empty} {
			require.NoError(t, loaded.UnmarshalJSON(must(from.MarshalJSON())), k.name)
			require.Equal(t, from.String(), loaded.String(), k.name)
		}
	}
}

func TestBadDataIsNamedAndChangesNothing(t *testing.T) {
	all := kinds()
	for i, k := range all {
		before, data := k.full.String(), must(k.full.MarshalBinary())
		require.ErrorIs(t, k.full.UnmarshalBinary(nil), k.errCorrupt, k.name)
		require.ErrorIs(t, k.full.UnmarshalBinary(data[1:]), k.errCorrupt, k.name)
		require.ErrorIs(t, k.full.UnmarshalBinary(must(all[(i+1)%len(all)].full.MarshalBinary())), k.errCorrupt, k.name)

		future := data[:len(data)-8]
		future[0]++
		future = binary.LittleEndian.AppendUint64(future, xxhash.Sum64(future))
		require.ErrorIs(t, k.full.UnmarshalBinary(future), errors.ErrUnsupported, k.name)

		var wrongType *json.UnmarshalTypeError
		err := k.full.UnmarshalJSON([]byte("true"))
		require.ErrorAs(t, err, &wrongType, k.name)
		require.ErrorContains(t, err, k.name+": json")
		require.NoError(t, k.full.UnmarshalJSON([]byte("null")), k.name)
		require.Equal(t, before, k.full.String(), k.name)
	}
	for _, text := range []string{`[{"lon":1}]`, `[{"member":"a","lon":1,"lat":1},{"member":"a","lon":1,"lat":1}]`} {
		require.ErrorIs(t, new(geo.Index[string]).UnmarshalJSON([]byte(text)), geo.ErrCorrupt)
	}
	for _, text := range []string{`[{"score":1}]`, `[{"member":"a","score":1},{"member":"a","score":1}]`} {
		require.ErrorIs(t, new(zset.Set[string, float64]).UnmarshalJSON([]byte(text)), zset.ErrCorrupt)
	}
}

func TestBackwardLoopsOverTables(t *testing.T) {
	keys := func(seq iter.Seq2[int, int]) iter.Seq[int] {
		return func(yield func(int) bool) { seq(func(key, _ int) bool { return yield(key) }) }
	}
	for _, size := range []int{2, 100, 3000} {
		m := hash.Collect(slices.All(make([]int, size)))
		s := set.Collect(m.Keys())
		for _, table := range []struct {
			backward iter.Seq[int]
			delete   func(int) bool
		}{{keys(m.Backward()), m.Delete}, {s.Backward(), s.Delete}} {
			next := size - 1
			for key := range table.backward {
				require.Equal(t, next, key)
				if next--; key%3 == 2 {
					table.delete(key)
				}
			}
			require.Equal(t, -1, next)
			require.PanicsWithValue(t, "hash or set: changed during a loop, other than by deleting the current element", func() {
				for range table.backward {
					table.delete(0)
				}
			})
		}
	}
}
