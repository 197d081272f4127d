package transcript

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachKindOfLineIsWrittenAsItWasRead(t *testing.T) {
	const text = `== two clients (RESP3)
SET k "a => b" => +OK
b> GET "" => _nil
a> BLPOP queue 0
b? INFO => "…:1…"
a< *["queue" "x"]
`
	cases, err := parse(text)
	require.NoError(t, err)
	require.Len(t, cases, 1)
	assert.Equal(t, text, cases[0].String())
	assert.Equal(t, []string{"SET", "k", "a => b"}, cases[0].Steps[0].Words)
}

// A line that lost its reply must not pass as one that expects none.
func TestMalformedLinesAreRefused(t *testing.T) {
	for _, line := range []string{"GET k", "GET k => ", "=> :1", "a? PING", "a< ", `GET "k => :1`, `GET "k"x => :1`} {
		_, err := parse("== case\n" + line)
		assert.Error(t, err, line)
	}
}

func TestOnlyAnEllipsisMatchesOtherText(t *testing.T) {
	assert.True(t, matches(`*[… "k"]`, `*["a" "b" "k"]`))
	assert.False(t, matches(`*[… "k"]`, `*["a" "k"] `))
	assert.False(t, matches(`"a.…"`, `"ab"`))
	assert.False(t, matches(":1", ":10"))
}
