package differential

import (
	"slices"
	"strings"
	"time"
)

func init() {
	vocabularies["sortable"] = keyOf("l1 l2 e1 z1")
	vocabularies["weight"] = wordsOf("v_a v_b v_1 v_2 v_10")
	vocabularies["record"] = wordsOf("r_a r_1 r_2")
	vocabularies["pattern"] = mostly(wordsOf("v_* v_* r_*->a # nosort"), among("", "r_*->", "r_*", "v_*->a", "v_1", "v_**"))
	const conditions = "[ NX | XX | GT | LT ] [ [ NX | XX | GT | LT ] ]"
	define("generic", exact,
		"( SET $string $value | RPUSH $list { $member } | HSET $hash $member $value | SADD $set { $member } | ZADD $zset $int $member )",
		"( RPUSH l1 { 1 | 2 | 10 | $float } | SADD e1 { 1 | 2 | 10 | $int } | ZADD z1 { $int ( 1 | 2 | 10 | $int ) } )",
		"( SET $weight ( $int | $float | $text ) | HSET $record a $int )",
		"HSETEX $hash PXAT $millis FIELDS 1 $member $value",
		"( DEL | UNLINK | EXISTS | TOUCH ) { $key }",
		"( TYPE | PERSIST | EXPIRETIME | PEXPIRETIME ) $key",
		"( EXPIREAT $key $seconds | PEXPIREAT $key $millis ) "+conditions,
		"( RENAME | RENAMENX ) $key $key",
		"COPY $key $key [ DB $db ] [ REPLACE ]",
		"MOVE $key $db",
		"( DBSIZE | DBSIZE | SELECT $db | SELECT 0 | SWAPDB $db $db | ( DBSIZE | DBSIZE | ( FLUSHDB | FLUSHALL ) [ SYNC | ASYNC ] ) )",
	)
	define("generic", timed, "( EXPIRE | PEXPIRE ) $key $ttl "+conditions)
	define("generic", countdown(time.Second), "TTL $key")
	define("generic", countdown(time.Millisecond), "PTTL $key")
	define("generic", unordered, "KEYS $glob")
	define("generic", randomKey, "RANDOMKEY")
	define("generic", scanned(1), "SCAN "+scanOptions+" [ TYPE ( STRING | list | hash | set | zset | stream | none | $junk ) ]")
	define("generic", sorted,
		"( SORT | SORT_RO ) $sortable [ LIMIT $index $index ] [ ASC | DESC ] [ ALPHA ] [ [ STORE $key ] ]",
		"( SORT | SORT | SORT_RO ) $sortable [ BY $pattern ] [ LIMIT $index $index ] [ { GET $pattern } ] [ DESC ] [ [ ALPHA ] ] [ STORE $key ]",
		"SORT $sortable BY v_* ALPHA GET v_* [ LIMIT $index $index ] [ DESC ]",
	)
	fill("generic", exact, "( RPUSH l1 | SADD e1 ) *{ $wide }", "ZADD z1 *{ $wide $wide }", "HSET $hash *{ $name $value }")
}

// sorted judges SORT. Where Redis leaves the order open, only the reply's length counts.
func sorted(p *pair, words []string) {
	if len(words) < 2 || !p.orderIsOpen(words) {
		exact(p, words)
		return
	}
	redis, ours := p.both(words...)
	if len(redis.Items) != len(ours.Items) || len(redis.Items) == 0 {
		p.same(words, redis, ours)
	}
	for _, target := range operands(words, "STORE") {
		exact(p, []string{"DEL", target})
	}
}

func (p *pair) orderIsOpen(words []string) bool {
	by := operands(words, "BY")
	unsorted := slices.ContainsFunc(by, func(pattern string) bool { return !strings.Contains(pattern, "*") })
	switch {
	case unsorted:
		return p.redis.Do("TYPE", words[1]).Text == "set" && !has(words, "STORE")
	case !has(words, "ALPHA"):
		return false
	case len(by) > 0: // ties come in any order, which shows unless all that is returned is what tied
		return len(by) > 1 || !slices.Equal(by, operands(words, "GET"))
	}
	// Redis collates up to the first zero byte.
	return has(leaves(p.redis.Do("SORT_RO", words[1], "BY", "nosort")), "\x00")
}

// operands returns the word after each use of an option.
func operands(words []string, option string) (found []string) {
	for i := 2; i+1 < len(words); i++ {
		if strings.EqualFold(words[i], option) {
			found = append(found, words[i+1])
		}
	}
	return found
}
