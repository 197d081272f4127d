// Package hashing hashes keys of any comparable type under a secret seed.
//
// Strings and integers, named or not, go through a kernel of two folded
// multiplications, which is quicker than [maphash.Comparable] on short keys.
// Every other type goes through maphash.
package hashing

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/kermes/kermes/internal/inline"
)

// Unequal is the hash of a key that is not equal to itself: one that holds a
// NaN, or an interface value that == would panic on. No other key has it.
const Unequal = 0

// ordinary is set in every other hash. It lies in a part that no index uses.
const ordinary = 1 << 8

// Odd constants with no pattern: the fractions of √2, √3 and the golden ratio.
const (
	root2  = 0x6a09e667f3bcc909
	root3  = 0xbb67ae8584caa73b
	golden = 0x9e3779b97f4a7c15
)

// How a type is hashed. The kind shares a word with the seed, because a Hasher
// is part of every small container.
const (
	kindString = iota + 1
	kindInteger
	kindOther
	kindMask = 3
)

// Hasher hashes keys of type K. Make one with [New] or [Seeded].
type Hasher[K comparable] struct{ seed uint64 }

// New returns a Hasher with a random seed.
func New[K comparable]() Hasher[K] { return Seeded[K](rand.Uint64()) }

// Seeded returns a Hasher whose hashes of strings and integers depend on seed
// alone. Those of other types also differ from one process to the next.
func Seeded[K comparable](seed uint64) Hasher[K] {
	seed = fold(seed^root2, golden) &^ kindMask
	switch kind := reflect.TypeFor[K]().Kind(); {
	case kind == reflect.String:
		return Hasher[K]{seed | kindString}
	case reflect.Int <= kind && kind <= reflect.Uintptr:
		return Hasher[K]{seed | kindInteger}
	}
	return Hasher[K]{seed | kindOther}
}

// IsZero reports whether h is the zero value, which has no seed yet.
func (h Hasher[K]) IsZero() bool { return h.seed == 0 }

// Hash returns the hash of key. It never panics: see [Unequal].
func (h Hasher[K]) Hash(key K) uint64 {
	return inline.Call(func() uint64 {
		// Both factors of the first product are masked by secrets, and no fixed
		// xor turns one secret into the other, so chosen keys can neither zero a
		// factor nor swap the two.
		left, right := h.seed, h.seed*golden
		var length uint64

		bytes := key // a copy, so that key itself can stay in registers

		// The size is a constant in each instantiation, so most cases compile away.
		switch size, kind, p := unsafe.Sizeof(key), h.seed&kindMask, unsafe.Pointer(&bytes); {
		case size == unsafe.Sizeof("") && kind == kindString:
			s := *(*string)(p)
			length = uint64(len(s))
			switch n := len(s); {
			case n > 16:
				left, right = absorb(s, left, right)
			case n >= 8:
				left, right = left^load64(s, 0), right^load64(s, n-8)
			case n >= 4:
				left, right = left^load32(s, 0), right^load32(s, n-4)
			case n > 0:
				left, right = left^uint64(s[0])^uint64(s[n/2])<<8, right^uint64(s[n-1])
			}
		case size == 8 && kind == kindInteger:
			left ^= *(*uint64)(p)
		case size == 4 && kind == kindInteger:
			left ^= uint64(*(*uint32)(p))
		case size == 2 && kind == kindInteger:
			left ^= uint64(*(*uint16)(p))
		case size == 1 && kind == kindInteger:
			left ^= uint64(*(*uint8)(p))
		default:
			sum, ok := general(key)
			if !ok {
				return Unequal
			}
			left ^= sum
		}
		return mix(left, right, length)
	})
}

// Equal returns a == b, where a's hash must not be [Unequal]. It compares short
// strings without the call that == makes.
func (h Hasher[K]) Equal(a, b K) bool {
	return inline.Call(func() bool {
		if unsafe.Sizeof(a) == unsafe.Sizeof("") && h.seed&kindMask == kindString {
			aBytes, bBytes := a, b
			s, t := *(*string)(unsafe.Pointer(&aBytes)), *(*string)(unsafe.Pointer(&bBytes))
			switch n := len(s); {
			case n != len(t):
				return false
			case uint(n-8) <= 8:
				return (load64(s, 0)^load64(t, 0))|(load64(s, n-8)^load64(t, n-8)) == 0
			case uint(n-4) < 4:
				return (load32(s, 0)^load32(t, 0))|(load32(s, n-4)^load32(t, n-4)) == 0
			}
		}
		return a == b
	})
}

// Touch reads a key, and both ends of it if it is a string, so that the cache misses
// overlap other work. The caller must use the result, or the reads are dropped.
func (h Hasher[K]) Touch(key *K) byte {
	return inline.Call(func() byte {
		if unsafe.Sizeof(*key) == unsafe.Sizeof("") && h.seed&kindMask == kindString {
			if s := *(*string)(unsafe.Pointer(key)); len(s) > 0 {
				return s[0] + s[len(s)-1]
			}
		} else if unsafe.Sizeof(*key) > 0 {
			return *(*byte)(unsafe.Pointer(key))
		}
		return 0
	})
}

var processSeed = maphash.MakeSeed()

// general hashes a key of any type, and reports whether it equals itself.
func general[K comparable](key K) (sum uint64, ok bool) {
	defer func() {
		if !ok {
			_ = recover() // from an interface that holds a slice, map or func
		}
	}()
	same := key
	return maphash.Comparable(processSeed, key), same == key
}

// absorb reduces a string of more than 16 bytes to two factors.
func absorb(s string, left, right uint64) (uint64, uint64) {
	secret, tail := left, s[len(s)-16:]
	if len(s) > 48 {
		// Two lanes keep the multiplier busy.
		lane, laneSecret := right*root2, secret*root3
		for ; len(s) > 32; s = s[32:] {
			right = fold(load64(s, 0)^secret, load64(s, 8)^right)
			lane = fold(load64(s, 16)^laneSecret, load64(s, 24)^lane)
		}
		right ^= lane
	}
	for ; len(s) > 16; s = s[16:] {
		right = fold(load64(s, 0)^secret, load64(s, 8)^right)
	}
	return left ^ load64(tail, 0), right ^ load64(tail, 8)
}

// The helpers below are generic only so that they inline. Hash is compiled in
// the package that instantiates it, which has the bodies of generic functions
// but not those of plain ones from a package that it does not import.

// fold multiplies to 128 bits and xors the halves.
func fold[W uint64](a, b W) W {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return W(high ^ low)
}

// load64 reads s[at:at+8] as a little-endian number, without a bounds check.
func load64[S string](s S, at int) uint64 {
	b := (*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(string(s))), at))
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// load32 is load64 for four bytes.
func load32[S string](s S, at int) uint64 {
	b := (*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(string(s))), at))
	return uint64(uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24)
}
