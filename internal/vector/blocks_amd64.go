//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// blockSize is how many bytes the assembly takes at a time.
const blockSize = 128

// accelerated returns how many of n bytes the assembly can take.
func accelerated(n int) int {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return 0
	}
	return n &^ (blockSize - 1)
}

// In each of these, n is a positive multiple of blockSize.

//go:noescape
func applyBlocks(op Op, dst *byte, first, last *[]byte, n int)

//go:noescape
func onesBlocks(b *byte, n int) int

//go:noescape
func tallyBlocks(registers *byte, n int) (weight uint64, filled, high int)
