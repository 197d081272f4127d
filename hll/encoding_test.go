package hll_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/hll"
	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/registers"
)

const (
	sparseHeader = "HYLL\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80"
	denseHeader  = "HYLL\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80"
)

func seal(body []byte) []byte {
	return codec.Marshal("hll", func(w *codec.Writer) {
		for _, v := range body {
			w.Byte(v)
		}
	})
}

func TestRoundTrips(t *testing.T) {
	for _, n := range []int{0, 1, 1500, 50_000} {
		s := hll.Collect(users(0, n))
		fromRedis, err := hll.FromBytes(s.Bytes())
		require.NoError(t, err)

		var fromBinary, fromJSON hll.Sketch
		data, err := s.MarshalBinary()
		require.NoError(t, err)
		require.NoError(t, fromBinary.UnmarshalBinary(data))
		data, err = json.Marshal(s)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &fromJSON))

		s.AddAll(users(-100, 0))
		for _, loaded := range []*hll.Sketch{fromRedis, &fromBinary, &fromJSON} {
			loaded.AddAll(users(-100, 0))
			require.Equal(t, s.Bytes(), loaded.Bytes())
			require.Equal(t, s.Count(), loaded.Count())
		}
	}
}

func TestStoredFormat(t *testing.T) {
	var s hll.Sketch
	s.Add("a")
	data, err := s.MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, seal([]byte("\x00\x05\x71\xa6\x84\x4e\x57")), data)
}

func TestBadStrings(t *testing.T) {
	for data, want := range map[string]error{
		"":                                    hll.ErrNotSketch,
		"a string of some length":             hll.ErrNotSketch,
		sparseHeader[:15]:                     hll.ErrNotSketch,
		"HYLL\x02" + sparseHeader[5:]:         hll.ErrNotSketch,
		denseHeader + "\x00":                  hll.ErrNotSketch,
		sparseHeader:                          hll.ErrCorrupt,
		sparseHeader + "\x7f":                 hll.ErrCorrupt,
		sparseHeader + "\x7f\xfe":             hll.ErrCorrupt,
		sparseHeader + "\x7f\xff\x00":         hll.ErrCorrupt,
		sparseHeader + "\x7f\xfe\x83":         hll.ErrCorrupt,
		sparseHeader + "\x7f\xf0\x7f\xf0\x80": hll.ErrCorrupt,
	} {
		_, err := hll.FromString(data)
		require.ErrorIs(t, err, want, "%q", data)
	}
}

func TestFailedLoadsChangeNothing(t *testing.T) {
	s := hll.Collect(users(0, 3))
	for _, bad := range []string{"", "\x02\x02\x7f\xff", "\x01\x02\x7f\xff", "\x00\x02\x7f\xfe", "\x00\x02\x7f\xff\x00"} {
		require.ErrorIs(t, s.UnmarshalBinary(seal([]byte(bad))), hll.ErrCorrupt, "%q", bad)
	}
	require.ErrorIs(t, s.UnmarshalJSON([]byte(`"AAAA"`)), hll.ErrNotSketch)
	require.Error(t, s.UnmarshalJSON([]byte(`7`)))
	require.NoError(t, s.UnmarshalJSON([]byte(`null`)))
	require.EqualValues(t, 3, s.Count())
}

func TestForgedRegistersCapTheCount(t *testing.T) {
	s, err := hll.FromString(denseHeader + strings.Repeat("\xff", 12288))
	require.NoError(t, err)
	require.Equal(t, uint64(1<<63), s.Count())
}

func TestFieldHeldByValue(t *testing.T) {
	type page struct{ Visitors hll.Sketch }
	require.Equal(t, "{~0}", fmt.Sprint(page{}))
	data, err := json.Marshal(page{})
	require.NoError(t, err)
	require.Equal(t, `{"Visitors":"SFlMTAEAAAAAAAAAAAAAgH//"}`, string(data))
}

// The stored body is Redis's, so this covers FromBytes too.
func FuzzUnmarshalBinary(f *testing.F) {
	f.Add(false, hll.Collect(users(0, 20)).Bytes()[len(sparseHeader):])
	f.Add(false, []byte("\x81\x82\x80\x7f\xf9"))
	f.Add(true, make([]byte, 12288))
	f.Fuzz(func(t *testing.T, dense bool, body []byte) {
		var s hll.Sketch
		if s.UnmarshalBinary(codec.Marshal("hll", func(w *codec.Writer) { w.Bool(dense); w.Blob(body) })) != nil {
			return
		}
		require.NoError(t, (*registers.Bank)(&s).Check())
		s.Add("x")
		again, err := hll.FromBytes(s.Bytes())
		require.NoError(t, err)
		require.Equal(t, s.Count(), again.Count())
	})
}
