package differential

func init() {
	// "@n" stands for one of the IDs that the stream mentions, and "@+n" for one
	// that is n milliseconds past its last: see resolveIDs.
	known := wordsOf("@0 @1 @2 @3 @4 @5 @6 @7 @8")
	oddID := either(among("", " 1", "1- 2", "1- -1"), wordsOf(`0 0-0 0-1 1 2 3-1 - + * $ > 1- -1 1-2-3 +1 01-01 1--0 1--1 x 5-* 0-* -* 1-2-* 99999999999999
		18446744073709551615 18446744073709551615-* 18446744073709551615-18446744073709551614 18446744073709551615-18446744073709551615 1-18446744073709551615`))
	vocabularies["id"] = mostly(known, either(oddID, wordsOf("@+0 @+1")))
	vocabularies["newID"] = mostly(wordsOf("@+0-* @+1-* @+1 @+2 @+1-5 @+3"), either(known, mostly(wordsOf("* * @+0-1 @+0-9"), oddID)))
	vocabularies["bound"] = mostly(either(known, wordsOf("- + (@1 (@3 @+0 2 5")), either(oddID, wordsOf("( (- (+ (0 (0-0 (18446744073709551615-18446744073709551615 (18446744073709551615")))
	vocabularies["group"] = mostly(wordsOf("g g g h"), among("", "G", "streams", "x\r\ny"))
	vocabularies["consumer"] = mostly(wordsOf("a b c"), among("", "A", "\x00"))
	vocabularies["idle"] = mostly(wordsOf("0 0 0 1 2 5000 60000"), either(wordsOf("-1 9000000000000"), edgeInteger))
	vocabularies["producer"] = mostly(wordsOf("p q"), among("", "p\x00"))
	vocabularies["threshold"] = mostly(between(2, 12), vocabularies["count"])
	const (
		fields = " { $member $value }"
		policy = " [ KEEPREF | DELREF | ACKED ]"
		trim   = " ( MAXLEN [ = ] $threshold | MINID [ = ] $id | ( MAXLEN ~ $threshold | MINID ~ $id ) [ LIMIT $count ] )"
		read   = "XREADGROUP GROUP $group $consumer"
		cursor = " STREAMS ( $stream > | $stream > | $stream ( 0 | $id ) | $stream $stream ( > | 0 ) ( > | $id ) )"
		anyOf  = " STREAMS ( $stream ( $id | 0 | + | $ ) | $stream $stream ( $id | + | $ ) ( $id | + ) )"
	)
	define("stream", atRedisTime,
		"XADD $stream $newID"+fields,
		"XADD $stream $newID"+fields,
		"XADD $stream $newID"+fields,
		"XADD $stream $newID"+fields,
		"XADD $stream $newID"+fields,
		"XADD $stream $newID"+fields,
		"XADD $stream [ NOMKSTREAM ]"+policy+" ["+trim+" ] $newID"+fields,
		"XADD x2 [ IDMP $producer $member | IDMPAUTO $producer | IDMPAUTO $producer ] [ NOMKSTREAM ] [ MAXLEN 9 ] * ( a 1 | a 1 b 2 | b 2 a 1 | a 2 b 1 | a1 b2 )",
		"XADD x2 IDMP $producer $member [ IDMPAUTO $producer | KEEPREF | ACKED | LIMIT $count ] ( * | * | $newID )"+fields,
		"XIDMPRECORD $stream $producer $member $id",
		"XCFGSET $stream { IDMP-DURATION ( 100 | 200 | 86400 | 86401 ) | IDMP-MAXSIZE ( $count | 10000 | 10001 ) }",
		"XLEN $stream",
		"( XRANGE | XREVRANGE ) $stream $bound $bound [ COUNT $count ]",
		"( XRANGE $stream - + | XREVRANGE $stream + - ) [ { COUNT $count } ]",
		"XDEL $stream { $id }",
		"XDELEX $stream"+policy+" IDS #{ $id } ["+policy+" ]",
		"XTRIM $stream"+trim+policy,
		"XSETID $stream ( $id | @+0 | @+2 ) [ ENTRIESADDED ( $count | $threshold | 50 ) ] [ MAXDELETEDID $id ]",
		"XREAD [ COUNT $count ] [ BLOCK ( 0 | $int ) ]"+anyOf,
		"XREAD ( NOACK | CLAIM 1 | GROUP g a | COUNT 1 )"+anyOf,

		"XGROUP CREATE $stream $group ( 0 | $ | $id ) [ MKSTREAM ] [ ENTRIESREAD $count ]",
		"XGROUP CREATE $stream $group 0 { MKSTREAM | MKSTREAM | ENTRIESREAD $count }",
		"XGROUP SETID $stream $group ( 0 | $ | $id | $bound ) [ ENTRIESREAD $count ]",
		"XGROUP ( DESTROY $stream $group | ( CREATECONSUMER | DELCONSUMER ) $stream $group $consumer )",
		read+" [ COUNT $count ]"+cursor,
		read+" COUNT ( 1 | 2 | 3 ) STREAMS $stream >",
		read+" [ COUNT $count ] [ BLOCK ( 0 | $int ) ] [ CLAIM $idle ] [ NOACK ]"+cursor,
		read+" [ COUNT $count ] CLAIM $idle"+cursor,
		"XACK $stream $group { $id }",
		"XACKDEL $stream $group"+policy+" IDS #{ $id } ["+policy+" ]",
		"XNACK $stream $group ( SILENT | FAIL | FATAL ) [ [ FORCE ] ] IDS #{ $id } [ RETRYCOUNT $count ] [ FORCE ]",
		"XCLAIM $stream $group $consumer $idle { $id } [ IDLE $idle | TIME ( $idle | $millis ) ] [ RETRYCOUNT $count ] [ FORCE ] [ JUSTID ] [ [ LASTID $id ] ]",
		"XAUTOCLAIM $stream $group $consumer $idle ( 0 | $bound ) [ COUNT $count ] [ JUSTID ]",
		"XPENDING $stream $group",
		"XPENDING $stream $group [ IDLE $idle ] ( - + | $bound $bound ) $count [ $consumer ]",
		"XINFO STREAM $stream [ FULL [ COUNT $count ] ]",
		"XINFO ( GROUPS $stream | CONSUMERS $stream $group )",
	)
	define("stream", configured,
		"CONFIG SET ( stream-node-max-entries ( 0 | 1 | 2 | 3 | 5 | 100 ) | stream-idmp-maxsize ( 2 | 100 ) | stream-idmp-duration ( 100 | 300 ) )",
	)
	readers["stream"] = func(p *pair, key string) {
		p.same([]string{"XINFO", "STREAM", key}, withoutNodes(fullInfo(p.redis, key)), withoutNodes(fullInfo(p.ours, key)))
	}
}
