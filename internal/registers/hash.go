package registers

import (
	"encoding/binary"
	"math/bits"

	"github.com/kermes/kermes/internal/inline"
)

// hash is Austin Appleby's MurmurHash64A, with Redis's seed.
func hash(b []byte) uint64 {
	return inline.Call(func() uint64 {
		const (
			seed  = 0xadc83b19
			mix   = 0xc6a4a7935bd1e995
			shift = 47
		)
		n := len(b)
		h := seed ^ uint64(n)*mix
		for at := 0; at < n-7; at += 8 {
			k := binary.LittleEndian.Uint64(b[at:]) * mix
			h = (h ^ (k^k>>shift)*mix) * mix
		}
		if left := uint(n % 8); left > 0 {
			// Loads that overlap fetch the last bytes without a loop.
			var tail uint64
			switch {
			case n >= 8:
				tail = binary.LittleEndian.Uint64(b[n-8:n]) >> ((64 - 8*left) % 64)
			case n >= 4:
				tail = uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:n]))<<(8*(left-4)%64)
			default:
				tail = uint64(b[0]) | uint64(b[n/2])<<(8*(left/2)) | uint64(b[n-1])<<(8*(left-1)%64)
			}
			h = (h ^ tail) * mix
		}
		h = (h ^ h>>shift) * mix
		return h ^ h>>shift
	})
}

// valueBits is how many bits of a hash are left to choose a register's value.
const valueBits = 64 - indexBits

// locate returns the register that a hash picks, and its value for it: one more
// than the number of zeros that follow the index's bits.
func locate(hash uint64) (index uint16, value byte) {
	return uint16(hash % Count), byte(bits.TrailingZeros64(hash>>indexBits|1<<valueBits) + 1)
}
