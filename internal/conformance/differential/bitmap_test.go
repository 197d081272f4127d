package differential

func init() {
	vocabularies["bit"] = mostly(wordsOf("0 1 1"), wordsOf("-1 2 01 x"))
	vocabularies["bitOffset"] = mostly(between(0, 70), either(between(0, 100_000), wordsOf("-1 4294967296"), edgeInteger))
	vocabularies["bitIndex"] = either(vocabularies["index"], between(-70, 70))
	vocabularies["fieldType"] = mostly(wordsOf("u1 u4 u8 i1 i5 i8 u16 i32 u63 i63 i64"), wordsOf("u64 i65 u0 I8 U8 i u08 x8 i-1"))
	vocabularies["fieldOffset"] = mostly(vocabularies["bitOffset"], wordsOf("#0 #1 #3 #-1 # #x #4294967296"))
	vocabularies["fieldValue"] = either(vocabularies["int"], wordsOf("127 128 -128 255 256 65536"))
	const step = "GET $fieldType $fieldOffset | ( SET | INCRBY ) $fieldType $fieldOffset $fieldValue | OVERFLOW ( WRAP | SAT | FAIL )"
	define("bitmap", exact,
		"SET $string $value",
		"GET $string",
		"SETBIT $string $bitOffset $bit",
		"GETBIT $string $bitOffset",
		"BITCOUNT $string [ $bitIndex $bitIndex [ BIT | BYTE ] ]",
		"BITPOS $string $bit [ $bitIndex ]",
		"BITPOS $string $bit $bitIndex $bitIndex [ BIT | BYTE ]",
		"BITOP ( AND | OR | XOR | ONE | NOT | DIFF | DIFF1 | ANDOR ) $string { $string }",
		"BITFIELD $string [ { "+step+" } ]",
		"BITFIELD $string OVERFLOW ( SAT | FAIL ) { "+step+" }",
		"BITFIELD_RO $string [ { GET $fieldType $fieldOffset } ] [ [ "+step+" ] ]",
	)
	fill("bitmap", exact, "( SET | APPEND ) $string $long", "BITFIELD $string *{ SET u8 $bitOffset $int }")
}
