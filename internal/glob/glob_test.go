package glob_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kermes/kermes/internal/glob"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"*", "", true},
		{"**", "", false},
		{"", "a", false},
		{"h?llo", "hello", true},
		{"h*llo", "hllo", true},
		{"*a*b", "xaxbxb", true},
		{"*77*", "a7b77", true},
		{"*77*", "a7b7", false},
		{"*?b", "aab", true},
		{"*[b]", "aab", true},
		{`*\b`, "aab", true},
		{"a**", "a", true},
		{"h[ae]llo", "hillo", false},
		{"h[^e]llo", "hallo", true},
		{"[z-a]", "m", true},
		{"[a-]", "_", true},
		{"[ab", "b", true},
		{"[]", "]", false},
		{`[\]]`, "]", true},
		{`\*`, "a", false},
		{`a\`, `a\`, true},
		{"?", "é", false},
		{strings.Repeat("a*", 200) + "b", strings.Repeat("a", 5000), false},
	} {
		assert.Equal(t, c.want, glob.Match(c.pattern, c.text), "%q with %q", c.pattern, c.text)
	}
}

func TestMatchAgreesWithRegexp(t *testing.T) {
	terms := [][2]string{
		{"*", ".*"}, {"*", ".*"}, {"?", "."}, {"a", "a"}, {"b", "b"}, {"]", `\]`},
		{"[ab]", "[ab]"}, {"[^a]", "[^a]"}, {`\*`, `\*`}, {`\a`, "a"},
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var pattern, expression string
		for range rng.IntN(7) {
			term := terms[rng.IntN(len(terms))]
			pattern, expression = pattern+term[0], expression+term[1]
		}
		model := regexp.MustCompile("^" + expression + "$")
		for range 20 {
			text := make([]byte, 1+rng.IntN(9))
			for i := range text {
				text[i] = "aaabb*]"[rng.IntN(7)]
			}
			if glob.Match(pattern, string(text)) != model.Match(text) {
				t.Fatalf("%q with %q", pattern, text)
			}
		}
	}
}
