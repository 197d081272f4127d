package resp_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resp"
)

func TestGrownBuffersKeepTheirBytesAndShareNone(t *testing.T) {
	var buffers, want [3][]byte
	for turn := range 120 {
		i, data := turn%len(buffers), bytes.Repeat([]byte{byte(turn)}, 1<<(turn%22))
		buffers[i] = resp.Grow(buffers[i], len(data))
		require.GreaterOrEqual(t, cap(buffers[i])-len(buffers[i]), len(data))
		buffers[i], want[i] = append(buffers[i], data...), append(want[i], data...)
		for j := range buffers {
			require.True(t, bytes.Equal(want[j], buffers[j]), "buffer %d at turn %d", j, turn)
		}
		if turn%4 == 0 {
			buffers[i], want[i] = resp.Recycle(buffers[i]), nil
			require.LessOrEqual(t, cap(buffers[i]), 128<<10)
		}
	}
}

func TestIntegersOfEachWidth(t *testing.T) {
	for n := -11; n <= 1001; n++ {
		var w resp.Writer
		w.Int(n)
		require.Equal(t, fmt.Sprintf(":%d\r\n", n), string(w.Buf))
	}
}
