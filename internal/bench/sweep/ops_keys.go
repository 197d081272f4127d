package main

import (
	"slices"
	"time"

	"github.com/kermes/kermes/keyspace"
)

var families = []*family{
	&stringKeys, &counterKeys, &longStrings, &bitmaps, &sketches, &lists, &hashes, &counterHashes,
	&sets, &sortedSets, &lexicalSets, &places, &streams,
}

// untimed are the commands, and the heads of commands, that handle no data, or
// whose work has a suite of its own.
var untimed = []string{
	"auth", "client", "command", "config", "debug", "hello", "quit", "reset", "role", "wait", "waitaof",
	"bgrewriteaof", "bgsave", "lastsave", "save", // see the suite "durable"
	"function", "script", // they manage scripts; running them is timed
}

// withWhole adds the operations that take a collection as a whole. RESTORE comes first,
// because Redis takes minutes over a large stream whose entries have been claimed. COPY
// comes last, because it shares its chunks, and later writes would pay to copy them.
func withWhole(entries []entry) []entry {
	return slices.Concat([]entry{
		{"MEMORY USAGE $key", present, flat, func(c *call) { must2(c.Key().Usage()) }, nil},
		{"DUMP $key | RESTORE $target 0 $payload REPLACE", present, linear, nil, nil},
	}, entries, []entry{
		{"COPY $key $target REPLACE", present, linear, func(c *call) { must1(c.Key().Copy(c.target, keyspace.CopyOptions{Replace: true})) }, nil},
		{"COPY $key $name => DEL $name", absent, linear, func(c *call) { must1(c.db.Delete(c.name)) }, nil},
	})
}

var (
	inAnHour = keyspace.After(time.Hour)
	ifAbsent = keyspace.SetManyOptions{If: keyspace.IfAbsent()}
)

const (
	getScript = "return(redis.call('GET',KEYS[1]))"
	getSHA    = "bfef805d9dcd9d3857da9372933ef22c17736f58"
	library   = "#!lua name=sweep\nredis.register_function{function_name='get', flags={'no-writes'}, callback=function(keys) return redis.call('GET', keys[1]) end}"
)

