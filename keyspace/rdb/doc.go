// Package rdb moves a keyspace in from Redis or Valkey, and out to them, as an RDB file:
// the dump.rdb that SAVE writes, and that redis-cli --rdb fetches.
//
// [Import] reads every format up to those of Redis 8.8 and Valkey 9.1. [Export] by default
// writes one that both load, from Redis 7.0 on. They carry all numbered databases, with
// deadlines, consumer groups and function libraries. What the other side has no place for
// is an error that names the key, unless the options accept its loss.
package rdb
