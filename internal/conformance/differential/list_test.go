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
	define("list", inMulti,
		"( BLPOP | BRPOP ) { $list } $timeout",
		"BLMOVE $list $list ( LEFT | RIGHT ) ( LEFT | RIGHT ) $timeout",
		"BRPOPLPUSH $list $list $timeout",
		"BLMPOP $timeout #{ $list } ( LEFT | RIGHT ) [ COUNT $count ]",
	)
}
