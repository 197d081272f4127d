package differential

import "slices"

func init() {
	vocabularies["offset"] = mostly(between(0, 12), either(between(0, 20_000), wordsOf("-1 536870913"), edgeInteger))
	// The digests are those of "a", "0" and "1".
	vocabularies["digest"] = mostly(wordsOf("e6c632b61e964e1f 1982e3a7bb241055 65CD25028F98F158"), among("", "e6c6", "zzzzzzzzzzzzzzzz"))
	vocabularies["text"] = wordsOf("ohmytext mynewtext abcabc cabbac text a")
	vocabularies["decimal"] = mostly(vocabularies["float"], wordsOf("1e4932 -1e4932 1e4933 1e-4940 1e-5000 0x1p-2 1e-17 1e-18 9007199254740993"))
	const (
		onValue   = "( IFEQ | IFNE ) $value | ( IFDEQ | IFDNE ) $digest"
		condition = "NX | XX | " + onValue
		bounded   = "INCREX $string ( [ BYINT $int ] [ LBOUND $int ] [ UBOUND $int ] | [ UBOUND $decimal ] BYFLOAT $decimal [ LBOUND $decimal ] ) [ SATURATE ]"
	)
	define("string", exact,
		"SET $string ( $value | $text )",
		"SET $string $int",
		"SET $string $value [ "+condition+" ] [ GET ] [ KEEPTTL | "+deadline+" ]",
		"SET $string $value { GET | KEEPTTL | PERSIST | "+condition+" | "+deadline+" }",
		"( SETNX | GETSET | APPEND ) $string $value",
		"( GET | GET | GETDEL | STRLEN | DIGEST ) $string",
		"GETEX $string [ PERSIST | "+deadline+" ] [ [ PERSIST | KEEPTTL | NX | "+deadline+" ] ]",
		"DELEX $string [ "+onValue+" | "+onValue+" ]",
		"MGET { $string }",
		"( MSET | MSETNX ) { $string $value }",
		"( GETRANGE | SUBSTR ) $string $index $index",
		"SETRANGE $string $offset $value",
		"( INCR | DECR ) $string",
		"( INCRBY | DECRBY ) $string $int",
		"INCRBYFLOAT $string $decimal",
		bounded,
		bounded+" ( PERSIST | "+deadline+" ) [ ENX ]",
		"INCREX $string { BYINT $int | BYFLOAT $float | LBOUND $int | UBOUND $float | SATURATE | ENX | PERSIST | "+deadline+" }",
		"LCS $string $string [ LEN ] [ IDX ] [ MINMATCHLEN $index ] [ WITHMATCHLEN ]",
		"MSETEX #{ $string $value } [ NX | XX ] [ KEEPTTL ]",
	)
	define("string", timed,
		"SET $string $value [ "+condition+" ] [ GET ] ( EX | PX ) $ttl",
		"( SETEX | PSETEX ) $string $ttl $value",
		"GETEX $string ( EX | PX ) $ttl",
		"MSETEX #{ $string $value } { NX | XX | KEEPTTL | ( EX | PX ) $ttl | "+deadline+" }",
		bounded+" ( EX | PX ) $ttl [ ENX ]",
	)
	exclude("SET", func(words []string) bool {
		// With GET and a digest of the wrong length, Redis sends two replies.
		digests := append(operands(words, "IFDEQ"), operands(words, "IFDNE")...)
		if has(words, "GET") && slices.ContainsFunc(digests, func(digest string) bool { return len(digest) != 16 }) {
			return true
		}
		// It refuses a comparison after NX or XX, but overlooks one before them.
		at := slices.IndexFunc(words, func(word string) bool { return has([]string{word}, "IFEQ", "IFNE", "IFDEQ", "IFDNE") })
		return at > 0 && has(words[at:], "NX", "XX")
	})
	fill("string", exact, "( SET | APPEND ) $string $long")
}
