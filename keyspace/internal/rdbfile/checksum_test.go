package rdbfile

import (
	"hash/crc64"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestChecksumInAnyPiecesIsThePlainCRC(t *testing.T) {
	data := make([]byte, 100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	plain := crc64.MakeTable(jones)
	for end := range data {
		want := ^crc64.Update(^uint64(0), plain, data[:end])
		for cut := range end + 1 {
			require.Equal(t, want, checksum(checksum(0, data[:cut]), data[cut:end]))
		}
	}
}
