package differential

func init() {
	define("set", exact,
		"SADD $set { $member }",
		"SADD $set { $member } { $member }",
		"SADD $set { $int }",
		"( SREM | SMISMEMBER ) $set { $member | $member | $wide }",
		"SISMEMBER $set $member",
		"SCARD $set",
		"SMOVE $set $set $member",
		"( SUNIONSTORE | SINTERSTORE | SDIFFSTORE ) $set { $set }",
		"SINTERCARD #{ $set } [ { LIMIT $count } ]",
	)
	define("set", orderedIn("intset", unordered), "SMEMBERS $set")
	define("set", unordered, "( SUNION | SINTER | SDIFF ) { $set }")
	define("set", picked, "SRANDMEMBER $set [ $picks ]")
	define("set", popped, "SPOP $set [ $count ]")
	define("set", scanned(2), "SSCAN $set "+scanOptions+" [ [ [ NOVALUES | TYPE set ] ] ]")
	fill("set", exact, "SADD $set *{ $wide }", "SADD $set *{ $name | $wide }", "SADD $set $long")
}
