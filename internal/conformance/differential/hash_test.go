package differential

import (
	"strconv"
	"time"
)

func init() {
	const (
		fields    = "FIELDS #{ $member }"
		pairs     = "FIELDS #{ $member $value }"
		condition = "[ NX | XX | GT | LT ]"
	)
	define("hash", exact,
		"HSET $hash { $member $value }",
		"( HSET | HMSET ) $hash { $member $value } { $member $int }",
		"HSETNX $hash $member $value",
		"( HGET | HEXISTS | HSTRLEN ) $hash ( $member | $name )",
		"( HMGET | HDEL ) $hash { $member | $member | $name }",
		"HLEN $hash",
		"HINCRBY $hash $member $int",
		"HINCRBYFLOAT $hash $member $decimal",
		"( HEXPIREAT $hash $seconds | HPEXPIREAT $hash $millis ) "+condition+" "+fields,
		"HPEXPIREAT $hash $millis { NX | GT | "+fields+" }",
		"( HEXPIRETIME | HPEXPIRETIME | HPERSIST | HGETDEL ) $hash "+fields,
		"HGETEX $hash [ PERSIST | "+deadline+" ] "+fields,
		"HGETEX $hash { PERSIST | "+deadline+" | "+fields+" }",
		"HSETEX $hash [ FNX | FXX ] [ KEEPTTL | "+deadline+" ] "+pairs,
		"HSETEX $hash { FNX | FXX | KEEPTTL | "+deadline+" | "+pairs+" }",
	)
	define("hash", timedFields,
		"( HEXPIRE | HPEXPIRE ) $hash $ttl "+condition+" "+fields,
		"HGETEX $hash ( EX | PX ) $ttl "+fields,
		"HSETEX $hash [ FNX | FXX ] ( EX | PX ) $ttl "+pairs,
	)
	define("hash", countdown(time.Second), "HTTL $hash "+fields)
	define("hash", countdown(time.Millisecond), "HPTTL $hash "+fields)
	define("hash", orderedIn("listpack", unorderedPairs), "HGETALL $hash")
	define("hash", orderedIn("listpack", unordered), "( HKEYS | HVALS ) $hash")
	define("hash", picked, "HRANDFIELD $hash [ $picks [ WITHVALUES ] ]")
	define("hash", scanned(2), "HSCAN $hash "+scanOptions+" [ NOVALUES ]")
	fill("hash", exact, "HSET $hash *{ $name $value }", "HSET $hash $member $long")
}

func readHash(p *pair, key string) {
	unorderedPairs(p, []string{"HGETALL", key})
	fields := leaves(p.redis.Do("HKEYS", key))
	exact(p, append([]string{"HPEXPIRETIME", key, "FIELDS", strconv.Itoa(len(fields))}, fields...))
}
