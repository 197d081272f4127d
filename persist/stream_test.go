package persist_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/persist"
)

func backup(t testing.TB, chunks ...string) []byte {
	var out bytes.Buffer
	w := persist.NewSnapshotWriter(&out)
	for _, chunk := range chunks {
		require.NoError(t, w.WriteChunk([]byte(chunk)))
	}
	require.NoError(t, w.Finish())
	require.ErrorIs(t, w.WriteChunk(nil), persist.ErrClosed)
	return out.Bytes()
}

func restore(r io.Reader) (chunks []string, err error) {
	err = persist.ReadSnapshot(r, collect(&chunks))
	return chunks, err
}

func TestBackupThroughAwkwardReaders(t *testing.T) {
	small := []string{"ant", "", strings.Repeat("b", 4090), strings.Repeat("c", 70_000), "fly"}
	for _, chunks := range [][]string{nil, small} {
		for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
			got, err := restore(wrap(bytes.NewReader(backup(t, chunks...))))
			require.NoError(t, err)
			require.True(t, slices.Equal(chunks, got))
		}
	}
	large := slices.Concat(small, []string{strings.Repeat("d", 3<<20)}, small, []string{strings.Repeat("e", 4<<20)})
	got, err := restore(bytes.NewReader(backup(t, large...)))
	require.NoError(t, err)
	require.True(t, slices.Equal(large, got))
}

func TestBackupIsAsDocumented(t *testing.T) {
	chunks := []string{"ant", "", strings.Repeat("bee", 1<<20)}
	data, le := backup(t, chunks...), binary.LittleEndian
	previous, position := le.Uint64(data[16:]), uint64(0)

	want := le.AppendUint64(le.AppendUint64([]byte("kermes/s\x01\x00\x00\x00\x00\x00\x00\x00"), previous), position)
	want = le.AppendUint64(want, xxhash.Sum64(want))
	frame := func(length uint32, payload string, hash uint64) {
		previous = (previous+position)*0x9e3779b97f4a7c15 ^ hash | 1<<63
		position += frameOverhead + uint64(len(payload))
		want = le.AppendUint64(append(le.AppendUint32(want, length), payload...), previous)
	}
	for _, chunk := range chunks {
		frame(uint32(len(chunk)), chunk, xxhash.Sum64String(chunk))
	}
	frame(0xffffffff, "", 0)
	require.True(t, bytes.Equal(want, data))
}

func TestSnapshotFileIsABackup(t *testing.T) {
	got, err := restore(bytes.NewReader(sample(t, true)[snap2]))
	require.NoError(t, err)
	require.Equal(t, sampleParts[0].items, got)
}

func TestDamagedBackupIsRefused(t *testing.T) {
	data := backup(t, sampleParts[0].items...)
	eachDamage(data, func(damaged []byte, offset int) {
		got, err := restore(bytes.NewReader(damaged))
		require.ErrorIs(t, err, persist.ErrCorrupt)
		want, _ := sampleBefore(snap2, offset)
		require.True(t, slices.Equal(want, got))
	})
	_, err := restore(bytes.NewReader(slices.Concat(data, data)))
	require.ErrorContains(t, err, "bytes follow the end")
	_, err = restore(bytes.NewReader(withVersion(data, 2)))
	require.ErrorIs(t, err, persist.ErrNewerFormat)
	_, err = restore(bytes.NewReader(sample(t, true)[log2]))
	require.ErrorIs(t, err, persist.ErrCorrupt)
}

type stalled struct{}

func (stalled) Read([]byte) (int, error)  { return 0, nil }
func (stalled) Write([]byte) (int, error) { return 0, nil }

func TestFailureOfTheStreamIsNotDamage(t *testing.T) {
	data := backup(t, "ant", "bee")
	for offset := range len(data) + 1 {
		_, err := restore(io.MultiReader(bytes.NewReader(data[:offset]), iotest.ErrReader(errRejected)))
		require.Equal(t, errRejected, err)
	}
	_, err := restore(stalled{})
	require.ErrorIs(t, err, io.ErrNoProgress)

	w := persist.NewSnapshotWriter(stalled{})
	require.ErrorIs(t, w.WriteChunk(nil), io.ErrShortWrite)
	require.ErrorIs(t, w.Finish(), io.ErrShortWrite)
}

func TestAbsurdLengthsCostNoMemory(t *testing.T) {
	files := sample(t, true)
	for _, name := range []string{snap2, log2, manifest} {
		data := append(slices.Clone(files[name]), make([]byte, 10_000)...)
		binary.LittleEndian.PutUint32(data[headerSize:], persist.MaxSize)
		require.Less(t, allocated(func() {
			requireRefusal(t, with(files, name, data), persist.ErrCorrupt)
			_, err := restore(bytes.NewReader(data))
			require.ErrorIs(t, err, persist.ErrCorrupt)
		}), 200<<10)
	}
}
