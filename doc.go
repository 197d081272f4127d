// Package kermes is the root of a library of Redis-style data structures that
// run in your process. It exports nothing; import the package that you need.
//
// The containers work on their own, with your element types and without locks:
//
//   - [github.com/kermes/kermes/zset]: sorted sets and leaderboards
//   - [github.com/kermes/kermes/list]: sequences and queues
//   - [github.com/kermes/kermes/hash]: maps with random picks and cursors
//   - [github.com/kermes/kermes/set]: sets and their algebra
//   - [github.com/kermes/kermes/bitmap]: bits and bit fields
//   - [github.com/kermes/kermes/hll]: counts of distinct things
//   - [github.com/kermes/kermes/geo]: places, searched by distance
//   - [github.com/kermes/kermes/stream]: logs with consumer groups
//
// The keyspace ties them together, for any number of goroutines:
//
//   - [github.com/kermes/kermes/keyspace]: named values with TTLs, transactions and persistence
//   - [github.com/kermes/kermes/keyspace/redistest]: a fake Redis for unit tests
//   - [github.com/kermes/kermes/keyspace/server]: Redis's protocol
//   - [github.com/kermes/kermes/keyspace/rdb]: Redis's dump files, in and out
//   - [github.com/kermes/kermes/keyspace/replica]: a live copy of a Redis primary
//   - [github.com/kermes/kermes/persist]: the log and snapshot files
package kermes
