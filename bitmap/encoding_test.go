package bitmap_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/bitmap"
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/pages"
)

func body(b *bitmap.Bitmap) []byte {
	var w codec.Writer
	(*pages.Store)(b).Encode(&w)
	return w.Buffered()
}

func seal(body []byte) []byte {
	return codec.Marshal("bitmap", func(w *codec.Writer) {
		for _, v := range body {
			w.Byte(v)
		}
	})
}

func TestStoredFormat(t *testing.T) {
	require.Equal(t, "\x00\x00", string(body(bitmap.Of())))
	require.Equal(t, "\x1a\x01\x02\x40\x40\x18\x01\x80\x00", string(body(bitmap.Of(1, 9, 200))))
	require.Len(t, body(bitmap.Of(math.MaxUint32)), 13)
}

func TestEncodingStreams(t *testing.T) {
	b := fromString(t, string(bytes.Repeat([]byte("kermes"), 200_000)))
	var chunks [][]byte
	w := codec.NewWriter(func(chunk []byte) error { chunks = append(chunks, bytes.Clone(chunk)); return nil })
	(*pages.Store)(b).Encode(w)
	require.NoError(t, w.Flush())
	require.Greater(t, len(chunks), 3)

	r := codec.NewChunkReader(func() (chunk []byte, err error) {
		if len(chunks) == 0 {
			return nil, io.EOF
		}
		chunk, chunks = chunks[0], chunks[1:]
		return chunk, nil
	})
	var loaded pages.Store
	loaded.Decode(r)
	require.NoError(t, r.Err())
	require.True(t, b.Equal((*bitmap.Bitmap)(&loaded)))
}

func TestFailedLoadsChangeNothing(t *testing.T) {
	b := bitmap.Of(7)
	for _, bad := range []string{"", "\x01", "\x01\x01\x02ab\x00", "\x01\x03\x01a\x00", "\x01\x01\x00\x00", "\x01\x01\x01a", "\xff\xff\xff\xff\x0f\x00"} {
		require.ErrorIs(t, b.UnmarshalBinary(seal([]byte(bad))), bitmap.ErrCorrupt, "%q", bad)
	}
	for _, bad := range []string{`{"bits":[1,-1]}`, `{"bits":[9999999999]}`, `{"len":-1}`} {
		require.ErrorIs(t, json.Unmarshal([]byte(bad), b), bitmap.ErrOffset, bad)
	}
	require.Error(t, json.Unmarshal([]byte(`[1]`), b))
	require.NoError(t, b.UnmarshalJSON([]byte(`null`)))
	require.True(t, b.Equal(bitmap.Of(7)))
}

func TestFieldHeldByValue(t *testing.T) {
	type day struct{ Active bitmap.Bitmap }
	const text = `{"Active":{"len":4,"bits":[1,9]}}`
	days := make([]day, 1)
	require.NoError(t, json.Unmarshal([]byte(text), &days[0]))
	require.Equal(t, "[{[1 9]}]", fmt.Sprint(days))
	data, err := json.Marshal(days)
	require.NoError(t, err)
	require.Equal(t, "["+text+"]", string(data))

	data, err = json.Marshal(day{})
	require.NoError(t, err)
	require.Equal(t, `{"Active":{"len":0,"bits":[]}}`, string(data))
}

func FuzzUnmarshalBinary(f *testing.F) {
	f.Add(body(bitmap.Of(1, 9, 200, 70_000)))
	f.Add(body(bitmap.Of(math.MaxUint32)))
	f.Add(body(bitmap.Not(bitmap.Of(2000))))
	f.Fuzz(func(t *testing.T, data []byte) {
		var b, again bitmap.Bitmap
		if b.UnmarshalBinary(seal(data)) != nil {
			return
		}
		require.NoError(t, (*pages.Store)(&b).Check())
		// Page tables take 10 KB each, and 3 MB at most.
		require.Less(t, b.Footprint(), 150*len(data)+min(32<<10+2048*len(data), 3<<20))
		require.NoError(t, again.UnmarshalBinary(seal(body(&b))))
		require.True(t, again.Equal(&b))
	})
}
