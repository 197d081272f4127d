// Package set provides [Set], Redis's set for any comparable type.
//
// Beside membership and set algebra, a Set picks and pops uniform random
// members, can be scanned with a cursor while it changes, and clones in O(1).
// It grows and shrinks in small steps, so no write stalls and memory
// returns as members leave.
//
// # Order
//
// A Set that has never held more than 128 members iterates in the order of
// insertion, as a small Redis set does. In a larger one, a deletion moves the
// last member into the gap. Either way the order, and every random pick, depends
// only on the operations and on the generator that the caller passes.
//
// # Loops
//
// A loop over a Set may delete the current member. Any other change panics when
// the loop goes on.
//
// # Members
//
// Members are compared with ==. As in a Go map, a NaN is equal to no member, so
// each Add of one adds a member that only loops, random picks, pops,
// [Set.DeleteFunc] and [Set.Clear] reach. An interface member that holds a
// slice, map or func behaves like NaN, where a Go map would panic.
//
// # Concurrency
//
// Any number of goroutines may read and clone a Set while none writes to it. A
// clone and its original may be used by different goroutines.
package set
