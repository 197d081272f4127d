package rdbfile

import (
	"encoding/binary"
	"hash/crc64"
	"sync"
)

// jones is the polynomial of Redis's CRC.
const jones = 0x95ac9329ac4bc9b5

// crcTables gives at [k][b] the CRC of byte b and then k zeros. hash/crc64 keeps such
// tables only for its own polynomials: for others, it builds them in each call or does without.
var crcTables = sync.OnceValue(func() *[8]crc64.Table {
	t := &[8]crc64.Table{*crc64.MakeTable(jones)}
	for k := 1; k < len(t); k++ {
		for b, sum := range &t[k-1] {
			t[k][b] = t[0][byte(sum)] ^ sum>>8
		}
	}
	return t
})

// checksum extends a CRC, eight bytes at a time. Unlike Go's, Redis's is inverted at neither end.
func checksum(sum uint64, data []byte) uint64 {
	t := crcTables()
	for ; len(data) >= 8; data = data[8:] {
		x := sum ^ binary.LittleEndian.Uint64(data)
		sum = (t[7][byte(x)] ^ t[6][byte(x>>8)]) ^ (t[5][byte(x>>16)] ^ t[4][byte(x>>24)]) ^
			((t[3][byte(x>>32)] ^ t[2][byte(x>>40)]) ^ (t[1][byte(x>>48)] ^ t[0][byte(x>>56)]))
	}
	for _, b := range data {
		sum = t[0][byte(sum)^b] ^ sum>>8
	}
	return sum
}
