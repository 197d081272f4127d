package codec_test

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/codec"
)

func TestPrimitivesCrossChunks(t *testing.T) {
	const rounds = 50_000
	var chunks [][]byte
	w := codec.NewWriter(func(chunk []byte) error {
		chunks = append(chunks, bytes.Clone(chunk))
		return nil
	})
	for i := range rounds {
		w.Int(int64(-i))
		w.Float(float64(i) / 3)
		w.Text(strconv.Itoa(i))
		w.Bool(i%2 == 0)
	}
	require.NoError(t, w.Flush())
	require.Greater(t, len(chunks), 2)

	r := codec.NewChunkReader(func() ([]byte, error) {
		if len(chunks) == 0 {
			return nil, io.EOF
		}
		chunk := chunks[0]
		chunks = chunks[1:]
		return chunk, nil
	})
	for i := range rounds {
		if r.Int() != int64(-i) || r.Float() != float64(i)/3 || r.Text() != strconv.Itoa(i) || r.Bool() != (i%2 == 0) {
			t.Fatalf("round %d differs", i)
		}
	}
	require.False(t, r.More())
	require.NoError(t, r.Err())
}

func TestEnvelopeRefusesDamageAndOtherTypes(t *testing.T) {
	data := codec.Marshal("list", func(w *codec.Writer) { w.Text("a") }, codec.ClassText)
	read := func(r *codec.Reader) { r.Text() }
	require.NoError(t, codec.Unmarshal(data, "list", read, codec.ClassText))
	require.ErrorContains(t, codec.Unmarshal(data, "set", read, codec.ClassText), `holds "list s"`)
	for i := range data {
		require.ErrorIs(t, codec.Unmarshal(data[:i], "list", read, codec.ClassText), codec.ErrCorrupt)
		flipped := bytes.Clone(data)
		flipped[i] ^= 1
		require.ErrorIs(t, codec.Unmarshal(flipped, "list", read, codec.ClassText), codec.ErrCorrupt)
	}
}

func TestElementOf(t *testing.T) {
	type level int8
	element, err := codec.ElementOf[level]()
	require.NoError(t, err)
	var w codec.Writer
	element.Write(&w, -7)
	w.Int(300)
	r := codec.NewReader(w.Buffered())
	require.Equal(t, level(-7), element.Read(r))
	element.Read(r)
	require.ErrorContains(t, r.Err(), "does not fit")

	_, err = codec.ElementOf[struct{}]()
	require.ErrorIs(t, err, errors.ErrUnsupported)
}
