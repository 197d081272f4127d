// Package vector holds the inner loops of bitmaps and HyperLogLogs.
//
// Each has a plain Go form. Where the CPU has AVX2, assembly takes the whole
// blocks of the input, and the plain form takes what is left.
package vector

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Op is a way to combine two bytes.
type Op int

// The assembly knows these by their values.
const (
	And    Op = iota
	Or        // a | b
	Xor       // a ^ b
	AndNot    // a &^ b
	Max       // the greater; both must be below 128
)

// Apply sets each dst[i] to sources[0][i] op sources[1][i] op ..., from the left.
// There are at least two sources. They and dst have one length, a multiple of
// eight, and dst may be either of the first two.
func Apply(op Op, dst []byte, sources ...[]byte) {
	_ = sources[1] // the assembly checks nothing
	for _, source := range sources {
		_ = source[:len(dst):len(source)]
	}
	folded, done := sources[0], accelerated(len(dst))
	if done > 0 {
		applyBlocks(op, &dst[0], &sources[0], &sources[len(sources)-1], done)
	}
	for i := 1; i < len(sources) && done < len(dst); i++ {
		applyPlain(op, dst[done:], folded[done:], sources[i][done:])
		folded = dst
	}
}

func applyPlain(op Op, dst, a, b []byte) {
	switch op {
	case And:
		applyWords(dst, a, b, func(x, y uint64) uint64 { return x & y })
	case Or:
		applyWords(dst, a, b, func(x, y uint64) uint64 { return x | y })
	case Xor:
		applyWords(dst, a, b, func(x, y uint64) uint64 { return x ^ y })
	case AndNot:
		applyWords(dst, a, b, func(x, y uint64) uint64 { return x &^ y })
	case Max:
		applyWords(dst, a, b, func(x, y uint64) uint64 {
			const tops = 0x8080808080808080
			xWins := ((x | tops) - y) & tops >> 7 * 0xff
			return x&xWins | y&^xWins
		})
	}
}

// applyWords is small enough to be inlined, and op with it.
func applyWords(dst, a, b []byte, op func(x, y uint64) uint64) {
	for i := 0; i+8 <= len(dst); i += 8 {
		binary.LittleEndian.PutUint64(dst[i:i+8], op(binary.LittleEndian.Uint64(a[i:i+8]), binary.LittleEndian.Uint64(b[i:i+8])))
	}
}

// Ones counts the set bits of b.
func Ones(b []byte) int {
	if done := accelerated(len(b)); done > 0 {
		return onesBlocks(&b[0], done) + onesPlain(b[done:])
	}
	return onesPlain(b)
}

func onesPlain(b []byte) (n int) {
	if len(b) < 8 {
		var word uint64
		for _, v := range b {
			word = word<<8 | uint64(v)
		}
		return bits.OnesCount64(word)
	}
	// The last word overlaps the one before, whose bytes are shifted out of it.
	n = bits.OnesCount64(binary.LittleEndian.Uint64(b[len(b)-8:]) >> (-len(b) & 7 * 8))
	for ; len(b) > 8; b = b[8:] {
		n += bits.OnesCount64(binary.LittleEndian.Uint64(b))
	}
	return n
}

// Span returns how many bytes at the start of b equal v.
func Span(b []byte, v byte) int {
	i, word := 0, uint64(v)*0x0101010101010101
	for i+8 <= len(b) && binary.LittleEndian.Uint64(b[i:]) == word {
		i += 8
	}
	for i < len(b) && b[i] == v {
		i++
	}
	return i
}

// TrimZeros returns b without its trailing zero bytes.
func TrimZeros(b []byte) []byte {
	for len(b) >= 8 && binary.LittleEndian.Uint64(b[len(b)-8:]) == 0 {
		b = b[:len(b)-8]
	}
	for len(b) > 0 && b[len(b)-1] == 0 {
		b = b[:len(b)-1]
	}
	return b
}

// View returns the bytes of s without a copy. They must not be written.
func View(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Text returns b as a string without a copy. It must never be written again.
func Text(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