var stringKeys = family{label: "keys", load: "MSET + $name $value", ofKeys: true, hasValues: true, entries: []entry{
	{"GET $key", present, flat, func(c *call) { must2(c.Str().Get()) }, nil},
	{"GET $key # missing", absent, flat, func(c *call) { must2(c.Str().Get()) }, nil},
	{"MGET $ten", present, flat, func(c *call) { must1(c.db.GetMany(c.ten...)) }, nil},
	{"STRLEN $key", present, flat, func(c *call) { must1(c.Str().Len()) }, nil},
	{"GETRANGE $key 2 9 | SUBSTR $key 2 9", present, flat, func(c *call) { must1(c.Str().Range(2, 9)) }, nil},
	{"DIGEST $key", present, flat, func(c *call) { must2(c.Str().Digest()) }, nil},
	{"LCS $key $name2", present, flat, func(c *call) { must2(c.db.LCS(c.key, c.second.name)) }, nil},
	{"EXISTS $key", present, flat, func(c *call) { must1(c.db.Exists(c.key)) }, nil},
	{"TOUCH $key", present, flat, func(c *call) { must1(c.db.Touch(c.key)) }, nil},
	{"TYPE $key", present, flat, func(c *call) { must1(c.Key().Type()) }, nil},
	{"OBJECT IDLETIME $key | MEMORY USAGE $key", present, flat, func(c *call) { must2(c.Key().Usage()) }, nil},
	{"RANDOMKEY", present, flat, func(c *call) { must2(c.db.RandomKey()) }, nil},
	{"DBSIZE", present, flat, func(c *call) { must1(c.db.Len()) }, nil},
	{"SCAN 0", present, flat, func(c *call) { must2(c.db.Scan(0, keyspace.ScanOptions{})) }, nil},
	{"KEYS * # all", present, linear, func(c *call) { must1(c.db.Keys("*")) }, nil},
	{"KEYS *77* # some", present, linear, func(c *call) { must1(c.db.Keys("*77*")) }, nil},
	{"OBJECT ENCODING $key | OBJECT REFCOUNT $key | DUMP $key | WATCH $key; UNWATCH | MULTI; DISCARD", present, flat, nil, nil},
	{"EVAL " + getScript + " 1 $key | EVAL_RO " + getScript + " 1 $key | EVALSHA " + getSHA + " 1 $key | EVALSHA_RO " + getSHA + " 1 $key", present, flat, nil, nil},
	{"FCALL get 1 $key | FCALL_RO get 1 $key", present, flat, nil, nil},

	{"SET $key $value", present, flat, func(c *call) { must(c.Str().Set(c.value)) }, nil},
	{"SET $key $value # new", absent, flat, func(c *call) { must(c.Str().Set(c.value)) }, nil},
	{"SET $key $value; DEL $name2 # churn", churned, flat, func(c *call) { must(c.Str().Set(c.value)); must1(c.db.Delete(c.second.name)) }, nil},
	{"SETNX $key $value", absent, flat, func(c *call) { must1(c.Str().SetIf(c.value, keyspace.IfAbsent())) }, nil},
	{"GETSET $key $value", present, flat, func(c *call) { must2(c.Str().Swap(c.value)) }, nil},
	{"MSET $pairs", present, flat, func(c *call) { must(c.db.SetMany(c.pairs...)) }, nil},
	{"MSETNX $key $value", absent, flat, func(c *call) { must1(c.db.SetManyWith(ifAbsent, keyspace.Pair{Key: c.key, Value: c.value})) }, nil},
	{"APPEND $key more", victim, flat, func(c *call) { must1(c.Str().Append("more")) }, nil},
	{"SETRANGE $key 2 more", victim, flat, func(c *call) { must1(c.Str().SetRange(2, "more")) }, nil},
	{"MULTI; GET $key; SET $name2 $value; EXEC", present, flat, func(c *call) {
		must(c.db.Update(func(tx *keyspace.Tx) error {
			must2(tx.Str(c.key).Get())
			return tx.Str(c.second.name).Set(c.value)
		}))
	}, nil},
	{"DEL $key | UNLINK $key", planted, flat, func(c *call) { must1(c.db.Delete(c.key)) }, nil},
	{"GETDEL $key", planted, flat, func(c *call) { must2(c.Str().Take()) }, nil},
	{"DELEX $key IFEQ $value", planted, flat, func(c *call) { must1(c.Str().DropIf(keyspace.IfEqual(c.value))) }, nil},
	{"COPY $name2 $key", absent, flat, func(c *call) { must1(c.db.Key(c.second.name).Copy(c.key, keyspace.CopyOptions{})) }, nil},
	{"RENAME $key $name2", planted, flat, func(c *call) { must(c.Key().Rename(c.second.name)) }, nil},
	{"RENAMENX $key $name2", planted, flat, func(c *call) { must1(c.Key().RenameIfAbsent(c.second.name)) }, nil},
	{"MOVE $key 1", planted, flat, func(c *call) { must1(c.Key().MoveTo(1)) }, nil},
	{"SWAPDB 2 3", present, flat, func(c *call) { must(c.db.Swap(2, 3)) }, nil},

	{"SETEX $key 3600 $value | PSETEX $key 3600000 $value", present, flat, func(c *call) { must2(c.Str().SetWith(c.value, keyspace.SetOptions{Expiry: inAnHour})) }, nil},
	{"MSETEX 10 $pairs EX 3600", present, flat, func(c *call) { must1(c.db.SetManyWith(keyspace.SetManyOptions{Expiry: inAnHour}, c.pairs...)) }, nil},
	{"GETEX $key EX 3600", present, flat, func(c *call) { must2(c.Str().GetAndExpire(inAnHour)) }, nil},
	{"EXPIRE $key 3600 | PEXPIRE $key 3600000", present, flat, func(c *call) { must1(c.Key().Expire(time.Hour)) }, nil},
	{"EXPIREAT $key 4000000000 | PEXPIREAT $key 4000000000000", victim, flat, func(c *call) { must1(c.Key().ExpireAt(someDay)) }, nil},
	{"EXPIRE $key 3600 => TTL $key | PTTL $key", present, flat, func(c *call) { must2(c.Key().TTL()) }, nil},
	{"EXPIRE $key 3600 => EXPIRETIME $key | PEXPIRETIME $key", present, flat, func(c *call) { must2(c.Key().Deadline()) }, nil},
	{"EXPIRE $key 3600 => PERSIST $key", planted, flat, func(c *call) { must1(c.Key().Persist()) }, nil},

	{"PUBLISH $name $value", present, flat, func(c *call) { must1(c.db.Publish(c.name, c.value)) }, nil},
	{"SUBSCRIBE $name; UNSUBSCRIBE $name", present, flat, func(c *call) { must1(c.db.Subscribe(c.name)).Close() }, nil},
	{"PSUBSCRIBE $name; PUNSUBSCRIBE $name", present, flat, func(c *call) { must1(c.db.SubscribePatterns(c.name)).Close() }, nil},
	{"SPUBLISH $name $value | SSUBSCRIBE $name; SUNSUBSCRIBE $name", present, flat, nil, nil},
	{"PUBSUB CHANNELS | PUBSUB SHARDCHANNELS | PUBSUB NUMPAT | PUBSUB NUMSUB $name | PUBSUB SHARDNUMSUB $name", present, flat, nil, nil},
	{"PING | ECHO $value | SELECT 0 | TIME | INFO keyspace", present, flat, nil, nil},
	{"FLUSHDB", present, emptying, func(c *call) { must(c.db.Flush()) }, nil},
}}

var counterKeys = family{label: "counters", load: "MSET + $name $offset", ofKeys: true, entries: []entry{
	{"INCR $key | INCRBY $key 1", present, flat, func(c *call) { must1(c.Str().Incr(1)) }, nil},
	{"DECR $key | DECRBY $key 1", present, flat, func(c *call) { must1(c.Str().Incr(-1)) }, nil},
	{"INCREX $key BYINT 1 EX 3600", present, flat, func(c *call) { must2(c.Str().IncrWith(1, keyspace.IncrOptions[int64]{Expiry: inAnHour})) }, nil},
	{"INCRBYFLOAT $key 0.1", present, flat, func(c *call) { must1(c.Str().IncrDecimal("0.1")) }, nil},
	{"FLUSHALL", present, emptying, func(c *call) { must(c.db.FlushAll()) }, nil},
}}

var longStrings = family{label: "string", load: "APPEND $key $value", entries: withWhole([]entry{
	{"GET $key", present, linear, func(c *call) { must2(c.Str().Get()) }, nil},
	{"DIGEST $key", present, linear, func(c *call) { must2(c.Str().Digest()) }, nil},
	{"GETRANGE $key $index $index+9", present, flat, func(c *call) { must1(c.Str().Range(c.index, c.index+9)) }, nil},
	{"SETRANGE $key $index $value", present, flat, func(c *call) { must1(c.Str().SetRange(c.index, c.value)) }, nil},
	{"APPEND $key $value", absent, flat, func(c *call) { must1(c.Str().Append(c.value)) }, nil},
})}
