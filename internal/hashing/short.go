package hashing

import (
	"math/bits"

	"github.com/kermes/kermes/internal/inline"
)

// MaxShort is the length of the longest string that a [Short] holds.
const MaxShort = 16

// Short is the two words that the kernel reads of a short string. With the length,
// they tell it from all others.
type Short struct{ head, tail uint64 }

// Shorten reads a string of up to [MaxShort] bytes.
func Shorten(s string) (short Short) {
	inline.Do(func() {
		switch n := len(s); {
		case n >= 8:
			short = Short{load64(s, 0), load64(s, n-8)}
		case n >= 4:
			short = Short{load32(s, 0), load32(s, n-4)}
		case n > 0:
			short = Short{uint64(s[0]) ^ uint64(s[n/2])<<8, uint64(s[n-1])}
		}
	})
	return short
}

// Both returns a.Hash(s) and b.Hash(s), at little more than the cost of one if s is short.
func Both(a, b Hasher[string], s string) (uint64, uint64) {
	return inline.Call2(func() (uint64, uint64) {
		if len(s) > MaxShort {
			return hashLong(a.seed, s), hashLong(b.seed, s)
		}
		short := Shorten(s)
		return mix(a.seed^short.head, a.seed*golden^short.tail, uint64(len(s))),
			mix(b.seed^short.head, b.seed*golden^short.tail, uint64(len(s)))
	})
}

func hashLong(seed uint64, s string) uint64 {
	left, right := absorb(s, seed, seed*golden)
	return mix(left, right, uint64(len(s)))
}

// mix makes a hash of a key's two factors.
func mix[W uint64](left, right, length W) W {
	high, low := bits.Mul64(uint64(left), uint64(right))
	return fold(W(low)^root2, W(high)^root3^length) | ordinary
}
