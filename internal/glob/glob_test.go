package glob_test

import (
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
