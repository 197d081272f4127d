//go:build !amd64 || purego

package ranktree

// Without vector kernels, their callers take the plain Go paths beside them.
const vectors = false

func vectorsFit[S Score]() bool { return false }

func countBelow[S Score](*[64]S, S) int { panic("unreachable") }

func indexByte(*[63]uint8, uint8) int { panic("unreachable") }

func shiftBytes(*[tableCells]uint8, int, int, int) { panic("unreachable") }
