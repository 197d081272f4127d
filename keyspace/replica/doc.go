// Package replica makes a keyspace a live, read-only copy of a Redis or Valkey primary, by
// their own replication protocol. An application then reads natively, with no round trip,
// and sends its writes to the shared server.
//
//	follower, err := replica.Follow(ctx, db, "127.0.0.1:6379", nil)
//	defer follower.Stop()
//	rank, ok, err := db.ZSet("board").RevRank("kim")
//
// The copy is the primary as it was a moment ago, and never shows half of a transaction. To
// read a write of your own, call [Follower.CatchUp] first. While the link is down, readers
// get the last state, and [Follower.Status] says why. A command that can't be applied, or
// whose outcome on the primary is not certain, stops the follower, so that the copy does not
// drift: watch [Follower.Done]. docs/scaling.md lists those commands.
//
// What has expired by the DB's clock is hidden from readers, but is deleted only when the
// primary says so. Until then Len and Stats count it, as a Redis replica's do. Nothing is
// evicted, and the memory limit does not hold.
//
// The primary's changes raise events and wake blocked reads, and its messages go to the DB's
// subscribers. A full sync raises no events, and messages from before it are lost.
package replica
