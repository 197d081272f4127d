package differential

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A template spells the forms of a command. Its tokens are separated by spaces:
//
//	WORD          itself, now and then in lower case
//	$name         a word from the vocabulary of that name
//	( a | b c )   one of the alternatives
//	[ a | b c ]   one of them, or nothing
//	{ a b }       one to three times
//	#{ a b }      the same, after the number of times
//	*{ a b }      a hundred to a thousand times
type node func(rng *rand.Rand, words []string) []string

var closers = map[string]string{"(": ")", "[": "]", "{": "}", "#{": "}", "*{": "}"}

func compile(template string) node {
	n, _ := compileUntil(strings.Fields(template), "")
	return n
}

func compileUntil(tokens []string, closer string) (_ node, rest []string) {
	alternatives := [][]node{nil}
	for len(tokens) > 0 && tokens[0] != closer {
		token, last := tokens[0], len(alternatives)-1
		switch tokens = tokens[1:]; {
		case token == "|":
			alternatives = append(alternatives, nil)
		case closers[token] != "":
			var inner node
			inner, tokens = compileUntil(tokens, closers[token])
			tokens = tokens[1:]
			alternatives[last] = append(alternatives[last], group(token, inner))
		default:
			alternatives[last] = append(alternatives[last], word(token))
		}
	}
	return func(rng *rand.Rand, words []string) []string {
		for _, n := range oneOf(rng, alternatives) {
			words = n(rng, words)
		}
		return words
	}, tokens
}

func group(opener string, inner node) node {
	return func(rng *rand.Rand, words []string) []string {
		times := 1
		switch opener {
		case "[":
			times = rng.IntN(2)
		case "{":
			times += rng.IntN(3)
		case "*{":
			times = 100 + rng.IntN(900)
		case "#{":
			times += rng.IntN(3)
			words = append(words, strconv.Itoa(times))
		}
		for range times {
			words = inner(rng, words)
		}
		return words
	}
}

func word(token string) node {
	return func(rng *rand.Rand, words []string) []string {
		switch {
		case len(token) > 1 && token[0] == '$':
			return append(words, vocabularies[token[1:]](rng))
		case rng.IntN(8) == 0:
			return append(words, strings.ToLower(token))
		}
		return append(words, token)
	}
}

func oneOf[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }

// spoil makes one mistake in a command's arguments.
func spoil(rng *rand.Rand, words []string) []string {
	if len(words) == 1 {
		return append(words, vocabularies["junk"](rng))
	}
	i, j := 1+rng.IntN(len(words)-1), 1+rng.IntN(len(words)-1)
	switch rng.IntN(7) {
	case 0:
		return slices.Delete(words, i, i+1)
	case 1:
		return words[:i]
	case 2:
		return append(words, slices.Clone(words[i:min(i+2, len(words))])...)
	case 3:
		words[i], words[j] = words[j], words[i]
	case 4:
		return slices.Insert(words, i+1, vocabularies["junk"](rng))
	default:
		words[i] = vocabularies["junk"](rng)
	}
	return words
}
