// Package stream is an append-only log with consumer groups, like Redis's
// streams, for payloads of any type.
//
// Each entry has an [ID], made of a time and a sequence number, that is greater
// than every ID before it. Entries can be read by range in both directions,
// deleted, and trimmed from the front.
//
// A [Group] shares the entries out among named consumers. An entry that was
// delivered stays pending until it is acknowledged, and another consumer can
// claim it if the first one fails.
//
// Calls that need the time read the system clock, unless they are given one
// through [AddOptions] or [Group.At]. Times are kept in whole milliseconds.
//
// A Stream has no locks: any number of goroutines may read or clone one, or a
// single goroutine may write to it. Reading through a group is a write.
package stream
