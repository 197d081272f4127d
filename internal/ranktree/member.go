package ranktree

import (
	"encoding/binary"
	"math/bits"
	"runtime"
	"unsafe"

	"github.com/kermes/kermes/internal/inline"
)

// Most string members have 8 to 16 bytes. Two overlapping words cover such a
// string, so it can be compared without a call or an unpredictable branch.

// equal is *a == b.
func equal[M Member](a *M, b M) bool {
	return inline.Call(func() bool {
		if unsafe.Sizeof(b) == 16 { // only a string is so large
			x, y := *(*string)(unsafe.Pointer(a)), *(*string)(unsafe.Pointer(&b))
			if n := len(y); len(x) == n && uint(n-8) <= 8 {
				return (word(x, 0)^word(y, 0))|(word(x, n-8)^word(y, n-8)) == 0
			}
		}
		return *a == b
	})
}

// endsDiffer reports whether two long strings differ in their last 16 bytes, as most
// names do. That spares a scan the call to compare them.
func endsDiffer[M Member](a *M, b M) (differ bool) {
	inline.Do(func() {
		if unsafe.Sizeof(b) == 16 {
			x, y := *(*string)(unsafe.Pointer(a)), *(*string)(unsafe.Pointer(&b))
			n := len(y)
			differ = n > 16 && (len(x) != n || (word(x, n-16)^word(y, n-16))|(word(x, n-8)^word(y, n-8)) != 0)
		}
	})
	return differ
}

// atMost is bit(*a <= b).
func atMost[M Member](a *M, b M) int {
	if unsafe.Sizeof(b) == 16 {
		x, y := *(*string)(unsafe.Pointer(a)), *(*string)(unsafe.Pointer(&b))
		if uint(len(x)-8) <= 8 && uint(len(y)-8) <= 8 {
			// Subtract x from y as three digits: two words padded with zeros, and the length.
			_, borrow := bits.Sub64(uint64(len(y)), uint64(len(x)), 0)
			_, borrow = bits.Sub64(secondDigit(y), secondDigit(x), borrow)
			_, borrow = bits.Sub64(bits.ReverseBytes64(word(y, 0)), bits.ReverseBytes64(word(x, 0)), borrow)
			return int(borrow ^ 1)
		}
		if len(x) >= 8 && len(y) >= 8 && word(x, 0) != word(y, 0) {
			return bit(bits.ReverseBytes64(word(x, 0)) < bits.ReverseBytes64(word(y, 0)))
		}
	}
	return bit(*a <= b)
}

// secondDigit returns the bytes of s after the eighth, the first most significant.
func secondDigit(s string) uint64 {
	return bits.ReverseBytes64(word(s, len(s)-8)) << uint(8*(16-len(s)))
}

// word returns the eight bytes of s from at, which must be in range.
func word(s string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

// warm loads a node's members all at once, ahead of a search among many ties
// that would otherwise wait for them in each of its rounds.
func warm[M Member](members []M) {
	var none M
	sum := 0
	for i := 0; i < len(members); i += 4 { // strings are four to a cache line
		sum += bit(members[i] == none)
	}
	runtime.KeepAlive(sum)
}

// searchTies returns the first position in [lo, hi) of order whose member is above
// the one given, or hi. It is a binary search that waits for memory only twice: it
// loads the seven strings that its next three steps may compare, all at once.
func searchTies[M Member](members []M, order *[slotMask]uint8, lo, hi int, member M) int {
	touched := byte(0)
	for step := 8; step > 0; step /= 8 {
		for i := lo + step - 1; i < hi && unsafe.Sizeof(member) == 16; i += step {
			if s := *(*string)(unsafe.Pointer(&members[order[i]])); s != "" {
				touched += s[0] + s[len(s)-1]
			}
		}
		for jump := 4 * step; jump >= step; jump /= 2 {
			if i := lo + jump - 1; i < hi {
				lo += jump * atMost(&members[order[i]], member)
			}
		}
		hi = min(hi, lo+step-1)
	}
	runtime.KeepAlive(touched)
	return lo
}

// partition returns the first position in [lo, hi) for which before is 0, or hi.
// It probes three at a time and never branches on an answer, so the cache misses
// of the probes overlap.
func partition(lo, hi int, before func(int) int) int {
	for lo < hi {
		step, next := (hi-lo)>>2+1, lo
		for i := lo + step - 1; i < hi; i += step {
			next += step * before(i)
		}
		lo, hi = next, min(next+step-1, hi)
	}
	return lo
}
