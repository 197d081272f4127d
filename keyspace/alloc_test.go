//go:build !race

// The race detector makes pools drop some of what they are given.

package keyspace_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/keyspace"
	"github.com/kermes/kermes/stream"
)

// A call allocates only for the strings that it stores.
func TestAllocations(t *testing.T) {
	for _, options := range []keyspace.Options{{}, {MemoryLimit: 1 << 20, Eviction: keyspace.EvictLRU}} {
		db, _ := frozen(t, options)
		recent := db.ZSet("recent").Capped(5).Expiring(time.Hour)
		good(db.Str("counter").Incr(1000))
		good(db.List("list").PushBack("first"))
		good(db.Str("sum").Incr(1000))
		done(db.Stream("stream").Group("group").Create(keyspace.OnlyNew()))
		good(db.Str("log").Append(strings.Repeat("x", 1000)))
		good(db.Str("pages").SetRange(1, strings.Repeat("x", 1000)))
		for _, c := range []struct {
			call   string
			allocs float64
			run    func()
		}{
			{"SET", 1, func() { done(db.Str("text").Set("value")) }},
			{"SET with TTL", 1, func() { done(db.Str("timed").Expiring(time.Hour).Set("value")) }},
			{"GET", 0, func() { found(db.Str("text").Get()) }},
			{"GET with TTL", 0, func() { found(db.Str("timed").Get()) }},
			{"GET of a missing key", 0, func() { found(db.Str("missing").Get()) }},
			{"INCR", 1, func() { good(db.Str("counter").Incr(1)) }},
			{"INCRBYFLOAT", 1, func() { good(db.Str("sum").IncrDecimal("0.1")) }},
			{"APPEND and GET", 0, func() { good(db.Str("log").Append("x")); found(db.Str("log").Get()) }},
			{"SETRANGE", 0, func() { good(db.Str("pages").SetRange(500, "more than a word")) }},
			{"GET of a bitmap", 0, func() { found(db.Str("pages").Get()) }},
			{"BITOP again", 0, func() { good(db.Bitmap("not").Store(keyspace.Not, "pages")) }},
			{"EXPIRE", 0, func() { good(db.Key("timed").Expire(time.Hour)) }},
			{"HSET", 1, func() { good(db.Hash("hash").Set("field", "value")) }},
			{"HGET", 0, func() { found(db.Hash("hash").Get("field")) }},
			{"HINCRBY", 1, func() { good(db.Hash("hash").Incr("count", 1000)) }},
			{"HEXPIRE", 0, func() { good(db.Hash("hash").ExpireFields(keyspace.After(time.Hour), keyspace.Always, "count")) }},
			{"HRANDFIELD", 0, func() { found(db.Hash("hash").Random()) }},
			{"HRANDFIELD with a count", 1, func() { good(db.Hash("hash").Sample(5)) }},
			{"SADD of a member", 0, func() { good(db.Set("set").Add("member")) }},
			{"RPUSH and LPOP", 1, func() { good(db.List("list").PushBack("next")); found(db.List("list").PopFront()) }},
			{"LMOVE", 0, func() { found(db.List("list").Move(keyspace.Back, db.List("list"), keyspace.Front)) }},
			{"BLMOVE", 0, func() { found(db.List("list").MoveWait(background, keyspace.Back, db.List("list"), keyspace.Front)) }},
			{"RPUSH and BLPOP", 2, func() { good(db.List("list").PushBack("next")); found(db.List("list").PopFrontWait(background)) }},
			{"LPOS", 0, func() { found(db.List("list").Index("next")) }},
			{"TTL", 0, func() { found(db.Key("timed").TTL()) }},
			{"DBSIZE", 0, func() { good(db.Len()) }},
			{"RANDOMKEY", 0, func() { found(db.RandomKey()) }},
			{"ZINCRBY", 0, func() { good(db.ZSet("board").Incr("kim", 1)) }},
			{"ZRANK", 0, func() { found(db.ZSet("board").Rank("kim")) }},
			{"Bump of a member", 0, func() { done(recent.Bump("term")) }},
			{"XACK", 0, func() { good(db.Stream("stream").Group("group").Ack(stream.ID{Ms: 1})) }},
			{"XREADGROUP", 0, func() { good(db.Stream("stream").Group("group").Read("consumer", 1)) }},
			{"PFADD", 0, func() { good(db.HLL("sketch").Add("element")) }},
		} {
			assert.Equal(t, c.allocs, testing.AllocsPerRun(100, c.run), "%s, with %+v", c.call, options)
		}
	}
}
