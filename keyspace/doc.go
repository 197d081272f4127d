// Package keyspace is a Redis-style database that lives in your process: named
// values of many types, with TTLs, transactions, eviction, blocking and pub/sub.
//
//	db := keyspace.New(nil)
//	defer db.Close()
//
//	visits, err := db.Str("visits").Incr(1)
//	added, err := db.ZSet("board").Add("kim", 100)
//
// A [DB] is safe for any number of goroutines. Each call is atomic, and one that
// returns an error has changed nothing.
//
// # Handles
//
// A handle, such as [Str] or [ZSet], is a small value that names a key. Making
// one touches no data, and it can be kept and shared. Redis's rules hold: a write
// creates the key, the last element takes it away (a stream stays), a missing key
// reads as empty, and a key of another type is [ErrWrongType]. Bitmaps and
// HyperLogLogs are strings, and a geo index is a sorted set. Index ranges are
// inclusive, negative from the end, and clamped.
//
// Every handle has the methods of [Key], which act on the key as a whole. Drop
// removes the key, while Delete removes elements.
//
// Options belong to a handle and are not stored. Each write through the handle
// applies them in the same atomic step:
//
//	recent := db.ZSet("recent:kim").Capped(5).Expiring(24 * time.Hour)
//	err := recent.Bump("gophers") // to the top, trim to five, refresh the TTL
//
// A conditional write whose condition fails applies none, so a failed attempt at
// a lock does not extend it.
//
// # Transactions
//
// [Scope.Update] runs several calls as one step, which an error undoes, and
// [Scope.View] reads several keys at one instant. Inside them, use only the [Tx].
//
// # Costs
//
// A handle's method costs what the container's method of that name does: see
// packages list, hash, set, zset, bitmap, hll, geo and stream. To that it adds
// O(1) to lock and find each key, and the time to copy what it returns. A member's
// deadline takes O(log n) to set or clear.
//
// # Durability
//
// [Open] returns a DB that is kept in a directory, as a snapshot and a log of the
// writes since. [DB.Backup] and [DB.Restore] work on any DB.
//
// # Time
//
// Deadlines are kept to the millisecond, and a key is gone from the instant of its
// deadline. The real clock works inside [testing/synctest]; [Options] takes any other.
package keyspace
