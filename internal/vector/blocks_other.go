//go:build !amd64 || purego

package vector

// Without assembly nothing is accelerated, so the rest is never called.
func accelerated(int) int { return 0 }

func applyBlocks(Op, *byte, *[]byte, *[]byte, int) { panic("unreachable") }
func onesBlocks(*byte, int) int                    { panic("unreachable") }
func tallyBlocks(*byte, int) (uint64, int, int)    { panic("unreachable") }
