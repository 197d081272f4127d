package radix_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/radix"
)

func TestSortsAsComparingDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	joined := func(most int, pieces ...string) func() string {
		return func() string {
			var text strings.Builder
			for range rng.IntN(most + 1) {
				text.WriteString(pieces[rng.IntN(len(pieces))])
			}
			return text.String()
		}
	}
	tail := joined(12, "0", "1", "a", "한", "\xff")
	for name, draw := range map[string]func() string{
		"zeros, which look like padding": joined(20, "\x00", "\x00", "\x00", "\x01"),
		"prefixes of each other":         joined(400, "a"),
		"long ties":                      joined(4, "sevenby", "eightbyt", "sevenby\x00"),
		"a common prefix":                func() string { return "https://example.com/" + tail() },
		"all equal":                      func() string { return "the same every time" },
		"digits":                         joined(9, "0", "1", "2", "7", "8", "9"),
		"short":                          tail,
	} {
		for _, n := range []int{0, 1, 23, 24, 100, 3000} {
			texts := make([]string, n)
			for i := range texts {
				texts[i] = draw()
			}
			want, part := slices.Clone(texts), slices.Clone(texts)
			slices.Sort(want)
			radix.Sort(texts)
			require.Equal(t, want, texts, name)

			lo := rng.IntN(n + 1)
			hi := min(lo+rng.IntN(50), n)
			radix.SortPart(part, lo, hi)
			require.Equal(t, want[lo:hi], part[lo:hi], name)
			slices.Sort(part)
			require.Equal(t, want, part, name)
		}
	}
}
