package resp_test

import (
	"bufio"
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kermes/kermes/internal/resp"
)

// parse gives p the input in pieces, whose sizes cycle, by both of its ways in turn.
func parse(p *resp.Parser, input string, sizes ...int) (commands [][]string, err error) {
	for i := 0; input != ""; i++ {
		n := min(sizes[i%len(sizes)], len(input))
		if i%2 == 0 {
			p.Feed([]byte(input[:n]))
		} else {
			n = copy(p.Space(), input[:n])
			p.Filled(n)
		}
		input = input[n:]
		for words := []string{}; words != nil; {
			if words, err = p.Next(); err != nil {
				return commands, err
			} else if words != nil {
				commands = append(commands, slices.Clone(words))
			}
		}
	}
	return commands, nil
}

var longLine = strings.Repeat("1", 64<<10) + "\r\n"

var parserCases = []struct{ input, commands, failure string }{
	{"*2\r\n$4\r\nECHO\r\n$4\r\na\r\nb\r\n*1\r\n$0\r\n\r\n", `[["ECHO" "a\r\nb"] [""]]`, ""},
	{"*0\r\n*-1\r\n\r\n \t\nPING\n*1\r\n$4\r\nPI", `[["PING"]]`, ""},
	{`set "a b\x41\n\"" 'c\'\n' d"e f"` + "\r\n", `[["set" "a bA\n\"" "c'\\n" "de f"]]`, ""},
	{"PING\r\nset \"a\r\n", `[["PING"]]`, "unbalanced quotes in request"},
	{"set 'a'b\r\n", `[]`, "unbalanced quotes in request"},
	{"*x\r\n", `[]`, "invalid multibulk length"},
	{"*01\r\n", `[]`, "invalid multibulk length"},
	{"*2147483648\r\n", `[]`, "invalid multibulk length"},
	{"*1\r\n:1\r\n", `[]`, "expected '$', got ':'"},
	{"*1\r\n$-1\r\n", `[]`, "invalid bulk length"},
	{"*1\r\n$536870913\r\n", `[]`, "invalid bulk length"},
	{longLine, `[]`, "too big inline request"},
	{"*" + longLine, `[]`, "too big mbulk count string"},
	{"*1\r\n$" + longLine, `[]`, "too big bulk count string"},
	{"GET /index.html HTTP/1.1\r\n", `[]`, "HTTP"},
	{"POST /\r\n", `[]`, "HTTP"},
	{"OPTIONS * HTTP/1.1\r\nhost: a\r\nFLUSHALL\r\n", `[["OPTIONS" "*" "HTTP/1.1"]]`, "HTTP"},
}

func TestParser(t *testing.T) {
	for _, c := range parserCases {
		for _, size := range []int{1, 7, len(c.input)} {
			commands, err := parse(new(resp.Parser), c.input, size)
			assert.Equal(t, c.commands, fmt.Sprintf("%q", commands), "%.40q by %d", c.input, size)
			if c.failure == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, c.failure, "%.40q by %d", c.input, size)
			}
		}
	}
}

func TestGuestsHaveTightLimits(t *testing.T) {
	_, err := parse(&resp.Parser{Guest: true}, "*11\r\n", 1)
	assert.EqualError(t, err, "ERR Protocol error: unauthenticated multibulk length")
	_, err = parse(&resp.Parser{Guest: true}, "*10\r\n$16385\r\n", 1)
	assert.EqualError(t, err, "ERR Protocol error: unauthenticated bulk length")

	var p resp.Parser
	p.Feed(make([]byte, 2<<20))
	assert.False(t, p.Overfull())
	p.Guest = true
	assert.True(t, p.Overfull())
}

func TestDeclaredLengthsAllocateNothing(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := parse(new(resp.Parser), "*2147483647\r\n$536870912\r\nabc", 4)
	require.NoError(t, err)
	for _, reply := range []string{"$2147483647\r\nabc", "%2147483647\r\n:1\r\n"} {
		_, err = resp.ReadReply(bufio.NewReader(strings.NewReader(reply)))
		require.Error(t, err)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

func TestWriterInBothProtocols(t *testing.T) {
	for resp3, want := range map[bool]string{
		false: `*[+a  b -ERR c d :-12 :1 "1.5" "123" "text" $nil *nil *["k" "\r\n"] *[] *[:0]]`,
		true:  `*[+a  b -ERR c d :-12 #t ,1.5 (123 =txt:text _nil _nil %["k" "\r\n"] ~[] >[:0]]`,
	} {
		w := resp.Writer{RESP3: resp3}
		w.Array(12)
		w.Status("a\r\nb")
		w.Error("ERR c\nd")
		w.Int(-12)
		w.Bool(true)
		w.Double(1.5)
		w.BigNumber("123")
		w.Verbatim("txt", "text")
		w.Null()
		w.NullArray()
		w.Map(1)
		w.Bulk("k")
		w.Bulk("\r\n")
		w.Set(0)
		w.Push(1)
		w.Flag(false)
		reply, err := resp.ReadReply(bufio.NewReader(bytes.NewReader(w.Buf)))
		require.NoError(t, err)
		assert.Equal(t, want, reply.String())
	}
}

func FuzzAnySplitGivesTheSameCommands(f *testing.F) {
	for _, c := range parserCases {
		f.Add(c.input[:min(len(c.input), 200)], byte(0), byte(2), false)
	}
	f.Fuzz(func(t *testing.T, input string, a, b byte, guest bool) {
		whole, wholeErr := parse(&resp.Parser{Guest: guest}, input, len(input))
		split, splitErr := parse(&resp.Parser{Guest: guest}, input, 1+int(a), 1+int(b), 1)
		require.Equal(t, whole, split)
		require.Equal(t, wholeErr, splitErr)

		var w resp.Writer
		for _, words := range whole {
			w.Strings(words...)
		}
		again, err := parse(new(resp.Parser), string(w.Buf), 1+int(a))
		require.NoError(t, err)
		require.Equal(t, whole, again)
	})
}
