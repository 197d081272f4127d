package differential

func init() {
	vocabularies["timeout"] = mostly(wordsOf("0 1 0.01"), vocabularies["float"])
	define("list", exact,
		"( LPUSH | RPUSH ) $list { $member }",
		"( LPUSH | RPUSH ) $list { $member } { $member }",
		"( LPUSH | RPUSH | LPUSHX | RPUSHX ) $list { $member }",
		"( LPOP | RPOP ) $list [ $count ]",
		"LLEN $list",
		"LINDEX $list $index",
		"LSET $list $index $member",
		"LRANGE $list $index $index",
		"LTRIM $list $index $index",
		"LREM $list $index $member",
		"LINSERT $list ( BEFORE | AFTER ) $member $member",
		"LPOS $list $member [ RANK $index ] [ COUNT $count ] [ MAXLEN $count ]",
		"LMOVE $list $list ( LEFT | RIGHT ) ( LEFT | RIGHT )",
		"RPOPLPUSH $list $list",
		"LMPOP #{ $list } ( LEFT | RIGHT ) [ COUNT $count ]",
	)
	define("list", exact,
		"( LRANGE | LTRIM ) $list $wide $wide",
		"( LINDEX $list $wide | LSET $list $wide $long | LINSERT $list AFTER $wide $member | LREM $list 0 $wide )",
		"LPOS $list $member { ( RANK | COUNT | MAXLEN ) $index }",
	)
	define("list", blocking(1),
		"( BLPOP | BRPOP ) { $list } $timeout",
		"BLMOVE $list $list ( LEFT | RIGHT ) ( LEFT | RIGHT ) $timeout",
		"BRPOPLPUSH $list $list $timeout",
	)
	define("list", blocking(3), "BLMPOP $timeout #{ $list } ( LEFT | RIGHT ) [ COUNT $count ]")
	// In a short list, Redis cuts LSET's index to 32 bits.
	exclude("LSET", func(words []string) bool { return len(words) > 2 && isHuge(words[2]) })
	fill("list", exact, "( LPUSH | RPUSH ) $list *{ $wide $member }", "RPUSH $list { $long }")
}
