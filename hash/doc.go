// Package hash provides [Map], Redis's hash for any key and value type.
//
// Beside what a Go map does, a Map picks uniform random entries, can be scanned
// with a cursor while it changes, and clones in O(1). It grows and shrinks in
// small steps, so no write stalls and memory returns as entries leave.
//
// # Order
//
// A Map that has never held more than 512 entries iterates in the order of
// insertion, as a small Redis hash does. In a larger one, a deletion moves the
// last entry into the gap. Either way the order, and every random pick, depends
// only on the operations and on the generator that the caller passes.
//
// # Loops
//
// A loop over a Map may set the value of any key that is present, and delete
// the current key. Any other change panics when the loop goes on.
//
// # Keys
//
// Keys are compared with ==. As in a Go map, a NaN is equal to no key, so each
// Set of one adds an entry that only loops, random picks, [Map.DeleteFunc] and
// [Map.Clear] reach. An interface key that holds a slice, map or func behaves
// like NaN, where a Go map would panic.
//
// # Concurrency
//
// Any number of goroutines may read and clone a Map while none writes to it. A
// clone and its original may be used by different goroutines.
package hash
