//go:build unix && (!linux || race)

package rawio

import "syscall"

// These also tell the race detector which bytes they touch.
var read, write = syscall.Read, syscall.Write
