package differential

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

type vocabulary func(*rand.Rand) string

// vocabularies are what templates draw on. Each group's file may add its own.
var vocabularies = map[string]vocabulary{
	"key":    anyKey,
	"string": keyOf("s1 s2 s3"), "list": keyOf("l1 l2 l3"), "hash": keyOf("h1 h2"),
	"set": keyOf("e1 e2 e3"), "zset": keyOf("z1 z2 z3"), "hll": keyOf("p1 p2"),
	"geo": keyOf("g1 g2"), "stream": keyOf("x1 x2"),

	"member": mostly(wordsOf("a b c d e 1 2 10 -3"), among("", "A", "ab", "01", "é", "a b", "x\r\ny", "\x00", "\xff")),
	"wide":   between(-500, 1500),
	"name":   func(rng *rand.Rand) string { return "m" + between(0, 1500)(rng) },
	"long":   among(strings.Repeat("long", 17), strings.Repeat("\xf0\x0f", 700), strings.Repeat("a", 9000)),
	"value":  mostly(wordsOf("a bc hello 0 1 7 -5 1.5 100"), either(edgeInteger, edgeFloat, among("", "\x00\xff", "x\r\ny"))),
	"index":  mostly(between(-6, 6), edgeInteger),
	"count":  mostly(between(0, 5), either(between(-3, -1), edgeInteger)),
	"int":    mostly(between(-20, 20), edgeInteger),
	"float":  mostly(either(between(-3, 5), wordsOf("0.1 0.2 1.5 -2.25 1e3")), either(edgeFloat, edgeInteger)),
	"db":     mostly(between(0, 2), wordsOf("-1 15 16 4294967296 x")),
	"glob":   wordsOf(`* ? ?1 a* *1 [a-c]* [^a]* \a s[12] [ ** 1*0`),
	"junk":   either(edgeInteger, edgeFloat, between(-2, 3), among("", "x", "NX", "COUNT", "*", "-", "+", "(", "(1", "[a", "$", "0-1")),
}

var (
	anyKey      = wordsOf("s1 s2 l1 l2 h1 e1 e2 z1 z2 p1 g1 x1 none")
	edgeInteger = wordsOf(`9223372036854775807 -9223372036854775808 9223372036854775806 -9223372036854775807
		9223372036854775808 4611686018427387904 18446744073709551615 18446744073709551616 +1 01 -0 1.0`)
	edgeFloat = either(among(" 1", "1 ", ""),
		wordsOf("inf -inf +inf Infinity nan -0.0 1e308 -1e308 1e400 1e-400 5e-324 0x10 1_0 .5 5. 1e 3.0e2 1e17 123456789.123456789"))
)

func among(words ...string) vocabulary {
	return func(rng *rand.Rand) string { return oneOf(rng, words) }
}

func wordsOf(text string) vocabulary { return among(strings.Fields(text)...) }

func between(lo, hi int) vocabulary {
	return func(rng *rand.Rand) string { return strconv.Itoa(lo + rng.IntN(hi-lo+1)) }
}

func either(choices ...vocabulary) vocabulary {
	return func(rng *rand.Rand) string { return oneOf(rng, choices)(rng) }
}

func mostly(usual, rare vocabulary) vocabulary {
	return either(usual, usual, usual, usual, usual, usual, usual, rare)
}

// keyOf names a key that usually has the right type.
func keyOf(names string) vocabulary { return mostly(wordsOf(names), anyKey) }

// isHuge reports whether a word is an integer that needs more than 32 bits.
func isHuge(word string) bool {
	n, err := strconv.ParseInt(word, 10, 64)
	return err == nil && n != int64(int32(n))
}
