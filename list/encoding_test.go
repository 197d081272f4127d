package list_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/tiered"
	"github.com/kermes/kermes/list"
)

func TestJSONAndFmtOfAField(t *testing.T) {
	const text = `{"a":{"Held":[1,2],"Empty":[],"Pointer":[3],"Nil":null}}`
	// A map's values have no address, so methods on the pointer would be missed.
	var byName map[string]struct {
		Held, Empty  list.List[int]
		Pointer, Nil *list.List[int]
	}
	require.NoError(t, json.Unmarshal([]byte(text), &byName))
	data, err := json.Marshal(byName)
	require.NoError(t, err)
	assert.JSONEq(t, text, string(data))
	assert.Equal(t, "map[a:{[1 2] [] [3] <nil>}]", fmt.Sprint(byName))
}

func TestUnmarshalJSONReplacesOrChangesNothing(t *testing.T) {
	l := list.Of(1, 2)
	require.Error(t, json.Unmarshal([]byte(`[3,"x"]`), l))
	require.NoError(t, l.UnmarshalJSON([]byte(`null`)))
	assert.Equal(t, []int{1, 2}, elements(l))
	require.NoError(t, json.Unmarshal([]byte(`[]`), l))
	assert.Zero(t, l.Len())
}

func roundTrip[T comparable](t *testing.T, values ...T) {
	data, err := list.Of(values...).MarshalBinary()
	require.NoError(t, err)
	loaded := list.Of(make([]T, 3)...)
	require.NoError(t, loaded.UnmarshalBinary(data))
	assert.Equal(t, values, elements(loaded))
	assert.NoError(t, tiered.Check(vector(loaded)))
}

func TestBinaryRoundTrip(t *testing.T) {
	type name string
	roundTrip[string](t)
	roundTrip[name](t, "", "a\x00\xff")
	roundTrip(t, upTo(7000)...)
	roundTrip(t, math.Inf(-1), 0.1)
}

func TestStoredFormat(t *testing.T) {
	var w codec.Writer
	vector(list.Of("ab", "")).Encode(&w, codec.Strings)
	assert.Equal(t, "\x02\x02ab\x00", string(w.Buffered()))
}

func TestFailedLoadChangesNothing(t *testing.T) {
	data, err := list.Of(1, 300).MarshalBinary()
	require.NoError(t, err)
	l := list.Of[int8](9)
	assert.ErrorIs(t, l.UnmarshalBinary(data), list.ErrCorrupt, "300 does not fit")
	assert.ErrorIs(t, l.UnmarshalBinary(data[1:]), list.ErrCorrupt)
	assert.Equal(t, []int8{9}, elements(l))
	assert.Error(t, list.Of("a").UnmarshalBinary(data))

	_, err = list.Of(struct{}{}).MarshalBinary()
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorIs(t, list.Of(true).UnmarshalBinary(data), errors.ErrUnsupported)
}

func TestStreaming(t *testing.T) {
	want := slices.Repeat([]string{strings.Repeat("x", 200), "y"}, 4000)
	var chunks [][]byte
	w := codec.NewWriter(func(chunk []byte) error {
		chunks = append(chunks, slices.Clone(chunk))
		return nil
	})
	vector(list.Of(want...)).Encode(w, codec.Strings)
	require.NoError(t, w.Flush())
	require.Greater(t, len(chunks), 2)

	r := codec.NewChunkReader(func() (chunk []byte, err error) {
		if len(chunks) == 0 {
			return nil, io.EOF
		}
		chunk, chunks = chunks[0], chunks[1:]
		return chunk, nil
	})
	var loaded list.List[string]
	vector(&loaded).Decode(r, codec.Strings)
	require.NoError(t, r.Err())
	assert.Equal(t, want, elements(&loaded))
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\x02\x02ab\x00"))
	f.Add([]byte("\xff\xff\xff\xff\x07\x01a"))
	f.Fuzz(func(t *testing.T, body []byte) {
		var l list.List[string]
		r := codec.NewReader(body)
		vector(&l).Decode(r, codec.Strings)
		require.NoError(t, tiered.Check(vector(&l)))
		require.Less(t, l.Footprint(), 256+64*len(body))
		if r.Err() == nil {
			roundTrip(t, elements(&l)...)
		}
	})
}
