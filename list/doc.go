// Package list is Redis's list for any element type: a queue, a stack and an
// array in one.
//
// Both ends and any index take O(1). An insertion or deletion in the middle
// shifts a few thousand elements at most, and moves one more for every 2,048
// on the way to the nearer end.
//
// Indexes are Redis's: 0 is the first element and -1 the last. A range includes
// both its ends, and is clamped to the list.
//
// What compares elements is a function, as in package slices, so that a [List]
// can hold any type: see [Contains], [Index], [Positions], [InsertBefore],
// [InsertAfter] and [Delete].
//
// # Loops
//
// The body of a loop may call [List.Set], and may delete the current element.
// The indexes that follow then allow for the deletion. Any other insertion or
// deletion panics, unless the loop ends there.
//
// # Memory
//
// Memory goes back as elements leave, and nothing that was removed is kept
// alive. A queue of steady length does not allocate, and neither does one that
// keeps filling with up to 2,048 elements and draining.
//
// # Concurrency
//
// Any number of goroutines may read or clone a list at once. A write needs the
// list to itself, but does not disturb its clones.
package list
