package differential

import (
	"math/rand/v2"
	"strings"
)

func init() {
	vocabularies["words"] = keyOf("w1 w2") // sorted sets whose scores are all 0
	vocabularies["scoreBound"] = func(rng *rand.Rand) string {
		return among("", "", "(")(rng) + either(vocabularies["float"], vocabularies["float"], wordsOf("-inf +inf"))(rng)
	}
	vocabularies["lexBound"] = mostly(
		either(wordsOf("- +"), func(rng *rand.Rand) string { return wordsOf("[ (")(rng) + vocabularies["member"](rng) }),
		among("", "a", "-a", "+a", "[m5", "(m7"))
	vocabularies["source"] = mostly(vocabularies["zset"], vocabularies["set"])
	const (
		limit     = "[ LIMIT $index $index ]"
		aggregate = "[ AGGREGATE ( SUM | MIN | MAX | COUNT ) ]"
		inputs    = "( #{ $source } | 1 $source WEIGHTS $float | 2 $source $source WEIGHTS $float $float | 3 $source $source $source WEIGHTS $float $float $float )"
	)
	define("sorted-set", exact,
		"ZADD $zset { $float $member }",
		"ZADD $zset { $int $member } { $int $member }",
		"ZADD $words { 0 $member } { 0 $member }",
		"ZADD $zset [ NX | XX ] [ GT | LT ] [ CH ] { $float $member }",
		"ZADD $zset { NX | XX | GT | LT | CH | INCR | INCR } $float $member",
		"SADD $set { $member }",
		"ZINCRBY $zset $float $member",
		"( ZREM | ZMSCORE ) $zset { $member | $member | $name }",
		"( ZCARD $zset | ZSCORE $zset $member )",
		"( ZRANK | ZREVRANK ) $zset $member [ WITHSCORE ]",
		"( ZCOUNT | ZREMRANGEBYSCORE ) $zset $scoreBound $scoreBound",
		"ZREMRANGEBYRANK $zset ( $index $index | $wide $wide )",
		"( ZRANGE | ZREVRANGE ) $zset $index $index [ WITHSCORES ] [ [ REV ] ] [ "+limit+" ]",
		"ZRANGE $zset $scoreBound $scoreBound BYSCORE [ REV ] "+limit+" [ WITHSCORES ]",
		"( ZRANGEBYSCORE | ZREVRANGEBYSCORE ) $zset $scoreBound $scoreBound [ WITHSCORES ] "+limit,
		"ZRANGESTORE $zset $zset ( $index $index | $scoreBound $scoreBound BYSCORE "+limit+" ) [ REV ] [ [ [ WITHSCORES ] ] ]",
		"( ZPOPMIN | ZPOPMAX ) $zset [ $count ]",
		"ZMPOP #{ $zset } ( MIN | MAX ) [ COUNT $count ]",
		"( ZUNION | ZINTER ) "+inputs+" "+aggregate+" [ WITHSCORES ]",
		"( ZUNIONSTORE | ZINTERSTORE ) $zset "+inputs+" "+aggregate+" [ [ [ WITHSCORES ] ] ]",
		"( ZDIFF | ZDIFFSTORE $zset ) #{ $source } [ [ WITHSCORES | WITHSCORES | WEIGHTS 1 | AGGREGATE MIN ] ]",
		"ZINTERCARD #{ $source } [ LIMIT $count | LIMIT $count | WITHSCORES ]",
	)
	define("sorted-set", lexical,
		"( ZLEXCOUNT | ZREMRANGEBYLEX ) $words $lexBound $lexBound",
		"( ZRANGEBYLEX | ZREVRANGEBYLEX ) $words $lexBound $lexBound "+limit+" [ [ [ WITHSCORES ] ] ]",
		"( ZRANGE | ZRANGESTORE $words ) $words $lexBound $lexBound BYLEX [ REV ] "+limit+" [ [ [ WITHSCORES | BYSCORE ] ] ]",
	)
	define("sorted-set", blocking(1), "( BZPOPMIN | BZPOPMAX ) { $zset } $timeout")
	define("sorted-set", blocking(3), "BZMPOP $timeout #{ $zset } ( MIN | MAX ) [ COUNT $count ]")
	define("sorted-set", picked, "ZRANDMEMBER $zset [ $picks [ WITHSCORES ] ]")
	define("sorted-set", scanned(2), "ZSCAN $zset "+scanOptions)
	fill("sorted-set", exact, "ZADD $zset *{ $wide $name }", "ZADD $zset *{ ( 1 | 2 | 0.1 ) $name }", "ZADD $words *{ 0 $name }", "ZADD $zset 1 $long")
}

// lexical leaves out a range of members where scores differ, which Redis leaves undefined.
func lexical(p *pair, words []string) {
	at := 1
	if strings.EqualFold(words[0], "ZRANGESTORE") {
		at = 2
	}
	if at < len(words) {
		entries := leaves(p.redis.Do("ZRANGE", words[at], "0", "-1", "WITHSCORES"))
		if len(entries) > 2 && entries[1] != entries[len(entries)-1] {
			return
		}
	}
	exact(p, words)
}
