//nolint:errcheck // these scores are valid, and the results are checked
package zset_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/zset"
)

func TestJSONAndFmtOfAFieldHeldByValue(t *testing.T) {
	var game, loaded struct{ Board board }
	game.Board.Add("kim", inf)
	game.Board.Add("lee", 1.5)
	game.Board.Add(`"x"`, -inf)
	require.Equal(t, `&{zset["x":-Inf lee:1.5 kim:+Inf]}`, fmt.Sprint(&game))

	data, err := json.Marshal(&game)
	require.NoError(t, err)
	require.JSONEq(t, `{"Board":[{"member":"\"x\"","score":"-inf"},{"member":"lee","score":1.5},{"member":"kim","score":"inf"}]}`, string(data))
	require.NoError(t, json.Unmarshal(data, &loaded))
	require.Equal(t, entries(game.Board.All()), entries(loaded.Board.All()))

	data, err = json.Marshal(map[string]board{"empty": {}}) // not addressable
	require.NoError(t, err)
	require.JSONEq(t, `{"empty":[]}`, string(data))
}

func TestJSONKeepsTiesAndExactIntegers(t *testing.T) {
	for _, options := range everyOrder {
		s, loaded := zset.New[uint64, int64](options), zset.New[uint64, int64](options)
		for _, member := range []uint64{2, 3, 1} {
			s.Add(member, 1<<62+1)
		}
		data, err := json.Marshal(s)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, loaded))
		require.Equal(t, entries(s.All()), entries(loaded.All()))
	}
}

func TestBadJSONChangesNothing(t *testing.T) {
	s := numbered(2)
	for _, text := range []string{
		`{"a":1}`, `[{"member":"a"}]`, `[{"score":1}]`, `[null]`, `[{"member":"a","score":"nan"}]`, `[{"member":"a","score":1e999}]`,
		`[{"member":"a","score":1},{"member":"a","score":2}]`,
	} {
		require.Error(t, json.Unmarshal([]byte(text), s), text)
	}
	require.NoError(t, json.Unmarshal([]byte("null"), s))
	require.Equal(t, entries(numbered(2).All()), entries(s.All()))
}

func TestStoredFormat(t *testing.T) {
	s := zset.New[string, int](zset.Options{LowWins: true, Ties: zset.FirstCome})
	s.Add("b", 1)
	s.Add("a", 1)
	data, err := s.MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, "01"+"087a73657420732069"+"03"+"02"+"016202"+"016102", hex.EncodeToString(data[:len(data)-8]))
	require.Error(t, new(board).UnmarshalBinary(data), "the scores are of another type")
}

func sealed(body func(*codec.Writer)) []byte {
	return codec.Marshal("zset", body, codec.ClassText, codec.ClassFloat)
}

func TestCorruptDataChangesNothing(t *testing.T) {
	for _, n := range sizes {
		good := entries(numbered(n).All())
		for reason, c := range map[string]struct {
			options byte
			count   int
			last    entry
		}{
			"unknown options": {8, n + 1, entry{"z", 1e6}},
			"cut short":       {0, 1 << 29, entry{"z", 1e6}},
			"follow the end":  {0, n, entry{"z", 1e6}},
			"not a number":    {0, n + 1, entry{"z", nan}},
			"out of order":    {0, n + 1, entry{"a", float64(n - 1)}},
			"comes twice":     {0, n + 1, entry{name(0), 1e6}},
		} {
			s := numbered(2)
			err := s.UnmarshalBinary(sealed(func(w *codec.Writer) {
				w.Byte(c.options)
				w.Count(c.count)
				for _, e := range append(good, c.last) {
					w.Text(e.Member)
					w.Float(e.Score)
				}
			}))
			require.ErrorIs(t, err, codec.ErrCorrupt)
			require.ErrorContains(t, err, reason)
			require.Equal(t, good[:2], entries(s.All()))
		}
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	for _, n := range []int{0, 3, 30, 130} {
		var w codec.Writer
		tree(numbered(n)).Encode(&w, codec.Strings, codec.Floats)
		f.Add(w.Buffered())
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var s board
		err := s.UnmarshalBinary(sealed(func(w *codec.Writer) {
			for _, b := range body {
				w.Byte(b)
			}
		}))
		if err != nil {
			require.Zero(t, s.Len())
		}
		s.Add("new", 1)
		require.NoError(t, tree(&s).Check())
	})
}
